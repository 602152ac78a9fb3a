"""Unified diffs that `patch` and `git apply` take."""

from __future__ import annotations

import codecs
import io
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from karl._cli.inputs import as_utf8

_NO_NEWLINE = b"\n\\ No newline at end of file\n"
# difflib takes time in proportion to the product of the two lengths.
_MOST_PAIRS = 100_000
_MOST_DIVISIONS = 8


def unified(name: str, old: bytes, new: bytes) -> bytes:
    """Empty if the two are the same. UTF-16 is shown as UTF-8."""
    before, after = _lines(old), _lines(new)
    lines = []
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        (_, start, _, new_start, _), (_, _, end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(start, end)} +{_span(new_start, new_end)} @@\n".encode())
        for tag, start, end, new_start, new_end in hunk:
            lines += ((b" " if tag == "equal" else b"-") + line for line in before[start:end])
            if tag != "equal":
                lines += (b"+" + line for line in after[new_start:new_end])
    heading = f"--- {name}\n+++ {name}\n".encode() if lines else b""
    return heading + b"".join(x if x.endswith(b"\n") else x + _NO_NEWLINE for x in lines)


def _lines(content: bytes) -> list[bytes]:
    # The mark of UTF-8 is part of the first line to `patch`.
    is_marked = content.startswith(codecs.BOM_UTF8)
    return io.BytesIO(content if is_marked else as_utf8(content)).readlines()


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


class _Matcher(SequenceMatcher[bytes]):
    """Divides long texts at the lines that they surely share, and leaves difflib the short gaps."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[list[int]] = []
        for i, j in self._pairs(range(len(self._old)), range(len(self._new)), _MOST_DIVISIONS):
            last = blocks[-1] if blocks else None
            if last and (last[0] + last[2], last[1] + last[2]) == (i, j):
                last[2] += 1
            else:
                blocks.append([i, j, 1])
        return [*(Match(*block) for block in blocks), Match(len(self._old), len(self._new), 0)]

    def _pairs(self, old: range, new: range, divisions: int) -> Iterator[tuple[int, int]]:
        """The numbers of the lines that stay, in each text."""
        before, after = self._old[old.start : old.stop], self._new[new.start : new.stop]
        same = _common_length(before, after)
        ending = _common_length(before[same:][::-1], after[same:][::-1])
        yield from zip(old[:same], new[:same], strict=True)
        i, j = old.start + same, new.start + same
        end, new_end = old.stop - ending, new.stop - ending
        before, after = self._old[i:end], self._new[j:new_end]
        if 0 < len(before) * len(after) <= _MOST_PAIRS:
            for a, b, size in SequenceMatcher(None, before, after, False).get_matching_blocks():
                yield from ((i + a + step, j + b + step) for step in range(size))
        elif before and after and divisions > 0:
            anchors = [(i + a, j + b) for a, b in _anchors(before, after)]
            for a, b in [*anchors, (end, new_end)] if anchors else []:
                if a > i and b > j:
                    yield from self._pairs(range(i, a), range(j, b), divisions - 1)
                if a < end:
                    yield a, b
                i, j = a + 1, b + 1
        yield from zip(range(end, old.stop), range(new_end, new.stop), strict=True)


def _common_length(first: list[bytes], second: list[bytes]) -> int:
    unlike = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(unlike, min(len(first), len(second)))


def _anchors(old: list[bytes], new: list[bytes]) -> list[tuple[int, int]]:
    """Pairs up the lines that both have equally often, and keeps the longest run that is in order.

    This is patience sorting.
    """
    counts, new_counts = Counter(old), Counter(new)
    places = defaultdict[bytes, deque[int]](deque)
    for j, line in enumerate(new):
        if counts[line] == new_counts[line]:
            places[line].append(j)
    pairs = [(i, places[line].popleft()) for i, line in enumerate(old) if line in places]
    tops: list[int] = []
    piles = []
    for _, j in pairs:
        pile = bisect_left(tops, j)
        tops[pile : pile + 1] = [j]
        piles.append(pile)
    run: list[tuple[int, int]] = []
    for pair, pile in zip(reversed(pairs), reversed(piles), strict=True):
        if pile == len(tops) - 1 - len(run):
            run.append(pair)
    return run[::-1]
