"""`karl "RULE"`: the command line of the Go karl, which has no subcommands."""

from __future__ import annotations

import os
from argparse import Namespace

from karl import _core
from karl._cli import commands, inputs, output, program, status
from karl._cli.errors import CommandError
from karl._cli.parser import Parser

_SEE_HELP = 'see "karl --help"'
SWITCHES = ("pretty", "help", "h", "version")
# What Go's flag package takes after the name of a switch.
_ON = ("", "=1", "=t", "=T", "=true", "=True", "=TRUE")
_OFF = ("=0", "=f", "=F", "=false", "=False", "=FALSE")


def _parser() -> Parser:
    parser = Parser("karl", usage="karl", add_help=False)
    parser.add_operands("RULES", "")
    parser.add_argument("-format", "--format", default="yaml")
    for name in SWITCHES:
        # Each spelling is a flag, since a switch that could take a value would take the rule.
        for ending in _ON + _OFF:
            flags = f"-{name}{ending}", f"--{name}{ending}"
            action = "store_true" if ending in _ON else "store_false"
            parser.add_argument(*flags, action=action, dest=name, default=False)
    return parser


def run(argv: list[str]) -> int:
    # Before the flags, which may be those of the command that was meant.
    if not argv[0].startswith("-"):
        _refuse_stray_word(argv[0])
    line = _parser().read(argv)
    if line.help or line.h:
        from karl._cli.commands import help

        output.write(program.as_typed(help.overview()))
    elif line.version:
        output.write(f"karl {_core.VERSION}\n")
    else:
        output.write(_compile(line))
    return status.OK


def _compile(line: Namespace) -> str:
    if line.format not in ("yaml", "json"):
        # Not "usage", here and below: scripts expect the Go karl's status of 1.
        message = f'unknown format "{line.format}"'
        raise CommandError("invalid-argument", message, "use yaml or json")
    for operand in line.operands[:1]:
        _refuse_stray_word(operand)
    # Standard input only on request: a script whose $RULE is unset must fail, not wait.
    rules = inputs.read_rules(line.operands) if line.operands else []
    if not _core.parse(rules, False):
        hint = f'try karl "AVOID pods(app=web) on node", or {_SEE_HELP}'
        raise CommandError("empty-value", "no rule given", hint)
    settings: dict[str, object] = {"match_labels": True, "bare": True}
    if line.format == "yaml":
        return _core.to_yaml(rules, settings)
    indent = 2 if line.pretty else None
    return _core.to_json(rules, settings | {"indent": indent}) + "\n"


def _refuse_stray_word(word: str) -> None:
    """A lone word is more likely a mistyped command than a missing file."""
    if word in commands.SUMMARIES:
        raise CommandError("usage", f'the command "{word}" must come first', _SEE_HELP)
    if word.replace("-", "").isalnum() and not os.path.isfile(word):
        raise commands.unknown(word)
