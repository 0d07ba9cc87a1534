# SPDX-License-Identifier: BSD-3-Clause
"""A noise study's page, checked against closed forms and against `wattif noise rank`."""
import itertools
import json
import math
import pathlib
import random
import shlex
import subprocess
import sys

from pages import ENTER, HOME, fit_a_phone, holds, rows, same, wattif
from runs import MARKUP, metrics, run, scope, value

NAME = "it's <b>"
FIGURES = ["resilience", "deviation", "susceptibility"]
# Page faults lie this far above and below their mean in turn, so all deviate by that much.
SWINGS = {"none": 0.011, "memory": 0.04, MARKUP: 0.08}
REGIONS = [("solve", 0.8, 500), ("solve/halo", 0.05, 20), ("__proto__", 0.004, 1)]
NUMBERS = itertools.count(1)


def made_up(name, size, noise, turn, chance):
    seconds = size * chance.gauss(1.4 if noise == "memory" else 1, 0.01)
    values = [value(scope("region", region), metric, number)
              for region, share, visits in REGIONS
              for metric, number in [("visits", visits * size),
                                     ("wall_seconds", seconds * share * chance.uniform(0.8, 1))]]
    counts = {"page-faults": 1000 * size * (1 + SWINGS.get(noise, 0) * (-1) ** turn),
              "instructions": 1e9 * size, "context-switches": 0}
    return run(next(NUMBERS), name, parameters={"size": size}, tags={"noise": noise}, values=values,
               metrics={**metrics(wall_seconds=seconds, **counts),
                        **metrics("estimated", cycles=seconds * chance.gauss(3e9, 1e7))})


def prepare():
    chance = random.Random(1)
    plans = [(f"old{i}", [1], ["none"], 1) for i in range(18)] + [
        ("motley", [1], ["none", *"abcdefghijklmnopq"], 1),
        ("short", [1], ["none", "memory"], 1), ("pair", [1], ["none", "memory"], 2),
        (NAME, [1, 10], SWINGS, 4)]
    pathlib.Path("study.json").write_text(json.dumps([
        made_up(name, *point, chance) for name, sizes, patterns, repeat in plans
        for point in itertools.product(sizes, patterns, range(repeat))]))
    wattif("study", "import", "study.json")
    wattif("study", "report", "--output", "study.html")
    wattif("study", "report", "--where", "size=1", "--output", "study-part.html")
    subprocess.run([sys.executable, pathlib.Path(__file__).parents[1] / "ranking/made_up.py"],
                   check=True)
    wattif("study", "report", "--norc", "result", "--output", "norc.html")


def ranked(*words):
    return json.loads(wattif("study", "noise", "rank", *words, "--json"))


def close(text, number, tolerance=1e-9):
    assert text == "" if number is None else math.isclose(
        float(text), number, rel_tol=tolerance, abs_tol=1e-12), f"{text!r} is not {number!r}"


def same_figures(texts, entry):
    for text, figure in zip(texts, FIGURES):
        close(text, entry[figure])


def choose(page, label, option):
    page.click(f'//select[@name="{label}"]/option[.="{option}"]')


def check_ranking(page):
    page.open("study.html")
    holds(page, ".findings", "instructions stays within 1% beside noise.")
    page.click('//a[b[contains(., "<b>")]]')
    holds(page, "main", "8 quiet and 16 noisy runs in 2 cells")
    holds(page, "main", "leaves out 2.")
    ranking = ranked(NAME)["ranking"]
    shown = rows(page, "Shift under noise")
    same([row[:2] for row in shown], [[entry["counter"], entry["verdict"]] for entry in ranking])
    same(page.texts("td:nth-child(2)"), [entry["verdict"] for entry in ranking])
    same([row[0] for row in shown if row[-1] == "estimated"], ["cycles"])
    for row, entry in zip(shown, ranking):
        for text, end in zip(row[2:5], ["ratio", "low", "high"]):
            close(text, entry["shift"][end])
        same_figures(row[5:], entry)


