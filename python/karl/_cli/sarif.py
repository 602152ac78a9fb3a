"""Findings as a SARIF 2.1.0 log, which code scanning services read."""

from __future__ import annotations

from pathlib import PurePath
from urllib.parse import quote

from karl import Finding, __version__


def log_of(findings: list[Finding]) -> dict[str, object]:
    codes = sorted({each.code for each in findings})
    rules = [
        {"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}}
        for code in codes
    ]
    run = {
        "tool": {"driver": {"name": "karl", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, codes.index(each.code)) for each in findings],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _result(finding: Finding, rule_index: int) -> dict[str, object]:
    parts = [("", finding.message), ("hint: ", finding.hint), ("fix: ", finding.fix)]
    location = _location(finding)
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _plain("\n".join(label + text for label, text in parts if text))},
        "locations": [location] if location else [],
    }


def _plain(text: str) -> str:
    """In a message, SARIF takes [text](target) for a link and {0} for a placeholder."""
    return text.replace("](", "] (").replace("{", "{{").replace("}", "}}")


def _location(finding: Finding) -> dict[str, object]:
    location: dict[str, object] = {}
    if finding.file:
        path = PurePath(finding.file)
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
        physical: dict[str, object] = {"artifactLocation": {"uri": uri}}
        if finding.line:
            physical["region"] = {"startLine": finding.line, "startColumn": finding.column}
        location["physicalLocation"] = physical
    workload = "/".join(filter(None, [finding.namespace, finding.kind, finding.name]))
    if workload:
        location["logicalLocations"] = [{"fullyQualifiedName": workload, "kind": "resource"}]
    return location
