"""How many more replicas of a workload fit?"""

from argparse import Namespace

from karl._cli import clusters, simulation, status
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT", f"a manifest, a .karl file, quoted rules, {simulation.OTHER_SUBJECTS}"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="stop counting; default: 100000")
    simulation.add_seed(parser)
    simulation.add_pod_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_pod_options(arguments)
    settings.update(limit=arguments.limit, seed=arguments.seed)
    subject = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.capacity(subject, progress=progress, **settings)
    simulation.show(report, arguments)
    return status.OK
