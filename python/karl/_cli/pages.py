"""Saves a report as a web page, and never over a file that karl did not write."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from karl._cli.errors import CommandError, cannot_write

# How every page begins, those of the first release too.
_OWN_PAGE = re.compile(rb"<!DOCTYPE html>\n<html[^>]*><head>(<meta [^>]*>)*<title>karl: ")
_HEAD_SIZE = 1024
_HINT = "--html takes the name of the page to write: give a new one, such as report.html"


def check(path: str, inputs: list[str]) -> None:
    """Refuses early what `save` would, and a page that is one of the inputs."""
    with _blame(path):
        if not os.path.isfile(path):
            return
        if any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
            raise CommandError("cannot-write", f"{path}: the page would replace an input", _HINT)
        _check_replaceable(path)


def save(path: str, page: str) -> None:
    # Opened for appending, which loses nothing, until it is known what the file holds.
    with _blame(path), open(path, "ab") as file:
        mode = os.fstat(file.fileno()).st_mode
        if not (stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)):
            _check_replaceable(path)
            file.truncate(0)
        file.write(page.encode())


def _check_replaceable(path: str) -> None:
    with open(path, "rb") as file:
        head = file.read(_HEAD_SIZE)
    # An empty file, as from mktemp, has nothing to lose.
    if head and not _OWN_PAGE.match(head):
        message = f"{path}: the page would replace a file that karl did not write"
        raise CommandError("cannot-write", message, _HINT)


@contextmanager
def _blame(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise cannot_write(path, cause) from cause
