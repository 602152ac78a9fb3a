"""Colour, and text that a terminal will show, not obey."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

BOLD = "1"
RED = "1;31"
GREEN = "1;32"
CYAN = "1;36"

# Spaces of every width, and the joiners inside emoji and Persian or Indic words.
_HARMLESS = frozenset("\xa0\u1680\u202f\u205f\u3000") | set(map(chr, range(0x2000, 0x200E)))


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def takes_colour(stream: TextIO | None) -> bool:
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return is_terminal(stream) and not is_unwanted


def paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m"


def printable(text: str, *, keep: str = "") -> str:
    """The text with control characters, other than those to `keep`, spelt out as escapes."""
    return "".join(
        each if each.isprintable() or each in keep or each in _HARMLESS else _escape(each)
        for each in text
    )


def _escape(character: str) -> str:
    # Python holds a byte that is not UTF-8 as one of these surrogates.
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()
