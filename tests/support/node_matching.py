"""Two readings of which nodes are allowed and what they score, neither of which uses karl.

One follows the rules as the language defines them, the other a placement as Kubernetes does.
"""

import re
from dataclasses import dataclass
from typing import Any

from .model import NAME, Rule, Selector


@dataclass(frozen=True)
class Node:
    name: str
    labels: dict[str, str]


def judge_by_rules(rules: list[Rule], node: Node) -> tuple[bool, int]:
    """Whether the node is allowed, and its score."""
    allowed, score = True, 0
    for rule in (rule for rule in rules if rule.target == "nodes"):
        matches = any(all(_holds(each, node) for each in group) for group in rule.alternatives)
        is_wanted = matches != (rule.verb in ("AVOID", "REPEL"))
        if rule.verb in ("PREFER", "REPEL"):
            score += rule.options.get("weight", 100) * is_wanted
        else:
            allowed &= is_wanted
    return allowed, score


def judge_by_placement(placement: dict[str, Any], node: Node) -> tuple[bool, int]:
    """Whether the node is allowed, and its score."""
    affinity = placement.get("affinity", {}).get("nodeAffinity", {})
    allowed = placement.get("nodeSelector", {}).items() <= node.labels.items()
    if required := affinity.get("requiredDuringSchedulingIgnoredDuringExecution"):
        allowed &= any(_term_matches(term, node) for term in required["nodeSelectorTerms"])
    preferred = affinity.get("preferredDuringSchedulingIgnoredDuringExecution", [])
    score = sum(each["weight"] for each in preferred if _term_matches(each["preference"], node))
    return allowed, score


def _holds(selector: Selector, node: Node) -> bool:
    value = node.name if selector.key == NAME else node.labels.get(selector.key)
    match selector.operator:
        case "=" | "in":
            return value in selector.values
        case "not in":
            return value not in selector.values
        case "has":
            return value is not None
        case "not has":
            return value is None
        case ">":
            return _number(value) > int(selector.values[0])
        case "<":
            return _number(value) < int(selector.values[0])
        case "none":
            return False
    raise ValueError(selector)


def _term_matches(term: dict[str, Any], node: Node) -> bool:
    results = [_satisfies(node.labels, each) for each in term.get("matchExpressions", [])]
    for each in term.get("matchFields", []):
        assert len(each["values"]) == 1, "a field requirement holds one value"
        results.append(_satisfies({"metadata.name": node.name}, each))
    return bool(results) and all(results)


def _satisfies(labels: dict[str, str], requirement: dict[str, Any]) -> bool:
    key, operator, values = requirement["key"], requirement["operator"], requirement.get("values")
    if key not in labels:
        return operator in ("NotIn", "DoesNotExist")
    if operator in ("Gt", "Lt"):
        difference = _number(labels[key]) - int(values[0])
        return difference > 0 if operator == "Gt" else difference < 0
    if operator in ("In", "NotIn"):
        return (labels[key] in values) == (operator == "In")
    return operator == "Exists"


def _number(value: str | None) -> float:
    """A label that is no number is neither above nor below any bound."""
    return int(value) if value and re.fullmatch("[0-9]+", value) else float("nan")
