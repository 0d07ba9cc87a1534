# SPDX-License-Identifier: BSD-3-Clause
"""Long traces are replayed from scratch space, in memory that does not follow their length."""
import os

from archive import collective, isend, recv, send
from case import Case

STEPS = 12_000  # ten times as many overflow the cache of 8 MiB
PEAK_MEMORY = os.environ["BUILD"] + "/tests/bin/peak_memory"
# The sanitizer would hold on to freed memory.
NO_QUARANTINE = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"


class Streaming(Case):
    # Records without their regions, as a filter leaves them, are the quickest to write.
    def ping_pong(self, steps):
        trace = self.archive(2)
        first, second = trace.ranks[0], trace.worker(1)
        barrier = collective("barrier")
        for _ in range(steps):
            first.work(1).write(*send(1, 8))
            second.write(*recv(0, 8)).work(2).write(*barrier)
            first.write(*barrier)
        trace.ranks[1].now = second.now
        return trace.close()

    def freed_sends(self, steps):
        trace = self.archive(1)
        for step in range(steps):
            trace.ranks[0].work(3).write(*isend(step, 0, 8)).write(*recv(0, 8))
            trace.ranks[0].call("Request_free")
        return trace.close()

    def peak_kib(self, path, steps):
        job = self.result(PEAK_MEMORY, *self.replay_command(path), ASAN_OPTIONS=NO_QUARANTINE)
        self.assertEqual(job["jobs"][0]["bytes"], 8 * steps)
        self.assertAlmostEqual(job["jobs"][0]["predicted_seconds"] / steps, 0.003, delta=1e-7)
        return int(self.stderr.split()[-1])

    def expect_bounded(self, write, most_growth_mib):
        short_kib = self.peak_kib(write(STEPS), STEPS)
        path = write(10 * STEPS)
        long_kib = self.peak_kib(path, 10 * STEPS)
        print(f"{write.__name__}: {short_kib} KiB, then {long_kib} KiB")
        self.assertLess(long_kib - short_kib, most_growth_mib * 1024)
        return path

    def test_only_the_caches_grow(self):
        path = self.expect_bounded(self.ping_pong, 18)
        self.expect_failure(path, "scratch file in absent", "set TMPDIR", status=1, TMPDIR="absent")

    def test_freed_sends_are_not_remembered(self):
        self.expect_bounded(self.freed_sends, 10)
