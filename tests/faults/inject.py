# SPDX-License-Identifier: BSD-3-Clause
"""Runs a command with a fault at seeded steps, and judges what it leaves. See injected.sh."""
import ctypes
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

BUILD = os.environ["BUILD"]
STORE = Path(os.environ["WATTIF_STORE"])
POLICY = Path("sys/devices/system/cpu/cpufreq/policy0")
SIGNALS = {name: signal.Signals["SIG" + name].value for name in ("INT", "TERM", "HUP", "KILL")}
FAULTS = ["allocation", "memory", "write", "disk", *SIGNALS]
PATIENCE_SECONDS = 100
PR_SET_CHILD_SUBREAPER = 36

PROGRAM = ["sh", "-c", '"$@" && echo >>ran && echo hello && exit 3', "sh"]
COMMANDS = {
    "run": ["run", "--", *PROGRAM],
    "knob": ["run", "--knob", "cpu.frequency=1.5GHz", "--", *PROGRAM],
    "trace": ["run", "--trace", "trace", "--", *PROGRAM, f"{BUILD}/tests/bin/exchange-mpich"],
    "sweep": ["sweep", "e.yaml"],
    "tune": ["tune", "--shared-meter", "--trials", "1", "--max-slowdown", "1000%", "--", "obey",
             "0.002", "cpu.curve", f"{POLICY}/scaling_max_freq",
             "sys/class/powercap/intel-rapl:0/energy_uj"],
}


def wattif(*words, **variables):
    """Waits for the guardian and the detached jobs too."""
    signal.alarm(PATIENCE_SECONDS)
    result = subprocess.run(["wattif", *words], env={**os.environ, **variables}, text=True,
                            errors="replace", capture_output=True, stdin=subprocess.DEVNULL)
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return result


def inject(subject, fault, step):
    """Gives the result, and the number of steps."""
    for folder in (STORE.parent, "trace", "state"):
        shutil.rmtree(folder, ignore_errors=True)
    for file in (Path("ran"), Path("crash"), *Path().glob("wattif-*.json")):
        file.unlink(missing_ok=True)
    counter = Path("counter").absolute()
    counter.write_bytes(bytes(1 << 17))
    result = wattif(*COMMANDS[subject], FAULT=str(SIGNALS.get(fault, fault)), FAULT_AT=str(step),
                    FAULT_COUNTER=str(counter), LD_PRELOAD=f"{BUILD}/tests/faults/libinjector.so",
                    ASAN_OPTIONS="verify_asan_link_order=0:detect_leaks=0")
    return result, int.from_bytes(counter.read_bytes()[:8], sys.byteorder)


def knobs():
    return [file.read_text().strip() for file in sorted(POLICY.glob("scaling_*"))]


def stored_runs():
    """With those that wait in the inbox, or in a file that a message named."""
    for file in Path().glob("wattif-*.json"):
        assert wattif("import", file).returncode == 0, "the kept file cannot be imported"
    listed = wattif("list", "--json")
    assert listed.returncode == 0 and "damaged" not in listed.stderr, listed.stderr
    if STORE.exists():
        with closing(sqlite3.connect(STORE)) as store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "unsound store"
    return json.loads(listed.stdout)


def judge_run(subject, fault, result):
    runs = stored_runs()
    is_signalled = fault in SIGNALS and result.returncode in (-SIGNALS[fault], 128 + SIGNALS[fault])
    if not Path("ran").exists():
        assert is_signalled or (result.returncode in (125, 126) and "wattif: " in result.stderr), \
            "it did not start, and gave no reason"
        return
    assert is_signalled or "hello\n" in result.stdout, "the output is lost"
    assert is_signalled or result.returncode == 3, "the status is lost"
    if fault in ("memory", "disk") and not runs:
        assert "lost" in result.stderr, "the result is lost in silence"
    elif fault != "KILL":
        assert len(runs) == 1, "the result is lost"
    for run in runs:
        assert run["warnings"] or (run["name"] and "wall_seconds" in run["metrics"]), \
            "values are lost in silence"
    if subject == "trace" and "traced 1 rank" in result.stderr:
        replayed = wattif("replay", "trace", "--machine", "fattree")
        assert replayed.returncode == 0 or "incomplete" in result.stderr, replayed.stderr


def judge_campaign(subject, fault, result):
    finished = {run["id"] for run in stored_runs()}
    made = len(Path("ran").read_text()) if Path("ran").exists() else 0
    if result.returncode != 0:
        assert fault in SIGNALS or result.stderr, "it failed in silence"
        resumed = wattif(*COMMANDS[subject])
        assert resumed.returncode == 0, "it does not resume: " + resumed.stderr
    runs = stored_runs()
    assert finished <= {run["id"] for run in runs}, "a finished run is lost"
    if subject == "sweep":
        assert {run["parameters"].get("n") for run in runs} == {1, 2, 3, 4}, "a point is missing"
        # If only the report failed, the second command was a new campaign. Else it may repeat
        # one run that was stored but not yet marked as done.
        due = 4 if len(finished) == 4 else 4 - len(finished) + 1
        assert len(Path("ran").read_text()) <= made + due, "finished runs were made again"
    else:
        tuned = wattif("run", "--name", "obey", "--policy", "tuned", "--", "true")
        assert tuned.returncode == 0, "the result is lost: " + tuned.stderr


def judge(subject, fault, result, first_knobs):
    assert not Path("crash").exists(), "it crashed:\n" + Path("crash").read_text()
    if knobs() != first_knobs:
        assert "wattif restore" in result.stderr or subject == "tune", "a knob is left in silence"
        assert fault == "memory", "a knob is left"
        wattif("restore")
    assert knobs() == first_knobs, "a knob cannot be put back"
    (judge_run if COMMANDS[subject][0] == "run" else judge_campaign)(subject, fault, result)


def main(subject, trials=None, seed="1", *faults):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for number in (signal.SIGINT, signal.SIGHUP):  # a shell may have left them ignored
        signal.signal(number, signal.SIG_DFL)
    chance = random.Random(seed)
    first_knobs = knobs()
    if not trials:
        trials = 3 if subject in ("run", "knob") else 1
        faults = FAULTS if trials > 1 else ["allocation", "disk", "TERM", "KILL"]
    failures = 0
    for fault in faults or FAULTS:
        result, steps = inject(subject, fault, 0)
        judge(subject, "", result, first_knobs)
        assert steps > 0 or fault in ("allocation", "memory"), "the injector is not at work"
        for step in sorted(chance.sample(range(1, steps + 1), min(steps, int(trials)))):
            result, _ = inject(subject, fault, step)
            try:
                judge(subject, fault, result, first_knobs)
            except AssertionError as error:
                failures += 1
                print(f"{fault} at step {step} of {steps}: status {result.returncode}: {error}\n"
                      f"{result.stderr}", flush=True)
                wattif("restore")
        print(f"{fault}: tried {min(steps, int(trials))} of {steps} steps", flush=True)
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