def check_violins(page):
    bins = rows(page, "Deviations")
    for side, deviations in [("quiet", [1.1]), ("noisy", [4, 8])]:
        faults = [row[2:5] for row in bins if row[:2] == ["page-faults", side]]
        same(len(faults), len(deviations))
        for (low, high, share), deviation in zip(faults, deviations):
            assert float(low) < deviation < float(high)
            close(share, 1 / len(deviations))
        same([row[2:5] for row in bins if row[:2] == ["instructions", side]], [["0", "0", "1"]])
        close(sum(float(row[4]) for row in bins if row[:2] == ["wall_seconds", side]), 1, 1e-3)
    holds(page, "[data-tip]", "page-faults, noisy runs\nmean deviation 6%")
    holds(page, "svg text", "always 0")


def check_heat(page):
    for contribution, visits in [(0, 0), (1, 100), (5, 10)]:
        choose(page, "Least contribution", f"{contribution}%")
        choose(page, "Least visits", visits)
        answer = ranked(NAME, "--contribution", contribution, "--visits", visits,
                        "--group", "b,s,r,p")
        expected = {(entry["counter"], group.get("noise", "all")): entry
                    for group in [answer, *answer["groups"]] for entry in group["ranking"]}
        cells = rows(page, "Resilience by counter and noise")
        same({tuple(row[:2]) for row in cells}, set(expected))
        for row in cells:
            same_figures(row[2:], expected[row[0], row[1]])
    same(page.texts("img"), [])

    choose(page, "Figure", "deviation")
    choose(page, "Rows", "parameters")
    choose(page, "Counter", "wall_seconds")
    page.call("/refresh")
    page.click('//*[starts-with(@data-tip, "wall_seconds\nnoise memory\nparameters size=10\n")]')
    holds(page, "#picked b", "Deviations of wall_seconds, noise memory, parameters size=10")
    entry, = [entry for entry in ranked(*shlex.split(page.texts("#picked code")[0])[3:])["ranking"]
              if entry["counter"] == "wall_seconds"]
    row, = [row for row in rows(page, "Deviation by parameters and noise")
            if row[:2] == ["size=10", "memory"]]
    same_figures(row[2:], entry)
    page.type('svg[aria-label^="Deviation by"]', HOME + ENTER)
    holds(page, "#picked b", f"noise {MARKUP}, parameters size=1")


def check_little(page):
    page.open("study.html", "study/pair")
    holds(page, "h1", "pair")
    for row, entry in zip(rows(page, "Resilience by counter"), ranked("pair")["ranking"]):
        same_figures(row[2:], entry)
    page.open("study.html", "study/short")
    holds(page, ".advice", "at least two quiet and two noisy runs")
    same(page.texts("select"), [])
    page.open("study.html", "study/old17")
    holds(page, ".advice", "wattif status old17")
    page.open("study.html", "study/motley")
    holds(page, ".advice", "pools all patterns")
    page.open("study-part.html", "study/it%27s%20%3Cb%3E")
    holds(page, "main", "4 quiet and 8 noisy runs in 1 cell")


def check_norc(page):
    page.open("norc.html")
    same(page.texts("nav a"), ["Noise study"])
    holds(page, "main", "10 quiet and 20 noisy runs in 2 cells")
    answer = ranked("result", "--group", "b,s,r,p")
    same([row[:2] for row in rows(page, "Shift under noise")],
         [[entry["counter"], entry["verdict"]] for entry in answer["ranking"]])
    expected = {(entry["counter"], group.get("noise", "all")): entry
                for group in [answer, *answer["groups"]] for entry in group["ranking"]}
    cells = rows(page, "Resilience by counter and noise")
    same({row[1] for row in cells}, {"all", "HEAVY", "IDLE"})
    for row in cells:
        same_figures(row[2:], expected[row[0], row[1]])


def check(page):
    check_ranking(page)
    check_violins(page)
    check_heat(page)
    check_little(page)
    check_norc(page)
    fit_a_phone(page, "study.html", [("study/it%27s%20%3Cb%3E", "Heat table")])
