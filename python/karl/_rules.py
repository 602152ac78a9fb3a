"""Rules as values. Each holds only its canonical text, which is also what a pickle stores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from karl import _core
from karl._bridge import Convertible
from karl._errors import invalid_argument
from karl._notebook import Displayed
from karl._overload import overload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from karl._types import RulesLike


class _Joinable(Convertible, Displayed):
    """What one rule and a sequence of rules have in common."""

    __slots__ = ()

    def relax(self) -> Rules:
        """The same rules with each hard one turned into a preference."""
        return rules_of(_core.parse(self, True))

    def __add__(self, other: RulesLike) -> Rules:
        return rules_of([*_texts(self), *_texts(other)])

    def __radd__(self, other: RulesLike) -> Rules:
        return rules_of([*_texts(other), *_texts(self)])


class Rule(_Joinable):
    """One valid rule, from `parse` or the builder. `str()` gives its canonical text."""

    __module__ = "karl"
    __slots__ = ("_text",)
    _text: str

    def __new__(cls, text: str) -> Rule:
        texts = _core.parse(text, False)
        if len(texts) != 1:
            raise invalid_argument(f"expected one rule, found {len(texts)}")
        return rule_of(texts[0])

    def _to_plain(self) -> str:
        return self._text

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"karl.Rule({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[type[Rule], tuple[str]]:
        return Rule, (self._text,)


class Rules(_Joinable, Sequence[Rule]):
    """An immutable sequence of `Rule`. `str()` gives their canonical text, one a line."""

    __module__ = "karl"
    __slots__ = ("_texts",)
    _texts: tuple[str, ...]

    def __new__(cls, rules: RulesLike = ()) -> Rules:
        """Collects rules as `+` does: whether they fit together shows when they are compiled."""
        return rules_of(_texts(rules))

    def _to_plain(self) -> tuple[str, ...]:
        return self._texts

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[Rule]:
        return map(rule_of, self._texts)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Rules: ...
    def __getitem__(self, index: int | slice) -> Rule | Rules:
        if isinstance(index, slice):
            return rules_of(self._texts[index])
        return rule_of(self._texts[index])

    def __str__(self) -> str:
        return "\n".join(self._texts)

    def __repr__(self) -> str:
        return f"karl.Rules({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._texts == other._texts if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._texts)

    def __reduce__(self) -> tuple[type[Rules], tuple[list[Rule]]]:
        return Rules, (list(self),)


def parse(text: RulesLike) -> Rules:
    """The rules in `text`, checked as far as they can be without knowing what `self` means."""
    return rules_of(_core.parse(text, False))


def rule_of(canonical_text: str) -> Rule:
    rule = object.__new__(Rule)
    rule._text = canonical_text
    return rule


def rules_of(canonical_texts: Iterable[str]) -> Rules:
    rules = object.__new__(Rules)
    rules._texts = tuple(canonical_texts)
    return rules


def _texts(rules: object) -> Sequence[str]:
    if isinstance(rules, Rules):
        return rules._texts
    parts = rules if isinstance(rules, list) else [rules]
    if all(isinstance(part, Rule) for part in parts):
        return [part._text for part in parts]
    return _core.parse(rules, False)
