"""Lays a document out as HTML, without scripts or links."""

from collections.abc import Sequence

from karl._display import loads
from karl._display.document import Block, Headline, Item, Items, Lines, NodeMap, Table, Text
from karl._display.html.cards import Cards
from karl._display.html.heat_map import HeatMap
from karl._display.html.markup import Content, div, first, inline, join, span, tag
from karl._display.html.style import PAGE_SHEET, SHEET
from karl._display.wording import describe

MOST_ROWS = 100
MOST_DETAIL_ROWS = 25
# The others are folded away, so that what follows stays in view.
MOST_OPEN_ROWS = 12
MOST_OPEN_ITEMS = 6
# Past either of these a cluster is a heat map.
MOST_CARDS = 48
MOST_PODS = 10_000


def fragment(subject: object, color_by: str | None = None) -> str:
    """HTML for a notebook's cell."""
    # The other classes keep MathJax from reading what lies between two dollar signs.
    classes = "karl tex2jax_ignore mathjax_ignore"
    blocks = join(map(_block, describe(subject, color_by)))
    return f'<div class="{classes}"><style>{SHEET}</style>{blocks}</div>'


def page(title: str, body: str) -> str:
    """A whole HTML file around a fragment, to be written as UTF-8."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>karl: {join(title)}</title><style>{PAGE_SHEET}</style></head>\n"
        f"<body>{body}</body></html>\n"
    )


def _block(block: Block) -> Content:
    match block:
        case Headline():
            details = div("muted", inline(Lines(block.details)))
            look = block.style and f"answer {block.style}"
            return div(f"heading {look}", div("title", inline(block.title)), details)
        case Table():
            return _table(block) if block.rows else None
        case Items():
            return _items(block.items)
        case NodeMap():
            return [_totals(block), (Cards if _is_small(block) else HeatMap)(block).draw()]


def _is_small(view: NodeMap) -> bool:
    clusters = filter(None, (view.cluster, view.cluster.before))
    return all(len(each.nodes) <= MOST_CARDS and each.pod_count <= MOST_PODS for each in clusters)


def _totals(view: NodeMap) -> Content:
    cluster, before = view.cluster, view.cluster.before
    if before is None:
        return None
    load = loads.Load.of(cluster, list(before.index | cluster.index), loads.out_of_service(view))
    pending = loads.Figure("Pending", before.pending_count, cluster.pending_count)
    figures = [load.nodes, load.pods, pending, *load.known_shares()]
    return div(
        "totals",
        span("muted", "Before → after"),
        (span("", span("muted", each.name), " ", span("name", str(each))) for each in figures),
    )


def _items(items: Sequence[Item]) -> Content:
    shown, rest = first(items, MOST_ROWS, "item")
    more = len(items) - MOST_OPEN_ITEMS
    folded = _folded(f"{more:,} more", map(_item, shown[MOST_OPEN_ITEMS:]), rest)
    return [map(_item, shown[:MOST_OPEN_ITEMS]), folded if more > 0 else None]


def _item(item: Item) -> Content:
    return div(f"item item-{item.style or 'plain'}", inline(Lines([item.title, *item.lines])))


def _table(table: Table) -> Content:
    footnote = table.footnote and div("muted", table.footnote)
    if table.caption:
        shown, rest = first(table.rows, MOST_DETAIL_ROWS, "row")
        return _folded(table.caption, _grid(table, shown), rest, footnote)
    shown, rest = first(table.rows, MOST_ROWS, "row")
    more = len(table.rows) - MOST_OPEN_ROWS
    folded = _folded(f"{more:,} more", _grid(table, shown[MOST_OPEN_ROWS:]), rest)
    return div("", _grid(table, shown[:MOST_OPEN_ROWS]), folded if more > 0 else None, footnote)


def _grid(table: Table, rows: Sequence[Sequence[Text]]) -> Content:
    aligns = ["number" if is_number else "" for is_number in table.numeric]
    head = tag("tr", "", map(tag, ["th"] * len(aligns), aligns, table.headings))
    body = (tag("tr", "", map(tag, ["td"] * len(row), aligns, map(inline, row))) for row in rows)
    return div("scroll", tag("table", "", tag("thead", "", head), tag("tbody", "", body)))


def _folded(summary: str, *content: Content) -> Content:
    return tag("details", "", tag("summary", "muted", summary), *content)
