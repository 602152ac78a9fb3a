"""Arguments that several subcommands share."""

from __future__ import annotations

import os

from karl._cli.errors import CommandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, _ActionsContainer

    from karl._cli.parser import Parser

_MOST_DEFAULT_THREADS = 16
MODES = ("add", "default", "replace", "remove")
NAMESPACE_HELP = "for workloads that name none; default: the context's with --live, else default"


def add_rules(parser: Parser) -> None:
    """For `inputs.read_rules(arguments.operands)`."""
    parser.add_operands("RULES", "a quoted rule, a file, or - for standard input (the default)")


def add_choice(parser: Parser) -> None:
    """The core's `name` and `at`."""
    add_name(parser)
    add_at(parser)


def add_name(parser: Parser) -> None:
    parser.add_argument("--name", help="the object: web, Deployment/web or prod/Deployment/web")


def add_at(parser: Parser) -> None:
    parser.add_argument(
        "--at", metavar="PLACE", help="the place in it: target, convertor, or a JSON Pointer"
    )


def add_mode(parser: Parser) -> None:
    parser.add_argument(
        "--mode",
        choices=MODES,
        help="add, unless this is given; default adds a rule only where there is none like it",
    )


def add_match_labels(parser: Parser) -> None:
    parser.add_argument(
        "--match-labels",
        action="store_true",
        help="write key=value as matchLabels, not as matchExpressions",
    )


def add_inventory(parser: Parser) -> None:
    parser.add_argument(
        "--inventory",
        metavar="FILE",
        help="the VMs of a Plan, from kubectl mtv get inventory vms -o json",
    )


def add_threads(parser: Parser) -> None:
    # Each thread works on a copy of the cluster, so a very large machine does not get one a core.
    cores = min(len(os.sched_getaffinity(0)), _MOST_DEFAULT_THREADS)
    help = f"default: one for each core that karl may use, up to {_MOST_DEFAULT_THREADS}"
    parser.add_argument("--threads", type=int, default=cores, metavar="N", help=help)


def add_labels(parser: ArgumentParser) -> None:
    """For `read_labels(arguments.labels)`."""
    add_pairs(parser, "--labels", 'the labels that "self" stands for; may be repeated')


def read_labels(lists: list[str]) -> dict[str, str] | None:
    return read_pairs("--labels", lists, "app=web,tier=front")


def add_pairs(group: _ActionsContainer, flag: str, help: str) -> None:
    """For `read_pairs`."""
    group.add_argument(flag, action="append", default=[], metavar="K=V,...", help=help)


def read_pairs(flag: str, lists: list[str], example: str) -> dict[str, str] | None:
    """Only splits them. The core says which keys and values are valid."""
    values: dict[str, str] = {}
    for pair in (pair for pairs in lists for pair in pairs.split(",")):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            message = f'{flag} takes key=value, not "{pair}"'
            raise CommandError("usage", message, f"write {flag} {example}")
        if values.setdefault(key, value) != value:
            message = f'{flag} gives "{key}" two values, "{values[key]}" and "{value}"'
            raise CommandError("usage", message)
    return values or None
