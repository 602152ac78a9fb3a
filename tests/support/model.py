"""Rules as plain data, so that tests know what a text means without asking karl."""

from dataclasses import dataclass, field
from typing import Any

NAME = "@name"


@dataclass(frozen=True)
class Selector:
    """`operator` is as canonical text writes it: `=`, `not in`, `has`, `>`, `self`, `*`..."""

    operator: str
    key: str = ""
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Taint:
    key: str
    value: str | None
    effect: str | None


@dataclass(frozen=True)
class Rule:
    """`alternatives` are joined by `or`. `topology` is a label key."""

    verb: str
    target: str
    alternatives: list[list[Selector]] | list[list[Taint]]
    topology: str | None = None
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Program:
    """`text` is one of the many ways to write `rules`, and `labels` is what `self` means."""

    rules: list[Rule]
    text: str
    labels: dict[str, str]
