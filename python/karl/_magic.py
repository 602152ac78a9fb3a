"""The `%%karl` cell magic."""

from __future__ import annotations

from argparse import Namespace
from keyword import iskeyword

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic_arguments import MagicArgumentParser

import karl
from karl._cli.errors import CommandError
from karl._cli.options import add_labels, read_labels


class CellError(karl.KarlError):
    """A mistake in the cell's rules, which IPython shows without karl's own stack."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def _parser() -> MagicArgumentParser:
    parser = MagicArgumentParser(prog="%%karl")  # type: ignore[no-untyped-call]
    parser.add_argument("name", nargs="?", metavar="NAME", help="a variable to hold the rules")
    add_labels(parser)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--yaml", action="store_true", help="print the pod-spec fragment")
    action.add_argument("--explain", metavar="CLUSTER", help="explain a pod in this variable")
    action.add_argument("--place", metavar="CLUSTER", help="place pods in this variable")
    parser.add_argument("--replicas", type=int, metavar="N", help="how many to place")
    return parser


def _read_arguments(line: str) -> Namespace:
    arguments = _parser().parse_args(line.split())
    if arguments.name and (not arguments.name.isidentifier() or iskeyword(arguments.name)):
        raise UsageError(f'"{arguments.name}" is no name for a variable; rules begin on line 2')
    if arguments.replicas is not None and not arguments.place:
        raise UsageError("--replicas needs --place")
    if arguments.labels and not (arguments.yaml or arguments.explain or arguments.place):
        raise UsageError("--labels needs --yaml, --explain or --place")
    try:
        arguments.labels = read_labels(arguments.labels)
    except CommandError as error:
        raise UsageError(str(error)) from None
    return arguments


class KarlMagic:
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell

    def run_cell(self, line: str, cell: str) -> object:
        """Checks and shows the KARL rules in a cell.

        %%karl [NAME] [--yaml | --explain CLUSTER | --place CLUSTER [--replicas N]] [--labels K=V]

        NAME is a variable to hold the rules, and CLUSTER one that holds a karl.Cluster.
        --labels gives the pod's labels, which `self` stands for.
        """
        arguments = _read_arguments(line)
        try:
            rules = karl.parse(cell)
            result = self._result(cell, arguments)
        except karl.KarlError as error:
            shown = CellError(*error.args)
            vars(shown).update(vars(error))
            raise shown from None
        if arguments.name:
            self._shell.user_ns[arguments.name] = rules
        return result

    def _result(self, cell: str, arguments: Namespace) -> object:
        # The text, not the parsed rules, so that an error points into the cell.
        labels = arguments.labels
        if arguments.yaml:
            print(karl.to_yaml(cell, labels=labels), end="")
            return None
        if arguments.explain:
            return self._cluster(arguments.explain).explain(cell, labels=labels)
        if arguments.place:
            cluster = self._cluster(arguments.place)
            return cluster.place(cell, labels=labels, replicas=arguments.replicas)
        return karl.parse(cell)

    def _cluster(self, name: str) -> karl.Cluster:
        cluster = self._shell.user_ns.get(name)
        if not isinstance(cluster, karl.Cluster):
            raise UsageError(f'no variable "{name}" holds a karl.Cluster')
        return cluster
