"""Which running pods break their own hard rules?"""

from argparse import Namespace

from karl._cli import clusters, simulation
from karl._cli.errors import CommandError
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    simulation.add_check(parser, "if there is a violation")
    simulation.add_options(parser, takes_manifests=False)


def run(arguments: Namespace) -> int:
    if arguments.operands:
        hint = "it looks at the pods of the cluster: give --cluster FILE or --live"
        raise CommandError("usage", "violations takes no operands", hint)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.violations(assume=arguments.assume, progress=progress)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.ok)
