# SPDX-License-Identifier: BSD-3-Clause
"""Prints each link that leads nowhere, and each command or flag that --help does not know."""
import functools
import re
import subprocess
import sys

import pages

LINK = r"\]\((?![a-z]+:)([^)\s]+)\)"
# Up to the end of the command, or to the next wattif on the line.
COMMAND = re.compile(r"(?<![\w./-])wattif ((?:(?! wattif )[^\n;&|#])+)")


def broken_links(manual):
    by_path = {page.path: page for page in manual}
    for page in manual:
        for line, link in page.find(LINK):
            file, _, anchor = link.partition("#")
            path = (page.path.parent / file).resolve() if file else page.path
            if not path.exists():
                yield f"{page.name}:{line}: there is no {file}"
            elif anchor and (path not in by_path or anchor not in by_path[path].anchors()):
                yield f"{page.name}:{line}: there is no heading for {link}"


def pages_left_out(manual):
    index = next(page for page in manual if page.name == "docs/README.md")
    listed = {link for _, link in index.find(LINK)} | {index.path.name}
    for page in manual:
        if page.path.parent == index.path.parent and page.path.name not in listed:
            yield f"{index.name} does not list {page.name}"


def pages_named_in_vain():
    for folder in "benchmarks", "cmake", "examples", "include", "packaging", "src", "tests":
        for path in filter(lambda path: path.is_file(), (pages.SOURCE / folder).rglob("*")):
            for name in re.findall(rb"\bdocs/[\w-]+\.md", path.read_bytes()):
                if not (pages.SOURCE / name.decode()).exists():
                    yield f"{path.relative_to(pages.SOURCE)}: there is no {name.decode()}"


@functools.lru_cache(maxsize=None)
def help_of(*command):
    return subprocess.run(["wattif", *command, "--help"], check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def all_commands():
    """As tuples of words, with groups such as `noise`."""
    names = re.findall(r"(?m)^  ([a-z]+(?: [a-z]+)?)  ", help_of())
    listed = {tuple(name.split()) for name in names}
    return listed | {name[:1] for name in listed} | {("help",)}


def unknown_words(text):
    commands = all_commands()
    groups = {name[:-1] for name in commands}
    for match in COMMAND.finditer(text.replace("\\\n", " ")):
        words = re.split(r" --(?: |$)", match[1])[0].split()
        command = ()
        while command in groups and words and re.fullmatch("[a-z]+", words[0]):
            command += (words.pop(0),)
        if command and command not in commands:
            yield f"there is no command '{' '.join(command)}'"
        # A placeholder for the command says nothing of its flags.
        elif command not in groups or words[:1] and words[0].startswith("--"):
            for flag in re.findall(r"(?:^|[ \[])(--[a-z-]+)", " ".join(words)):
                if flag != "--help" and flag not in re.findall(r"--[a-z-]+", help_of(*command)):
                    yield f"'{' '.join(['wattif', *command])}' has no option {flag}"


def unknown_commands(manual):
    for page in manual:
        texts = [(line, text.replace("\n", " ")) for line, text in page.find(r"`([^`]+)`")
                 if text.startswith("wattif ")]
        for block in page.blocks:
            if block.language == "sh":
                texts.append((block.line, re.sub(r"(?m)(^| )#.*", "", block.text)))
            elif block.language == "console":
                texts += [(block.line, typed) for typed in re.findall(r"(?m)^\$ .*", block.text)]
        for line, text in texts:
            yield from (f"{page.name}:{line}: {fault}" for fault in unknown_words(text))


def main():
    manual = pages.read_all()
    faults = [*broken_links(manual), *pages_left_out(manual), *pages_named_in_vain(),
              *unknown_commands(manual)]
    sys.exit("\n".join(faults) or 0)


main()
