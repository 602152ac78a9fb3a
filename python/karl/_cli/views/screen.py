"""Lines and tables. Whatever is put in them is shown as it is, never read as markup or codes."""

from __future__ import annotations

import io
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from karl._cli import output, terminal

T = TypeVar("T")
Cell = Text | str | int

MOST_ROWS = 30
_NARROWEST = 40


def text(content: Cell, style: str = "") -> Text:
    if isinstance(content, Text):
        return content
    return Text(f"{content:,}" if isinstance(content, int) else terminal.printable(content), style)


def stacked(lines: Iterable[Text]) -> Text:
    return Text("\n").join(lines)


def some_of(names: Sequence[str], most: int = 3) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1:,} more"


class Screen:
    """Gathers the paragraphs of one report. Unless it `shows_all`, long lists are cut short."""

    def __init__(self, *, shows_all: bool) -> None:
        self.shows_all = shows_all
        self._content = io.StringIO()
        self._console = Console(
            file=self._content,
            width=max(shutil.get_terminal_size().columns, _NARROWEST),
            height=1,  # without it, a dumb terminal is taken to be 80 wide
            color_system="standard" if terminal.takes_colour(sys.stdout) else None,
            force_jupyter=False,
        )

    def fits(self, count: int) -> bool:
        """Whether there is room to give so many things a row each."""
        return self.shows_all or count <= MOST_ROWS

    def capped(self, items: Sequence[T]) -> Iterable[T]:
        """As many as fit. When they are used up, it says how many did not."""
        yield from items if self.shows_all else items[:MOST_ROWS]
        self._left_out(len(items))

    def gap(self) -> None:
        self._console.line()

    def line(self, *parts: Cell, indent: int = 0) -> None:
        self._console.print(Padding.indent(Text().join(map(text, parts)), indent))

    def table(self, headers: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        """A header that begins with "<" or ">" aligns its column so, and keeps it unwrapped."""
        table = Table(box=None, pad_edge=False, header_style="bold")
        for header in headers:
            table.add_column(
                text(header.lstrip("<>")),
                justify="right" if header.startswith(">") else "left",
                no_wrap=header.startswith(("<", ">")),
                overflow="fold",
            )
        for row in rows if self.shows_all else rows[:MOST_ROWS]:
            table.add_row(*map(text, row))
        self.gap()
        self._console.print(table)
        self._left_out(len(rows))

    def notes(self, notes: Sequence[dict[str, str]]) -> None:
        if notes:
            self.gap()
        for note in self.capped(notes):
            self.line(text(f"note[{note['code']}]: ", "yellow"), note["message"])

    def show(self) -> None:
        lines = self._content.getvalue().splitlines()
        output.write_styled("".join(f"{line.rstrip()}\n" for line in lines))

    def _left_out(self, count: int) -> None:
        if not self.fits(count):
            self.line(text(f"... and {count - MOST_ROWS:,} more; --all shows them", "dim"))
