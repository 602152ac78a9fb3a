"""Kubernetes' largest supported cluster: loading its dump, and placing workloads into it."""

import json
import tempfile
from pathlib import Path

import karl
from bench import clusters
from bench.clusters import APPS, REPLICAS, RULES
from bench.measure import (
    cost_in_fresh_process,
    heading,
    paired_times,
    report_cost,
    report_speedup,
)


def measure_loading(path: Path) -> None:
    heading(f"Loading 5,000 nodes and 150,000 pods ({path.stat().st_size >> 20} MiB of JSON)")
    setup = f"import json, karl, pathlib; path = pathlib.Path({str(path)!r})"
    time, size = cost_in_fresh_process(setup, "karl.Cluster(path)", rounds=2)
    peer_time, peer_size = cost_in_fresh_process(setup, "json.load(path.open())", rounds=2)
    report_speedup("Cluster, json.load", time, peer_time, at_least=4)
    verdict = "met" if size * 5 <= peer_size else "MISSED"
    print(
        f"  peak memory: {size >> 20} MiB, {peer_size >> 20} MiB: {peer_size / size:.1f}x less"
        f" (goal: at least 5x, {verdict})"
    )


def measure_placing(large: karl.Cluster, replicas: int) -> None:
    workloads = [
        clusters.deployment(f"new-{number}", replicas, RULES[number % len(RULES)], number)
        for number in range(APPS)
    ]
    many = json.dumps(workloads)
    one = json.dumps(clusters.deployment("web", REPLICAS, clusters.APART))
    empty = clusters.empty_cluster()
    assert not large.place(many).pending
    ours, base = paired_times(
        lambda: large.place(many).pods, lambda: empty.place(one).pods, rounds=5
    )
    name = f"1,500 different workloads, replicas={replicas}"
    report_cost(name, ours / (APPS * replicas), base / REPLICAS, at_most=10)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cluster.json")
        clusters.write_large_dump(path)
        measure_loading(path)
        large = karl.Cluster(path)
    heading("CPU a pod: in that cluster, and for 1,000 replicas on the same nodes when empty")
    for replicas in (10, 3, 1):
        measure_placing(large, replicas)
