"""Puts each kind of value in each place of an object."""

from collections.abc import Callable, Iterator
from typing import Any

import karl

# The list is long, so that reading it as a mapping would run well past its end.
STRANGERS: list[Any] = [None, True, -1, 0.5, "", "x", [], [None] * 50, [[]], {}, {"x": {}}]


def with_one_stranger(value: Any) -> Iterator[Any]:
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    for key, part in parts:
        deeper = with_one_stranger(part) if isinstance(part, dict | list) else ()
        for replacement in (*STRANGERS, *deeper):
            changed = value.copy()
            changed[key] = replacement
            yield changed


def outcome(function: Callable[[Any], Any], source: Any) -> Any:
    try:
        return function(source)
    except karl.KarlError as error:
        # What is a bad document as text is a bad argument as data.
        return error.code.replace("invalid-argument", "invalid-document")
