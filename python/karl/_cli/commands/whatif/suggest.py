"""What would let a Pending pod run?"""

from argparse import Namespace

from karl._cli import clusters, simulation, status
from karl._cli.parser import Parser


def configure(parser: Parser) -> None:
    simulation.add_subject_or_pod(parser)
    parser.add_argument("--limit", type=int, metavar="N", help="the most suggestions; default: 5")
    simulation.add_pod_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_pod_options(arguments)
    subject = simulation.read_subject_or_pod(arguments.operands)
    report = clusters.require(arguments).suggest(subject, limit=arguments.limit, **settings)
    simulation.show(report, arguments)
    return status.OK
