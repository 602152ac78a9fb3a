"""karl's public surface as it is now, and as tests/compatibility/surface.txt promises it.

A surface maps each subject, such as "python karl.compile()", to its parts, such as "labels=None".
"""

import textwrap

from .. import ROOT
from . import interfaces, results

Surface = dict[str, list[str]]
SNAPSHOT = ROOT / "tests/compatibility/surface.txt"
HEADER = """\
# karl's public surface. Words may be added here, but never removed or changed.
# `make surface` adds what is new. In a signature, 1:x is the first positional parameter, and 1/x
# one that can't be named. In a result, [] is each item of a list and * each value of a map.
"""


def current() -> Surface:
    areas = [
        *(interfaces.package, interfaces.python, interfaces.lua, interfaces.command),
        *(interfaces.ansible, interfaces.codes, results.shapes),
    ]
    return {subject: list(parts) for area in areas for subject, parts in area()}


def dump(surface: Surface) -> str:
    wrap = textwrap.TextWrapper(
        100, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False
    )
    text, area = HEADER, ""
    for subject, parts in surface.items():
        gap, area = "\n" * (subject.split()[0] != area), subject.split()[0]
        text += gap + wrap.fill(" ".join([f"{subject}:", *parts])) + "\n"
    return text


def load(text: str) -> Surface:
    lines = text.replace("\n    ", " ").splitlines()
    entries = (line.partition(":") for line in lines if line and not line.startswith("#"))
    return {subject: parts.split() for subject, _, parts in entries}


def lacking(surface: Surface, wanted: Surface) -> list[str]:
    """What `wanted` has, and `surface` has not."""
    found = []
    for subject, parts in wanted.items():
        missing = [part for part in parts if part not in surface.get(subject, [])]
        if missing or subject not in surface:
            found.append(" ".join([f"{subject}:", *missing]))
    return found


def breaks(promised: Surface, now: Surface) -> str:
    gone = lacking(now, promised)
    title = "BREAK: these are promised, but are gone or changed. Bring them back."
    return "\n  ".join([title, *gone]) if gone else ""


def additions(promised: Surface, now: Surface) -> str:
    new = lacking(promised, now)
    title = "ADDITION: make these private, or document them and run `make surface`."
    return "\n  ".join([title, *new]) if new else ""
