"""Hands files to the core piece by piece, so that a large dump is never in memory whole."""

from __future__ import annotations

import os

from karl._bridge import PIECE_SIZE, read_piece

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


class Streams:
    """Opens each path only when the core comes to it, and closes it again."""

    def __init__(self) -> None:
        self._opened: dict[object, IO[bytes]] = {}

    def __enter__(self) -> Streams:
        return self

    def __exit__(self, *exception: object) -> None:
        for file in self._opened.values():
            file.close()

    def of(self, source: Any) -> object:
        """The source, with a stream in place of each path and file."""
        if type(source) in (list, tuple):
            return [self._stream(item) for item in source]
        return self._stream(source)

    def _stream(self, source: Any) -> object:
        if isinstance(source, os.PathLike):
            return self._of_path(source)
        return _of_file(source) if callable(getattr(source, "readable", None)) else source

    def _of_path(self, path: os.PathLike[str]) -> dict[str, object]:
        def read() -> bytes:
            if read not in self._opened:
                self._opened[read] = open(path, "rb", buffering=0)  # noqa: SIM115
            piece = self._opened[read].read(PIECE_SIZE)
            if not piece:
                self._opened.pop(read).close()
            return piece

        return {"$file": os.fsdecode(path), "$read": read, "$size": os.stat(path).st_size}


def _of_file(file: Any) -> dict[str, object]:
    name = getattr(file, "name", None)
    return {"$file": name if isinstance(name, str) else "", "$read": lambda: read_piece(file)}
