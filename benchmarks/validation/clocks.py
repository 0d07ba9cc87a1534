#!/usr/bin/env python3
# SPDX-License-Identifier: BSD-3-Clause
"""Checks that traces timed by CPU time or blocks predict the same beside noise as without."""
import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

from validate import HERE, ask, call, use_build

NOISE = ["--noise", "cpu cpus=program"]
# The least and the most by which the predictions may differ.
TARGETS = {"wall": (0.5, float("inf")), "cpu": (0, 0.15), "blocks": (0, 0.01)}
CROWDED_TARGET = 0.25
BUSY_RATIO = 1.2  # of wall time to CPU time


def launcher(ranks: int) -> list[str]:
    return ["mpirun", "-np", str(ranks), "--oversubscribe", "--bind-to", "none",
            "--mca", "mpi_yield_when_idle", str(int(ranks > 2))]


def build_stencil(build: Path) -> None:
    library = next(build.glob("lib*/libwattif.so")).parent
    words = ["mpicc", "-O2", str(HERE / "stencil.c"), "-lm"]
    call(*words, "-o", "stencil")
    call(*words, "-o", "stencil-blocks", "-fsanitize-coverage=trace-pc", f"-L{library}",
         f"-Wl,-rpath,{library}", "-lwattif")


def predict(clock: str, noise: list[str]) -> float:
    rate = ["--trace-rate", "quiet"] if clock == "blocks" else []
    program = "./stencil-blocks" if clock == "blocks" else "./stencil"
    call("wattif", "run", "--trace", "trace", "--trace-clock", clock, *rate, *noise, "--",
         *launcher(2), program)
    return ask("replay", "trace", "--machine", "fattree")["jobs"][0]["predicted_seconds"]


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def check_clock(clock: str, runs: int) -> bool:
    """Quiet and noisy runs take turns, so that a slow spell of the machine falls on both."""
    pairs = [(predict(clock, []), predict(clock, NOISE)) for _ in range(runs)]
    quiet, noisy = (median(side) for side in zip(*pairs))
    least, most = TARGETS[clock]
    is_met = least <= abs(noisy / quiet - 1) < most
    target = f"over {least:.0%}" if least else f"under {most:.0%}"
    print(f"| {clock} | {quiet:.4f} | {noisy:.4f} | {noisy / quiet - 1:+.2%} |"
          f" {target}: {verdict(is_met)} |", flush=True)
    return is_met


def melt(clock: str, x: int, y: int, z: int) -> tuple[float, float]:
    """The least and the most that a rank computed, in seconds."""
    call("wattif", "run", "--trace", "trace", "--trace-clock", clock, "--", *launcher(x * y * z),
         "lmp", "-in", str(HERE / "melt.lmp"), *f"-log none -v x {x} -v y {y} -v z {z}".split())
    summary = ask("trace", "trace")
    return summary["min_compute_seconds"], summary["max_compute_seconds"]


def check_crowding() -> bool:
    """The machine's slow spells only ever add time, so each side gives its fastest of three."""
    pairs = [(melt("wall", 2, 1, 1), melt("cpu", 4, 2, 2)) for _ in range(3)]
    alone, (least, most) = (min(side, key=mean) for side in zip(*pairs))
    quiet = mean(alone)
    is_met = max(most / quiet - 1, 1 - least / quiet) <= CROWDED_TARGET
    print(f"\nA rank of LAMMPS computes for {quiet:.3f} s with a core to itself. Of 16 on 2 cores,"
          f" timed by cpu, the ranks differ from that by {least / quiet - 1:+.1%} to"
          f" {most / quiet - 1:+.1%}; the target is {CROWDED_TARGET:.0%}: {verdict(is_met)}")
    on_cpu = mean(melt("cpu", 2, 1, 1))
    if quiet > BUSY_RATIO * on_cpu:
        print(f"The first figure is not a quiet one: that work needs {on_cpu:.3f} s of CPU time."
              " Run this again on an idle machine.")
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--runs", type=int, default=5, help="quiet and noisy, for each clock")
    options = parser.parse_args()
    build = options.build.resolve()
    use_build(build)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        build_stencil(build)
        call(*"wattif run --name quiet --repeat 3 --".split(), *launcher(2), "./stencil")
        print("| clock | predicted from a quiet trace, s | from a noisy one, s | difference |"
              " target |\n" + "|---" * 5 + "|")
        met = [check_clock(clock, options.runs) for clock in TARGETS] + [check_crowding()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
