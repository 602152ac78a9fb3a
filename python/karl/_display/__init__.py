"""Draws rules and reports as HTML without scripts or links. It shows only what `to_dict()` says."""

from __future__ import annotations

from karl import Cluster, Explanation, Finding, Placement, Rule, Rules
from karl._display import language, scheduling
from karl._display.markup import Content, join
from karl._display.style import PAGE_SHEET, SHEET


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
        case Rule():
            return language.rules_view([str(subject)])
        case Rules():
            return language.rules_view(list(map(str, subject)))
        case Finding():
            return language.finding_view(subject.to_dict())
        case list():
            return language.findings_view([finding.to_dict() for finding in subject])
        case Cluster():
            return scheduling.cluster_view(subject.to_dict())
        case Explanation():
            return scheduling.explanation_view(subject.to_dict(), subject.cluster.to_dict())
        case Placement():
            return scheduling.placement_view(subject.to_dict(), subject.cluster.to_dict())
    raise TypeError(f"karl can't draw a {type(subject).__name__}")
