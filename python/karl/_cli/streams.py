"""Bytes to and from the standard streams.

This goes around Python's buffers, so the locale plays no part, and a failed write shows here, not
as a traceback while the interpreter shuts down.
"""

from __future__ import annotations

import errno
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO, TextIO

_CHUNK_SIZE = 1 << 16


def read(stream: BinaryIO | TextIO | None, limit: int) -> bytes:
    """All of the stream, or its first `limit` bytes."""
    descriptor = _descriptor(stream)
    content = bytearray()
    while len(content) < limit:
        try:
            chunk = os.read(descriptor, min(_CHUNK_SIZE, limit - len(content)))
        except BlockingIOError:
            _wait(readers=[descriptor], writers=[])
            continue
        if not chunk:
            break
        content += chunk
    return bytes(content)


def write(stream: TextIO | None, content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        descriptor = _descriptor(stream)
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            _wait(readers=[], writers=[descriptor])


def _descriptor(stream: BinaryIO | TextIO | None) -> int:
    if stream is None:
        raise OSError(errno.EBADF, "the stream is closed")
    return stream.fileno()


def _wait(readers: list[int], writers: list[int]) -> None:
    """Some parents, such as Node.js, leave a shared pipe non-blocking."""
    import select

    select.select(readers, writers, [])
