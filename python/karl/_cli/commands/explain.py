"""Shows where kube-scheduler could put a pod, and what rules out each other node."""

from argparse import Namespace

from karl._cli import clusters, simulation, status
from karl._cli.parser import Parser


def configure(parser: Parser) -> None:
    simulation.add_subject_or_pod(parser)
    simulation.add_pod_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_pod_options(arguments)
    subject = simulation.read_subject_or_pod(arguments.operands)
    report = clusters.require(arguments).explain(subject, **settings)
    simulation.show(report, arguments)
    return status.OK
