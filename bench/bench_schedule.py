"""The cost of placing a pod, beside the real kube-scheduler on the same nodes."""

import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import karl
from bench import clusters, realistic
from bench.clusters import NODES, REPLICAS, Json
from bench.measure import ROOT, cpu_time, heading, report_speedup

sys.path.insert(0, str(ROOT / "tests"))
from support.control_plane import ControlPlane

PODS = "/api/v1/namespaces/default/pods"
SOFT = "REPEL pods(self) on node; BALANCE pods(self) on zone; BALANCE pods(self) on node"
# One call lasts milliseconds, and a shared machine's quick and slow spells last seconds.
SAMPLING_SECONDS = 3


def count_pending(kube: ControlPlane) -> int:
    return len(kube.expect("GET", f"{PODS}?fieldSelector=spec.nodeName%3D&limit=1")["items"])


def real_cost(nodes: list[Json], rules: str, replicas: int) -> float:
    """The CPU seconds a pod of the scheduler's process, once it has loaded the cluster."""
    template = clusters.template("web", rules)

    def create_pod(name: str) -> None:
        kube.expect("POST", PODS, {**template, "metadata": {**template["metadata"], "name": name}})

    with ControlPlane() as kube, ThreadPoolExecutor(4) as pool:
        list(pool.map(partial(kube.expect, "POST", "/api/v1/nodes"), nodes))
        kube.start_scheduler(verbosity=0)
        kube.expect("POST", PODS, {**clusters.template("first", ""), "metadata": {"name": "first"}})
        kube.wait_for(lambda: count_pending(kube) == 0, "the scheduler to start")
        before = kube.cpu_seconds("kube-scheduler")
        list(pool.map(create_pod, (f"web-{index}" for index in range(replicas))))
        kube.wait_for(lambda: count_pending(kube) == 0, "every pod to be bound", seconds=1200)
        return (kube.cpu_seconds("kube-scheduler") - before) / replicas


def our_costs(cluster: karl.Cluster, rules: str, replicas: int) -> list[float]:
    """Reading the manifest and listing the pods count too."""
    manifest = json.dumps(clusters.deployment("web", replicas, rules))
    assert not cluster.place(manifest).pending
    costs, end = [], time.monotonic() + SAMPLING_SECONDS
    while time.monotonic() < end:
        costs.append(cpu_time(lambda: cluster.place(manifest).pods) / replicas)
    return costs


def compare(
    ours: dict[str, karl.Cluster], nodes: list[Json], rules: str, replicas: int, goal: int
) -> None:
    """karl is sampled both before and after the scheduler's turn."""
    before = {name: our_costs(cluster, rules, replicas) for name, cluster in ours.items()}
    peer = real_cost(nodes, rules, replicas)
    for name, cluster in ours.items():
        cost = statistics.median(before[name] + our_costs(cluster, rules, replicas))
        report_speedup(name, cost, peer, at_least=goal)


def main(node_count: int = NODES) -> None:
    replicas = node_count * REPLICAS // NODES
    heading(f"CPU a pod, {replicas:,} replicas on {node_count:,} nodes: karl, kube-scheduler")
    dump = realistic.files(node_count).dump
    nodes = [json.loads(line) for line in realistic.lines(dump) if '"kind": "Node"' in line[:50]]
    # The scheduler gets the nodes without their pods, which can only flatter it.
    ours = {
        "soft rules, the realistic cluster": karl.Cluster(dump),
        "soft rules, its nodes without their pods": karl.Cluster(nodes),
    }
    compare(ours, nodes, SOFT, replicas, goal=5_000)
    nodes = list(map(clusters.node, range(node_count)))
    ours = {"hard rules, equal empty nodes in 10 zones": karl.Cluster(nodes)}
    compare(ours, nodes, clusters.APART, replicas, goal=10_000)
