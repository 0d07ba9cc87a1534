# SPDX-License-Identifier: BSD-3-Clause
"""Point-to-point records become the right messages between the right ranks."""
from archive import SELF, cancelled, got, irecv, isend, recv, send, sent
from case import MB, Case


class Messages(Case):
    def test_the_name_of_a_send_gives_its_mode(self):
        # The receiver comes 5 ms late, and the sender then computes for 10.
        for name, size, ms in [("Send", 8, 10), ("Rsend", 8, 10), ("Ssend", 8, 15),
                               ("ssend_", 8, 15), ("Ssend_c", 8, 15), ("Send", MB, 16),
                               ("Bsend", MB, 10)]:
            with self.subTest(name=name, size=size):
                trace = self.archive(2)
                trace.ranks[0].call(name, send(1, size), ms=77).work(10)
                trace.ranks[1].work(5).call("Recv", recv(0, size), ms=77)
                self.expect(trace.close(), ms=ms, messages=1, bytes=size)

    def test_a_sendrecv_ring_above_the_eager_limit_runs_at_once(self):
        trace = self.archive(5)
        for r, rank in enumerate(trace.ranks):
            rank.call("Sendrecv", send((r + 1) % 5, MB), recv((r - 1) % 5, MB), ms=9)
        self.expect(trace.close(), ms=1, bytes=5 * MB)

    def test_a_null_peer_costs_nothing(self):
        trace = self.archive(2)
        trace.ranks[0].call("Send", ms=3).call("Sendrecv", send(1, MB), ms=3)
        trace.ranks[1].call("Sendrecv", ms=3).call("Sendrecv", recv(0, MB), ms=3)
        self.expect(trace.close(), ms=1, messages=1)

    def test_receives_match_in_the_order_of_posting(self):
        trace = self.archive(2)
        trace.ranks[0].call("Send", send(1, MB)).work(5).call("Send", send(1, 2 * MB))
        rank = trace.ranks[1].call("Irecv", irecv(1)).call("Irecv", irecv(2))
        rank.call("Wait", got(2, 0, 2 * MB)).work(10).call("Wait", got(1, 0, MB))
        self.expect(trace.close(), ms=1 + 5 + 2 + 10)

    def test_persistent_requests_reuse_their_ids(self):
        trace = self.archive(2)
        trace.ranks[0].call("Send_init")
        trace.ranks[1].call("Recv_init")
        for _ in range(3):
            trace.ranks[0].work(2).call("Start", isend(7, 1, MB)).call("Wait", sent(7), ms=9)
            trace.ranks[1].call("Startall", irecv(7)).call("Waitall", got(7, 0, MB), ms=9)
        self.expect(trace.close(), ms=9, messages=3)

    def test_cancelled_requests_match_nothing(self):
        trace = self.archive(2)
        trace.ranks[0].call("Isend", isend(1, 1, 5 * MB)).call("Cancel").call("Wait", cancelled(1))
        trace.ranks[0].call("Send", send(1, MB))
        trace.ranks[1].call("Irecv", irecv(1)).call("Cancel").call("Wait", cancelled(1))
        trace.ranks[1].call("Irecv", irecv(2)).call("Recv", recv(0, MB))
        self.expect(trace.close(), ms=1, messages=1, bytes=MB)
        self.assertNotIn("no receive", self.stderr)

    def test_freed_sends_still_arrive(self):
        trace = self.archive(2)
        for request in 1, 1, 2:
            trace.ranks[0].call("Isend", isend(request, 1, MB)).call("Request_free", ms=1)
            trace.ranks[1].call("Recv", recv(0, MB))
        path = trace.close()
        self.expect(path, "mpi.progress=background", ms=3, messages=3)
        self.assertAlmostEqual(self.summary(path)["compute_seconds"], 0.003)

    def test_a_matched_receive_without_records_keeps_its_time(self):
        trace = self.archive(2)
        trace.ranks[0].work(5).call("Send", send(1, MB), ms=2)
        trace.ranks[1].call("Mprobe", ms=5).call("Mrecv", ms=2).work(10)
        self.expect(trace.close(), ms=17, messages=1)
        self.assertIn("no receive for 1 message", self.stderr)
        self.assertIn("fixed delays", self.stderr)

    def test_work_after_a_probe_waits_for_the_message(self):
        trace = self.archive(2)
        trace.ranks[0].work(5).call("Send", send(1, MB))
        trace.ranks[1].call("Probe", ms=5).work(10).call("Recv", recv(0, MB))
        self.expect(trace.close(), ms=16, messages=1)

    def test_peers_are_ranks_of_the_communicator(self):
        trace = self.archive(4)
        split, across = trace.communicator([3, 1]), trace.communicator([2, 0], [3, 1])
        trace.ranks[3].call("Send", send(1, MB, comm=split))
        trace.ranks[1].call("Recv", recv(0, MB, comm=split)).call("Send", send(0, MB, comm=across))
        trace.ranks[2].call("Recv", recv(1, MB, comm=across)).call("Send", send(0, MB, comm=across))
        trace.ranks[3].call("Recv", recv(0, MB, comm=across))
        for rank in trace.ranks:
            rank.call("Sendrecv", send(0, MB, comm=SELF), recv(0, MB, comm=SELF))
        self.expect(trace.close(), ms=3, messages=7)

    def test_communicators_with_the_same_members_are_apart(self):
        trace = self.archive(2)
        twin = trace.communicator([0, 1])
        trace.ranks[0].call("Send", send(1, 8)).work(5).call("Send", send(1, 8, comm=twin))
        trace.ranks[1].call("Recv", recv(0, 8, comm=twin)).work(5).call("Recv", recv(0, 8))
        self.expect(trace.close(), ms=10)

    def test_a_peer_or_communicator_that_does_not_exist_is_refused(self):
        for record, text in (send(2, 8), "peer 2"), (send(1, 8, comm=9), "communicator 9"):
            trace = self.archive(2)
            trace.ranks[0].call("Send", record)
            self.expect_failure(trace.close(), "rank 0", text)

    def test_a_deadlock_lists_who_waits_for_whom(self):
        trace = self.archive(2)
        for r, rank in enumerate(trace.ranks):
            rank.call("Send", send(1 - r, MB, tag=4)).call("Recv", recv(1 - r, MB, tag=4))
        path = trace.close()
        self.expect_failure(path, "rank 0 waits in MPI_Send for rank 1 to receive",
                            "rank 1 waits in MPI_Send for rank 0 to receive",
                            "mpi.eager_limit=1000000")
        self.expect(path, "mpi.eager_limit=1000000", ms=1)
