"""Lays a document out as HTML, without scripts or links."""

from karl._display.document import Block, Headline, Item, Items, Lines, Picture, Table
from karl._display.html.markup import Content, div, first, inline, join, tag
from karl._display.html.picture import Drawing
from karl._display.html.style import PAGE_SHEET, SHEET
from karl._display.wording import describe

MOST_ROWS = 100


def fragment(subject: object) -> str:
    """HTML for a notebook's cell."""
    # The other classes keep MathJax from reading what lies between two dollar signs.
    classes = "karl tex2jax_ignore mathjax_ignore"
    blocks = join(map(_block, describe(subject)))
    return f'<div class="{classes}"><style>{SHEET}</style>{blocks}</div>'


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


def _block(block: Block) -> Content:
    match block:
        case Headline():
            details = div("muted", inline(Lines(block.details)))
            return div("heading", div("title", inline(block.title)), details)
        case Table():
            return _table(block) if block.rows else None
        case Items():
            shown, rest = first(block.items, MOST_ROWS, "item")
            return [map(_item, shown), rest]
        case Picture():
            return Drawing(block).draw()


def _item(item: Item) -> Content:
    return div(f"item item-{item.style or 'plain'}", inline(Lines([item.title, *item.lines])))


def _table(table: Table) -> Content:
    shown, rest = first(table.rows, MOST_ROWS, "row")
    aligns = ["number" if is_number else "" for is_number in table.numeric]
    head = tag("tr", "", map(tag, ["th"] * len(aligns), aligns, table.headings))
    body = (tag("tr", "", map(tag, ["td"] * len(row), aligns, map(inline, row))) for row in shown)
    grid = tag("table", "", tag("thead", "", head), tag("tbody", "", body))
    whole = div("scroll", grid, rest, table.footnote and div("muted", table.footnote))
    return (
        tag("details", "", tag("summary", "muted", table.caption), whole)
        if table.caption
        else whole
    )
