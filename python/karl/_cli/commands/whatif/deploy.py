"""Will kubectl apply of these manifests work?"""

from argparse import Namespace

from karl._cli import clusters, inputs, options, simulation
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands("MANIFEST", f"the release's files, {simulation.OTHER_SUBJECTS}")
    simulation.add_check(parser, "if a workload gets stuck")
    simulation.add_runs(parser)
    simulation.add_workload_options(parser)
    options.add_inventory(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_workload_options(arguments, [arguments.inventory or ""])
    settings.update(runs=arguments.runs, seed=arguments.seed, threads=arguments.threads)
    settings.update(inventory=inputs.read_inventory(arguments.inventory))
    release = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.deploy(release, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.ok)
