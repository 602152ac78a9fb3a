"""What becomes of the pods of nodes that are lost?"""

from argparse import Namespace

from karl._cli import clusters, inputs, simulation
from karl._cli.errors import CommandError
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands("NODE", "the name of a node, or the labels of some: KEY=VALUE,...")
    add = parser.add_argument
    add("--each", metavar="TOPOLOGY", help="lose each node, rack, zone, region or label in turn")
    add("--delete", action="store_true", help="the nodes are deleted, and not only cordoned")
    simulation.add_check(parser, "at an outage")
    simulation.add_seed(parser)
    simulation.add_options(parser, takes_manifests=False)


def run(arguments: Namespace) -> int:
    if not arguments.operands and arguments.each is None:
        hint = "give their names, their labels as key=value, or --each zone"
        raise CommandError("usage", "no nodes given", hint)
    if any(each.endswith(inputs.MANIFEST_SUFFIXES) for each in arguments.operands):
        hint = "it moves the pods that run in the cluster: give --cluster FILE or --live"
        raise CommandError("usage", "drain takes nodes, not a manifest", hint)
    nodes = simulation.read_nodes("drain", arguments.operands)
    settings = {"each": arguments.each, "delete": arguments.delete, "seed": arguments.seed}
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.drain(*nodes, assume=arguments.assume, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.survives)
