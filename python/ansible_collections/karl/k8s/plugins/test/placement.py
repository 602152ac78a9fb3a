"""The tests. The YAML file of each one's name is its `ansible-doc` text."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..plugin_utils.plugin import Function, as_tests, ask

# ansible-doc works without it, and a call says how to get it.
with suppress(ImportError):
    import karl


def equivalent(placement: Any, other: Any, **options: Any) -> bool:
    return karl.equivalent(placement, other, **options)


def schedulable(source_or_rules: Any, cluster: Any, **options: Any) -> bool:
    return bool(ask("place", cluster, source_or_rules, **options)["ok"])


class TestModule:
    def tests(self) -> dict[str, Function]:
        return as_tests(equivalent, schedulable)
