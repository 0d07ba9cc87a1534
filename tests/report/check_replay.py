# SPDX-License-Identifier: BSD-3-Clause
"""The views of replays, checked against what wattif replay and wattif trace print as JSON."""
import json
import math

from pages import ENTER, HOME, fit_a_phone, holds, rows, same, visit, wattif

SWEEP = "sweep:ranks={},bytes=64KiB,compute=100us,iterations=2"
NAME = "<img src=x>'__proto__"
RESULTS, IDS = {}, {}


def replay(name, *words):
    RESULTS[name] = json.loads(wattif("replay", "replay", *words, "--name", name, "--json"))


def prepare():
    for ranks in 4, 100:
        replay(f"pattern{ranks}", SWEEP.format(ranks), "--machine", "torus",
               "--timeline", f"replay{ranks}")
    replay("explained", "replay4", "--machine", "fattree", "--explain")
    replay("wide", "replay100", "--machine", "fattree", "--model", "flow")
    replay(NAME, "replay4", "--machine", "fattree", "--machine", "torus",
           "--vary", "link.bandwidth=100MB/s,8Gbit/s,10GB/s,unlimited")
    replay("machines", SWEEP.format(4), "--machine", "fattree", "--machine", "dragonfly")
    replay("alike", SWEEP.format(4), "--machine", "torus", "--vary", "mpi.eager_limit=1MiB,2MiB",
           "--vary", "link.bandwidth=1GB/s,2GB/s,4GB/s")
    RESULTS["trace"] = json.loads(wattif("replay", "trace", "replay4", "--json"))
    for run in json.loads(wattif("replay", "export", "--format", "json")):
        IDS.setdefault(run["name"], run["id"])
    wattif("replay", "report", "--output", "replay.html")


def near(texts, numbers):
    actual = [float(text) for text in texts]
    assert len(actual) == len(numbers) > 0 and all(
        math.isclose(a, b, rel_tol=1e-6) for a, b in zip(actual, numbers)), (actual, numbers)


def column(page, title, index):
    return [row[index] for row in rows(page, title)]


def check_explanation(page):
    explanation = RESULTS["explained"]["explanation"]
    page.open("replay.html", f"{IDS['explained']}")
    holds(page, "main", explanation["summary"][0])
    page.click('//a[.="See why."]')
    holds(page, "main", explanation["summary"][-1])
    near(column(page, "The critical path", 2),
         [part["seconds"] for part in explanation["critical_path"] if part["seconds"]])
    near(column(page, "What would help", 1), [explanation["picoseconds"] / 1e12] +
         [remedy["predicted_seconds"] for remedy in explanation["remedies"]])
    same(page.texts(".gauge"), [f"{share:.1%}" for share in explanation["efficiency"].values()])
    worst = max(explanation["waiting"].values(), key=lambda cause: cause["seconds"])
    blamed = rows(page, "Late ranks")
    same([row[0] for row in blamed], [f"rank {rank['rank']}" for rank in worst["ranks"]])
    near([row[1] for row in blamed], [rank["seconds"] / 4 for rank in worst["ranks"]])
    page.type('svg[aria-label^="Late from regions"]', HOME)
    holds(page, "#tip", worst["regions"][0]["name"])


def check_recorded(page):
    job, trace = RESULTS["explained"]["jobs"][0], RESULTS["trace"]
    means = [trace["compute_seconds"] / 4, trace["mpi_seconds"] / 4, job["compute_seconds"],
             job["communication_seconds"] + job["unmodelled_seconds"]]
    visit(page, "Predicted beside recorded")
    near(column(page, "A mean rank", 2), means)
    ranks = rows(page, "By rank")
    same([row[3] for row in ranks[:4]], ["measured"] * 2 + ["predicted"] * 2)
    near([sum(float(row[2]) for row in ranks[part::4]) / 4 for part in range(4)], means)
    page.open("replay.html", f"{IDS['wide']}/recorded")
    holds(page, "main", "Each point is the mean of 2 ranks.")
    visit(page, "Explanation")
    holds(page, ".advice", "wattif replay --explain --machine fattree")


def check_what_ifs(page):
    page.open("replay.html", f"what-ifs/{IDS[NAME]}")
    holds(page, "main", "with unlimited are only in the table.")
    same((page.texts("h1"), page.texts("img")), ([NAME], []))
    times = [row["jobs"][0]["predicted_seconds"] for row in RESULTS[NAME]["what_ifs"]]
    recorded = RESULTS["trace"]["recorded_seconds"]
    points = rows(page, "Predicted time against link.bandwidth")
    same([row[0] for row in points[:6]], ["fattree"] * 3 + ["torus"] * 3)
    near([row[1] for row in points], [1e8, 1e9, 1e10] * 2 + [1e8, 1e10])
    near([row[2] for row in points], times[:3] + times[4:7] + [recorded] * 2)
    page.type("figure svg", HOME + ENTER)
    holds(page, "main p", f"replay {IDS[NAME]}")
    page.open("replay.html", f"what-ifs/{IDS['machines']}")
    holds(page, "main", "2 replays")
    near(column(page, "Predicted time", 1),
         sorted(row["jobs"][0]["predicted_seconds"] for row in RESULTS["machines"]["what_ifs"]))
    # Both limits are above the messages' size, so their lines coincide.
    page.open("replay.html", f"what-ifs/{IDS['alike']}")
    same(page.script("return [...document.querySelector('figure svg').querySelectorAll('circle')]"
                     ".map(point => point.r.baseVal.value)"), [7.5] * 3 + [4.5] * 3)


def check(page):
    check_explanation(page)
    check_recorded(page)
    check_what_ifs(page)
    fit_a_phone(page, "replay.html", [(f"{IDS['explained']}/explanation", "Late ranks"),
                                      (f"what-ifs/{IDS[NAME]}", "the fastest first")])
