# SPDX-License-Identifier: BSD-3-Clause
"""The traffic matrix and the drawing of link loads."""
import csv
import json
import pathlib
import xml.etree.ElementTree

from pages import HOME, RIGHT, fit_a_phone, holds, rows, same, visit, wattif

DOWN = "\ue015"


def replay(name, *words):
    wattif("network", "replay", "--name", name, "--set", "node.ranks=1", *words)


def prepare():
    replay("incast", "incast:ranks=16,bytes=4KiB,root=5", "--machine", "torus",
           "--set", "topology.dims=4x4")
    replay("jobs", "halo2d:ranks=16", "barrier:ranks=4", "--machine", "fattree",
           "--set", "topology.nodes_per_switch=4", "--set", "topology.spines=4",
           "--statistics", "network-statistics")
    replay("large", "permutation:ranks=600,bytes=1KiB", "--machine", "torus", "--model", "flow",
           "--set", "topology.dims=10x10x6")
    replay("quiet", "incast:ranks=16,bytes=4KiB,root=5,compute=100s", "--machine", "torus",
           "--set", "topology.dims=4x4")
    replay("free", "halo2d:ranks=4", "--machine", "torus", "--set", "link.bandwidth=unlimited")
    runs = json.loads(wattif("network", "export", "--format", "json"))
    older = {**runs[0], "id": "0123456789ab", "name": "older", "attachments": {}}
    pathlib.Path("network-older.json").write_text(json.dumps([older]))
    wattif("network", "import", "network-older.json")
    pathlib.Path("network-ids.json").write_text(
        json.dumps({run["name"]: run["id"] for run in [*runs, older]}))
    wattif("network", "report", "--output", "network.html")


def check_incast(page):
    holds(page, "main", "60 KiB is sent among 16 ranks")
    same(rows(page, "Traffic matrix"),
         [[str(rank), str(rank), "5", "5", "4096"] for rank in range(16) if rank != 5])
    page.type("figure svg", HOME + DOWN + DOWN + 5 * RIGHT)
    holds(page, "#tip", "rank 2 → rank 5\n~4 KiB")
    page.click("figure svg")
    holds(page, "#tip", "nothing")

    # Rank 5 is at (1,1). The last hop is along y, and row 3 comes by way of row 2.
    visit(page, "Links")
    loads = {(row[0], row[1]): int(row[3]) for row in rows(page, "Link load")}
    same(len(loads), 4 * 16)
    same([loads["switch (1,2)", "previous in y"], loads["switch (1,0)", "next in y"]],
         [8 * 4096, 4 * 4096])
    page.type("figure svg", HOME)
    holds(page, "#tip", "switch (1,2) → previous in y")
    holds(page, "#tip", "32 KiB")
    drawing = xml.etree.ElementTree.fromstring(page.download("Link load as SVG"))
    same(len(drawing.findall(".//{*}circle")), 16)


def check_jobs(page):
    holds(page, "main", "2 jobs share the network")
    holds(page, ".advice", "barrier send each other no data")
    visit(page, "Links")
    with open("network-statistics/links.csv", encoding="utf-8") as file:
        links = list(csv.DictReader(file))
    drawn = [row for row in rows(page, "Link load") if "its nodes" not in row]
    same(sorted((row[0], row[1], row[3]) for row in drawn),
         sorted((link["from"], link["to"], link["bytes"])
                for link in links if link["kind"] == "local"))
    same(sum(int(row[3]) for row in rows(page, "How even the load is")), len(links))


def check_quiet(page):
    """Its busiest link carries 8 messages, and another 4."""
    holds(page, "main", "The busiest link, switch (1,2)")
    shares = {(row[0], row[1]): float(row[4]) for row in rows(page, "Link load")}
    most = shares["switch (1,2)", "previous in y"]
    assert 0 < most < 1e-6, most
    same(round(shares["switch (1,0)", "next in y"] / most, 2), 0.5)


def check(page):
    ids = json.loads(pathlib.Path("network-ids.json").read_text())
    page.open("network.html", f"{ids['incast']}/traffic")
    check_incast(page)
    page.open("network.html", f"{ids['jobs']}/traffic")
    check_jobs(page)
    page.open("network.html", f"{ids['quiet']}/links")
    check_quiet(page)
    fit_a_phone(page, "network.html", [
        (f"{ids['free']}/links", "No link of limited bandwidth"),
        (f"{ids['large']}/traffic", "A cell adds up 8 senders"),
        (f"{ids['large']}/links", "a dot is up to 2 switches"),
        (f"{ids['older']}/traffic", "repeat it: wattif replay"),
        (f"{ids['older']}/links", "repeat it: wattif replay")])
