"""The report of `karl diff`, for a terminal and for a pull request."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator

from karl._cli import terminal
from karl._cli.errors import text_of
from karl._diff import Change

_ACTIONS = {
    "create": "new",
    "update": "changed",
    "delete": "deleted",
    "move": "moved",
    "unreadable": "can't tell",
}
_STYLES = {"-": terminal.RED, "+": terminal.GREEN, "!": terminal.CYAN}
# GitHub refuses a comment of more than 65,536 characters.
_MOST_MARKDOWN = 60_000


def as_text(changes: list[Change], workloads: int, *, coloured: bool) -> str:
    def paint(text: str, style: str) -> str:
        return terminal.paint(text, style) if coloured else text

    lines = []
    for change in changes:
        lines.append(paint(_heading(change, str), terminal.BOLD))
        lines += (paint(line, _STYLES[line[0]]) for line in _body(change))
        lines.append("")
    return "\n".join([*lines, _summary(changes, workloads), ""])


def as_markdown(changes: list[Change], workloads: int) -> str:
    """Users' text stands only in code, where it can be no markup, link or mention."""
    text = f"### Placement\n\n{_summary(changes, workloads).capitalize()}.\n"
    # If some must be left out, it is not those that need a person.
    ordered = sorted(changes, key=lambda change: change.action != "unreadable")
    for shown, change in enumerate(ordered):
        section = _section(change)
        if len(text) + len(section) > _MOST_MARKDOWN:
            return f"{text}\n**{len(changes) - shown:,} more** don't fit here; `-o text` has all.\n"
        text += section
    return text


def _section(change: Change) -> str:
    body = "\n".join(_body(change))
    fence = _fence_for(body).ljust(3, "`")
    block = f"\n{fence}diff\n{body}\n{fence}\n" if body else ""
    return f"\n{_heading(change, _code_span)}\n{block}"


def _code_span(text: str) -> str:
    fence = _fence_for(text)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


def _fence_for(text: str) -> str:
    return "`" + max(re.findall("`+", text), key=len, default="")


def _heading(change: Change, quote: Callable[[str], str]) -> str:
    names = filter(None, [change.file or change.old_file, change.workload])
    title = ": ".join(quote(terminal.printable(name)) for name in names)
    origin = f" from {quote(change.old_file or '')}" if change.action == "move" else ""
    return f"{title}: {_ACTIONS[change.action]}{origin}"


def _body(change: Change) -> Iterator[str]:
    yield from (f"- {rule}" for rule in change.removed)
    yield from (f"+ {rule}" for rule in change.added)
    # Where neither side can be read, the new one is what a reviewer has to look at.
    if error := change.error or change.old_error:
        side = "new" if change.error else "old"
        yield from (f"! {line}" for line in f"{side}: {text_of(error)}".split("\n"))


def _summary(changes: list[Change], workloads: int) -> str:
    if not changes:
        return f"no change of placement in {workloads:,} workload{'s' * (workloads != 1)}"
    counts = Counter[str](change.action for change in changes)
    words = _ACTIONS | {"unreadable": "that karl can't read"}
    return ", ".join(f"{counts[each]:,} {words[each]}" for each in words if counts[each])
