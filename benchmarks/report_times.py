# SPDX-License-Identifier: BSD-3-Clause
"""For report.sh: times replay.html and runs.html in Chromium, each view from a fresh load."""
import os
import sys
import time

import browser

MOST_BYTES = 10e6
MOST_SECONDS = 2


def is_quick(page: browser.Browser, what: str, began: float) -> bool:
    """Waits until the next frame has been painted."""
    page.call("/execute/async", args=[],
              script="requestAnimationFrame(() => setTimeout(arguments[0]))")
    seconds = time.monotonic() - began
    print(f"  {what:<32} {seconds:6.2f} s")
    return seconds < MOST_SECONDS


def opens_quickly(page: browser.Browser, what: str, name: str, place: str = "") -> bool:
    page.call("/url", url="about:blank")
    began = time.monotonic()
    page.open(name, place)
    return is_quick(page, what, began)


def tell_size(what: str, name: str) -> int:
    print(f"{what}: {os.path.getsize(name) / 1e6:.2f} MB")
    return os.path.getsize(name)


def main() -> int:
    with browser.start() as page:
        met = [tell_size("a replay of 4,096 ranks", "replay.html") < MOST_BYTES]
        page.open("replay.html")
        page.click("td a")
        views = browser.wait_for("the views", lambda: page.script(
            "return [...document.querySelectorAll('nav a')].slice(1).map(a => [a.text, a.hash])"))
        met += [opens_quickly(page, title, "replay.html", place[1:]) for title, place in views]
        tell_size("10,000 runs", "runs.html")
        met.append(opens_quickly(page, "opening", "runs.html"))
        began = time.monotonic()
        page.type("[type=search]", "app-7")
        met.append(is_quick(page, "typing a filter of five letters", began))
    print("the targets are 10 MB for the replay, and 2 s:", "met" if all(met) else "MISSED")
    return 0 if all(met) else 1


sys.exit(main())
