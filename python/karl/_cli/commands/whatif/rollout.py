"""Does the update of a Deployment, StatefulSet or DaemonSet finish?"""

from argparse import Namespace

from karl._cli import clusters, inputs, simulation
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands("MANIFEST", f"the workload after the update, {simulation.OTHER_SUBJECTS}")
    add = parser.add_argument
    add("--old", metavar="FILE", help="the manifest before the update")
    add("--replicas", type=int, metavar="N", help="overrides the manifest's")
    add("--max-surge", type=_count_or_share, metavar="N", help="likewise; or a percentage")
    add("--max-unavailable", type=_count_or_share, metavar="N", help="likewise")
    simulation.add_check(parser, "at a deadlock")
    simulation.add_runs(parser)
    simulation.add_workload_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    old = [] if arguments.old is None else [arguments.old]
    settings = simulation.read_workload_options(arguments, other_inputs=old)
    settings.update(
        old=inputs.read_manifests(old) if old else None,
        replicas=arguments.replicas,
        max_surge=arguments.max_surge,
        max_unavailable=arguments.max_unavailable,
        runs=arguments.runs,
        seed=arguments.seed,
        threads=arguments.threads,
    )
    workload = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.rollout(workload, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.finished)


def _count_or_share(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else text
