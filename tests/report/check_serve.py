# SPDX-License-Identifier: BSD-3-Clause
"""wattif report --serve, on a loopback port that it picks."""
import contextlib
import errno
import http.client
import json
import os
import pathlib
import signal
import socket
import subprocess
import urllib.parse

import pages
import runs
from pages import holds, same, wattif

STORE = pathlib.Path("live.db").resolve()


def prepare():
    pathlib.Path("live.json").write_text(json.dumps([runs.melt(), runs.large(151)]))
    wattif("live", "import", "live.json")


@contextlib.contextmanager
def serving():
    with subprocess.Popen(["wattif", "report", "--serve", "--port", "0"], text=True,
                          stdout=subprocess.PIPE,
                          env={**os.environ, "WATTIF_STORE": str(STORE)}) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGTERM)
    same(server.returncode, 0)


def check_refusals(address):
    port, query = address.port, address.query

    def status(method, path):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            assert b"melt" not in response.read()
            return response.status

    for path in "/", "/?token=", f"/?{query[:-1]}", f"/?{query[:-1]}x", f"/?{query}0":
        same(status("GET", path), 403)
    same([status(method, f"/?{query}") for method in ("HEAD", "POST", "DELETE")], [200, 405, 405])
    same(status("GET", f"/live.db?{query}"), 404)
    listening = [row[1] for row in map(str.split, open("/proc/net/tcp"))
                 if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
    same(listening, [f"0100007F:{port:04X}"])
    second = subprocess.run(["wattif", "report", "--serve", "--port", str(port)], text=True,
                            capture_output=True, timeout=60)
    assert second.returncode == 1 and "give another --port" in second.stderr, second


def check_ipv6(port):
    """The name localhost also means ::1, where nobody else may have the same port."""
    try:
        other = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:  # the host has no IPv6
        return
    with other:
        second = subprocess.run(["wattif", "report", "--serve", "--port",
                                 str(other.getsockname()[1])], capture_output=True, timeout=60)
    assert second.returncode == 1 and b"give another --port" in second.stderr, second
    try:
        socket.create_server(("::1", port), family=socket.AF_INET6).close()
    except OSError as fault:
        same(fault.errno, errno.EADDRINUSE)
    else:
        raise AssertionError("the port is free on ::1")


def check(page):
    with serving() as address:
        pages.SERVED_ADDRESSES.append(address)
        check_refusals(urllib.parse.urlparse(address))
        check_ipv6(urllib.parse.urlparse(address).port)
        before = STORE.read_bytes()
        waiting = pathlib.Path(f"{STORE}.inbox/late.json")
        waiting.write_text(json.dumps(runs.run(7, "late")))
        waiting.with_name("cut.json").write_text(f'[{json.dumps(runs.run(8, "cut"))}, {{"id')
        page.go(address)
        same(sorted(page.texts("td a")), ["large", "late", "melt"])
        page.click('//td/a[.="melt"]')  # the large run left no room for it
        holds(page, "main", "It took 10 s.")
        assert waiting.exists() and STORE.read_bytes() == before
