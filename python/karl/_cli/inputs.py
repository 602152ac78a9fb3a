"""Reads the operands that stand for rules or manifests: rule text, files and standard input."""

from __future__ import annotations

import codecs
import os
import sys

from karl import _core
from karl._bridge import Convertible, file_input
from karl._cli import streams, terminal
from karl._cli.errors import CommandError, cannot_read

STDIN = "-"
MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
FILE_SUFFIXES = (*MANIFEST_SUFFIXES, ".karl")
QUOTE_THE_RULE = 'if this is part of a rule, quote all of it: "AVOID pods(app=web) on node"'

# Past the core's limit on rule text in any encoding, so an endless input ends in that error.
_MOST_BYTES = 4 * _core.MAX_RULE_BYTES


class Input(Convertible):
    """One operand's bytes. The core takes it, or a list of them, as `rules` or as a source."""

    __slots__ = ("content", "name", "path")

    def __init__(self, content: bytes, name: str | None = None, path: str | None = None) -> None:
        self.content = content
        self.name = name  # None for rule text
        self.path = path  # None for standard input too

    def met_in_folder(self) -> object:
        """The file, for a core that passes over other tools' templates unless they are named."""
        return {**file_input(terminal.printable(self.name or ""), self.content), "$met": True}

    def _to_plain(self) -> object:
        if self.name is None:
            return self.content
        return file_input(terminal.printable(self.name), self.content)


def read_rules(operands: list[str]) -> list[Input]:
    """Reads each operand, or standard input if there is none."""
    if not operands and terminal.is_terminal(sys.stdin):
        hint = "give a quoted rule, a file, or - to type rules here"
        raise CommandError("usage", "no rules given", hint)
    check_one_stdin(operands)
    return [_read(operand) for operand in operands or [STDIN]]


def read_manifests(operands: list[str]) -> list[Input]:
    """Reads each file, or standard input if there is none."""
    if not operands and terminal.is_terminal(sys.stdin):
        raise CommandError("usage", "no manifest given", "give a file, or pipe one in")
    check_one_stdin(operands)
    return [_read_manifest(operand) for operand in operands or [STDIN]]


def read_inventory(path: str | None) -> list[Input] | None:
    return None if path is None else read_manifests([path])


def check_one_stdin(operands: list[str]) -> None:
    if operands.count(STDIN) > 1:
        raise CommandError("usage", "standard input (-) can be read only once")


def as_utf8(content: bytes) -> bytes:
    """Content that the core has read, without its byte order mark."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def is_rule_text(operand: str) -> bool:
    """Whether the operand is itself rules, and not the name of a file, present or missing."""
    if os.path.exists(operand) or operand.endswith(".karl"):
        return False
    return not operand or "(" in operand or any(map(str.isspace, operand))


def _read(operand: str) -> Input:
    if operand == STDIN:
        return _read_stdin()
    if is_rule_text(operand):
        return Input(os.fsencode(operand))
    try:
        with open(operand, "rb") as file:
            return Input(file.read(_MOST_BYTES), name=operand, path=operand)
    except OSError as cause:
        may_be_rule = isinstance(cause, FileNotFoundError) and not operand.endswith(".karl")
        raise cannot_read(operand, cause, QUOTE_THE_RULE if may_be_rule else None) from cause


def _read_stdin() -> Input:
    try:
        return Input(streams.stdin().read(_MOST_BYTES), name="<stdin>")
    except OSError as cause:
        raise cannot_read("<stdin>", cause) from cause


def _read_manifest(operand: str) -> Input:
    name, path = ("<stdin>", None) if operand == STDIN else (operand, operand)
    try:
        if path is None:
            content = streams.stdin().read(_core.MAX_TEXT_BYTES + 1)
        else:
            with open(path, "rb") as file:
                content = file.read(_core.MAX_TEXT_BYTES + 1)
    except OSError as cause:
        is_rule = path is not None and "(" in path and is_rule_text(path)
        hint = "this must be a manifest; put all the rules in one argument" if is_rule else None
        raise cannot_read(name, cause, hint) from cause
    if len(content) > _core.MAX_TEXT_BYTES:
        message = f"{name}: the input is past the limit of {_core.MAX_TEXT_BYTES >> 20} MiB of text"
        raise CommandError("limit-exceeded", message)
    return Input(content, name, path)
