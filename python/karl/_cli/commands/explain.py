"""Shows where kube-scheduler could put a pod, and what rules out each other node."""

import os
import re
from argparse import Namespace

from karl._cli import clusters, simulation, status
from karl._cli.parser import Parser

_POD_NAME = re.compile(r"([a-z0-9][a-z0-9-]*/){0,2}[a-z0-9][a-z0-9.-]*")


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT",
        "a manifest, a .karl file, quoted rules, - for standard input, "
        "or a pod of the cluster: NAME or NAMESPACE/NAME",
    )
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_settings(arguments)
    operands = arguments.operands
    is_pod = len(operands) == 1 and _is_pod_name(operands[0])
    subject = operands[0] if is_pod else simulation.read_subject(operands)
    report = clusters.require(arguments).explain(subject, **settings)
    simulation.show(report, arguments, "explanation")
    return status.OK


def _is_pod_name(operand: str) -> bool:
    is_file = os.path.exists(operand) and not os.path.isdir(operand)
    looks_like_file = operand.endswith((*simulation.MANIFEST_SUFFIXES, ".karl"))
    return _POD_NAME.fullmatch(operand) is not None and not is_file and not looks_like_file
