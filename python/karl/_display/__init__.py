"""Draws rules and reports as HTML without scripts or links. It shows only what `to_dict()` says."""

from __future__ import annotations

import karl
from karl._display import language, scheduling, whatifs
from karl._display.markup import Content, join
from karl._display.style import PAGE_SHEET, SHEET
from karl._reports import Report

_REPORT_VIEWS = {
    karl.Explanation: scheduling.explanation_view,
    karl.Placement: scheduling.placement_view,
    karl.Capacity: whatifs.capacity_view,
    karl.Rollout: whatifs.rollout_view,
    karl.Drain: whatifs.drain_view,
    karl.Violations: whatifs.violations_view,
    karl.Suggestions: whatifs.suggestions_view,
}


def fragment(subject: object) -> str:
    """HTML for a notebook's cell."""
    # The other classes keep MathJax from reading what lies between two dollar signs.
    classes = "karl tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{SHEET}</style>{join(_view(subject))}</div>'


def page(subject: object) -> str:
    """A whole HTML file, to be written as UTF-8."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>karl: {type(subject).__name__}</title><style>{PAGE_SHEET}</style></head>\n"
        f"<body>{fragment(subject)}</body></html>\n"
    )


def _view(subject: object) -> Content:
    match subject:
        case karl.Rule():
            return language.rules_view([str(subject)])
        case karl.Rules():
            return language.rules_view(list(map(str, subject)))
        case karl.Finding():
            return language.finding_view(subject.to_dict())
        case list():
            return language.findings_view([finding.to_dict() for finding in subject])
        case karl.Cluster():
            return scheduling.cluster_view(subject.to_dict())
        case Report():
            return _REPORT_VIEWS[type(subject)](subject.to_dict(), subject._cluster.to_dict())
    raise TypeError(f"karl can't draw a {type(subject).__name__}")
