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
        """The source, with a stream in place of each path, folder and file."""
        if type(source) in (list, tuple):
            return [self._stream(item) for item in source]
        return self._stream(source)

    def _stream(self, source: Any) -> object:
        if isinstance(source, os.PathLike):
            path = os.fsdecode(source)
            return self._of_folder(path) if os.path.isdir(path) else self._of_path(path)
        return _of_file(source) if callable(getattr(source, "readable", None)) else source

    def _of_folder(self, folder: str) -> dict[str, object]:
        """Every file in it. The core chooses which to read."""
        walk = os.walk(folder, onerror=_raise)
        paths = sorted(os.path.join(parent, name) for parent, _, names in walk for name in names)
        return {"$folder": folder, "$files": [self._of_path(path) for path in paths]}

    def _of_path(self, path: str) -> dict[str, object]:
        def read() -> bytes:
            if read not in self._opened:
                self._opened[read] = open(path, "rb", buffering=0)  # noqa: SIM115
            piece = self._opened[read].read(PIECE_SIZE)
            if not piece:
                self._opened.pop(read).close()
            return piece

        # A bundle may hold broken links, which matter only if they are read.
        size = os.path.getsize(path) if os.path.exists(path) else 0
        return {"$file": path, "$read": read, "$size": size}


def _raise(error: OSError) -> None:
    raise error


def _of_file(file: Any) -> dict[str, object]:
    name = getattr(file, "name", None)
    return {"$file": name if isinstance(name, str) else "", "$read": lambda: read_piece(file)}
