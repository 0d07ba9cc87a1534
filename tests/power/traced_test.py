# SPDX-License-Identifier: BSD-3-Clause
"""The clock plan of an imbalanced OTF2 trace, and a power model fitted to stored runs."""
import json
import os
import pathlib

from archive import collective
from case import Case

WORK_MS = [100, 80, 60, 50]
STEPS = 10
NODE, CORE, EXPONENT, SHARE, GHZ = 50, 10, 2.5, 0.8, 2.4


class Traced(Case):
    def setUp(self):
        super().setUp()
        trace = self.archive(len(WORK_MS))
        for _ in range(STEPS):
            for rank, ms in zip(trace.ranks, WORK_MS):
                rank.work(ms).call("Allreduce", collective("allreduce", (8, 8)), ms=100 - ms)
        self.path = os.path.abspath(trace.close())

    def expect_closed_form(self, result):
        """Every rank is stretched to the slowest, which takes one second."""
        clocks = [SHARE / (max(WORK_MS) / ms - 1 + SHARE) for ms in WORK_MS]
        saved = sum(CORE * (1 - clock**EXPONENT) for clock in clocks)
        plan = result["clock_plan"]
        self.assertAlmostEqual(result["jobs"][0]["predicted_seconds"], 1, delta=0.001)
        self.assertAlmostEqual(plan["baseline_joules"], 4 * (NODE + CORE), delta=0.1)
        self.assertAlmostEqual(plan["baseline_joules"] - result["energy"]["energy_joules"], saved,
                               delta=0.003 * saved)
        for hertz, clock in zip(plan["hertz"], clocks):
            self.assertAlmostEqual(hertz, GHZ * 1e9 * clock, delta=1.1e6)

    def store(self, number, ghz, covers="package-0", source="measured", **more):
        seconds = 1 - SHARE + SHARE * GHZ / ghz
        joules = 4 * seconds * (NODE + CORE * (ghz / GHZ)**EXPONENT) * more.pop("times", 1)
        numbers = {"wall_seconds": seconds, "cpu_seconds": 4 * seconds, "hosts": 4, "ranks": 4}
        metrics = {name: {"value": value, "source": "measured"} for name, value in numbers.items()}
        metrics["energy_joules"] = {"value": joules, "source": source}
        run = self.template | {
            "id": f"{number:012x}", "batch": f"{number:012x}", "name": "solver", "values": [],
            "kind": "run", "started_seconds": 1e9 + number, "metrics": metrics, "tags": {},
            "parameters": {"cpu.frequency": f"{ghz}GHz"},
            "facts": [{"host": None, "key": "energy_covers", "value": covers}]} | more
        pathlib.Path("run.json").write_text(json.dumps(run))
        done = self.run_command("wattif", "import", "run.json")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_plan_saves_what_the_closed_form_says(self):
        command = self.replay_command(
            self.path, f"power.node={NODE}W", f"power.core={CORE}W", f"power.exponent={EXPONENT}",
            f"node.nominal_frequency={GHZ}GHz", "node.frequency_share=80%",
            "node.min_frequency=500MHz", "node.frequency_step=1MHz")
        self.expect_closed_form(self.result(*command, "--plan-clocks"))

    def test_a_stored_run_brings_its_power_model(self):
        self.replay(self.path)
        self.template = self.result("wattif", "show", "last", "--json")
        self.store(1, GHZ, trace=self.path)
        fit = self.result(*self.replay_command("solver"))["energy"]["fit"]
        self.assertAlmostEqual(fit["node_watts"], NODE + CORE)
        self.assertIn("power.core", fit["undetermined"])

        self.store(2, 2, covers="node", times=3)
        self.store(3, 2, source="estimated", times=3)
        self.store(4, 2, tags={"policy": "adaptive"}, times=3)
        for number, ghz in enumerate([1.2, 1.6, 2, 2.8], 5):
            self.store(number, ghz)
        command = self.replay_command("solver", "node.min_frequency=500MHz",
                                      "node.frequency_step=1MHz")
        result = self.result(*command, "--plan-clocks", "--write-machine", "fitted.yaml")
        self.assertIn("leaves out 3 of 8 runs", self.stderr)
        self.expect_closed_form(result)
        fit = result["energy"]["fit"]
        self.assertEqual((fit["covers"], fit["undetermined"], fit["nominal_hertz"]),
                         (["package-0"], ["power.core_waiting"], GHZ * 1e9))
        self.expect_closed_form(self.result("wattif", "replay", self.path, "--machine",
                                            "fitted.yaml", "--plan-clocks", "--json"))
        self.assertIsNone(self.result(*command, "--power", "none")["energy"]["energy_joules"])
        named = self.result(*self.replay_command(self.path), "--power", "solver")
        self.assertEqual(named["energy"]["fit"]["nominal_hertz"], 2.8e9)
