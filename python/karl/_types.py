"""Type aliases. Only type checkers import this, which keeps `import karl` quick."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import IO, TypeAlias

from karl._builder import Selector
from karl._rules import Rule

Labels: TypeAlias = Mapping[str, str]
Text: TypeAlias = str | bytes | PathLike[str] | IO[str] | IO[bytes]
RulesLike: TypeAlias = Text | Rule | Iterable["RulesLike"]
SelectorLike: TypeAlias = Selector | Mapping[str, str | Iterable[str]]
