"""Findings as a SARIF 2.1.0 log, in the form that GitHub's code scanning asks for."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from karl import Finding, __version__
from karl._cli import sarif_rules


def log_of(findings: list[Finding]) -> dict[str, object]:
    codes = sorted({each.code for each in findings})
    indexes = {code: index for index, code in enumerate(codes)}
    driver = {"name": "karl", "version": __version__, "rules": list(map(_rule, codes))}
    uris = {file: _uri(file) for file in {each.file for each in findings}}
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": indexes[finding.code],
            "level": finding.severity,
            "message": {"text": _message(finding)},
            "locations": [_location(finding, uris[finding.file])],
            # The only key that GitHub reads.
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        }
        for finding, fingerprint in zip(findings, _fingerprints(findings, uris), strict=True)
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }


def _rule(code: str) -> dict[str, object]:
    rule = sarif_rules.rule_of(code)
    advice = f"{rule.effect}\n\n{rule.remedy}"
    return {
        "id": code,
        "name": code.title().replace("-", ""),
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.effect.replace("`", "")},
        "help": {"text": advice.replace("`", ""), "markdown": advice},
        "defaultConfiguration": {"level": rule.level},
        "properties": {"tags": ["kubernetes", "placement"]},
    }


def _message(finding: Finding) -> str:
    parts = [
        ("", finding.message),
        ("template: ", finding.template),
        ("hint: ", finding.hint),
        ("fix: ", finding.fix),
    ]
    text = "\n".join(label + part for label, part in parts if part)
    # SARIF takes [text](target) for a link and {0} for a placeholder.
    return text.replace("](", "] (").replace("{", "{{").replace("}", "}}")


def _uri(file: str | None) -> str:
    """Relative wherever it can be, since only such a path is found in the repository."""
    if file is None:
        return quote("<command line>")
    path, here = Path(os.path.abspath(file)), Path.cwd()
    return quote(path.relative_to(here).as_posix()) if path.is_relative_to(here) else path.as_uri()


def _location(finding: Finding, uri: str) -> dict[str, object]:
    # GitHub wants a region even where the finding is about the whole file.
    region = {
        "startLine": finding.line or 1,
        "startColumn": finding.column or 1,
        "endLine": finding.end_line or 1,
        "endColumn": finding.end_column or 1,
    }
    location: dict[str, object] = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}
    }
    if workload := _workload(finding):
        location["logicalLocations"] = [{"fullyQualifiedName": workload, "kind": "resource"}]
    return location


def _workload(finding: Finding) -> str:
    return "/".join(filter(None, [finding.namespace, finding.kind, finding.name]))


def _fingerprints(findings: list[Finding], uris: dict[str | None, str]) -> Iterator[str]:
    """Each leaves out what changes when lines or list items move, or a message is reworded."""
    seen = Counter[str]()
    for finding in findings:
        field = re.sub(r"\[\d+\]", "[]", finding.path or "")
        # Rules have no fields to tell them apart, so their line's text does.
        _, *details = str(finding).split("\n", 2)
        line = "".join(details[0].split()) if finding.line and not field else ""
        facts = json.dumps([finding.code, uris[finding.file], _workload(finding), field, line])
        digest = hashlib.sha256(facts.encode()).hexdigest()[:16]
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"
