"""How many more nodes would let every pod run?"""

from argparse import Namespace
from typing import Any

from karl._cli import clusters, dumps, inputs, simulation
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT",
        "a manifest, a .karl file, quoted rules, or - for standard input; "
        "without one, only the cluster's Pending pods count",
    )
    parser.add_argument(
        "--like",
        action="append",
        metavar="NODE",
        help="copy only this node, or those with the labels KEY=VALUE,...",
    )
    parser.add_argument("--replicas", type=int, metavar="N", help="overrides each workload's count")
    simulation.add_check(parser, "if no number of nodes would do")
    simulation.add_seed(parser)
    simulation.add_pod_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_pod_options(arguments, needs_input=False)
    settings.update(replicas=arguments.replicas, seed=arguments.seed)
    like = arguments.like and simulation.read_nodes("--like", arguments.like)
    subject = _read_subject(arguments)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.grow(subject, like=like, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.ok)


def _read_subject(arguments: Namespace) -> Any:
    """Piped manifests count, as a yes that left them out would be false."""
    if arguments.operands:
        return simulation.read_subject(arguments.operands)
    if inputs.STDIN in [*arguments.cluster, *arguments.rules] or not dumps.is_stdin_redirected():
        return None
    (piped,) = inputs.read_manifests([inputs.STDIN])
    return piped if piped.content.strip() else None
