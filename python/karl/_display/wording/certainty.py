"""What a report can't vouch for. Each report is worded as if certain, and is corrected here."""

from collections.abc import Sequence

from karl._display.document import (
    Block,
    Fields,
    Headline,
    Item,
    Items,
    NodeMap,
    Styled,
    Table,
    Text,
    Verdict,
)
from karl._display.phrases import grouped

_ANSWERS = ("best", "good", "bad")
_SIGNS = str.maketrans("✓✕★", "???")


def with_notes(blocks: Sequence[Block], notes: Sequence[Fields]) -> list[Block]:
    """The first decisive note of each code goes in the headline, and the others at the end."""
    by_code = grouped((note for note in notes if note["decisive"]), lambda note: note["code"])
    doubts = [alike[0] for alike in by_code.values()]
    headline, *body = blocks
    if doubts and isinstance(headline, Headline):
        body = body if headline.sums_up else list(map(_doubted, body))
        headline = _cannot_tell(headline, doubts)
    return [headline, *body, Items([Item("", _note(note)) for note in notes if note not in doubts])]


def _cannot_tell(seen: Headline, doubts: Sequence[Fields]) -> Headline:
    first, *others = doubts
    codes = ",".join(note["code"] for note in doubts)
    details: list[Text] = [
        *map(_note, others),
        ["As far as karl can see: ", seen.answer, "."],
        *seen.details,
        f"To accept that answer, give --assume {codes} (in Python, assume=).",
    ]
    return Headline(None, f"? Can't tell: {first['message']}", details, is_unsure=True)


def _doubted(block: Block) -> Block:
    """The same, with nothing that looks like a yes or a no."""
    match block:
        case Table():
            return block._replace(rows=[list(map(_doubted_text, row)) for row in block.rows])
        case Items():
            return Items(list(map(_doubted_item, block.items)))
        case NodeMap():
            doubted = {each: _doubted_verdict(each) for each in set(block.verdicts.values())}
            return block._replace(verdicts={n: doubted[v] for n, v in block.verdicts.items()})
    return block


def _doubted_text(text: Text) -> Text:
    if isinstance(text, Styled) and text.style in _ANSWERS:
        return Styled(text.text.translate(_SIGNS), "unsure")
    return list(map(_doubted_text, text)) if isinstance(text, list) else text


def _doubted_item(item: Item) -> Item:
    return Item("unsure", _doubted_text(item.title), item.lines) if item.style in _ANSWERS else item


def _doubted_verdict(verdict: Verdict) -> Verdict:
    if verdict.style not in _ANSWERS:
        return verdict
    return verdict._replace(label=verdict.label.translate(_SIGNS), is_unsure=True)


def _note(note: Fields) -> Text:
    return [Styled(f"note[{note['code']}]: ", "warning"), note["message"]]
