"""A made-up cluster of the kind that people run, at any size.

Its nodes are in six pools and three zones, and each runs four DaemonSets. The other pods belong to
Deployments and StatefulSets as Helm charts write them: nearly all prefer to keep their replicas
apart, half have soft spreads, and a few have hard rules. There are zonal volumes, disruption
budgets and priority classes too. No running pod breaks a hard rule or overfills its node, and a few
are Pending. The same sizes give the same bytes.
"""

import atexit
import json
import random
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bench.realistic import apps, nodes, objects
from bench.realistic.apps import App
from bench.realistic.nodes import Node
from bench.realistic.objects import Json

NODES, PODS = 5_000, 150_000  # the most that Kubernetes supports
NODES_A_NAMESPACE = 12


class Files(NamedTuple):
    dump: Path  # with one object a line
    workloads: Path  # the Deployments and StatefulSets that run
    release: Path  # the same, each with a new image


def write(folder: Path, node_count: int = NODES, pod_count: int = PODS) -> Files:
    pick = random.Random(1)
    fleet = [nodes.make(pick, index) for index in range(node_count)]
    teams = [f"team-{number}" for number in range(node_count // NODES_A_NAMESPACE + 1)]
    daemons = apps.daemons(pick)
    tenants = list(apps.tenants(pick, teams, pod_count - len(daemons) * node_count))
    paths = Files(folder / "cluster.json", folder / "workloads.json", folder / "release.json")
    folder.mkdir(parents=True, exist_ok=True)
    _write_list(paths.dump, _dump(pick, fleet, teams, daemons, tenants))
    _write_list(paths.workloads, (json.dumps(app.manifest()) for app in tenants))
    _write_list(paths.release, (json.dumps(app.manifest(tag="next")) for app in tenants))
    return paths


@cache
def files(node_count: int) -> Files:
    """Written once for all benchmarks, and deleted when they end."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return write(Path(folder), node_count, node_count * PODS // NODES)


def lines(path: Path) -> Iterator[str]:
    """The text of each object in one of those files."""
    with path.open() as file:
        yield from (line.rstrip(",\n") for line in file if line.startswith('{"apiVersion'))


def _write_list(path: Path, items: Iterable[str]) -> None:
    with path.open("w") as file:
        file.write('{ "apiVersion": "v1", "items": [')
        for index, item in enumerate(items):
            file.write((",\n" if index else "\n") + item)
        file.write('\n], "kind": "List"}\n')


def _dump(
    pick: random.Random, fleet: list[Node], teams: list[str], daemons: list[App], tenants: list[App]
) -> Iterator[str]:
    fixed: list[Json] = [*objects.settings(), *map(objects.namespace, ["kube-system", *teams])]
    fixed += (each for node in fleet for each in nodes.objects_of(pick, node))
    yield from map(json.dumps, fixed)
    for app in daemons:
        for node in fleet:
            node.take(app.cpu, app.memory)
        yield from objects.of_app(pick, app, fleet)
    pools = {pool.name: [node for node in fleet if node.pool is pool] for pool in nodes.POOLS}
    untainted = [node for node in fleet if not node.pool.is_tainted]
    for app in tenants:
        hosts = _place(pick, app, pools[app.pool.name] if app.pool else untainted)
        yield from objects.of_app(pick, app, hosts)


def _place(pick: random.Random, app: App, allowed: list[Node]) -> list[Node | None]:
    """Each replica goes to the emptiest of a few nodes, or stays Pending if none has room."""
    hosts: list[Node | None] = []
    for _ in range(app.replicas):
        is_new = pick.random() < 0.002  # the scheduler has not come to it yet
        tried = pick.choices(allowed, k=4) if allowed and not is_new else []
        fitting = [
            node
            for node in tried
            if node.has_room(app.cpu, app.memory) and not (app.keeps_apart and node in hosts)
        ]
        best = max(fitting[:2], key=lambda node: node.free_cpu / node.cpus, default=None)
        if best:
            best.take(app.cpu, app.memory)
        hosts.append(best)
    return hosts
