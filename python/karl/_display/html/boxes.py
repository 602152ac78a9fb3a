"""What both ways of drawing a cluster are made of."""

from collections.abc import Iterable

from karl._display.document import NodeMap, Verdict
from karl._display.html.markup import Content, Html, Key, div, span


def caption(view: NodeMap, level: str, name: str | None, *more: Content) -> Content:
    """That of a region, a zone or a rack, with its verdict if it has one."""
    if name is None:
        return div("place", span("muted", f"no {level}"), more)
    verdict = view.zones.get(name) if level == "zone" else None
    return [
        div("place", span("muted", level), " ", name, more),
        verdict and div("place", badge(verdict), " ", span("muted", verdict.remark)),
    ]


def badge(verdict: Verdict) -> Html:
    return span(f"key name {look(verdict)}", verdict.label)


def look(verdict: Verdict | None) -> str:
    return "" if verdict is None else f"{verdict.style}{' unsure' * verdict.is_unsure}"


def legend(keys: Iterable[Key]) -> Content:
    entries = [div("entry", sample, span("muted", meaning)) for sample, meaning in keys]
    return entries and div("legend", entries)
