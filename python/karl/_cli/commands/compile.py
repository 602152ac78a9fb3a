"""Prints the pod-spec fields that the rules stand for. All the inputs form one program."""

from argparse import Namespace

from karl import _core
from karl._cli import inputs, options, output, status
from karl._cli.parser import Parser

_JSON_INDENT = 2


def configure(parser: Parser) -> None:
    options.add_rules(parser)
    parser.add_argument(
        "-o", "--output", choices=["yaml", "json"], default="yaml", help="default: yaml"
    )
    options.add_labels(parser)
    options.add_match_labels(parser)
    parser.add_argument("--bare", action="store_true", help="print only the value of affinity")


def run(arguments: Namespace) -> int:
    labels = options.read_labels(arguments.labels)
    rules = inputs.read_rules(arguments.operands)
    settings = {"labels": labels, "match_labels": arguments.match_labels, "bare": arguments.bare}
    if arguments.output == "json":
        output.write(_core.to_json(rules, settings | {"indent": _JSON_INDENT}) + "\n")
    else:
        output.write(_core.to_yaml(rules, settings))
    return status.OK
