# SPDX-License-Identifier: BSD-3-Clause
"""Writes made-up runs to import: few.json, with one for each view, and many.json."""
import json
import math

MARKUP = '</script><!--<img src=x onerror="alert(1)">\'&amp;'
FORMULA = '=SUM(1,"2")'


def run(number, name, kind="run", **rest):
    key = f"{number:04x}00000000"
    return {"version": 1, "id": key, "batch": key, "kind": kind, "name": name, "host": "node1",
            "argv": [name], "started_seconds": 1.78e9 + 3600 * number, "status": "ok",
            "exit_status": 0, "metrics": {}, **rest}


def metrics(source="measured", **numbers):
    return {name: {"value": number, "source": source} for name, number in numbers.items()}


def scope(kind, part, rank=None, thread=None):
    return {"host": None if rank is None else "node1", "rank": rank, "thread": thread,
            "kind": kind, "part": part}


def value(where, name, number, source="measured"):
    return {**where, "name": name, "value": number, "source": source}


def span(where, start, end):
    return {**where, "start_seconds": start, "end_seconds": end}


def series(device, name, level, swing, period=6):
    means = [level + swing * math.sin(i / period) for i in range(100)]
    return {"host": "node1", "device": device, "name": name, "mean": means, "peak": means,
            "seconds": [(i + 1) / 10 for i in range(100)]}


def melt():
    values = []
    for kind, part, seconds in [("region", "solve", 8), ("region", "solve/exchange", 2),
                                ("region", FORMULA, 1), ("region", MARKUP, 0.5),
                                ("mpi", "MPI_Allreduce", 1.5), ("mpi", "MPI_Send", 0.25)]:
        for name, each, source in [("wall_seconds", seconds, "measured"),
                                   ("instructions", seconds * 1e9, "estimated")]:
            values.append(value(scope(kind, part), name, 4.6 * each, source))
            values += [value(scope(kind, part, rank), name, each * (1 + rank / 10), source)
                       for rank in range(4)]
    values += [value(scope("whole", None, rank), "mpi_seconds", 1.75 * (1 + rank / 10))
               for rank in range(4)]
    spans = [span(scope(kind, part, rank), step + start, step + end + rank / 20)
             for step in range(0, 10, 2) for rank in range(4)
             for kind, part, start, end in [("region", "solve", 0, 1.6),
                                            ("region", "solve/exchange", 1.1, 1.5),
                                            ("kernel", "force", 0.2, 0.9)]]
    spans += [span(scope("decision", "gpu.frequency=max: the GPU is busy"), 0, 7),
              span(scope("decision", "gpu.frequency=900MHz: the GPU is idle"), 7, 10)]
    return run(1, "melt", parameters={"ranks": 4}, values=values, spans=spans,
               metrics=metrics(wall_seconds=10, energy_joules=2500, mpi_share=0.2),
               series=[series("package-0", "power_watts", 100, 20),
                       series("gpu-0", "power_watts", 150, -60),
                       series("gpu-0", "clock_hertz", 1.2e9, 3e8, 9),
                       series("gpu-0", "utilisation_percent", 60, 30, 4),
                       series("gpu-0", "temperature_celsius", 55, 0)])


def tuning():
    values = []
    for setting, seconds, joules in [("baseline", 10, 2000), ("cpu.frequency=2GHz", 10.2, 1850),
                                     ("cpu.frequency=2GHz,gpu.frequency=900MHz", 10.4, 1600),
                                     ("gpu.frequency=1.2GHz", 10.1, 1900),
                                     ("cpu.frequency=800MHz,gpu.frequency=900MHz", 12, 1500)]:
        values += [value(scope("trial", setting), name, number) for name, number in
                   [("wall_seconds", seconds), ("energy_joules", joules), ("runs", 3)]]
    facts = {"choice": "cpu.frequency=2GHz,gpu.frequency=900MHz", "energy_covers": "gpu-0"}
    return run(3, "tuned", "tuning", values=values,
               facts=[{"host": None, "key": key, "value": text} for key, text in facts.items()],
               metrics=metrics(allowed_slowdown_percent=5, saving_percent=20, slowdown_percent=4,
                               search_seconds=160, search_joules=27000))


def sharing():
    return run(4, "pool", metrics=metrics(wall_seconds=6), spans=[
        span(scope("decision", part, 0, worker), start, end) for worker in range(4)
        for part, start, end in [("mesh: it started there", 0, worker + 1),
                                 ("solver: it would finish last", worker + 1, 6)]])


def large(number):
    spans = [span(scope("region", "step" * 150, 0), i, i + 1 - i / 1e4) for i in range(6010)]
    values = [value(scope("whole", None, rank), "cpu_seconds", rank) for rank in range(20005)]
    return run(number, "large", spans=spans, values=values)


def write():
    few = [melt(), tuning(), sharing(),
           run(2, "melt", parameters={"ranks": 8},
               metrics={**metrics(wall_seconds=6), **metrics("estimated", energy_joules=2900)}),
           run(5, MARKUP, tags={"note": MARKUP}, status="failed", exit_status=1),
           run(6, FORMULA, "replay", metrics=metrics("predicted", predicted_seconds=0.004))]
    many = [run(number, f"small-{number}") for number in range(1, 151)] + [large(151)]
    for path, runs in [("few.json", few), ("many.json", many)]:
        with open(path, "w") as file:
            json.dump(runs, file)


if __name__ == "__main__":
    write()
