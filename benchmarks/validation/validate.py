#!/usr/bin/env python3
# SPDX-License-Identifier: BSD-3-Clause
"""Predicts programs on a slow link from traces on shared memory, and compares with real runs."""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
TWO_HOSTS = HERE.parents[1] / "tests/tools/two-hosts.sh"
LAUNCHER = ["mpirun", "-np", "2"]
MEDIAN_TARGET = 0.05
WORST_TARGET = 0.15
PROGRAMS = {
    "melt": "lmp -in /usr/share/lammps/examples/melt/in.melt -log none",
    "salt": "lmp -in salt.lmp -log none",
    "water": "gmx_mpi mdrun -s water.tpr -ntomp 1 -notunepme -dlb no -npme 0 -nstlist 20 -pin off"
             " -noconfout -nobackup",
    "sort": "wattif bench sort --size 8000000",
    "matmul": "wattif bench matmul --size 2000",
}


@dataclass
class Times:
    """Seconds from the end of MPI_Init to MPI_Finalize, and the ranks' mean in MPI."""

    total: float
    communication: float


@dataclass
class Row:
    program: str
    rate: int
    real: Times
    from_memory: Times
    from_link: Times


def call(*words: str) -> str:
    done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        sys.exit(f"'{' '.join(words)}' failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def ask(*words: str) -> Any:
    return json.loads(call("wattif", *words, "--json"))


def use_build(build: Path) -> None:
    os.environ.update(
        PATH=f"{build.resolve() / 'bin'}:{os.environ['PATH']}", WATTIF_STORE="runs.db",
        OMP_NUM_THREADS="1", OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")


def medians(samples: list[Times]) -> Times:
    return Times(median(t.total for t in samples), median(t.communication for t in samples))


def trace(program: str, folder: str, on_hosts: list[str]) -> Times:
    call(*on_hosts, "wattif", "run", "--trace", folder, "--", *LAUNCHER, *PROGRAMS[program].split())
    in_mpi = ask("show", "last")["metrics"]["mpi_seconds"]["value"]
    return Times(ask("trace", folder)["recorded_seconds"], in_mpi / 2)


def predict(folder: str, machine: str) -> Times:
    job = ask("replay", folder, "--machine", machine)["jobs"][0]
    return Times(job["predicted_seconds"], job["communication_seconds"] + job["unmodelled_seconds"])


def prepare_inputs(programs: list[str]) -> None:
    for name in ("salt.lmp", "water.mdp", "water.top"):
        shutil.copy(HERE / name, name)
    if "water" in programs:
        call(*"gmx solvate -cs spc216.gro -box 4 4 4 -o water.gro -p water.top".split())
        call(*"gmx grompp -f water.mdp -c water.gro -p water.top -o water.tpr".split())


def validate(program: str, rates: list[int], runs: int) -> list[Row]:
    """Traces and real runs take turns, so that a slow spell of the machine falls on both."""
    real: dict[int, list[Times]] = {rate: [] for rate in rates}
    traces = [f"{program}-memory-{i}" for i in range(2 * runs - 1)]
    for i, folder in enumerate(traces):
        trace(program, folder, [])
        for rate in rates if i % 2 == 0 else []:
            real[rate].append(trace(program, f"{program}-{rate}-{i}", on_link(rate)))
    return [
        Row(program, rate, medians(real[rate]),
            medians([predict(folder, f"{rate}.yaml") for folder in traces]),
            medians([predict(f"{program}-{rate}-{2 * i}", f"{rate}.yaml") for i in range(runs)]))
        for rate in rates
    ]


def on_link(rate: int) -> list[str]:
    return [str(TWO_HOSTS), f"{rate}mbit"]


def error(predicted: float, real: float) -> float:
    return predicted / real - 1


def print_row(row: Row) -> None:
    errors = "".join(
        f" {error(times.total, row.real.total):+.1%} |"
        f" {error(times.communication, row.real.communication):+.1%} |"
        for times in (row.from_memory, row.from_link))
    print(f"| {row.program} | {row.rate} | {row.real.total:.2f} |"
          f" {row.real.communication / row.real.total:.0%} | {row.from_memory.total:.2f} |{errors}",
          flush=True)


def judge(origin: str, errors: list[float]) -> bool:
    sizes = [abs(each) for each in errors]
    is_met = median(sizes) <= MEDIAN_TARGET and max(sizes) <= WORST_TARGET
    print(f"Traced on {origin}: median error {median(sizes):.1%}, worst {max(sizes):.1%}; the"
          f" targets are {MEDIAN_TARGET:.0%} and {WORST_TARGET:.0%}:",
          "met" if is_met else "MISSED")
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--rates", nargs="+", type=int, default=[30, 100, 300], help="in Mbit/s")
    parser.add_argument("--runs", type=int, default=3, help="real runs at each rate")
    parser.add_argument("--keep", type=Path, help="leave the traces in this new folder")
    options = parser.parse_args()
    use_build(options.build)
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir()
        os.chdir(options.keep or scratch)
        prepare_inputs(options.programs)
        for rate in options.rates:
            call(*on_link(rate), "wattif", "calibrate", "--output", f"{rate}.yaml", "--", *LAUNCHER)
        print("| program | Mbit/s | real, s | in MPI | predicted, s | error | in MPI's time |"
              " from a trace on the link | in MPI's time |\n" + "|---" * 9 + "|")
        rows = []
        for program in options.programs:
            for row in validate(program, options.rates, options.runs):
                print_row(row)
                rows.append(row)
    print()
    met = [judge("shared memory", [error(row.from_memory.total, row.real.total) for row in rows]),
           judge("the link", [error(row.from_link.total, row.real.total) for row in rows])]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
