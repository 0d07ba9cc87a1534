# SPDX-License-Identifier: BSD-3-Clause
"""The list and the views of one run, checked against the store's export."""
import json
import xml.etree.ElementTree

import runs
from pages import BACKSPACE, ENTER, HOME, RIGHT, fit_a_phone, holds, rows, same, visit, wattif
from runs import FORMULA, MARKUP

STORED = []


def prepare():
    runs.write()
    wattif("few", "report", "--output", "empty.html")
    wattif("few", "import", "few.json")
    wattif("few", "run", "--name", "real", "--", "true")
    wattif("few", "report")
    STORED.extend(json.loads(wattif("few", "export", "--format", "json")))
    wattif("many", "import", "many.json")
    wattif("many", "report", "--output", "many.html")


def check_list(page):
    page.open("report.html")
    holds(page, "main p", "7 runs under 6 names")
    same(sorted(page.texts("td a")), sorted(run["name"] for run in STORED))
    same(page.texts("img"), [])
    same(page.texts("td .estimated, td .predicted")[-2:],
         ["~4 ms", "~2.9 kJ"])
    assert "'" + FORMULA in [row[1] for row in rows(page, "Runs")]
    page.type("[type=search]", "MELT")
    page.click('//th/button[.="Energy"]')
    same(page.texts("td:nth-child(3)"), ["2.5 kJ", "~2.9 kJ"])
    page.type("td a", ENTER)
    holds(page, "main", "It took 10 s. It used 2.5 kJ.")


def check_timeline(page):
    visit(page, "Over time")
    same(page.texts("figcaption b"), ["Power", "Clock", "Utilisation", "Temperature", "Regions",
                                      "GPU kernels", "Decisions"])
    stored = [mean for line in STORED[0]["series"] if line["name"] == "power_watts"
              for mean in line["mean"]]
    same(sorted(round(float(row[2]), 6) for row in rows(page, "Power")),
         sorted(round(mean, 6) for mean in stored))
    page.type('svg[aria-label^="Decisions"]', HOME + RIGHT)
    same(page.texts("#tip"), ["gpu.frequency=900MHz: the GPU is idle\nall\n3 s, from 7 s"])
    page.type("[type=number]", HOME + "8" + RIGHT + BACKSPACE + ENTER)
    same(len(page.texts('svg[aria-label^="GPU kernels"] [data-tip]')), 4)
    page.click('//button[.="Whole run"]')
    page.drag('svg[aria-label^="Clock"]', 200)
    start, end = page.script("return [...document.querySelectorAll('input')].map(i => +i.value)")
    assert 4 < start < 5 and 6 < end < 7, (start, end)


def check_counters(page):
    visit(page, "Counters")
    title = "Wall time by region, over all ranks"
    same({row[0]: round(float(row[1]), 6) for row in rows(page, title)},
         {value["part"].replace("=S", "'=S"): round(value["value"], 6)
          for value in STORED[0]["values"]
          if (value["kind"], value["name"], value["rank"]) == ("region", "wall_seconds", None)})
    drawing = page.download(f"{title} as SVG")
    assert "var(" not in drawing
    assert f"{MARKUP}\n2.3 s" in [node.get("data-tip")
                                  for node in xml.etree.ElementTree.fromstring(drawing).iter()]
    same(page.texts("[stroke-dasharray]"), [])
    page.click('//option[.="instructions"]')
    page.click("[stroke-dasharray]")
    same(page.texts("#tip"), ["solve\n~36.8 G (estimated)"])
    visit(page, "MPI")
    page.click('//option[.="MPI_Send"]')
    holds(page, 'svg[aria-label*="MPI_Send"] rect', "rank 2\n300 ms")
    visit(page, "Correlations")
    cells = page.texts("[data-tip]")
    same(len(cells), 16)  # the temperature does not vary
    assert "Power, gpu-0\nPower, package-0\nr = -1.00" in cells


def check_tuning_and_sharing(page):
    page.open("report.html", "000300000000")
    holds(page, "main", "It saves 20% of the energy, for a slowdown of 4%.")
    holds(page, "[data-tip]", "The budget is 10.5 s")
    same(len(page.texts("circle")), 5)
    same(page.texts('svg[aria-label^="Energy by"] text')[:6],
         ["as found", "2GHz", "800MHz", "900MHz", "1.2GHz", "as found"])
    holds(page, "text", "★ 1.6 kJ")
    page.open("report.html", "000400000000")
    holds(page, "h1", "pool")
    visit(page, "Sharing")
    holds(page, "[data-tip]", "solver: it would finish last\nworker 2\n3 s, from 3 s")
    same(page.texts("td")[:4], ["solver", "it would finish last", "4", "14 s"])


def check_lacks(page):
    page.open("report.html", "000500000000")
    holds(page, "h1", MARKUP)
    holds(page, ".advice", "wattif doctor")
    for view in "Over time", "Counters", "Correlations":
        visit(page, view)
        holds(page, ".advice code", "wattif")
        same(page.texts("svg, img"), [])
    page.open("empty.html")
    holds(page, ".advice", "wattif run")


def check_bounds(page):
    page.open("many.html")
    same(len(page.texts("td a")), 100)
    page.click('//button[.="Show more"]')
    page.click('//a[.="small-1"]')
    holds(page, ".advice", "wattif report 000100000000")
    page.open("many.html", "009700000000")
    holds(page, ".advice", "5 values of threads and high ranks, and the shortest 10 spans")
    visit(page, "Counters")
    same(page.texts("[data-tip]")[-1], "rank 19999\n20,000 s")


def check(page):
    for part in (check_list, check_timeline, check_counters, check_tuning_and_sharing,
                 check_lacks, check_bounds):
        part(page)
    fit_a_phone(page, "report.html", [("", "Runs"), ("000100000000/timeline", "Power"),
                                      ("000300000000", "tuned"), (STORED[-1]["id"], "real")])
