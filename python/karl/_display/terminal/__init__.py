"""Lays a document out for a terminal. Only this imports `rich`, which is slow to load."""

import io
import shutil

import rich.table
import rich.text
from rich.console import Console
from rich.padding import Padding

from karl._cli.terminal import printable
from karl._display import document as doc
from karl._display.phrases import some_of
from karl._display.terminal.node_map import tables
from karl._display.wording import describe

_MOST_ROWS = 30
_NARROWEST = 40
_STYLES = {
    "muted": "dim",
    "rule": "cyan",
    "best": "bold green",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
    "unsure": "magenta",
}


def render(subject: object, *, shows_all: bool, colour: bool) -> str:
    """Text whose only control codes are karl's own. Unless it `shows_all`, long lists are cut."""
    content = io.StringIO()
    console = Console(
        file=content,
        width=max(shutil.get_terminal_size().columns, _NARROWEST),
        height=1,  # without it, a dumb terminal is taken to be 80 wide
        color_system="standard" if colour else None,
        force_jupyter=False,
    )
    screen = _Screen(console, None if shows_all else _MOST_ROWS)
    for block in describe(subject):
        screen.draw(block)
    return "".join(f"{line.rstrip()}\n" for line in content.getvalue().splitlines())


class _Screen:
    def __init__(self, console: Console, most_rows: int | None) -> None:
        self._console, self._most = console, most_rows

    def draw(self, block: doc.Block) -> None:
        match block:
            case doc.Headline():
                self._line(block.title, f"bold {_STYLES.get(block.style, '')}")
                self._line(doc.Lines(block.details))
            case doc.Table() if block.rows:
                self._table(block)
            case doc.Items(items):
                for index, item in enumerate(items[: self._most]):
                    if item.lines or index == 0:
                        self._console.line()
                    self._line(item.title)
                    self._line(doc.Lines(item.lines), indent=2)
                self._count_rest(len(items))
            case doc.NodeMap():
                for table in tables(block, self._most):
                    self.draw(table)

    def _table(self, table: doc.Table) -> None:
        grid = rich.table.Table(box=None, pad_edge=False, header_style="bold")
        for heading, is_number in zip(table.headings, table.numeric, strict=True):
            grid.add_column(
                self._text(heading.upper() if heading.islower() else heading),
                justify="right" if is_number else "left",
                no_wrap=(is_number and " " not in heading) or not heading,
                overflow="fold",
            )
        for row in table.rows[: self._most]:
            grid.add_row(*map(self._text, row))
        self._console.line()
        self._line(table.caption, "dim")
        self._console.print(grid)
        self._count_rest(len(table.rows))
        self._line(table.footnote, "dim")

    def _count_rest(self, count: int) -> None:
        if self._most is not None and count > self._most:
            self._line(f"... and {count - self._most:,} more; --all shows them", "dim")

    def _line(self, text: doc.Text, style: str = "", *, indent: int = 0) -> None:
        if line := self._text(text, style):
            self._console.print(Padding.indent(line, indent))

    def _text(self, text: doc.Text, style: str = "") -> rich.text.Text:
        """What it is given is shown as it is, never read as markup or control codes."""
        match text:
            case doc.Styled():
                return self._text(text.text, _STYLES.get(text.style, ""))
            case doc.Names(names, most):
                return self._text(some_of(names, most if self._most else len(names)))
            case doc.Lines(lines):
                return rich.text.Text("\n").join(self._text(line) for line in lines if line)
            case list():
                return rich.text.Text(style=style).join(map(self._text, text))
        words = f"{text:,}" if isinstance(text, int) else printable(text or "")
        return rich.text.Text(words, style)
