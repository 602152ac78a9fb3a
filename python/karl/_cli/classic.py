"""`karl "RULE"`: the command line of the Go karl, which has no subcommands.

Go's flags are read by hand, since they are long with one dash, and a switch can take `=false`.
"""

from __future__ import annotations

import os

from karl import _core
from karl._cli import commands, inputs, output, status
from karl._cli.errors import CommandError

_SEE_HELP = 'see "karl --help"'
# The spellings that Go's flag package takes.
_TRUE = ("1", "t", "T", "true", "True", "TRUE")
_FALSE = ("0", "f", "F", "false", "False", "FALSE")


class _CommandLine:
    def __init__(self, argv: list[str]) -> None:
        self.format = "yaml"
        self.switches = dict.fromkeys(["pretty", "help", "h", "version"], False)
        self.operands: list[str] = []
        rest = iter(argv)
        for word in rest:
            name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
            if word == "--":
                self.operands += rest
            elif word == inputs.STDIN or not word.startswith("-"):
                self.operands.append(word)
            elif name == "format":
                self.format = _required(word, value if equals else next(rest, None))
            elif name in self.switches:
                self.switches[name] = _boolean(name, value) if equals else True
            else:
                hint = f"without a command, the flags are -format and -pretty; {_SEE_HELP}"
                raise CommandError("usage", f'unknown flag "{word}"', hint)


def run(argv: list[str]) -> int:
    # Before the flags, which may be those of the command that was meant.
    if argv and not argv[0].startswith("-"):
        _refuse_stray_word(argv[0])
    line = _CommandLine(argv)
    if line.switches["help"] or line.switches["h"]:
        from karl._cli.commands import help

        output.write(help.overview())
    elif line.switches["version"]:
        output.write(f"karl {_core.VERSION}\n")
    else:
        output.write(_compile(line))
    return status.OK


def _compile(line: _CommandLine) -> str:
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
    labels, match_labels, bare = None, True, True
    if line.format == "yaml":
        return _core.to_yaml(rules, labels, match_labels, bare)
    indent = 2 if line.switches["pretty"] else None
    return _core.to_json(rules, labels, match_labels, bare, indent) + "\n"


def _refuse_stray_word(word: str) -> None:
    """A lone word is more likely a mistyped command than a missing file."""
    if word in commands.SUMMARIES:
        raise CommandError("usage", f'the command "{word}" must come first', _SEE_HELP)
    if word.replace("-", "").isalnum() and not os.path.isfile(word):
        raise commands.unknown(word)


def _required(flag: str, value: str | None) -> str:
    if value is None:
        raise CommandError("usage", f"{flag} needs a value", "use yaml or json")
    return value


def _boolean(name: str, value: str) -> bool:
    if value not in _TRUE + _FALSE:
        raise CommandError("usage", f'-{name} takes true or false, not "{value}"')
    return value in _TRUE
