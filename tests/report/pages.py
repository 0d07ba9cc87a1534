# SPDX-License-Identifier: BSD-3-Clause
"""What the checks of the page share."""
import csv
import os
import subprocess

import browser

ENTER, HOME, RIGHT, BACKSPACE = "\ue007", "\ue011", "\ue014", "\ue003"
SERVED_ADDRESSES = []  # the only ones that the browser may ask for


def wattif(store, *words):
    """Its output, with STORE.db as the store."""
    result = subprocess.run(["wattif", *map(str, words)], text=True, capture_output=True,
                            env={**os.environ, "WATTIF_STORE": os.path.abspath(f"{store}.db")})
    assert result.returncode == 0, f"wattif {words}: {result.stderr}"
    return result.stdout


def same(actual, expected):
    assert actual == expected, f"{actual!r} is not {expected!r}"


def holds(page, selector, text):
    browser.wait_for(f"{text!r} in {selector}", lambda: text in " ".join(page.texts(selector)))


def rows(page, title):
    return list(csv.reader(page.download(f"{title} as CSV").splitlines()))[1:]


def visit(page, view):
    page.click(f'//nav/a[.="{view}"]')
    holds(page, "[aria-current]", view)


def fit_a_phone(page, name, places):
    """Each place is an address, and a text of the view there."""
    page.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride",
              params={"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": False})
    for place, text in places:
        page.open(name, place)
        holds(page, "main", text)
        assert page.script("return document.documentElement.scrollWidth") <= 375, place
    page.call("/goog/cdp/execute", cmd="Emulation.clearDeviceMetricsOverride", params={})
