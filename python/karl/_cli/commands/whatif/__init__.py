"""Answers a what-if. "karl whatif QUESTION --help" lists the options of each.

Each module here is a question, and a command like any other, so a new file is all that a new
question takes. The first line of its docstring is its summary.
"""

from __future__ import annotations

from difflib import get_close_matches
from pkgutil import iter_modules

from karl._cli import commands, status
from karl._cli.errors import CommandError
from karl._cli.parser import Parser

QUESTIONS = [module.name for module in iter_modules(__path__)]


def dispatch(argv: list[str]) -> int:
    at = _find_question(argv)
    if at is not None:
        return commands.run(f"whatif {argv[at]}", argv[:at] + argv[at + 1 :])
    choices = f"use {', '.join(QUESTIONS)}"
    if not argv or argv[0].startswith("-"):
        if "-h" in argv or "--help" in argv:
            _overview().print_help()
            return status.OK
        raise CommandError("usage", "no question given", choices)
    meant = get_close_matches(argv[0], QUESTIONS, n=1)
    hint = f'did you mean "karl whatif {meant[0]}"?' if meant else choices
    raise CommandError("usage", f'unknown question "{argv[0]}"', hint)


def _find_question(argv: list[str]) -> int | None:
    """Options may come before it, and the value of one may be spelt like a question."""
    places = [at for at, word in enumerate(argv) if word in QUESTIONS]
    if not places or not argv[0].startswith("-"):
        return 0 if 0 in places else None
    for at in places:
        try:
            commands.parser_of(f"whatif {argv[at]}").parse_known_args(argv[:at])
        except CommandError:
            continue
        return at
    return places[0]


def _overview() -> Parser:
    parser = Parser("karl whatif", _first_line(__doc__))
    questions = parser.add_subparsers(title="questions", metavar="QUESTION")
    for name in QUESTIONS:
        questions.add_parser(name, help=_first_line(commands.load(f"whatif {name}").__doc__))
    return parser


def _first_line(docstring: str | None) -> str:
    return (docstring or "").partition("\n")[0]
