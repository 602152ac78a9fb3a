"""The share of each resource that pods request, as bars."""

from collections.abc import Iterable, Sequence

from karl._display.html.markup import Content, Html, Key, div, span
from karl._display.loads import Figure

NEARLY_FULL = 90


def gauges(shares: Iterable[Figure]) -> Html | None:
    rows = list(map(_gauge, shares))
    return div("gauges", rows) if rows else None


def _gauge(share: Figure) -> Content:
    before, after = min(share.before or 0, 100), min(share.after or 0, 100)
    is_full = after >= NEARLY_FULL
    bar = div(
        "bar full" if is_full else "bar",
        _part("fill", min(before, after)),
        _part("added" if after > before else "freed", abs(after - before)),
    )
    return [span("muted", share.name), bar, span("name" if is_full else "", str(share))]


def _part(name: str, percent: int) -> Html | None:
    return div(name, style=f"width:{percent}%") if percent else None


def keys(shares: Sequence[Figure]) -> list[Key]:
    """For the bars of these."""
    changes = [(each.after or 0) - (each.before or 0) for each in shares]
    found = [(_sample("fill"), "the share of a node that its pods request")] * bool(shares)
    found += [(_sample("added"), "added")] * any(change > 0 for change in changes)
    return found + [(_sample("freed"), "freed")] * any(change < 0 for change in changes)


def _sample(name: str) -> Html:
    return div("bar sample", _part(name, 60))
