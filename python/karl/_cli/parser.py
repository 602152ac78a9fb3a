"""argparse, with its help and its errors sent where the command's own go."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from karl._cli import output, program
from karl._cli.errors import CommandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


class Parser(ArgumentParser):
    """The options of one command, and its one list of `operands`."""

    def __init__(self, prog: str, description: str | None = None, **settings: Any) -> None:
        # An abbreviation would stop working on the day that a similar option is added.
        super().__init__(prog, description=description, allow_abbrev=False, **settings)
        self.color = False  # `output` would show the codes as text
        # Each may amend the arguments, given the words before `--`.
        self.after_reading: list[Callable[[Namespace, list[str]], None]] = []

    def add_operands(self, name: str, help: str) -> None:
        self.add_argument("operands", nargs="*", metavar=name, help=help)

    def read(self, argv: list[str]) -> Namespace:
        """Options may stand anywhere before `--`."""
        end = argv.index("--") if "--" in argv else len(argv)
        arguments, others = self.parse_known_intermixed_args(argv[:end])
        for word in others:
            if word.startswith("-") and word != "-":
                # Without its value, which may be a secret, as in kubectl's --token=...
                self.error(f'unknown option "{word.partition("=")[0]}"')
        arguments.operands = [*getattr(arguments, "operands", []), *others, *argv[end + 1 :]]
        for amend in self.after_reading:
            amend(arguments, argv[:end])
        return arguments

    def error(self, message: str) -> NoReturn:
        raise CommandError("usage", message, f'see "{self.prog} --help"')

    def print_help(self, file: object = None) -> None:
        output.write(program.as_typed(self.format_help()))
