"""Rules in, Kubernetes placement out."""

from __future__ import annotations

from karl import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from karl._types import Labels, RulesLike


def compile(
    rules: RulesLike, *, labels: Labels | None = None, match_labels: bool = False
) -> dict[str, Any]:
    """The pod-spec fragment that the rules stand for.

    It holds those of `nodeSelector`, `affinity`, `tolerations` and `topologySpreadConstraints`
    that the rules use. `labels` is what `self` means. With `match_labels`, `key=value` goes to
    `matchLabels`, not to `matchExpressions`.
    """
    # Here and below: a call is so short that passing defaults, or options as a dict, would show.
    if labels is None and match_labels is False:
        return _core.compile(rules, None)
    return _core.compile(rules, ("labels", labels, "match_labels", match_labels))


def affinity(
    rules: RulesLike, *, labels: Labels | None = None, match_labels: bool = False
) -> dict[str, Any]:
    """Like `compile`, but only the value of `affinity`. A rule for another field is an error."""
    if labels is None and match_labels is False:
        return _core.affinity(rules, None)
    return _core.affinity(rules, ("labels", labels, "match_labels", match_labels))


def to_json(
    rules: RulesLike,
    *,
    labels: Labels | None = None,
    match_labels: bool = False,
    bare: bool = False,
    indent: int | None = None,
) -> str:
    """What `compile` gives, or with `bare` what `affinity` gives, as JSON.

    It is compact unless `indent` is given.
    """
    if labels is None and match_labels is False and bare is False and indent is None:
        return _core.to_json(rules, None)
    options = ("labels", labels, "match_labels", match_labels, "bare", bare, "indent", indent)
    return _core.to_json(rules, options)


def to_yaml(
    rules: RulesLike,
    *,
    labels: Labels | None = None,
    match_labels: bool = False,
    bare: bool = False,
) -> str:
    """What `compile` gives, or with `bare` what `affinity` gives, as YAML."""
    if labels is None and match_labels is False and bare is False:
        return _core.to_yaml(rules, None)
    return _core.to_yaml(rules, ("labels", labels, "match_labels", match_labels, "bare", bare))
