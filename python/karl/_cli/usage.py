"""The text of `karl COMMAND --help`."""

from argparse import ArgumentParser, _ActionsContainer
from typing import Any

from karl._cli.parser import Parser


def format_help(parser: Parser) -> str:
    page = ArgumentParser(parser.program, parser.usage, parser.description)
    page.add_argument(
        "operands", nargs="*", metavar=parser.operands_name, help=parser.operands_help
    )
    for group in parser.groups:
        section: _ActionsContainer = page
        if group.title:
            section = page.add_argument_group(group.title)
        elif group.is_exclusive:
            section = page.add_mutually_exclusive_group()
        for option in group.options:
            value: dict[str, Any] = {"choices": option.choices, "metavar": option.metavar}
            traits = {"action": "store_true"} if option.is_switch else value
            section.add_argument(*option.flags, help=option.help, **traits)
    return page.format_help()
