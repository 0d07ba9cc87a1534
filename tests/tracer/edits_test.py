# SPDX-License-Identifier: BSD-3-Clause
"""Iterations, directives and regions of OTF2 traces."""
from archive import collective, got, irecv, recv, send
from case import MB
from front import FrontCase


class Edits(FrontCase):
    def loop(self, steps=1):
        """1 ms, then steps of 2 ms and a megabyte, then 4 ms."""
        trace = self.archive(2)
        for rank in trace.ranks:
            rank.work(1).enter("TRACER_Loop")
        for _ in range(steps):
            trace.ranks[0].enter("TRACER_WallTime_step").work(2).leave("TRACER_WallTime_step")
            trace.ranks[0].call("Send", send(1, MB))
            trace.ranks[1].call("Irecv", irecv(1)).call("Wait", got(1, 0, MB))
        for rank in trace.ranks:
            rank.call("Barrier", collective("barrier")).leave("TRACER_Loop").work(4)
        return trace.close()

    def test_only_the_loop_is_repeated(self):
        for steps, iterations in (1, 1), (1, 3), (7, 2):
            job = self.expect_ms(self.loop(steps), 5 + 3 * steps * iterations,
                                 options=["--iterations", str(iterations)])
            self.assertEqual(job["bytes"], MB * steps * iterations)

    def test_iterations_need_a_loop_on_every_rank(self):
        trace = self.archive(2)
        trace.ranks[0].enter("TRACER_Loop").leave("TRACER_Loop")
        done = self.run_tracer(f"NA\n1\n{trace.close()} NA 2 2")
        self.expect_refusal(done, "rank 1 has no TRACER_Loop")

    def test_regions_are_printed_in_each_iteration(self):
        lines = self.lines(f"NA 1 {self.loop()} NA 2 2", "--timer-frequency=0")
        self.assertEqual([line[:-5] for line in lines if line.startswith("[")],
                         [f"[ 0 0 : {edge} TRACER_WallTime_step 0.00{ms}"
                          for edge, ms in zip(["Begin", "End"] * 2, "1346")])

    def test_sizes(self):
        trace = self.loop()
        for directives, size in [
            ([f"M 0 {MB} 5"], 5), ([f"m 0 {MB + 1} 5"], MB), (["M 0 1 5", "M 0 1 6"], 6),
            ([f"S 0 {MB} 7", "S 0 7 8"], 7), (["S 0 5 9", "M 0 1 5"], 9),
        ]:
            flags = [word for text in directives for word in ("--directive", text)]
            self.assertEqual(self.job(trace, *flags)["bytes"], size)

    def test_a_collective_has_its_blocks_changed(self):
        for name, sizes, expected in [
            ("alltoall", [(2 * MB, 2 * MB)] * 2, 20), ("alltoallv", [(2 * MB, 2 * MB)] * 2, 20),
            ("allgatherv", [(2 * MB, MB + 3), (6, MB + 3)], 13),
        ]:
            trace = self.archive(2)
            for rank, own in zip(trace.ranks, sizes):
                rank.call(name.capitalize(), collective(name, own))
            job = self.job(trace.close(), "--directive", f"S 0 {MB} 10")
            self.assertEqual(job["bytes"], expected)

    def test_times(self):
        trace = self.loop()
        self.expect_ms(trace, 4.5, "E 0 scale_all 2")
        self.expect_ms(trace, 4.5, "E 0 scale_all 2", "E 0 user_code 1")
        self.expect_ms(trace, 3, "T 2e6 0.0005")
        self.expect_ms(trace, 1.5 + 0.5, "T 2e6 0.0005", "E 0 scale_all 2")
        self.expect_ms(trace, 8, "T 1e9 0")
        self.expect_ms(trace, 8, "E 0 solve 1")
        self.assertIn("no effect", self.stderr)

    def test_each_region_entered_ends_a_task(self):
        trace = self.archive(1)
        trace.ranks[0].work(3).enter("solve").leave("solve").work(3)
        path = trace.close()
        self.expect_ms(path, 6, "T 4e6 0")
        self.expect_ms(path, 3, "E 0 user_code 0.001")  # before MPI_Init, solve and MPI_Finalize

    def test_a_low_limit_lengthens_calls_too(self):
        trace = self.archive(2)
        trace.ranks[0].call("Send", send(1, 8))
        trace.ranks[1].call("Recv", recv(0, 8))
        path, overhead = trace.close(), ["--set", "mpi.overhead=1us"]
        self.expect_ms(path, 5, "T 1000 0.005", options=overhead)
        self.expect_ms(path, 0, "T 1001 0.005", options=overhead)
