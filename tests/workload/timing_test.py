# SPDX-License-Identifier: BSD-3-Clause
"""Which of a trace's time is computing, waiting, a fixed delay, or left out."""
from archive import collective, got, irecv, recv, send
from case import MB, Case


class Timing(Case):
    def test_time_in_user_functions_and_local_calls_is_computing(self):
        trace = self.archive(1)
        rank = trace.ranks[0].work(1).enter("outer").work(2).enter("never_left").work(3)
        rank.call("Barrier", collective("barrier"), ms=50).call("Pack", ms=4).leave("outer").work(5)
        path = trace.close()
        self.expect(path, ms=15)
        self.expect(path, "node.speed=3", ms=5)
        summary = self.summary(path)
        for key, ms in ("recorded", 65), ("span", 215), ("compute", 15), ("mpi", 50):
            self.assertAlmostEqual(summary[f"{key}_seconds"], ms / 1000)

    def test_without_init_or_finalize_the_first_and_last_events_serve(self):
        for init, finalize in (True, False), (False, True), (False, False):
            with self.subTest(init=init, finalize=finalize):
                trace = self.archive(2, init=init, finalize=finalize)
                trace.ranks[0].enter("f").work(2).call("Send", send(1, MB), ms=7).leave("f")
                trace.ranks[1].enter("f").call("Recv", recv(0, MB), ms=9).work(4).leave("f")
                self.expect(trace.close(), ms=7, recorded_seconds=0.013 if init else None)

    def test_failed_polls_are_waiting_and_the_work_between_them_is_not(self):
        for gap_ms, ms in (0.0001, 1), (0.01, 10):
            trace = self.archive(2)
            trace.ranks[0].call("Send", send(1, MB), ms=60)
            rank = trace.ranks[1].call("Irecv", irecv(1))
            for _ in range(1000):
                rank.call("Test", ("MpiRequestTest", 1), ms=0.05).work(gap_ms)
            rank.call("Test", got(1, 0, MB))
            self.expect(trace.close(), ms=ms)

    def test_one_sided_calls_and_io_are_fixed_delays(self):
        trace = self.archive(2)
        for rank in trace.ranks:
            rank.call("Win_create", collective("create_handle"), ms=1)
            rank.call("Put", ("RmaPut", 0, 0, MB, 1), ms=2).call("Win_fence", ms=3).work(10)
            rank.enter("MPI_File_write_all").call("Barrier", collective("barrier"), ms=3)
            rank.work(1).leave("MPI_File_write_all")
        self.expect(trace.close(), "node.speed=2", ms=15, messages=0, unmodelled_seconds=0.01)
        self.assertIn("50.0% of the ranks' time", self.stderr)

    def test_flushes_are_left_out(self):
        trace = self.archive(1)
        rank = trace.ranks[0].work(1).flush(20).work(2)
        rank.enter("MPI_Win_fence").work(3).flush(20).work(4).leave("MPI_Win_fence")
        self.expect(trace.close(), ms=10)
        self.assertIn("80.0% of the ranks' time", self.stderr)

    def test_time_with_measurement_off_is_left_out_even_around_a_flush(self):
        trace = self.archive(1)
        trace.ranks[0].work(1).measure(False).work(20).flush(5).work(20).measure(True).work(2)
        self.expect(trace.close(), ms=3)

    def test_a_receive_posted_with_measurement_off_is_posted_at_its_wait(self):
        trace = self.archive(2)
        trace.ranks[0].call("Send", send(1, MB))
        trace.ranks[1].measure(False).work(9).measure(True).work(2).call("Wait", got(1, 0, MB))
        self.expect(trace.close(), ms=3)


class Threads(Case):
    def test_a_worker_communicates_for_its_rank(self):
        trace = self.archive(2)
        trace.worker(0).work(2).call("Send", send(1, MB), ms=30)
        trace.worker(1).call("Irecv", irecv(1))
        trace.ranks[0].work(32)
        trace.ranks[1].call("Pack").work(0.001).call("Wait", got(1, 0, MB), ms=32).work(4)
        path = trace.close()
        self.expect(path, ms=7, messages=1)
        self.assertEqual(self.summary(path)["locations"], 4)

    def test_a_blocked_thread_does_not_hold_up_the_others(self):
        trace = self.archive(2)
        for r, rank in enumerate(trace.ranks):
            trace.worker(r).call("Recv", recv(1 - r, MB), ms=20)
            rank.work(3).call("Send", send(1 - r, MB), ms=17)
        self.expect(trace.close(), ms=4, messages=2)

    def test_a_flush_inside_a_receive_does_not_delay_its_posting(self):
        trace = self.archive(2)
        for r, rank in enumerate(trace.ranks):
            worker = trace.worker(r).enter("MPI_Recv").work(20)
            worker.flush(5).write(*recv(1 - r, MB)).leave("MPI_Recv")
            rank.work(3).call("Send", send(1 - r, MB), ms=10).work(12)
        self.expect(trace.close(), messages=2)

    def test_threads_that_compute_side_by_side_count_once(self):
        trace = self.archive(1)
        for _ in range(3):
            trace.worker(0).enter("loop").work(5).leave("loop")
        trace.ranks[0].work(5)
        self.expect(trace.close(), ms=5)
