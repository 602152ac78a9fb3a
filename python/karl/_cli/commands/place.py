"""Shows where kube-scheduler would put the pods of workloads, in order, and which stay Pending."""

from argparse import Namespace

from karl._cli import clusters, simulation
from karl._cli.parser import Parser
from karl._cli.progress import Progress


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT", f"a manifest, a .karl file, quoted rules, {simulation.OTHER_SUBJECTS}"
    )
    parser.add_argument("--replicas", type=int, metavar="N", help="overrides each workload's count")
    simulation.add_check(parser, "if a pod would not run")
    simulation.add_seed(parser)
    simulation.add_pod_options(parser)
    simulation.add_options(parser)


def run(arguments: Namespace) -> int:
    settings = simulation.read_pod_options(arguments)
    settings.update(replicas=arguments.replicas, seed=arguments.seed)
    subject = simulation.read_subject(arguments.operands)
    cluster = clusters.require(arguments)
    with Progress() as progress:
        report = cluster.place(subject, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.ok)
