# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of traceR share."""
import pathlib

from case import Case


class FrontCase(Case):
    def job(self, path, *options):
        return self.result(*self.replay_command(path), *options)["jobs"][0]

    def expect_ms(self, path, ms, *directives, options=()):
        flags = [word for directive in directives for word in ("--directive", directive)]
        job = self.job(path, *flags, *options)
        self.assertAlmostEqual(job["predicted_seconds"] * 1000, ms, delta=0.03)
        return job

    def run_tracer(self, config, *options, network="machine.yaml"):
        pathlib.Path("jobs").write_bytes(config.encode())
        return self.run_command("traceR", *options, "--", network, "jobs")

    def lines(self, config, *options, **more):
        done = self.run_tracer(config, *options, **more)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.stderr = done.stderr
        return [line for line in done.stdout.splitlines() if "Running Time" not in line]

    def expect_refusal(self, done, text):
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertIn(text, done.stderr)
