"""Type aliases. Only type checkers import this, which keeps `import karl` quick."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import IO, Any, Protocol, TypeAlias

from karl._builder import Selector
from karl._rules import Rule

Codes: TypeAlias = str | Iterable[str]
Labels: TypeAlias = Mapping[str, str]
Text: TypeAlias = str | bytes | PathLike[str] | IO[str] | IO[bytes]
RulesLike: TypeAlias = Text | Rule | Iterable["RulesLike"]
SelectorLike: TypeAlias = Selector | Mapping[str, str | Iterable[str]]
Quantities: TypeAlias = Mapping[str, str | int | float]
Targets: TypeAlias = str | Mapping[str, str | Iterable[str]] | Iterable["Targets"]
Progress: TypeAlias = Callable[[str, int, int], object]


class Model(Protocol):
    """An object of the official `kubernetes` client."""

    def to_dict(self) -> Any: ...


Source: TypeAlias = Text | Mapping[str, Any] | Model | Iterable["Source"]
