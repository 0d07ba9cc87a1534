# SPDX-License-Identifier: BSD-3-Clause
"""BigSim traces are read in all their forms, replayed by TraceR's rules, or refused."""
from archive import recv
from bigsim import MARK, PRINT, PROJECTION, TO_ALL, TO_ALL_BUT, Task, write
from case import MB
from front import FrontCase


def relay():
    """1 ms of work, a megabyte from rank 0 to rank 1, and 2 ms of work."""
    return [[Task(1, notes=[(PROJECTION, ""), (MARK, "setup")]),
             Task(name="AMPI_Send", ms=50, after=[0], sends=[(7, 1, 0, MB)])],
            [Task(), Task(2, name="solve", takes=(0, 7), after=[0])]]


class Rules(FrontCase):
    def test_every_version_and_byte_order_gives_the_same_time(self):
        for version in range(7):
            for order in "<>":
                self.expect_ms(write(relay(), order=order, version=version), 4)

    def test_directives(self):
        trace = write(relay())
        self.expect_ms(trace, 2.5, "E 0 scale_all 2", "T 0 1", "E 0 setup 1")
        self.expect_ms(trace, 7, "T 0.002 0.005")
        self.expect_ms(trace, 2, "E 0 solve -1")
        self.expect_ms(trace, 8, "E 0 setup 0.005")
        self.expect_ms(trace, 5, f"M 0 {MB} {2 * MB}")
        self.expect_ms(trace, 4, f"S 0 {MB} 0")
        self.assertIn("no effect", self.stderr)

    def test_costs_of_an_eager_message(self):
        costs = "mpi.overhead=1ms", "mpi.nic_delay=4ms", "mpi.copy_bandwidth=0.5GB/s"
        job = self.replay(write(relay()), *costs, f"mpi.eager_limit={MB}")
        sending, receiving = 1 + 2, 2 + 4
        self.assertAlmostEqual(job["predicted_seconds"] * 1000, 4 + sending + receiving, delta=0.03)

    def test_tasks_run_in_the_order_of_their_messages(self):
        late = [Task(5), Task(after=[0], sends=[(1, 1, 0, 8)])]
        both = [Task(), Task(1, takes=(0, 1)), Task(3, takes=(2, 1))]
        self.expect_ms(write([late, both, [Task(sends=[(1, 1, 0, 8)])]], files=3), 6)

    def test_all_before_the_start_is_skipped(self):
        first = [Task(9, is_start=True, sends=[(3, TO_ALL, 0, 8)]),
                 Task(1, takes=(0, 3), after=[0])]
        self.expect_ms(write([first, [Task(9), Task(2, takes=(0, 3))]]), 2)

    def test_receivers(self):
        for workers, node, worker, receivers in [
            (1, TO_ALL, -1, range(6)), (1, TO_ALL_BUT - 2, -1, [0, 1, 3, 4, 5]),
            (1, TO_ALL_BUT - 2, 0, range(6)), (1, TO_ALL_BUT - 1, 0, [0, 2, 3, 4, 5]),
            (2, 2, 1, [5]), (2, 0, -1, [0, 1]), (2, TO_ALL_BUT, 1, [0, 2, 3, 4, 5]),
            (2, TO_ALL_BUT - 1, -1, [0, 1, 4, 5]), (2, TO_ALL, -1, range(6)),
        ]:
            ranks = [[Task()] + [Task(1, takes=(1, 4))] * (r in receivers) for r in range(6)]
            ranks[1][0].sends = [(4, node, worker, 8)]
            job = self.expect_ms(write(ranks, workers), 1)
            self.assertEqual(job["messages"], len(receivers))
            self.assertNotIn("never ran", self.stderr)

    def test_a_fast_sender_may_be_iterations_ahead(self):
        end = Task(name="AMPI_BgLoopToStart", ms=9, after=[1])
        trace = write([[Task(), Task(after=[0], sends=[(1, 1, 0, 8)]), end],
                       [Task(), Task(2, takes=(0, 1)), end, Task(1, after=[2])]])
        self.expect_ms(trace, 3)
        self.expect_ms(trace, 11, options=["--iterations", "5"])

    def test_tasks_that_never_run_are_reported(self):
        ranks = relay()
        ranks[1].append(Task(5, takes=(0, 1)))
        for others in [], ["halo2d:ranks=4,background=yes"]:
            self.expect_ms(write(ranks), 4, options=others)
            self.assertIn("1 task never ran", self.stderr)

    def test_another_job_that_is_stuck_is_the_one_named(self):
        stuck = self.archive(2)
        stuck.ranks[0].call("Recv", recv(1, 8))
        done = self.run_command(*self.replay_command(write([[Task(), Task(takes=(0, 1))]])),
                                stuck.close())
        self.expect_refusal(done, "job 1, rank 0 waits in MPI_Recv")

    def test_background_traffic_does_not_hide_a_stuck_job(self):
        stuck = self.archive(2)
        stuck.ranks[0].call("Recv", recv(1, 8))
        done = self.run_command(*self.replay_command(stuck.close()),
                                "permutation:ranks=2,background=yes")
        self.expect_refusal(done, "rank 0 waits in MPI_Recv")

    def test_printed_text_is_no_format_for_anything_but_the_time(self):
        notes = [(PRINT, "at %.3f, 5%% %s%n\n")]
        trace = write([[Task(2), Task(name="report", after=[0], notes=notes)]])
        self.assertIn("[0 0 : report] at 0.002, 5% %s%n", self.lines(f"NA 1 {trace} NA 1 1"))


class Damage(FrontCase):
    def test_a_fault_is_named(self):
        for task, text in [
            (Task(after=[1]), "rank 1: task 1: it depends on task 1"),
            (Task(takes=(2, 0)), "it waits for rank 2 of 2"),
            (Task(sends=[(0, 2, 0, 8)]), "node 2"),
            (Task(sends=[(0, 0, 0, -8)]), "-8 bytes"),
            (Task(float("nan")), "it lasts nan"),
            (Task(notes=[(9, "?")]), "annotation"),
            (Task(takes=(0, 7)), "another task takes the same message"),
        ]:
            ranks = relay()
            ranks[1].insert(1, task)
            self.expect_failure(write(ranks), "bgTrace1: ", text)

    def test_a_missing_or_short_file_is_named(self):
        for name, needed in ("bgTrace", 52), ("bgTrace1", None):
            path = write(relay()) / name
            whole = path.read_bytes()[:needed]
            for size in [*range(0, len(whole), 11), len(whole) - 1]:
                path.write_bytes(whole[:size])
                self.expect_failure(path.parent, f"{name}: ")
            path.unlink()
            self.expect_failure(path.parent, f"{name}: No such file")

    def test_no_changed_byte_crashes_it(self):
        for name, step in ("bgTrace", 3), ("bgTrace0", 5):
            path = write(relay()) / name
            whole = path.read_bytes()
            for at in range(0, len(whole), step):
                path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1:])
                done = self.run_command(*self.replay_command(path.parent))
                self.assertIn(done.returncode, (0, 2), f"byte {at} of {name}: {done.stderr}")
