"""The Pygments lexer."""

import json

import pytest
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, Punctuation, String

from karl._pygments import KarlLexer
from support import ROOT


def tokens(text):
    found = KarlLexer().get_tokens(text)
    return [(word, kind) for kind, word in found if word.strip() and kind is not Punctuation]


def texts(pattern):
    for path in ROOT.glob(f"tests/vectors/{pattern}.json"):
        for case in json.loads(path.read_text(encoding="utf-8")):
            yield from (
                text for text in case.get("texts") or [case["text"]] if isinstance(text, str)
            )


def test_each_part_of_a_rule():
    assert tokens("prefer pods(self, app in [a,'b c']) on zone weight=5 # why") == [
        ("prefer", Keyword),
        ("pods", Name.Builtin),
        ("self", Keyword.Constant),
        ("app", Name.Tag),
        ("in", Operator.Word),
        ("a", String),
        ("'b c'", String),
        ("on", Operator.Word),
        ("zone", Name.Constant),
        ("weight", Name.Attribute),
        ("=", Operator),
        ("5", Number.Integer),
        ("# why", Comment.Single),
    ]


@pytest.mark.parametrize(
    ("selector", "kinds"),
    [
        ("has=in", [Name.Tag, Operator, String]),
        ("has in", [Operator.Word, Name.Tag]),
        ("has in [a]", [Name.Tag, Operator.Word, String]),
        ("not has self", [Operator.Word, Name.Tag]),
        ("self=require", [Name.Tag, Operator, String]),
    ],
)
def test_keywords_are_not_reserved(selector, kinds):
    assert [kind for _, kind in tokens(f"AVOID pods({selector})")[2:]] == kinds


def test_a_policy():
    assert [kind for _, kind in tokens("FOR workloads(@replicas > 1, has @kind)")] == [
        *(Keyword, Name.Builtin, Name.Tag, Operator, String, Operator.Word, Name.Tag)
    ]


def test_valid_rules_hold_no_error():
    valid = list(texts("compile-*"))
    assert len(valid) > 50
    assert [text for text in valid if Error in dict(tokens(text)).values()] == []


def test_invalid_rules_lose_no_text():
    invalid = list(texts("errors-*"))
    assert len(invalid) > 50
    for text in invalid:
        assert "".join(word for _, _, word in KarlLexer().get_tokens_unprocessed(text)) == text
