"""Unified diffs that `patch` and `git apply` take."""

from __future__ import annotations

import codecs
import io
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from karl._cli.inputs import as_utf8

_CONTEXT = 3
# The most lines that difflib compares at once. Its time grows with the cube of this, at worst.
_FEW = 200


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
    head, tail = _common_ends(old, new)
    skipped, cut = max(head - _CONTEXT, 0), max(tail - _CONTEXT, 0)
    before, after = old[skipped : len(old) - cut], new[skipped : len(new) - cut]
    for group in _Matcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        first, last = group[0], group[-1]
        old_range = _range(skipped + first[1], last[2] - first[1])
        new_range = _range(skipped + first[3], last[4] - first[3])
        yield f"@@ -{old_range} +{new_range} @@\n".encode()
        for tag, start, end, new_start, new_end in group:
            yield from _marked(b" " if tag == "equal" else b"-", before[start:end])
            if tag != "equal":
                yield from _marked(b"+", after[new_start:new_end])


class _Matcher(SequenceMatcher[bytes]):
    """Cuts a long text at lines that each side has just once, and leaves difflib the gaps."""

    a: list[bytes]
    b: list[bytes]

    def get_matching_blocks(self) -> list[Match]:
        old, new = self.a, self.b
        anchors = _anchors(old, new) if max(len(old), len(new)) > _FEW else []
        blocks: list[Match] = []
        start = new_start = 0
        for end, new_end in [*anchors, (len(old), len(new))]:
            for at, new_at, size in _matches(old[start:end], new[new_start:new_end]):
                _extend(blocks, Match(start + at, new_start + new_at, size))
            _extend(blocks, Match(end, new_end, int(end < len(old))))
            start, new_start = end + 1, new_end + 1
        return [*blocks, Match(len(old), len(new), 0)]


def _anchors(old: list[bytes], new: list[bytes]) -> list[tuple[int, int]]:
    """The places of the most such lines that come in the same order on both sides."""
    counts, new_counts = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if counts[line] == new_counts[line] == 1}
    ends: list[int] = []  # by length: the lowest place that a rising run can end at
    runs: list[tuple[int, int, int]] = []
    for at, line in enumerate(old):
        if line in places:
            length = bisect_left(ends, places[line])
            ends[length : length + 1] = [places[line]]
            runs.append((length, at, places[line]))
    found: list[tuple[int, int]] = []
    for length, at, new_at in reversed(runs):
        if length == len(ends) - len(found) - 1:
            found.append((at, new_at))
    return found[::-1]


def _matches(old: list[bytes], new: list[bytes]) -> list[Match]:
    if max(len(old), len(new)) <= _FEW:
        return SequenceMatcher(None, old, new).get_matching_blocks()
    head, tail = _common_ends(old, new)
    return [Match(0, 0, head), Match(len(old) - tail, len(new) - tail, tail)]


def _extend(blocks: list[Match], block: Match) -> None:
    last = blocks[-1] if blocks else None
    if last and (last.a + last.size, last.b + last.size) == (block.a, block.b):
        blocks[-1] = last._replace(size=last.size + block.size)
    elif block.size:
        blocks.append(block)


def _common_ends(old: list[bytes], new: list[bytes]) -> tuple[int, int]:
    head = _common_count(old, new)
    return head, _common_count(old[head:][::-1], new[head:][::-1])


def _common_count(first: list[bytes], second: list[bytes]) -> int:
    shortest = min(len(first), len(second))
    return next((at for at in range(shortest) if first[at] != second[at]), shortest)


def _range(start: int, count: int) -> str:
    return f"{start + (count > 0)},{count}"


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
