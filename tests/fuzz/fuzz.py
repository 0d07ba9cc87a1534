#!/usr/bin/python3
# SPDX-License-Identifier: BSD-3-Clause
"""Runs libFuzzer on each harness, going on from the corpus that the last run left in BUILD/fuzz."""
import argparse
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
LIMITS = ["-max_len=8192", "-timeout=10", "-rss_limit_mb=3000", "-malloc_limit_mb=2100"]

# A harness's dictionary is the short strings in these sources, so it follows the parser.
WORDS = {
    "bigsim": "workload/bigsim/*.c",
    "clock_file": "base/units.c",
    "codes": "network/*codes*.c",
    "cubex": "store/cubex/*.c",
    "edge_list": "network/edge_file.c",
    "events": "sense/*.c",
    "experiment": "campaign/sweep/[degprt]*.c base/units.c",
    "journal": "energy/knobs/*.c",
    "knobs": "energy/knobs/*.c energy/policies/*.c base/units.c",
    "machine": "network/machine_settings.c base/units.c",
    "noise": "noise/pattern.c noise/kinds/*.c replay/interruption_sources.c base/units.c",
    "otf2": "workload/otf2/*.[ch]",
    "pattern": "workload/patterns/*.c base/units.c",
    "piece": "campaign/*total*.c record/run.[ch]",
    "placement": "replay/placement/*.c",
    "quantity": "base/units.c",
    "run_json": "store/run_*.[ch] record/run.[ch]",
    "scenario": "cli/share/scenario.c base/units.c",
    "spool": "workload/otf2/calls.c workload/otf2/regions.c",
    "system": "campaign/sweep/system.c",
    "tracer_config": "workload/edits.c workload/bigsim/reader.c",
    "zip": "store/cubex/norc.c",
}


def dictionary(name):
    words = {"\\x0a@@\\x0a"}
    for pattern in WORDS.get(name, "").split():
        for path in (SOURCE / "src").glob(pattern):
            for text in re.findall(r'(?<!#include )"([\w%./|:-]+)"', path.read_text(), re.ASCII):
                words |= {word for word in [text, *re.split(r"[|/.]", text)] if 0 < len(word) < 40}
    return "".join(f'"{word}"\n' for word in sorted(words))


def last(pattern, log):
    return (re.findall(pattern, log, re.MULTILINE) or ["-"])[-1]


def fuzz(build, name, seconds):
    """Returns the table's row, and whether nothing was found."""
    folder = build / "fuzz" / name
    for part in "corpus", "findings":
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "dictionary").write_text(dictionary(name))
    inputs = [folder / "corpus", build / "fuzz/seeds" / name, *HERE.glob(f"kept/{name}")]
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as scratch, open(folder / "log", "w") as log:
        environment = dict(
            os.environ, FUZZ_HARNESS=name, TMPDIR=scratch, UBSAN_OPTIONS="print_stacktrace=1",
            ASAN_OPTIONS="quarantine_size_mb=32:malloc_context_size=8",
            LSAN_OPTIONS=f"suppressions={SOURCE}/tests/workload/leaks.txt:print_suppressions=0")
        fuzzer = subprocess.Popen(
            [build / "tests/bin/fuzzer", *LIMITS, f"-max_total_time={seconds}",
             "-print_final_stats=1", f"-dict={folder}/dictionary",
             f"-artifact_prefix={folder}/findings/", *inputs],
            cwd=scratch, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(fuzzer.pid, 0)
    log = (folder / "log").read_text(errors="replace")
    finding = f"{last('^SUMMARY: (.*)', log)}; see {folder}/log" if status else "none"
    return (name, f"{usage.ru_utime + usage.ru_stime:.0f}", last(r"executed_units: (\d+)", log),
            last(r" cov: (\d+)", log), finding), status == 0


def main():
    known = re.findall(r"^HARNESS\((\w+)", (HERE / "harnesses.def").read_text(), re.MULTILINE)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("names", nargs="*", help="harnesses; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each harness")
    parser.add_argument("--jobs", type=int, default=1, help="harnesses at once")
    options = parser.parse_intermixed_args()
    if options.seconds < 1 or set(options.names) - set(known):
        parser.error(f"give at least 1 second, and harnesses from: {' '.join(known)}")
    build = options.build.resolve()
    (build / "fuzz/seeds").mkdir(parents=True, exist_ok=True)
    subprocess.run([sys.executable, "-B", HERE / "seeds"], cwd=build / "fuzz/seeds", check=True)

    line = "{:14} {:>11} {:>11} {:>7}  {}"
    print(line.format("harness", "CPU seconds", "executions", "edges", "finding"), flush=True)
    are_clean = True
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for row, is_clean in pool.map(lambda name: fuzz(build, name, options.seconds),
                                      options.names or known):
            print(line.format(*row), flush=True)
            are_clean &= is_clean
    return 0 if are_clean else 1


sys.exit(main())
