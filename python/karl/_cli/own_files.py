"""Saves a result under a name that the user gave, and never over a file that karl did not write."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from karl._cli.errors import CommandError, cannot_write

_HEAD_SIZE = 1024


class OwnFile(NamedTuple):
    """A kind of file that karl writes."""

    noun: str
    head: re.Pattern[bytes]  # how every such file begins
    hint: str

    def check(self, path: str, inputs: Iterable[str] = ()) -> None:
        """Refuses early what `save` would, and a file that is one of the inputs."""
        with _blame(path):
            if not os.path.isfile(path):
                return
            if any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
                raise self._refusal(path, "an input")
            self._check_replaceable(path)

    def save(self, path: str, pieces: Iterable[bytes]) -> None:
        # Opened for appending, which loses nothing, until it is known what the file holds.
        with _blame(path), open(path, "ab") as file:
            mode = os.fstat(file.fileno()).st_mode
            if not (stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)):
                self._check_replaceable(path)
                file.truncate(0)
            file.writelines(pieces)

    def _check_replaceable(self, path: str) -> None:
        with open(path, "rb") as file:
            head = file.read(_HEAD_SIZE)
        # An empty file, as from mktemp, has nothing to lose.
        if head and not self.head.match(head):
            raise self._refusal(path, "a file that karl did not write")

    def _refusal(self, path: str, victim: str) -> CommandError:
        message = f"{path}: the {self.noun} would replace {victim}"
        return CommandError("cannot-write", message, self.hint)


@contextmanager
def _blame(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise cannot_write(path, cause) from cause
