# SPDX-License-Identifier: BSD-3-Clause
"""extract.py PART PARTS LACKING...: writes a script of the `sh` blocks of each page in that part.

A command keeps its line number. Blocks that need a feature in LACKING are left out.
"""
import pathlib
import re
import sys

import pages

# The manual calls whatever comes from its MPI program `melt`.
SIGNS = {
    "MPI": r"mpirun|melt|wattif bench|tracer_config|export sort",
    "D3": r"wattif report",
    "PAPI": r"PAPI_",
    "SCOTCH": r"--placement optimise",
    "STARPU": r"starpu/factorise",
}
OUTSIDE_THE_FOLDER = re.compile(r"\b(sudo|apt|apt-get|docker|spack|srun|sbatch|ssh|git) ")


def script_of(page, lacking):
    lines = []
    for block in page.blocks:
        if not block.runs:
            continue
        if OUTSIDE_THE_FOLDER.search(re.sub(r" #.*", "", block.text)):
            sys.exit(f"{page.name}:{block.line}: put <!-- not run: REASON --> before this block")
        needs = [feature for feature in lacking if re.search(SIGNS[feature], block.text)]
        if needs:
            print(f"{page.name}:{block.line}: left out, since the build lacks {needs[0]}")
            continue
        lines += [""] * (block.line - 1 - len(lines)) + block.text.split("\n")
    return "\n".join(lines)


def main():
    part, parts = map(int, sys.argv[1:3])
    manual = [page for page in pages.read_all() if any(block.runs for block in page.blocks)]
    for page in manual[part - 1::parts]:
        script = script_of(page, sys.argv[3:])
        if script:
            path = pathlib.Path("scripts", page.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(script + "\n", encoding="utf-8")


main()
