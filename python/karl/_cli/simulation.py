"""What the commands that ask the scheduler share: the pods to ask about, and the report's form."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from karl import _core
from karl._cli import clusters, inputs, options, output, pages, status, terminal
from karl._cli.errors import CommandError
from karl._cli.parser import Parser
from karl._reports import Report

OTHER_SUBJECTS = "- for standard input, or a workload of the cluster, such as shop/deploy/api"

_POD_NAME = re.compile(r"([a-z0-9][a-z0-9-]*/){0,2}[a-z0-9][a-z0-9.-]*")


def add_options(parser: Parser, *, takes_manifests: bool = True) -> None:
    """For `clusters.require` and `show`. Pass `arguments.assume` to the question."""
    parser.add_argument(
        "--assume",
        action="extend",
        type=lambda text: text.split(","),
        metavar="CODE,...",
        help='accept these notes, which would make the answer "can\'t tell"',
    )
    add = parser.add_argument_group("the report").add_argument
    add("-o", "--output", choices=["text", "json"], default="text", help="default: text")
    add("--html", metavar="FILE", help="also save it as a web page")
    add("--color-by", metavar="LABEL", help="colour the page's pods by it, or by @namespace")
    add("--all", action="store_true", help="list every node, however many there are")
    clusters.add_options(parser, takes_manifests=takes_manifests)
    parser.after_reading.append(_check_page)


def _check_page(arguments: Namespace, words: list[str]) -> None:
    if arguments.color_by is not None and arguments.html is None:
        raise CommandError("usage", "--color-by needs --html", "it colours the pods of that page")
    if arguments.html is not None:
        # Whatever else the command line names may be an input.
        given = (value for name, value in vars(arguments).items() if name != "html")
        values = (each for value in given for each in (value if type(value) is list else [value]))
        pages.check(arguments.html, [each for each in values if isinstance(each, str)])


def add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="break ties at random, not by name")


def add_runs(parser: Parser) -> None:
    """For a question that is a race."""
    add = parser.add_argument
    add("--runs", type=int, metavar="N", help="how often to play it; default: up to 20")
    add("--seed", type=int, metavar="N", help="play only the run that has this seed")
    options.add_threads(parser)


def add_check(parser: Parser, when: str) -> None:
    """For `exit_status`."""
    parser.add_argument(
        "--check", action="store_true", help=f"exit with 1 {when}, or if karl can't tell"
    )


def exit_status(arguments: Namespace, *, passes: bool) -> int:
    return status.OK if passes or not arguments.check else status.BAD_INPUT


def add_workload_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--rules", action="append", default=[], help="rules to add to each workload first")
    options.add_name(parser)
    add("-n", "--namespace", metavar="NAME", help=options.NAMESPACE_HELP)


def read_workload_options(
    arguments: Namespace, other_inputs: Sequence[str] = (), *, needs_input: bool = True
) -> dict[str, Any]:
    """`rules`, `name`, `namespace` and `assume`. Call it before anything reads standard input."""
    operands = arguments.operands or [inputs.STDIN] * needs_input
    if needs_input and not arguments.operands and terminal.is_terminal(sys.stdin):
        raise CommandError("usage", "no workload given", "give a manifest, or quoted rules")
    inputs.check_one_stdin([*operands, *other_inputs, *arguments.rules, *arguments.cluster])
    return {
        "rules": inputs.read_rules(arguments.rules) if arguments.rules else None,
        "name": arguments.name,
        "namespace": arguments.namespace,
        "assume": arguments.assume,
    }


def add_pod_options(parser: Parser) -> None:
    """Those of a workload, and those that describe the pods of bare rules."""
    add_workload_options(parser)
    options.add_at(parser)
    options.add_labels(parser)
    options.add_pairs(parser, "--requests", "of pods without containers, as in cpu=1,memory=2Gi")
    options.add_inventory(parser)


def read_pod_options(arguments: Namespace, *, needs_input: bool = True) -> dict[str, Any]:
    """The keywords of `Cluster.explain`."""
    return read_workload_options(
        arguments, [arguments.inventory or ""], needs_input=needs_input
    ) | {
        "at": arguments.at,
        "labels": options.read_labels(arguments.labels),
        "requests": options.read_pairs("--requests", arguments.requests, "cpu=1,memory=2Gi"),
        "inventory": inputs.read_inventory(arguments.inventory),
    }


def read_nodes(where: str, words: list[str]) -> list[Any]:
    """Each is the names of nodes, with commas between them, or the labels of some."""
    nodes: list[Any] = []
    for each in words:
        if "=" in each:
            nodes.append(options.read_pairs(where, [each], "pool=web,disk=ssd") or {})
        else:
            nodes += each.split(",")
    return nodes


def read_subject(operands: list[str]) -> Any:
    """Rules, manifests or the name of a workload of the cluster; the core tells which."""
    if _is_name(operands, _core.names_workload):
        return operands[0]
    quoted = [each for each in operands if _is_rule(each)]
    if quoted and any(each.endswith(inputs.MANIFEST_SUFFIXES) for each in operands):
        hint = "to add rules to a manifest's workloads, use --rules"
        raise CommandError("usage", "give either rules or manifests", hint)
    subject = [
        (inputs.read_rules if each in quoted else inputs.read_manifests)([each])[0]
        for each in operands or [inputs.STDIN]
    ]
    # To the core that is a pod without rules; here it is more likely a failed pipe.
    if not any(each.content.strip() for each in subject):
        hint = "give a manifest, or quoted rules"
        raise CommandError("not-found", "the input is empty", hint)
    return subject


def add_subject_or_pod(parser: Parser) -> None:
    parser.add_operands(
        "INPUT",
        "a manifest, a .karl file, quoted rules, - for standard input, "
        "or a pod or a workload of the cluster: web-1, shop/web-1 or shop/deploy/web",
    )


def read_subject_or_pod(operands: list[str]) -> Any:
    """A subject, or the name of a pod of the cluster."""
    if len(operands) > 1 and _is_name(operands[:1], _POD_NAME.fullmatch):
        message = f'"{operands[0]}" is no file, and the name of a pod must stand alone'
        raise CommandError("usage", message, "give a dump as --cluster FILE, and rules in quotes")
    return operands[0] if _is_name(operands, _POD_NAME.fullmatch) else read_subject(operands)


def _is_name(operands: list[str], has_form: Callable[[str], object]) -> bool:
    """Whether they are one name of that form, and no file's."""
    if len(operands) != 1 or not has_form(name := operands[0]):
        return False
    is_file = os.path.exists(name) and not os.path.isdir(name)
    return not is_file and not name.endswith(inputs.FILE_SUFFIXES)


def _is_rule(operand: str) -> bool:
    return inputs.is_rule_text(operand) and not operand.endswith(inputs.MANIFEST_SUFFIXES)


def show(report: Report, arguments: Namespace) -> None:
    if arguments.html is not None:
        pages.save(arguments.html, report.picture(color_by=arguments.color_by).to_html())
    if arguments.output == "json":
        output.write_json(report.to_dict())
        return
    from karl._display.terminal import render  # which loads rich, and that is slow

    colour = terminal.takes_colour(sys.stdout)
    output.write_styled(render(report, shows_all=arguments.all, colour=colour))
