"""The edits that one `karl apply` asks for, and their effect on one manifest."""

from __future__ import annotations

from typing import Any, NamedTuple

from karl import _core
from karl._cli.inputs import Input


class Step(NamedTuple):
    """The arguments of one call of the core. A Plan's two affinities take one each."""

    rules: list[Input]
    options: dict[str, object]


def edited(source: Input, steps: list[Step], *, as_saved: bool) -> Input:
    """In UTF-8, or `as_saved` in the source's own encoding."""
    for step in steps:
        content = _core.apply(source, step.rules, {**step.options, "as_saved": as_saved})
        assert isinstance(content, bytes)
        source = Input(content, source.name, source.path)
    return source


def patch(source: Input, steps: list[Step], format: str) -> object:
    """One patch for all the steps."""
    whole: Any = [] if format == "json" else {}
    for index, step in enumerate(steps):
        current = edited(source, steps[:index], as_saved=False)
        part = _core.patch(current, step.rules, {**step.options, "format": format})
        whole = whole + part if format == "json" else _joined(whole, part)
    return whole


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Two merge patches that set different fields."""
    return first | {
        key: _joined(first[key], value) if key in first else value for key, value in second.items()
    }
