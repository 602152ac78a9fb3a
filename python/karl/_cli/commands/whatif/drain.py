"""Can these nodes be drained, or lost?"""

from argparse import Namespace
from typing import Any

from karl import Cluster
from karl._cli import clusters, inputs, options, simulation
from karl._cli.errors import CommandError
from karl._cli.parser import Parser
from karl._cli.progress import Progress

_SETTINGS = ("each", "delete", "crash", "rolling", "runs", "seed", "threads", "assume")


def configure(parser: Parser) -> None:
    parser.add_operands("NODE", "the name of a node, or the labels of some: KEY=VALUE,...")
    add = parser.add_argument
    add("--each", metavar="TOPOLOGY", help="lose each node, rack, zone, region or label in turn")
    add("--delete", action="store_true", help="the nodes are deleted, and not only cordoned")
    add("--crash", action="store_true", help="the nodes die, and no budget is asked")
    add("--rolling", action="store_true", help="with --each: one after another, as in an upgrade")
    add("--deploy", action="append", default=[], metavar="FILE", help="deploy this release first")
    add("-n", "--namespace", metavar="NAME", help=f"with --deploy, {options.NAMESPACE_HELP}")
    options.add_inventory(parser)
    simulation.add_check(parser, "if a pod is blocked or would not run again")
    simulation.add_runs(parser)
    simulation.add_options(parser, takes_manifests=False)


def run(arguments: Namespace) -> int:
    if not arguments.operands and arguments.each is None:
        hint = "give their names, their labels as key=value, or --each zone"
        raise CommandError("usage", "no nodes given", hint)
    if any(each.endswith(inputs.MANIFEST_SUFFIXES) for each in arguments.operands):
        hint = "give a dump as --cluster FILE, and a planned release as --deploy FILE"
        raise CommandError("usage", "drain takes nodes, not a manifest", hint)
    nodes = simulation.read_nodes("drain", arguments.operands)
    if arguments.namespace is not None and not arguments.deploy:
        raise CommandError(
            "usage", "--namespace needs --deploy", "a drain moves every namespace's pods"
        )
    if arguments.inventory is not None and not arguments.deploy:
        raise CommandError("usage", "--inventory needs --deploy", "give the Plans with --deploy")
    inputs.check_one_stdin([*arguments.deploy, *arguments.cluster, arguments.inventory or ""])
    release = simulation.read_subject(arguments.deploy) if arguments.deploy else None
    settings = {name: getattr(arguments, name) for name in _SETTINGS}
    cluster = clusters.require(arguments)
    with Progress() as progress:
        if release is not None:
            cluster = _with_release(cluster, release, arguments, progress)
        report = cluster.drain(*nodes, progress=progress, **settings)
    simulation.show(report, arguments)
    return simulation.exit_status(arguments, passes=report.survives)


def _with_release(
    cluster: Cluster, release: Any, arguments: Namespace, progress: Progress
) -> Cluster:
    """Only if it deploys: a drain would pass over the pods that the release fails to start."""
    inventory: Any = inputs.read_inventory(arguments.inventory)
    report = cluster.deploy(
        release,
        namespace=arguments.namespace,
        inventory=inventory,
        runs=arguments.runs,
        threads=arguments.threads,
        assume=arguments.assume,
        progress=progress,
    )
    if report.ok:
        return report.cluster
    causes = [note["message"] for note in report.notes if note["decisive"]]
    causes += [f"{each['workload']} gets stuck" for each in report.workloads if each["failed_runs"]]
    verdict = (
        "the release would not deploy" if report.certain else "can't tell if the release deploys"
    )
    hint = '"karl whatif deploy" with the same files and cluster says more'
    raise CommandError("not-deployed", ": ".join([verdict, *causes[:1]]), hint)
