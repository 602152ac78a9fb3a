"""Declares and reads the options of a subcommand.

They are declared as in argparse, which lays out their help (usage.py). It does not read them, since
importing it takes as long as starting Python.
"""

from __future__ import annotations

from karl._cli.errors import CommandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal


class HelpWanted(Exception):
    """Ends parsing at `--help`."""


class Arguments:
    """Has `operands`, and each option under the name of its first long flag."""

    operands: list[str]

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Option:
    def __init__(
        self,
        *flags: str,
        help: str,
        action: Literal["store", "store_true", "append"] = "store",
        default: object = None,
        type: Callable[[str], object] = str,
        choices: list[str] | None = None,
        metavar: str | None = None,
    ) -> None:
        self.flags = flags
        self.name = next(flag[2:] for flag in flags if flag[1] == "-").replace("-", "_")
        self.help = help
        self.action = action
        self.is_switch = action == "store_true"
        self.default = False if self.is_switch else default
        self.type = type
        self.choices = choices
        self.metavar = metavar


class Group:
    """Options that share a title in the help, or of which only one may be given."""

    def __init__(self, title: str | None = None, *, is_exclusive: bool = False) -> None:
        self.title = title
        self.is_exclusive = is_exclusive
        self.options: list[Option] = []

    def add_argument(self, *flags: str, **traits: Any) -> None:
        self.options.append(Option(*flags, **traits))


class Parser:
    """The options of one subcommand, and its one list of operands."""

    def __init__(self, command: str, description: str | None) -> None:
        self.program = f"karl {command}"
        self.description = description
        self.usage: str | None = None
        self.groups: list[Group] = []

    def add_operands(self, name: str, help: str) -> None:
        self.operands_name, self.operands_help = name, help

    def add_argument(self, *flags: str, **traits: Any) -> None:
        self.add_argument_group(None).add_argument(*flags, **traits)

    def add_argument_group(self, title: str | None) -> Group:
        self.groups.append(Group(title))
        return self.groups[-1]

    def add_mutually_exclusive_group(self) -> Group:
        self.groups.append(Group(is_exclusive=True))
        return self.groups[-1]

    def options(self) -> list[Option]:
        return [option for group in self.groups for option in group.options]

    def parse(self, argv: list[str]) -> Arguments:
        """Options may stand anywhere before `--`."""
        arguments = Arguments()
        arguments.operands = []
        values = vars(arguments)
        values.update((option.name, option.default) for option in self.options())
        given: dict[Option, str] = {}
        rest = argv[::-1]
        while rest and (word := rest.pop()) != "--":
            if not _is_flag(word):
                arguments.operands.append(word)
                continue
            flag, option, value = self._take_option(word, rest)
            given[option] = flag
            is_listed = option.action == "append"
            values[option.name] = [*(values[option.name] or []), value] if is_listed else value
        arguments.operands += reversed(rest)
        self._check_exclusive(given)
        return arguments

    def _take_option(self, word: str, rest: list[str]) -> tuple[str, Option, object]:
        """Reads `--flag=VALUE`, `-fVALUE`, `-if` and the like. `rest` has the next word last."""
        flag = word.partition("=")[0] if word.startswith("--") else word[:2]
        attached = word.removeprefix(flag)
        if flag in ("-h", "--help"):
            raise HelpWanted
        # No abbreviations: one would stop working on the day that a similar option is added.
        option = next((each for each in self.options() if flag in each.flags), None)
        if option is None:
            raise self._error(f'unknown option "{word}"')
        if option.is_switch:
            if attached and not attached[0].isalpha():
                raise self._error(f"{flag} takes no value")
            if attached:
                rest.append(f"-{attached}")
            return flag, option, True
        if not attached and (not rest or _is_flag(rest[-1])):
            raise self._error(f"{flag} needs a value")
        text = attached.removeprefix("=") if attached else rest.pop()
        return flag, option, self._convert(flag, option, text)

    def _convert(self, flag: str, option: Option, text: str) -> object:
        if option.choices and text not in option.choices:
            raise self._error(f'{flag} takes {" or ".join(option.choices)}, not "{text}"')
        try:
            return option.type(text)
        except ValueError:
            raise self._error(f'{flag} takes a whole number, not "{text}"') from None

    def _check_exclusive(self, given: dict[Option, str]) -> None:
        for group in self.groups:
            flags = [given[option] for option in group.options if option in given]
            if group.is_exclusive and len(flags) > 1:
                raise self._error(f"{flags[0]} and {flags[1]} can't be used together")

    def _error(self, message: str) -> CommandError:
        return CommandError("usage", message, f'see "{self.program} --help"')


def _is_flag(word: str) -> bool:
    """`-` is standard input, and `-1` a number."""
    return len(word) > 1 and word[0] == "-" and not word[1].isdigit()
