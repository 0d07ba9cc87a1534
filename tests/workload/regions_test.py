# SPDX-License-Identifier: BSD-3-Clause
"""Waiting is blamed on the program's own regions, and keeping them changes no prediction."""
import random

from archive import collective, recv, send
from case import Case


def spend(thread, name, ms):
    return thread.enter(name).work(ms).leave(name)


class Regions(Case):
    def blamed_ms(self, path, cause):
        result = self.result(*self.replay_command(path), "--explain")
        regions = result["explanation"]["waiting"][cause]["regions"]
        return {region["name"]: round(region["seconds"] * 1000) for region in regions
                if region["seconds"] > 0.0005}

    def late_sender(self, before_send):
        archive = self.archive(2)
        before_send(archive.ranks[0])
        archive.ranks[0].enter("exchange").work(0.01).call("Send", send(1, 8)).leave("exchange")
        archive.ranks[1].call("Recv", recv(0, 8))
        return self.blamed_ms(archive.close(), "late_sender")

    def test_the_slow_ranks_slow_region_is_blamed(self):
        archive = self.archive(4)
        for number, rank in enumerate(archive.ranks):
            for _ in range(3):
                spend(rank.enter("step"), "pack", 5)
                spend(rank, "forces", 30 if number == 2 else 10)
                rank.work(0.1).call("Allreduce", collective("allreduce", (32, 32))).leave("step")
        self.assertEqual(self.blamed_ms(archive.close(), "collective"), {"forces": 3 * 3 * 20})

    def test_many_short_calls_count_together(self):
        def compute(rank):
            for _ in range(100):
                spend(rank, "kernel", 0.2)
            spend(rank, "tidy", 0.4)
        self.assertEqual(self.late_sender(compute), {"kernel": 20})

    def test_the_innermost_region_is_blamed_whatever_its_kind(self):
        for outer, inner in ("TRACER_Phase", "solve"), ("solve", "TRACER_Phase"):
            blamed = self.late_sender(lambda rank: spend(rank.enter(outer), inner, 20).leave(outer))
            self.assertEqual(blamed, {inner: 20})

    def test_time_between_inner_regions_is_the_outer_ones(self):
        self.assertEqual(self.late_sender(lambda rank: spend(rank, "a", 1).work(19)), {"main": 20})

    def test_the_tracers_own_time_blames_nothing(self):
        def compute(rank):
            spend(rank, "solve", 20).enter("log").flush(50).leave("log")
        self.assertEqual(self.late_sender(compute), {"solve": 20})

    def test_regions_change_no_prediction(self):
        chance = random.Random(1)
        archive = self.archive(3)
        for rank in archive.ranks:
            for _ in range(40):
                for _ in range(chance.randrange(4)):
                    spend(rank, chance.choice(["a", "b", "TRACER_c"]), chance.random())
                rank.call("Allreduce", collective("allreduce", (24, 24)))
        path = archive.close()
        for flags in (), ("--directive", "T 500000 0.0001"):
            plain, explained = (self.result(*self.replay_command(path), *flags, *more)
                                for more in ((), ("--explain",)))
            self.assertEqual((plain["jobs"], plain["events"]),
                             (explained["jobs"], explained["events"]))
