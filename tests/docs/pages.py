# SPDX-License-Identifier: BSD-3-Clause
"""Reads the manual's pages: their prose, their fenced blocks and their headings."""
import collections
import os
import pathlib
import re

SOURCE = pathlib.Path(os.environ["SOURCE"]).resolve()
NOT_RUN = re.compile(r"<!-- not run: \S.* -->")
PAGES_NOT_RUN = {
    "CONTRIBUTING.md": "its commands build and test wattif",
    "install.md": "its commands need root, a cluster or minutes",
    "reference.md": "it is generated from the help texts",
}

# `line` is that of the block's first command, from 1.
Block = collections.namedtuple("Block", "line language text runs")


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(SOURCE))
        self.blocks = []
        lines = path.read_text(encoding="utf-8").split("\n")
        fences = [i for i, line in enumerate(lines) if line.lstrip().startswith("```")]
        if len(fences) % 2:
            raise SystemExit(f"{self.name}: a block is not closed")
        for start, end in zip(fences[::2], fences[1::2]):
            language = lines[start].strip("` ")
            runs = (language == "sh" and path.name not in PAGES_NOT_RUN
                    and not NOT_RUN.fullmatch(lines[start - 1].strip()))
            self.blocks.append(Block(start + 2, language, "\n".join(lines[start + 1:end]), runs))
            lines[start:end + 1] = [""] * (end + 1 - start)
        self.prose = "\n".join(lines)

    def find(self, pattern):
        """Yields the line and the first group of each match in the prose."""
        for match in re.finditer(pattern, self.prose):
            yield self.prose.count("\n", 0, match.start()) + 1, match[1]

    def anchors(self):
        """As GitHub makes them: a heading that recurs is numbered."""
        seen = collections.Counter()
        for _, heading in self.find(r"(?m)^#+ (.*)"):
            text = re.sub(r"\]\([^)]*\)", "", heading).lower()
            anchor = re.sub(r"[^\w\- ]", "", text).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def read_all():
    return [Page(path) for path in sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")])]
