"""The options that say which cluster a command works on."""

from __future__ import annotations

from argparse import Namespace
from functools import partial
from pathlib import Path

from karl import Cluster
from karl._cli import dumps, inputs, options, streams
from karl._cli.errors import CommandError, cannot_read
from karl._cli.parser import Parser
from karl._cli.progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

# Each is an option, and an argument of `Cluster.generate`.
_SHAPE = ("regions", "zones", "racks_per_zone", "nodes_per_zone", "max_pods")
_HOW_TO_GIVE = "give --cluster FILE or --live, or generate one, as in --zones 3 --nodes-per-zone 2"


def add_options(parser: Parser, *, takes_manifests: bool = True) -> None:
    """For `read(arguments)`. Pass `arguments.cluster` to `inputs.check_one_stdin` as well."""
    add = parser.add_argument_group("a cluster that exists").add_argument
    add(
        "--cluster",
        action="append",
        default=[],
        metavar="DUMP",
        help="files or folders of what kubectl get prints, or - for standard input",
    )
    parser.after_reading.append(partial(dumps.take_from_operands, takes_manifests=takes_manifests))
    add("--live", action="store_true", help="read the cluster of the kubeconfig; changes nothing")
    add("--kubeconfig", metavar="FILE", help="for --live")
    add("--context", metavar="NAME", help="for --live")
    parser.add_argument(
        "--kubernetes",
        metavar="VERSION",
        help="the release to follow, as in 1.36; default: the cluster's, else the newest",
    )
    generated = parser.add_argument_group("a generated cluster")
    add = generated.add_argument
    add("--regions", type=_count_or_names, metavar="N", help="a count, or names; default: 1")
    add("--zones", type=_count_or_names, metavar="N", help="likewise; default: 1 a region")
    add("--racks-per-zone", type=int, metavar="N", help="default: 0")
    add("--nodes-per-zone", type=int, metavar="N", help="default: 3")
    add("--max-pods", type=int, metavar="N", help="of each node; default: 110")
    options.add_pairs(generated, "--node-capacity", "default: cpu=8,memory=32Gi")
    options.add_pairs(generated, "--node-labels", "more labels for every node")


def require(arguments: Namespace) -> Cluster:
    cluster = read(arguments)
    if cluster is None:
        raise CommandError("usage", "no cluster given", _HOW_TO_GIVE)
    return cluster


def read(arguments: Namespace) -> Cluster | None:
    """The live or generated cluster with the files added, or None if no option asks for one."""
    inputs.check_one_stdin(arguments.cluster)
    if "" in arguments.cluster:  # an unset variable, which as a path would be this whole folder
        raise CommandError("usage", "--cluster needs the name of a file or a folder")
    with Progress() as progress:
        base = _base(arguments, progress)
        if not arguments.cluster:
            if base is None and arguments.kubernetes is not None:
                raise CommandError("usage", "--kubernetes needs a cluster", _HOW_TO_GIVE)
            return base
        sources = map(_source, arguments.cluster)
        load = Cluster if base is None else base.add
        try:
            return load(*sources, kubernetes=arguments.kubernetes, progress=progress)
        except OSError as cause:
            raise cannot_read(str(cause.filename or "--cluster"), cause) from cause


def _base(arguments: Namespace, progress: Progress) -> Cluster | None:
    shape = {name: getattr(arguments, name) for name in _SHAPE}
    shape["capacity"] = options.read_pairs("--node-capacity", arguments.node_capacity, "cpu=4")
    shape["labels"] = options.read_pairs("--node-labels", arguments.node_labels, "disk=ssd")
    shape = {name: value for name, value in shape.items() if value is not None}
    if arguments.live:
        if shape:
            raise CommandError("usage", "a cluster is either --live or generated, not both")
        return _live(arguments, progress)
    if arguments.kubeconfig is not None or arguments.context is not None:
        raise CommandError("usage", "--kubeconfig and --context need --live")
    return Cluster.generate(kubernetes=arguments.kubernetes, **shape) if shape else None


def _live(arguments: Namespace, progress: Progress) -> Cluster:
    try:
        return Cluster.live(
            kubeconfig=arguments.kubeconfig,
            context=arguments.context,
            kubernetes=arguments.kubernetes,
            progress=progress,
        )
    except OSError as cause:
        raise CommandError("cannot-read", str(cause)) from cause


def _count_or_names(text: str) -> int | list[str]:
    try:
        return int(text)
    except ValueError:
        return text.split(",")


def _source(operand: str) -> Path | BinaryIO:
    try:
        return streams.stdin() if operand == inputs.STDIN else Path(operand)
    except OSError as cause:
        raise cannot_read("<stdin>", cause) from cause
