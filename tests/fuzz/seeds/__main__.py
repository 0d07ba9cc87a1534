# SPDX-License-Identifier: BSD-3-Clause
"""Writes each harness's seeds into a folder of its name, in the working folder."""
import pathlib
import sys

from texts import SOURCE, TEXTS

sys.path += [str(SOURCE / "tests" / folder) for folder in ("tracer", "workload")]


def main():
    import binaries
    import traces
    texts = {name: [text.encode() for text in seeds] for name, seeds in TEXTS.items()}
    for name, seeds in {**texts, **traces.seeds(), **binaries.seeds()}.items():
        pathlib.Path(name).mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            pathlib.Path(name, str(number)).write_bytes(seed)


main()
