"""The subcommands.

Each is a line of `SUMMARIES` and a module of that name, which is imported only when it is used.
The module's docstring is its help, and it has two functions:

    configure(parser: Parser) -> None       declares the options and the operands
    run(arguments: Namespace) -> int        gives the exit status, or raises an error to report

A package, as `whatif` is, holds commands of its own, and has `dispatch(argv)` instead; so
has a command that reports its errors in its own way.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from karl._cli.errors import CommandError
from karl._cli.parser import Parser

SUMMARIES = {
    "compile": "print the placement fields that rules stand for",
    "decompile": "print the placement in manifests as rules",
    "apply": "add, replace or remove rules in a manifest",
    "fmt": "put rules in canonical form, keeping comments",
    "relax": "turn hard rules into preferences",
    "lint": "find placement mistakes in rules and manifests",
    "diff": "show how the placement of workloads differs, as rules",
    "explain": "show where a pod could run, and why not elsewhere",
    "place": "show where the scheduler would put the pods of workloads",
    "whatif": "ask what a change, such as a rollout or a drain, would do",
    "snapshot": "save a live cluster, cut down to what karl reads",
    "postrender": "apply a policy to a rendered chart, for the Helm plugin",
    "krm": "apply a policy as a KRM function, for Kustomize",
    "help": "show the reference card, or the options of a command",
}

# Too far from the real name for spelling to find.
_SYNONYMS = {"format": "fmt", "version": "--version"}


def load(name: str) -> ModuleType:
    """The module of a command, such as "lint" or "whatif drain"."""
    return import_module(".".join([__name__, *name.split()]))


def parser_of(name: str) -> Parser:
    command = load(name)
    parser = Parser(f"karl {name}", command.__doc__)
    command.configure(parser)
    return parser


def run(name: str, argv: list[str]) -> int:
    command = load(name)
    if hasattr(command, "dispatch"):
        return int(command.dispatch(argv))
    return int(command.run(parser_of(name).read(argv)))


def _closest(word: str) -> str | None:
    """What a word that is not a command was probably meant to be."""
    from difflib import get_close_matches

    others = _SYNONYMS | {each: f"whatif {each}" for each in load("whatif").QUESTIONS}
    matches = get_close_matches(word.lower(), [*SUMMARIES, *others], n=1, cutoff=0.65)
    return others.get(matches[0], matches[0]) if matches else None


def unknown(word: str) -> CommandError:
    meant = _closest(word)
    choices = f"use {', '.join(SUMMARIES)}, or a whole rule in quotes"
    hint = f'did you mean "karl {meant}"?' if meant else choices
    return CommandError("usage", f'unknown command "{word}"', hint)
