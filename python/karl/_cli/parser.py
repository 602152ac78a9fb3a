"""argparse, with errors and help sent through the command's own channels."""

from __future__ import annotations

import argparse

from karl._cli.errors import CommandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


class HelpWanted(Exception):
    """Ends parsing at `--help`, before a missing option can be an error."""


class Parser(argparse.ArgumentParser):
    """The options of one subcommand, and its one list of `operands`."""

    def __init__(self, command: str, description: str | None) -> None:
        # An abbreviation would stop working on the day that a similar option is added.
        super().__init__(prog=f"karl {command}", description=description, allow_abbrev=False)

    def add_operands(self, name: str, help: str) -> None:
        self.add_argument("operands", nargs="*", default=[], metavar=name, help=help)

    def parse(self, argv: list[str]) -> argparse.Namespace:
        """Options may stand anywhere before `--`."""
        # Before Python 3.13, parse_intermixed_args() itself loses the `--`.
        end = argv.index("--") if "--" in argv else len(argv)
        arguments = self.parse_intermixed_args(argv[:end])
        arguments.operands = [*arguments.operands, *argv[end + 1 :]]
        return arguments

    def print_help(self, file: object = None) -> NoReturn:
        raise HelpWanted

    def error(self, message: str) -> NoReturn:
        raise CommandError("usage", message, f'see "{self.prog} --help"')
