"""Unified diffs that `patch` and `git apply` take."""

from __future__ import annotations

import codecs
import difflib
import io

from karl._cli.inputs import as_utf8

_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def unified(name: str, old: bytes, new: bytes) -> bytes:
    """Empty if the two are the same. UTF-16 is shown as UTF-8."""
    file = name.encode()
    lines = difflib.diff_bytes(difflib.unified_diff, _lines(old), _lines(new), file, file)
    return b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)


def _lines(content: bytes) -> list[bytes]:
    # The mark of UTF-8 is part of the first line to `patch`.
    is_marked = content.startswith(codecs.BOM_UTF8)
    return io.BytesIO(content if is_marked else as_utf8(content)).readlines()
