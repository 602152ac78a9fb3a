"""HTML in which every plain string is text: only `tag` and `join` make markup."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeAlias, TypeVar

from karl._display.document import Lines, Names, Styled, Text
from karl._display.phrases import counted, some_of

Item = TypeVar("Item")

LONGEST_TEXT = 1000


class Html(str):
    """Markup that is already escaped."""

    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"
Key: TypeAlias = tuple[Html, str]  # a sample in a legend, and what it means


def escape(text: str) -> Html:
    """Also spells out what would hide or reorder text, and what UTF-8 can't encode."""
    if len(text) > LONGEST_TEXT:
        text = text[:LONGEST_TEXT] + "…"
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return Html(html.escape(text))


def escape_all(texts: Sequence[str]) -> Sequence[str]:
    """Quick for many texts of which none needs it."""
    whole = "".join(texts)
    is_plain = whole.isprintable() and html.escape(whole) == whole
    return (
        texts
        if is_plain and max(map(len, texts), default=0) <= LONGEST_TEXT
        else list(map(escape, texts))
    )


def _visible(character: str) -> str:
    if character.isprintable() or character in "\n\xa0":
        return character
    return character.encode("unicode_escape").decode()


def join(content: Content) -> Html:
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(content)
    return Html("".join([each if type(each) is Html else join(each) for each in content or ()]))


def tag(name: str, classes: str, *content: Content, **attributes: str) -> Html:
    pairs = "".join([f' {key}="{escape(value)}"' for key, value in attributes.items() if value])
    return Html(f"<{name}{pairs}{_class_attribute(classes)}>{join(content)}</{name}>")


@cache
def _class_attribute(classes: str) -> str:
    """Classes get a prefix, so that a notebook's own styles leave an element alone."""
    prefixed = " ".join(f"karl-{each}" for each in classes.split())
    return prefixed and f' class="{prefixed}"'


def div(classes: str, *content: Content, **attributes: str) -> Html:
    return tag("div", classes, *content, **attributes)


def span(classes: str, *content: Content, **attributes: str) -> Html:
    return tag("span", classes, *content, **attributes)


def first(items: Sequence[Item], limit: int, noun: str) -> tuple[Sequence[Item], Html | None]:
    """At most `limit` items, and a remark on the rest."""
    rest = len(items) - limit
    return items[:limit], div("muted", f"and {counted(rest, f'more {noun}')}") if rest > 0 else None


def inline(text: Text) -> Content:
    match text:
        case Styled(rule, "rule"):
            verb, space, rest = rule.partition(" ")
            return span("code", span("name", verb), space, rest)
        case Styled(words, style):
            # The other styles are colours, which not every theme would leave legible.
            return span({"": "", "figure": "", "muted": "muted"}.get(style, "name"), words)
        case Names(names, most):
            return some_of(names, most)
        case Lines(lines):
            return (div("", inline(line)) for line in lines if line)
        case list():
            return map(inline, text)
    return f"{text:,}" if isinstance(text, int) else text
