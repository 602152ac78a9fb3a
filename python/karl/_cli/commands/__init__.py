"""The subcommands.

Each is a line of `SUMMARIES` and a module of that name, which is imported only when it is used.
The module's docstring is its help, and it has two functions:

    configure(parser: Parser) -> None       declares the options and the operands
    run(arguments: Arguments) -> int        gives the exit status, or raises an error to report
"""

from __future__ import annotations

import sys

from karl._cli import output, status
from karl._cli.errors import CommandError
from karl._cli.parser import HelpWanted, Parser

SUMMARIES = {
    "compile": "print the placement fields that rules stand for",
    "decompile": "print the placement in manifests as rules",
    "apply": "add, replace or remove rules in a manifest",
    "fmt": "put rules in canonical form, keeping comments",
    "relax": "turn hard rules into preferences",
    "lint": "find placement mistakes in rules and manifests",
    "explain": "show where a pod could run, and why not elsewhere",
    "place": "show where the scheduler would put the pods of workloads",
    "whatif": "ask about capacity, a rollout, a drain, violations or a fix",
    "help": "show the reference card, or the options of a command",
}

# Too far from the real name for spelling to find.
_SYNONYMS = {"format": "fmt", "version": "--version"}


def run(name: str, argv: list[str]) -> int:
    module = f"{__name__}.{name}"
    __import__(module)  # importlib would have to be loaded first
    command = sys.modules[module]
    parser = Parser(name, command.__doc__)
    command.configure(parser)
    try:
        arguments = parser.parse(argv)
    except HelpWanted:
        from karl._cli.usage import format_help

        output.write(format_help(parser))
        return status.OK
    exit_status: int = command.run(arguments)
    return exit_status


def _closest(word: str) -> str | None:
    """What a word that is not a command was probably meant to be."""
    from difflib import get_close_matches

    matches = get_close_matches(word.lower(), [*SUMMARIES, *_SYNONYMS], n=1, cutoff=0.65)
    return _SYNONYMS.get(matches[0], matches[0]) if matches else None


def unknown(word: str) -> CommandError:
    meant = _closest(word)
    choices = f"use {', '.join(SUMMARIES)}, or a whole rule in quotes"
    hint = f'did you mean "karl {meant}"?' if meant else choices
    return CommandError("usage", f'unknown command "{word}"', hint)
