"""The views of rules and of lint's findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from karl._display.markup import Content, div, first, heading, span, table
from karl._display.pods import Fields
from karl._phrases import counted

MOST_RULES = 200
MOST_FINDINGS = 100

_MEANINGS = {
    "REQUIRE pods": "must run near these pods",
    "PREFER pods": "would rather run near these pods",
    "AVOID pods": "must not run near these pods",
    "REPEL pods": "would rather not run near these pods",
    "REQUIRE nodes": "must run on such a node",
    "SELECT nodes": "must run on such a node",
    "PREFER nodes": "would rather run on such a node",
    "AVOID nodes": "must not run on such a node",
    "REPEL nodes": "would rather not run on such a node",
    "SPREAD pods": "must keep these pods evenly spread",
    "BALANCE pods": "would rather keep these pods evenly spread",
    "TOLERATE taints": "may run on nodes with these taints",
}
_SIGNS = {"error": "✕", "warning": "▲", "note": "●"}


def rule_text(rule: str) -> Content:
    verb, space, rest = rule.partition(" ")
    return span("code", span("name", verb), space, rest)


def rules_view(rules: Sequence[str]) -> Content:
    if not rules:
        return div("muted", "No rules")
    rows = [[rule_text(rule), _MEANINGS[rule.partition("(")[0]]] for rule in rules]
    return table(["Rule", "The pod…"], rows, MOST_RULES)


def findings_view(findings: Sequence[Fields]) -> Content:
    tally = Counter(finding["severity"] for finding in findings)
    title = ", ".join(counted(tally[severity], severity) for severity in _SIGNS if tally[severity])
    shown, rest = first(findings, MOST_FINDINGS, "finding")
    return [heading(title or "✓ No findings"), map(finding_view, shown), rest]


def finding_view(finding: Fields) -> Content:
    severity = finding["severity"]
    label = span("name", f"{_SIGNS[severity]} {severity}")
    return div(
        f"finding {severity}",
        div("", label, " ", span("code", finding["code"]), " ", span("muted", _where(finding))),
        div("", finding["message"]),
        finding["hint"] and div("muted", "Hint: ", finding["hint"]),
        finding["fix"] and div("", span("muted", "Fix: "), rule_text(finding["fix"])),
    )


def _where(finding: Fields) -> str:
    owner = "/".join(filter(None, (finding["kind"], finding["name"])))
    line = f"line {finding['line']}" if finding["line"] else finding["path"]
    return ", ".join(filter(None, (owner, finding["file"], line)))
