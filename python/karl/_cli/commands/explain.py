"""Shows where kube-scheduler could put a pod, and what rules out each other node."""

from karl._cli import clusters, simulation, status
from karl._cli.parser import Arguments, Parser


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT",
        "a manifest, a .karl file, quoted rules, - for standard input, "
        "or a pod of the cluster: NAME or NAMESPACE/NAME",
    )
    simulation.add_options(parser)


def run(arguments: Arguments) -> int:
    settings = simulation.read_settings(arguments)
    subject = simulation.read_subject_or_pod(arguments.operands)
    report = clusters.require(arguments).explain(subject, **settings)
    simulation.show(report, arguments, "explanation")
    return status.OK
