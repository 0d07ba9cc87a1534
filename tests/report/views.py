# SPDX-License-Identifier: BSD-3-Clause
"""views.py [NAME...]: runs each check_NAME.py, or all of them, in one browser."""
import importlib
import os
import pathlib
import sys

import browser
import pages
from pages import same

names = [f"check_{name}" for name in sys.argv[1:]] or sorted(
    path.stem for path in pathlib.Path(__file__).parent.glob("check_*.py"))
modules = [importlib.import_module(name) for name in names if name != os.getenv("LEFT_OUT")]
for module in modules:
    module.prepare()
with browser.start() as chromium:
    for module in modules:
        try:
            module.check(chromium)
        finally:
            same(chromium.call("/se/log", type="browser"), [])
    requests = chromium.requests()
    assert requests
    same([url for url in requests if not url.startswith(
        ("file:", "blob:", "data:", "chrome", *pages.SERVED_ADDRESSES))], [])
