"""One line of progress on standard error, for work that takes long enough to wonder about."""

from __future__ import annotations

import os
import sys
import time

from karl._cli import terminal
from karl._cli.errors import tell

_QUIET_SECONDS = 0.3
_BAR_WIDTH = 20
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """A `progress=` for the length of a `with` block. It is silent unless on a terminal."""

    def __init__(self) -> None:
        self._is_wanted = terminal.is_terminal(sys.stderr) and os.environ.get("TERM") != "dumb"
        self._start = time.monotonic()
        self._is_shown = False

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_shown:
            _show("")

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._is_wanted and time.monotonic() - self._start >= _QUIET_SECONDS:
            self._is_shown = True
            _show(_line(stage, done, total))


def _line(stage: str, done: int, total: int) -> str:
    amount = f"{done / 1e6:,.1f} MB" if stage == "load" else f"{done:,}"
    if total <= 0:
        return f"{stage} {amount}"
    share = min(done / total, 1)
    return f"{stage} [{'#' * int(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:4.0%} {amount}"


def _show(line: str) -> None:
    tell(f"{_CLEAR_LINE}{line}")
