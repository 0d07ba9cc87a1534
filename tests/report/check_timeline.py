# SPDX-License-Identifier: BSD-3-Clause
"""A replay's timeline, checked against the sums of its explanation."""
import json
import math
import xml.etree.ElementTree

from pages import HOME, RIGHT, fit_a_phone, holds, rows, same, wattif

LANES = 'svg[aria-label^="Ranks over time"]'
REPLAYS = {
    "calls": "sweep:ranks=9,bytes=100KiB,compute=50us,imbalance=50%,iterations=2",
    "collective": "allreduce:ranks=6,bytes=8,compute=20us,imbalance=50%,iterations=2",
    "plain": "barrier:ranks=2"}
RESULTS, PLACES = {}, {}


def prepare():
    for name, pattern in REPLAYS.items():
        RESULTS[name] = json.loads(wattif(
            "timeline", "replay", pattern, "--machine", "torus", "--json", "--name", name,
            *["--explain"] * (name != "plain")))
    for run in json.loads(wattif("timeline", "export", "--format", "json")):
        PLACES[run["name"]] = f"{run['id']}/ranks"
    wattif("timeline", "report", "--output", "timeline.html")


def near(actual, expected):
    assert math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-15), (actual, expected)


def check_sums(page, name):
    page.open("timeline.html", PLACES[name])
    holds(page, "h1", name)
    job, explanation = RESULTS[name]["jobs"][0], RESULTS[name]["explanation"]
    intervals = rows(page, "Ranks over time")
    expected = {cause: waiting["seconds"] for cause, waiting in explanation["waiting"].items()}
    for state, seconds in {**expected, "computing": job["ranks"] * job["compute_seconds"]}.items():
        near(sum(float(row[2]) - float(row[1]) for row in intervals if row[3] == state), seconds)
    steps = rows(page, "Steps of the critical path")
    same([(step[0], step[2]) for step in steps[1:]], [(step[1], step[3]) for step in steps[:-1]])
    near(float(steps[-1][3]), job["predicted_seconds"])
    for column, part in enumerate(explanation["critical_path"], 5):
        near(sum(float(step[column]) for step in steps), part["seconds"])
    # What the path computes on a rank, that rank's lane shows within the same time. It may show
    # more, since a rank goes on while its message is made ready.
    for _, rank, start, end, _, computed, *_ in steps:
        assert float(computed) <= 1e-15 + sum(
            max(0, min(float(end), float(row[2])) - max(float(start), float(row[1])))
            for row in intervals if (row[0], row[3]) == (rank, "computing"))


def fields(page):
    return page.script("return [...document.querySelectorAll('[type=number]')].map(i => +i.value)")


def check_use(page):
    whole = fields(page)
    same(whole[2:], [0, 8])
    page.type(LANES, HOME)
    holds(page, "#tip", "rank 0\ncomputing")
    page.type(LANES, RIGHT)
    holds(page, "#tip", "100 KiB, with rank 1")
    page.type(LANES, "+")
    assert abs(2 * (fields(page)[1] - fields(page)[0]) / whole[1] - 1) < 1e-4, fields(page)
    page.click('//button[.="Whole run"]')
    page.drag(".lanes", 100)
    start, end, *ranks = fields(page)
    assert 0.49 < start / whole[1] < 0.51 and end < 0.7 * whole[1] and ranks == [0, 8]
    page.type("[name=first]", HOME + "\ue0177\ue007")
    same({row[0] for row in rows(page, "Ranks over time")}, {"7", "8"})
    drawing = xml.etree.ElementTree.fromstring(page.download("Ranks over time as SVG"))
    assert drawing.find(".//{*}image").get("href").startswith("data:image/png;base64,")
    same(len(page.texts("svg.path")), 1)
    page.click("[type=checkbox]")
    same(page.texts("svg.path"), [])


def check(page):
    check_sums(page, "collective")
    check_sums(page, "calls")
    check_use(page)
    page.open("timeline.html", PLACES["plain"])
    holds(page, ".advice code", "--explain")
    fit_a_phone(page, "timeline.html", [(PLACES["calls"], "Ranks over time")])
