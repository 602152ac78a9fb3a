"""The cost of placing a pod, beside the real kube-scheduler on the same nodes."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import karl
from bench import clusters
from bench.clusters import NODES, REPLICAS
from bench.measure import ROOT, cpu_time, heading, report_speedup

sys.path.insert(0, str(ROOT / "tests"))
from support.control_plane import ControlPlane

PODS = "/api/v1/namespaces/default/pods"


def count_pending(kube: ControlPlane) -> int:
    return len(kube.expect("GET", f"{PODS}?fieldSelector=spec.nodeName%3D&limit=1")["items"])


def real_cost() -> float:
    """The CPU seconds a pod of the scheduler's process, once it has loaded the cluster."""
    template = clusters.template("web", clusters.APART)

    def create_pod(name: str) -> None:
        kube.expect("POST", PODS, {**template, "metadata": {**template["metadata"], "name": name}})

    with ControlPlane() as kube, ThreadPoolExecutor(4) as pool:
        create_node = partial(kube.expect, "POST", "/api/v1/nodes")
        list(pool.map(create_node, map(clusters.node, range(NODES))))
        kube.start_scheduler(verbosity=0)
        kube.expect("POST", PODS, {**clusters.template("first", ""), "metadata": {"name": "first"}})
        kube.wait_for(lambda: count_pending(kube) == 0, "the scheduler to start")
        before = kube.cpu_seconds("kube-scheduler")
        list(pool.map(create_pod, (f"web-{index}" for index in range(REPLICAS))))
        kube.wait_for(lambda: count_pending(kube) == 0, "every pod to be bound", seconds=1200)
        return (kube.cpu_seconds("kube-scheduler") - before) / REPLICAS


def our_cost(cluster: karl.Cluster, rules: str) -> float:
    """Reading the manifest and making the report count too."""
    manifest = json.dumps(clusters.deployment("web", REPLICAS, rules))
    assert not cluster.place(manifest).pending
    times = sorted(cpu_time(lambda: cluster.place(manifest)) for _ in range(9))
    return times[len(times) // 2] / REPLICAS


def main() -> None:
    heading("CPU a pod, 1,000 replicas on 5,000 nodes in 10 zones: karl, kube-scheduler")
    ours = our_cost(clusters.empty_cluster(), clusters.APART)
    report_speedup("host anti-affinity and zone spread", ours, real_cost(), at_least=10_000)
