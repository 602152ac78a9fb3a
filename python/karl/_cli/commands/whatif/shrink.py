"""Which nodes can be drained and removed together?"""

from argparse import Namespace

from karl._cli import clusters, simulation, status
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands(
        "NODE", "a node that may go, or the labels of some: KEY=VALUE,...; default: every worker"
    )
    simulation.add_seed(parser)
    simulation.add_options(parser, takes_manifests=False)


def run(arguments: Namespace) -> int:
    nodes = simulation.read_nodes("shrink", arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.shrink(
            *nodes, seed=arguments.seed, assume=arguments.assume, progress=progress
        )
    simulation.show(report, arguments)
    return status.OK
