"""A Pygments lexer for KARL. Keywords are not reserved, so a word's place decides what it is."""

# mypy: allow-untyped-calls

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, default, include
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

_END = r"(?![\w./-])"
_WORD = rf"[\w./-]+{_END}"
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_GAP = r"(?:\s|#.*\n)*"
_VERBS = "require|prefer|avoid|repel|select|spread|balance|tolerate"


class KarlLexer(RegexLexer):
    """Kubernetes Affinity Rule Language."""

    name = "KARL"
    aliases = ("karl",)
    filenames = ("*.karl",)
    mimetypes = ("text/x-karl",)
    flags = re.IGNORECASE | re.MULTILINE

    tokens: ClassVar[dict[str, list[Any]]] = {
        "blanks": [(r"[\s\ufeff]+", Whitespace), (r"#.*", Comment.Single)],
        "root": [
            include("blanks"),
            (rf"(?:for|{_VERBS}){_END}", Keyword),
            (
                r"(pods|nodes|workloads)(\s*)(\()",
                bygroups(Name.Builtin, Whitespace, Punctuation),
                "tests",
            ),
            (r"(taints)(\s*)(\()", bygroups(Name.Builtin, Whitespace, Punctuation), "taints"),
            (rf"(?:on|or){_END}", Operator.Word),
            (rf"{_WORD}(?=\s*=)", Name.Attribute),
            (rf"-?\d+{_END}", Number.Integer),
            (_WORD, Name.Constant),
            (_QUOTED, String),
            (r"=", Operator),
            (r"\(", Punctuation, "tests"),
            (r"\[", Punctuation, "values"),
            (r";", Punctuation),
        ],
        # At the start of a selector.
        "tests": [
            include("blanks"),
            (r"\)", Punctuation, "#pop"),
            (r",", Punctuation),
            (r"!", Operator),
            (rf"\*|(?:self|none)(?={_GAP}[,)])", Keyword.Constant),
            (
                rf"(?:not\s+)?has{_END}(?={_GAP}(?:@?{_WORD}|{_QUOTED}){_GAP}[,)])",
                Operator.Word,
                "key",
            ),
            (rf"@?{_WORD}|{_QUOTED}", Name.Tag, "comparison"),
        ],
        "key": [include("blanks"), (rf"@?{_WORD}|{_QUOTED}", Name.Tag, "#pop"), default("#pop")],
        "comparison": [
            include("blanks"),
            (rf"(?:not|notin|in){_END}", Operator.Word),
            (r"[=!]?=|[<>]", Operator, ("#pop", "value")),
            (r"[\[(]", Punctuation, ("#pop", "values")),
            default("#pop"),
        ],
        "value": [include("blanks"), (rf"{_WORD}|{_QUOTED}", String, "#pop"), default("#pop")],
        "values": [
            include("blanks"),
            (r"[\])]", Punctuation, "#pop"),
            (r",", Punctuation),
            (rf"{_WORD}|{_QUOTED}", String),
        ],
        "taints": [
            include("blanks"),
            (r"\)", Punctuation, "#pop"),
            (r",", Punctuation),
            (r"\*", Keyword.Constant),
            (r"=", Operator, "value"),
            (rf"(:)(\s*)({_WORD})", bygroups(Punctuation, Whitespace, Name.Constant)),
            (rf"{_WORD}|{_QUOTED}", Name.Tag),
        ],
    }
