# SPDX-License-Identifier: BSD-3-Clause
"""A damaged or foreign archive gives a message, never a crash or a hang."""
import inspect
import json
import os
import pathlib
import random

from archive import CHUNK_BYTES, collective, finished, got, irecv, isend, otf2, sent, started
from case import Case

FILES = ["traces.otf2", "traces.def", "traces/1.def", "traces/0.evt", "traces/1.evt"]
ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", 200))


class Damage(Case):
    def small(self, steps=2, **options):
        trace = self.archive(2, **options)
        twin, across = trace.communicator([1, 0]), trace.communicator([0], [1])
        for r, rank in enumerate(trace.ranks):
            trace.worker(r).call("Barrier", collective("barrier", comm=across))
            for _ in range(steps):
                rank.work(1).call("Irecv", irecv(1)).call("Isend", isend(2, 1 - r, 70000))
                rank.call("Iallgatherv", started(3))
                rank.call("Bcast", collective("bcast", (16 * r, 8), 0, twin))
                rank.call("Waitall", got(1, 1 - r, 70000), sent(2),
                          finished(3, "allgatherv", (16, 16)))
        return trace.close()

    def expect_refusal(self, path, text):
        self.expect_failure(path, text)
        done = self.run_command("wattif", "trace", path)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)

    def test_what_is_no_archive(self):
        os.mkdir("empty")
        os.mkfifo("pipe.otf2")
        pathlib.Path("text.otf2").write_text("not a trace\n" * 50)
        for path, text in [("empty", "no .otf2 file"), ("absent", "No such file"),
                           ("machine.yaml", "not an OTF2"), ("text.otf2", "not an OTF2"),
                           ("pipe.otf2", "not an OTF2")]:
            self.expect_refusal(path, text)

    def test_a_missing_or_truncated_file_is_named(self):
        path = self.small()
        self.expect(path, ms=2.14)
        for name, text in zip(FILES, ["traces.otf2: ", ".def file", "1.def", "0.evt", "1.evt"]):
            file = pathlib.Path(path, name)
            whole = file.read_bytes()
            for size in None, 0, 1, 18, len(whole) // 2, len(whole) - 20, len(whole) - 3:
                with self.subTest(name=name, size=size):
                    file.unlink(missing_ok=True)
                    if size is not None:
                        file.write_bytes(whole[:size])
                    self.expect_refusal(f"{path}/traces.otf2", text)
            file.write_bytes(whole)

    def test_a_long_file_is_seen_to_be_truncated_without_an_event_count(self):
        path = self.small(steps=6000, creator="another tool")
        file = pathlib.Path(path, "traces/1.evt")
        for size in 2 * 256 * 1024, 300_000:
            self.assertGreater(file.stat().st_size, size)
            os.truncate(file, size)
            self.expect_refusal(path, "1.evt")

    def test_an_anchor_that_claims_a_billion_properties(self):
        path = self.small()
        file = pathlib.Path(path, "traces.otf2")
        file.write_bytes(file.read_bytes().replace(b"9.0\0\0\0\0\0\0", b"9.0\0\0\0\0\0\x40"))
        self.expect_refusal(path, "anchor file is damaged")

    def test_a_count_of_billions_is_found_behind_every_kind_of_event(self):
        trace = self.archive(1)
        rank, mark = trace.ranks[0], 0x5353  # 0x53 is also the type of ProgramBegin
        kinds = [name[10:] for name, function in vars(otf2).items()
                 if name.startswith("EvtWriter_")
                 and list(inspect.signature(function).parameters)[2:3] == ["time"]]
        self.assertGreater(len(kinds), 70)
        for kind in 300 * sorted(set(kinds) - {"Metric", "ProgramBegin"}):
            fields = list(inspect.signature(getattr(otf2, f"EvtWriter_{kind}")).parameters)[3:]
            rank.work(1).write(kind, *[0x53 for _ in fields])
        rank.write("ProgramBegin", mark, [mark] * 3)
        path = trace.close()
        self.assertEqual(self.summary(path)["events"], rank.events)

        file = pathlib.Path(path, "traces/0.evt")
        whole, start = file.read_bytes(), b"\x02\x53\x53\x01\x03\x02\x53\x53"
        self.assertGreater(whole.index(start), CHUNK_BYTES)
        file.write_bytes(whole.replace(start, b"\x02\x53\x53\x04\x00\x00\x00\xf0"))
        self.expect_refusal(path, "a record is longer than it says")

    def test_random_damage(self):
        path = self.small()
        chance = random.Random(1)
        for _ in range(ROUNDS):
            file = pathlib.Path(path, chance.choice(FILES))
            whole = file.read_bytes()
            at, byte = chance.randrange(len(whole)), chance.randrange(1, 256)
            cuts = chance.random() < 0.2
            rest = b"" if cuts else bytes([whole[at] ^ byte]) + whole[at + 1:]
            file.write_bytes(whole[:at] + rest)
            with self.subTest(file=file.name, at=at, byte=byte, cuts=cuts):
                done = self.run_command(*self.replay_command(path))
                if done.returncode == 0:
                    self.assertIn("predicted_seconds", json.loads(done.stdout)["jobs"][0])
                else:
                    self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
                    self.assertTrue(done.stderr)
                self.assertNotRegex(done.stderr, "ERROR: .*Sanitizer|runtime error")
            file.write_bytes(whole)
