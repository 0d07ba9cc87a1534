# SPDX-License-Identifier: BSD-3-Clause
"""Sweeps, histories and comparisons, against closed forms and the commands' own JSON."""
import json
import math
import pathlib
import random

import pages
from pages import ENTER, holds, rows, same
from runs import MARKUP, metrics, run

PAGE = "trends.html"
END = "\ue010"
made = []
chance = random.Random(1)


def wattif(*words):
    return pages.wattif("trends", *words)


def add(name, numbers, covers="package-0", **rest):
    facts = [{"host": None, "key": "energy_covers", "value": covers}]
    made.append(run(len(made) + 1, name, metrics=metrics(**numbers), facts=facts, **rest))
    return made[-1]["id"]


def noisy(number, share=0.01):
    return number * chance.lognormvariate(0, share)


def add_sweeps():
    for size in 1, 3:
        for ranks in 1, 2, 4, 8, 16, 32:
            for factor in 0.96, 0.99, 1, 1.02, 1.05:
                seconds = factor * size * (2 + 32 / ranks)
                add("strong", dict(wall_seconds=seconds, energy_joules=seconds * ranks * 20),
                    parameters={"ranks": ranks, "size": size}, tags={"campaign": "strong"})
    for seconds, word in enumerate(["gcc", MARKUP], 1):
        add("words", dict(wall_seconds=seconds), parameters={"__proto__": word},
            tags={"campaign": "words"})
        add("study", dict(wall_seconds=seconds),
            tags={"campaign": "study", "system": "here", "noise": word})
    for name, hosts in ("each", "abab"), ("any", "bbba"):
        for place, host in enumerate(hosts):
            add(name, dict(wall_seconds=1 + place), host=host, parameters={"n": place // 2},
                tags={"campaign": name})


def add_histories():
    for night in range(30):
        for host in "node1", "node2":
            seconds = 12 if host == "node2" and night >= 18 else 10
            add("nightly", dict(wall_seconds=noisy(seconds), energy_joules=noisy(900)), host=host)
    for i in range(450):
        add("long", dict(wall_seconds=noisy(5 if i < 301 else 4)))
    for i in range(12):
        add("steady", dict(wall_seconds=noisy(1 + i // 6)), parameters={"size": i // 6})


def add_pairs():
    for name, factor in ("other", 1), ("before", 1), ("after", 0.8):
        batch = f"{len(made) + 1:04x}00000000"
        for _ in range(5):
            add(name, dict(wall_seconds=noisy(10 * factor), energy_joules=noisy(2000 * factor**0.5),
                           max_rss_bytes=2**30, mpi_share=noisy(0.2 / factor, 0.03),
                           context_switches=noisy(400, 0.2)),
                "gpu-0" if name == "other" else "node",
                batch=batch, argv=["melt"], tags={"build": name})


def prepare():
    pathlib.Path("trends.yaml").write_text(
        "name: real\ncommand: 'true {n}'\nparameters: {n: [1, 2, 4, 8]}\nwarmup: 0\n")
    pathlib.Path("trends-sweep.json").write_text(wattif("sweep", "trends.yaml", "--json"))
    add_sweeps()
    add_histories()
    add_pairs()
    pathlib.Path("trends.json").write_text(json.dumps(made))
    wattif("import", "trends.json")
    wattif("report", "--output", PAGE)


def choose(page, menu, text):
    page.click(f'//select[@name="{menu}"]/option[starts-with(., "{text}")]')


def near(texts, numbers):
    same(len(texts), len(numbers))
    for text, number in zip(texts, numbers):
        assert text == "" if number is None else math.isclose(float(text), number), (text, number)


def check_sweeps(page):
    page.open(PAGE, "sweep/strong")
    holds(page, "main", "a speed-up of 11.33, 35% of the ideal. It fits 6 + 96/ranks.")
    table = rows(page, "Wall time against ranks")
    same(len(table), 12)
    for ranks, size, _, *cells in table:
        seconds = 2 + 32 / int(ranks)
        near(cells[:4] + cells[5:], [f * int(size) * seconds for f in (1, 0.96, 1.05)] +
             [0.9375, 34 / seconds, 34 / seconds / int(ranks)])
    # The drawn law goes through the medians.
    assert page.script("""const law = document.querySelector('[data-tip="Fitted: 2 + 32/ranks"]');
        const marks = [...law.parentNode.querySelectorAll('circle[data-tip*="size=1"]')];
        law.removeAttribute('stroke-dasharray');
        return marks.length === 6 && marks.slice(1, 5).every(({cx, cy}) =>
          law.isPointInStroke(new DOMPoint(cx.baseVal.value, cy.baseVal.value)))""")
    choose(page, "Metric", "Energy")
    holds(page, "td", "~ 640 + 40 ranks")
    assert "Speed-up" not in page.texts("th")
    choose(page, "Against", "size")
    page.call("/refresh")
    holds(page, "main", "Energy against size")
    holds(page, ".advice", "a law needs 4 values, and there are 2")

    page.open(PAGE, "sweep/words")
    holds(page, "main", f"from 1 s at __proto__=gcc to 2 s at __proto__={MARKUP}")
    page.open(PAGE, "sweep/each")
    holds(page, "main", "at host=b goes from 2 s to 4 s")
    page.open(PAGE, "sweep/any")
    holds(page, "main", "Wall time goes from 1.5 s to 3.5 s")

    real = json.loads(pathlib.Path("trends-sweep.json").read_text())
    page.open(PAGE, f"sweep/{real['campaign']}")
    holds(page, "td", real["laws"][0]["law"])
    near([row[2] for row in rows(page, "Wall time against n")],
         [row["median"] for row in real["results"]])


def check_histories(page):
    page.open(PAGE, "history/nightly")
    holds(page, "main", "1 of 2 series changed")
    series = json.loads(wattif("history", "nightly", "--by", "host", "--json"))["series"][1]
    change, = series["changes"]
    same(change["index"], 18)
    same(page.texts("td")[2:], [f"{change['before']:.4g} s", f"{change['after']:.4g} s",
                                f"{change['ratio'] - 1:+.1%}", change["id"]])
    near([row[3] for row in rows(page, "Wall time of node2")],
         [each["value"] for each in series["runs"]])
    page.click(f'circle[data-tip*="{change["id"]}"]')
    holds(page, "main", f"run {change['id']} ·")
    page.open(PAGE, "history/nightly")
    holds(page, "main", "Changes")
    page.type("svg", END + ENTER)
    holds(page, "main", f"run {series['runs'][-1]['id']} ·")

    page.open(PAGE, "history/nightly/energy_joules/together/number")
    holds(page, "main", "Energy: no change stands out from the noise in 60 runs")
    page.open(PAGE, "history/steady")
    holds(page, "main", "no change stands out from the noise in any of 2 series")

    page.open(PAGE, "history/long")
    holds(page, "main", "Its 450 runs are binned")
    bins = rows(page, "Wall time")
    same(sum(int(row[4]) for row in bins), 450)
    assert len(bins) < 200 and all(float(row[6]) / float(row[5]) < 1.1 for row in bins)
    series, = json.loads(wattif("history", "long", "--json"))["series"]
    same(page.texts("td a"), [change["id"] for change in series["changes"]])


def check_pair(page, first, second):
    expected = json.loads(wattif("compare", first, second, "--json"))
    table = rows(page, "Ratios")
    same(sorted(row[0] for row in table), sorted(expected["metrics"]))
    for name, *cells, verdict, _ in table:
        metric = expected["metrics"][name]
        near(cells, [metric[key] for key in ("first", "second", "ratio", "low", "high")])
        same(verdict, metric["verdict"])
    same([text for text in page.texts(".advice") if text.startswith("Warning")],
         [f"Warning: {text}" for text in expected["warnings"]])
    return {row[0]: row[3] for row in table}


def check_comparisons(page):
    page.open(PAGE, "compare/runs")
    holds(page, "main", "less energy than “before”")
    assert abs(float(check_pair(page, "before", "after")["wall_seconds"]) - 0.8) < 0.02
    same(page.texts("td")[-3:], ["tag build", "before", "after"])
    choose(page, "Second", "other")
    assert "energy_joules" not in check_pair(page, "before", "other")
    page.open(PAGE, f"compare/runs/{made[-12]['id']}/{made[-1]['id']}")
    holds(page, "main", "less time than “other”")
    check_pair(page, "other", "after")


def check(page):
    page.open(PAGE)
    page.click('//button[starts-with(., "Show") and contains(., " more") and .!="Show more"]')
    cards = [text.split()[:2] for text in page.script(
        "return [...document.querySelectorAll('.findings a')].map(card => card.innerText)")]
    same([name for kind, name in cards if kind == "Sweep"],
         ["real", "any", "each", "words", "strong"])
    same([name for kind, name in cards if kind == "History"], ["long", "nightly", "steady"])
    check_sweeps(page)
    check_histories(page)
    check_comparisons(page)
    pages.fit_a_phone(page, PAGE, [("sweep/strong", "Efficiency"), ("history/nightly", "Changes"),
                                   ("compare/runs", "Ratios")])
