"""Prints the rules with each hard one turned into a preference. All the inputs form one program."""

from argparse import Namespace

from karl import _core
from karl._cli import inputs, options, output, status
from karl._cli.parser import Parser


def configure(parser: Parser) -> None:
    options.add_rules(parser)


def run(arguments: Namespace) -> int:
    relax, as_saved = True, False
    output.write(_core.format(inputs.read_rules(arguments.operands), relax, as_saved))
    return status.OK
