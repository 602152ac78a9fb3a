"""Answers a what-if. The first operand is the question.

capacity INPUT: how many more replicas fit? rollout MANIFEST: does the Deployment's update finish?
drain NODE...: what becomes of the pods of lost nodes? violations: which running pods break their
rules? suggest INPUT: what would let a Pending pod run?
"""

from __future__ import annotations

from typing import Any

from karl import Capacity, Drain, Rollout, Suggestions, Violations
from karl._cli import clusters, inputs, options, simulation, status
from karl._cli.errors import CommandError
from karl._cli.parser import Arguments, Parser
from karl._cli.progress import Progress

_OF_A_POD = ("rules", "labels", "name", "at", "namespace", "requests")
_OF_AN_UPDATE = ("old", "replicas", "max_surge", "max_unavailable", "rules", "name", "namespace")
# The options that each question takes, of those that not all do.
_OPTIONS = {
    "capacity": (*_OF_A_POD, "limit", "seed"),
    "rollout": (*_OF_AN_UPDATE, "seed", "check"),
    "drain": ("each", "delete", "seed", "check"),
    "violations": ("check",),
    "suggest": (*_OF_A_POD, "limit"),
}


def configure(parser: Parser) -> None:
    parser.add_operands("OPERAND", f"the question ({', '.join(_OPTIONS)}), and what it is about")
    add = parser.add_argument
    add("--check", action="store_true", help="exit with 1 at a deadlock, an outage or a violation")
    add("--limit", type=int, metavar="N", help="the most replicas to count, or suggestions to make")
    add("--seed", type=int, metavar="N", help="break ties at random, not by name")
    add = parser.add_argument_group("rollout").add_argument
    add("--old", metavar="FILE", help="the manifest before the update")
    add("--replicas", type=int, metavar="N", help="overrides the manifest's")
    add("--max-surge", type=_count_or_share, metavar="N", help="likewise; or a percentage")
    add("--max-unavailable", type=_count_or_share, metavar="N", help="likewise")
    add = parser.add_argument_group("drain NODE... or LABEL=VALUE,...").add_argument
    add("--each", metavar="TOPOLOGY", help="lose each node, rack, zone, region or label in turn")
    add("--delete", action="store_true", help="the nodes are deleted, and not only cordoned")
    simulation.add_options(parser)


def run(arguments: Arguments) -> int:
    question = _take_question(arguments)
    ask = {
        "capacity": _capacity,
        "rollout": _rollout,
        "drain": _drain,
        "violations": _violations,
        "suggest": _suggest,
    }[question]
    report, is_well = ask(arguments)
    simulation.show(report, arguments, "whatifs")
    return status.OK if is_well or not arguments.check else status.BAD_INPUT


def _count_or_share(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else text


def _take_question(arguments: Arguments) -> str:
    question: str = arguments.operands.pop(0) if arguments.operands else ""
    if question not in _OPTIONS:
        problem = f'unknown question "{question}"' if question else "no question given"
        raise CommandError("usage", problem, f"use {', '.join(_OPTIONS)}")
    for option in sorted(set().union(*_OPTIONS.values()) - set(_OPTIONS[question])):
        value = getattr(arguments, option)
        if value is not None and value is not False and value != []:
            takers = " or ".join(name for name, taken in _OPTIONS.items() if option in taken)
            flag = f"--{option.replace('_', '-')}"
            raise CommandError("usage", f"{question} takes no {flag}", f"it is for {takers}")
    return question


def _settings(question: str, arguments: Arguments) -> dict[str, Any]:
    given = vars(arguments) | simulation.read_settings(arguments)
    return {option: given[option] for option in _OPTIONS[question] if option != "check"}


def _capacity(arguments: Arguments) -> tuple[Capacity, bool]:
    settings = _settings("capacity", arguments)
    subject = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        return cluster.capacity(subject, progress=progress, **settings), True


def _rollout(arguments: Arguments) -> tuple[Rollout, bool]:
    files = arguments.operands or [inputs.STDIN]
    inputs.check_one_stdin([*files, arguments.old, *arguments.rules, *arguments.cluster])
    settings = _settings("rollout", arguments)
    if arguments.old is not None:
        settings["old"] = inputs.read_manifests([arguments.old])
    deployment = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.rollout(deployment, progress=progress, **settings)
    return report, report.finished


def _drain(arguments: Arguments) -> tuple[Drain, bool]:
    if not arguments.operands and arguments.each is None:
        hint = "give their names, their labels as key=value, or --each zone"
        raise CommandError("usage", "no nodes given", hint)
    if any(each.endswith(inputs.MANIFEST_SUFFIXES) for each in arguments.operands):
        hint = "it moves the pods that run in the cluster: give --cluster FILE or --live"
        raise CommandError("usage", "drain takes nodes, not a manifest", hint)
    nodes = [
        options.read_pairs("drain", [each], "pool=web,disk=ssd") or {} if "=" in each else each
        for each in arguments.operands
    ]
    settings = {"each": arguments.each, "delete": arguments.delete, "seed": arguments.seed}
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.drain(*nodes, progress=progress, **settings)
    return report, report.survives


def _violations(arguments: Arguments) -> tuple[Violations, bool]:
    if arguments.operands:
        hint = "it looks at the pods of the cluster: give --cluster FILE or --live"
        raise CommandError("usage", "violations takes no operands", hint)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.violations(progress=progress)
    return report, not report.pods


def _suggest(arguments: Arguments) -> tuple[Suggestions, bool]:
    settings = _settings("suggest", arguments)
    subject = simulation.read_subject_or_pod(arguments.operands)
    return clusters.require(arguments).suggest(subject, **settings), True
