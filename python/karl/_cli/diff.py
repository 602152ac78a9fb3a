"""Unified diffs that `patch` and `git apply` take."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from difflib import SequenceMatcher

from karl._cli.inputs import as_utf8

_CONTEXT = 3


def unified(name: str, old: bytes, new: bytes) -> bytes:
    """Empty if the two are the same. UTF-16 is shown as UTF-8."""
    if old == new:
        return b""
    header = f"--- {name}\n+++ {name}\n".encode()
    return header + b"".join(_hunks(_lines(old), _lines(new)))


def _lines(content: bytes) -> list[bytes]:
    # The mark of UTF-8 is part of the first line to `patch`.
    is_marked = content.startswith(codecs.BOM_UTF8)
    return io.BytesIO(content if is_marked else as_utf8(content)).readlines()


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    # difflib is quadratic, so it sees only the part around the change.
    head = _common_count(old, new)
    tail = _common_count(old[head:][::-1], new[head:][::-1])
    skipped, cut = max(head - _CONTEXT, 0), max(tail - _CONTEXT, 0)
    before, after = old[skipped : len(old) - cut], new[skipped : len(new) - cut]
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        first, last = group[0], group[-1]
        old_range = _range(skipped + first[1], last[2] - first[1])
        new_range = _range(skipped + first[3], last[4] - first[3])
        yield f"@@ -{old_range} +{new_range} @@\n".encode()
        for tag, start, end, new_start, new_end in group:
            yield from _marked(b" " if tag == "equal" else b"-", before[start:end])
            if tag != "equal":
                yield from _marked(b"+", after[new_start:new_end])


def _common_count(first: list[bytes], second: list[bytes]) -> int:
    shortest = min(len(first), len(second))
    return next((at for at in range(shortest) if first[at] != second[at]), shortest)


def _range(start: int, count: int) -> str:
    return f"{start + (count > 0)},{count}"


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
