"""Prints how the placement of each workload differs, as removed and added rules.
Exits with 1 if a change brings an error into NEW."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from typing import NoReturn

from karl import _core
from karl._cli import change_report, folders, inputs, output, status, terminal
from karl._cli.errors import CommandError
from karl._cli.inputs import Input
from karl._cli.parser import Parser
from karl._diff import Change


def configure(parser: Parser) -> None:
    parser.usage = "karl diff [OPTION...] OLD NEW"
    parser.add_operands("OLD NEW", "each a manifest, a folder, or - for standard input")
    parser.add_argument(
        "-o",
        "--output",
        "--format",
        choices=["text", "json", "markdown"],
        default="text",
        help="default: text",
    )
    parser.add_argument("--check", action="store_true", help="exit 1 if there is any change")


def run(arguments: Namespace) -> int:
    if len(arguments.operands) != 2:
        raise CommandError("usage", "diff takes OLD and NEW", "try karl diff old.yaml new.yaml")
    inputs.check_one_stdin(arguments.operands)
    (old, old_folder), (new, new_folder) = map(_read, arguments.operands)
    # Two renderers that failed would otherwise seem to agree.
    if not any(each.content.strip() for each in old + new):
        raise CommandError("not-found", "neither OLD nor NEW holds a manifest")
    settings = {"old_folder": old_folder, "new_folder": new_folder, "totals": True}
    result = _core.diff(old, new, settings)
    changes = list(map(Change._of, result["changes"]))
    if arguments.output == "json":
        output.write_json([each.to_dict() for each in changes])
    elif arguments.output == "markdown":
        output.write(change_report.as_markdown(changes, result["workloads"]))
    else:
        coloured = terminal.takes_colour(sys.stdout)
        output.write_styled(change_report.as_text(changes, result["workloads"], coloured=coloured))
    fails = bool(changes) if arguments.check else any(map(_brings_fault, changes))
    return status.BAD_INPUT if fails else status.OK


def _brings_fault(change: Change) -> bool:
    """A patch, a preset or a template is beyond karl, but nothing is wrong with it."""
    excused = ("unsupported-rule", "unrendered-template")
    return change.error is not None and change.error.code not in excused


def _read(operand: str) -> tuple[list[Input], str | None]:
    """The files, and for a folder what their names begin with."""
    if operand != inputs.STDIN and os.path.isdir(operand):
        paths = folders.walk(operand, _fail, with_templates=True)
        files = [file for path in paths for file in inputs.read_manifests([path])]
        return files, terminal.printable(os.path.join(operand, "").removeprefix("./"))
    (file,) = inputs.read_manifests([operand])
    if operand == inputs.STDIN and not file.content.strip():
        message, hint = "standard input is empty", "did the command before the pipe fail?"
        raise CommandError("not-found", message, hint)
    return [file], None


def _fail(error: CommandError) -> NoReturn:
    """What is in a folder that can't be listed would seem to have been deleted."""
    raise error
