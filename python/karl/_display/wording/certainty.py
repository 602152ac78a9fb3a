"""What a report can't vouch for. Each report is worded as if certain, and is corrected here."""

from collections.abc import Sequence

from karl._display.document import Block, Fields, Headline, Item, Items, Styled, Text
from karl._display.phrases import grouped


def with_notes(blocks: Sequence[Block], notes: Sequence[Fields]) -> list[Block]:
    """The first decisive note of each code goes in the headline, and the others at the end."""
    by_code = grouped((note for note in notes if note["decisive"]), lambda note: note["code"])
    doubts = [alike[0] for alike in by_code.values()]
    headline, *body = blocks
    if doubts and isinstance(headline, Headline):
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
    return Headline(None, f"? Can't tell: {first['message']}", details)


def _note(note: Fields) -> Text:
    return [Styled(f"note[{note['code']}]: ", "warning"), note["message"]]
