# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of synthetic archives share: a machine on which a megabyte takes 1 ms."""
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

from archive import Archive

MB = 1_000_000
MACHINE = "topology: {kind: fattree}\nlink: {bandwidth: 1GB/s, latency: 1ns}\n"
PACKETS_MS = 0.03  # room for the packets and handshakes that a closed form leaves out


class Case(unittest.TestCase):
    def setUp(self):
        pathlib.Path("machine.yaml").write_text(MACHINE)

    def archive(self, ranks, **options):
        return Archive(tempfile.mkdtemp(dir=".") + "/trace", ranks, **options)

    def run_command(self, *command, **environment):
        return subprocess.run(command, capture_output=True, errors="replace", timeout=20,
                              env=os.environ | environment, check=False)

    def replay_command(self, path, *settings):
        sets = [word for setting in settings for word in ("--set", setting)]
        return "wattif", "replay", path, "--machine", "machine.yaml", "--json", *sets

    def result(self, *command, **environment):
        done = self.run_command(*command, **environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        return json.loads(done.stdout)

    def summary(self, path):
        return self.result("wattif", "trace", path, "--json")

    def replay(self, path, *settings):
        return self.result(*self.replay_command(path, *settings))["jobs"][0]

    def expect(self, path, *settings, ms=None, **exact):
        for starter in "sender", "receiver":
            job = self.replay(path, f"mpi.rendezvous={starter}", *settings)
            self.assertEqual({key: job[key] for key in exact}, exact)
            if ms is not None:
                self.assertAlmostEqual(job["predicted_seconds"] * 1000, ms, delta=PACKETS_MS)

    def expect_failure(self, path, *texts, status=2, **environment):
        done = self.run_command(*self.replay_command(path), **environment)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        for text in texts:
            self.assertIn(text, done.stderr)
