# SPDX-License-Identifier: BSD-3-Clause
"""Headless Chromium, driven through WebDriver on a loopback port that its driver picks."""
import contextlib
import http.client
import json
import os
import pathlib
import re
import subprocess
import time


def wait_for(what, probe):
    deadline = time.monotonic() + 60
    while not (result := probe()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)
    return result


class Browser:
    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.path = "/session"
        self.downloads = pathlib.Path("downloads").resolve()
        self.downloads.mkdir()
        options = {"prefs": {"download.default_directory": str(self.downloads),
                             "profile.default_content_setting_values.automatic_downloads": 1},
                   "args": ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                            "--window-size=1280,900", "--disable-dev-shm-usage", "--disable-sync",
                            "--remote-debugging-pipe", "--disable-background-networking",
                            "--disable-component-update", "--no-proxy-server",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]}
        if os.geteuid() == 0:  # it cannot start otherwise
            options["args"].append("--no-sandbox")
        wanted = {"goog:chromeOptions": options,
                  "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"}}
        self.path += "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def call(self, path, method="POST", **body):
        self.connection.request(method, self.path + path,
                                json.dumps(body).encode() if method == "POST" else None)
        response = self.connection.getresponse()
        answer = json.load(response)["value"]
        assert response.status == 200, f"{path} {body}: {answer}"
        return answer

    def open(self, name, place=""):
        self.go(f"{pathlib.Path(name).resolve().as_uri()}#{place}")

    def go(self, url):
        """The driver may answer before the new page is there."""
        self.call("/url", url=url)
        wait_for(url, lambda: self.script("return document.readyState == 'complete' && "
                                          "location.pathname == new URL(arguments[0]).pathname",
                                          url))

    def script(self, source, *arguments):
        return self.call("/execute/sync", script=source, args=arguments)

    def find(self, selector):
        using = "xpath" if selector.startswith("/") else "css selector"
        return "/element/" + self.call("/element", using=using, value=selector).popitem()[1]

    def click(self, selector):
        self.call(self.find(selector) + "/click")

    def type(self, selector, keys):
        self.call(self.find(selector) + "/value", text=keys)

    def drag(self, selector, pixels):
        """To the right, from its centre."""
        origin = self.script("const node = document.querySelector(arguments[0]);"
                             "node.scrollIntoView({block: 'center'}); return node", selector)
        self.call("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "origin": origin, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": origin, "x": pixels, "y": 0},
            {"type": "pointerUp", "button": 0}]}])

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map(node => node.dataset.tip || node.textContent)", selector)

    def download(self, label):
        self.click(f'[aria-label="{label}"]')
        path = wait_for(label, lambda: [path for path in self.downloads.glob("*.[cs][sv][vg]")
                                        if path.stat().st_size])[0]
        text = path.read_text()
        path.unlink()
        return text

    def requests(self):
        events = [json.loads(entry["message"])["message"]
                  for entry in self.call("/se/log", type="performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]


@contextlib.contextmanager
def start():
    log = pathlib.Path("driver.log")
    with log.open("w") as file:
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=file,
                                  env={**os.environ, "HOME": os.getcwd()})
    try:
        port = wait_for("the driver", lambda: re.search(r"successfully on port (\d+)\.",
                                                        log.read_text()))
        browser = Browser(int(port[1]))
        try:
            yield browser
        finally:
            browser.call("", "DELETE")
    finally:
        driver.terminate()
        driver.wait()
