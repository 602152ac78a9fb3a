"""Rules from data. This only describes them; the core checks and builds them (lang/builder.h)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from karl import _core
from karl._bridge import Convertible
from karl._opaque import Opaque
from karl._rules import Rule, rule_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from typing_extensions import Self, Unpack

    from karl._types import SelectorLike

    class HardOptions(TypedDict, total=False):
        namespaces: Iterable[str] | None
        namespace_selector: SelectorLike | list[SelectorLike] | None
        match_label_keys: Iterable[str] | None
        mismatch_label_keys: Iterable[str] | None

    class SoftOptions(HardOptions, total=False):
        weight: int | None

    class BalanceOptions(TypedDict, total=False):
        max_skew: int | None
        match_label_keys: Iterable[str] | None
        node_affinity_policy: str | None
        node_taints_policy: str | None

    class SpreadOptions(BalanceOptions, total=False):
        min_domains: int | None


class _Description(Opaque, Convertible):
    __slots__ = ("_fields",)
    _fields: dict[str, object]

    @classmethod
    def _of(cls, **fields: object) -> Self:
        description = cls.__new__(cls)
        description._fields = fields
        return description

    def _to_plain(self) -> dict[str, object]:
        return self._fields

    def __repr__(self) -> str:
        return f"<karl.{type(self).__name__} {' '.join(map(repr, self._fields.values()))}>"


class Selector(_Description):
    """One test inside `pods(...)` or `nodes(...)`. Made by `label()`."""

    __module__ = "karl"
    __slots__ = ()


class Target(_Description):
    """What a rule is about. Made by `pods()`, `nodes()` and `any_of()`."""

    __module__ = "karl"
    __slots__ = ()


class Label(_Description):
    """A label's key, made by `label()`. Its methods give the tests of that label."""

    __module__ = "karl"
    __slots__ = ()

    def is_in(self, *values: str | Iterable[str]) -> Selector:
        """`key in [values]`. Takes the values, or one list of them."""
        return self._test("is_in", _spread_out(values))

    def not_in(self, *values: str | Iterable[str]) -> Selector:
        """`key not in [values]`, which also holds where the label is missing."""
        return self._test("not_in", _spread_out(values))

    def exists(self) -> Selector:
        """`has key`."""
        return self._test("exists")

    def missing(self) -> Selector:
        """`not has key`."""
        return self._test("missing")

    def gt(self, bound: int) -> Selector:
        """`key > bound`, for nodes."""
        return self._test("gt", [bound])

    def lt(self, bound: int) -> Selector:
        """`key < bound`, for nodes."""
        return self._test("lt", [bound])

    def _test(self, test: str, values: list[object] | None = None) -> Selector:
        return Selector._of(test=test, key=self._fields["key"], values=values)


SELF = Selector._of(test="self")
"""The workload's own selector."""
ALL = Selector._of(test="all")
"""Every pod or namespace; to `tolerate`, every taint."""
NONE = Selector._of(test="none")
"""No pod or node."""


def label(key: str) -> Label:
    """The label `key`, to test, or to pass as `on=`. The key `"@name"` is a node's name."""
    return Label._of(test="label", key=key)


def pods(*selectors: SelectorLike) -> Target:
    """The pods that match every selector. In a mapping, a string means `=` and a list `in`."""
    return Target._of(targets=[{"target": "pods", "selectors": _describe(selectors)}])


def nodes(*selectors: SelectorLike) -> Target:
    """The nodes that match every selector. In a mapping, a string means `=` and a list `in`."""
    return Target._of(targets=[{"target": "nodes", "selectors": _describe(selectors)}])


def any_of(*alternatives: Target) -> Target:
    """`nodes(...) or nodes(...)`, for `require`."""
    return Target._of(targets=[each for target in alternatives for each in _targets(target)])


def require(
    target: Target, *, on: str | Label | None = None, **options: Unpack[HardOptions]
) -> Rule:
    """`REQUIRE`: run only beside these pods, or only on these nodes."""
    return _build("require", _targets(target), on=on, **options)


def prefer(
    target: Target, *, on: str | Label | None = None, **options: Unpack[SoftOptions]
) -> Rule:
    """`PREFER`: if possible, run beside these pods, or on these nodes."""
    return _build("prefer", _targets(target), on=on, **options)


def avoid(target: Target, *, on: str | Label | None = None, **options: Unpack[HardOptions]) -> Rule:
    """`AVOID`: never run beside these pods, or on these nodes."""
    return _build("avoid", _targets(target), on=on, **options)


def repel(target: Target, *, on: str | Label | None = None, **options: Unpack[SoftOptions]) -> Rule:
    """`REPEL`: if possible, run away from these pods, or off these nodes."""
    return _build("repel", _targets(target), on=on, **options)


def select(target: Target, *, on: str | Label | None = None) -> Rule:
    """`SELECT`: run only on nodes with these labels, through `nodeSelector`."""
    return _build("select", _targets(target), on=on)


def spread(
    target: Target, *, on: str | Label | None = None, **options: Unpack[SpreadOptions]
) -> Rule:
    """`SPREAD`: keep these pods even across the topology, or stay Pending."""
    return _build("spread", _targets(target), on=on, **options)


def balance(
    target: Target, *, on: str | Label | None = None, **options: Unpack[BalanceOptions]
) -> Rule:
    """`BALANCE`: if possible, keep these pods even across the topology."""
    return _build("balance", _targets(target), on=on, **options)


def tolerate(
    key: str | Selector,
    value: str | None = None,
    *,
    effect: str | None = None,
    seconds: int | None = None,
) -> Rule:
    """`TOLERATE` one taint, or with `ALL` every taint. No `value` or `effect` means any."""
    taint = {"target": "taints", "key": key, "value": value}
    return _build("tolerate", [taint], effect=effect, seconds=seconds)


def _build(verb: str, targets: list[object], /, **options: object) -> Rule:
    selectors = options.get("namespace_selector")
    if selectors is not None:
        several = selectors if isinstance(selectors, (list, tuple)) else [selectors]
        options["namespace_selector"] = _describe(several)
    return rule_of(_core.build({"verb": verb, "targets": targets, "options": options}))


def _targets(target: object) -> list[object]:
    described = target._fields["targets"] if isinstance(target, Target) else None
    return described if isinstance(described, list) else [{"other": target}]


def _describe(selectors: Iterable[object]) -> list[object]:
    """Mappings are copied, so that a later change to one does not reach the rule."""
    return [
        each
        if isinstance(each, (Selector, Label))
        else {"labels": dict(each.items()) if isinstance(each, Mapping) else each}
        for each in selectors
    ]


def _spread_out(values: tuple[object, ...]) -> list[object]:
    only = values[0] if len(values) == 1 else None
    if isinstance(only, (set, frozenset)):
        return sorted(only, key=str)
    if isinstance(only, Iterable) and not isinstance(only, (str, bytes, Mapping)):
        return list(only)
    return list(values)
