"""Losing each zone of a large cluster, against placing as many pods of the same workloads."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import karl
from bench.clusters import APPS, NODES, PODS_AN_APP, RULES, ZONES, deployment, write_large_dump
from bench.measure import heading, paired_times, report_cost


def replacements(outage: dict[str, Any]) -> list[dict[str, Any]]:
    counts = Counter(int(pod["workload"].rpartition("-")[2]) for pod in outage["pods"])
    return [
        deployment(f"old-{number}", count, RULES[number % len(RULES)], number)
        for number, count in counts.items()
    ]


def compare(cluster: karl.Cluster, title: str, *, delete: bool) -> None:
    outages = cluster.drain(each="zone", delete=delete).outages
    assert sum(len(outage["pods"]) for outage in outages) == APPS * PODS_AN_APP
    # The peer is handed each cluster as the loss leaves it, so it pays only for placing.
    tasks = []
    for outage in outages:
        names = [f"{pod['namespace']}/{pod['name']}" for pod in outage["pods"]]
        nodes = outage["nodes"]
        left = cluster.remove(nodes) if delete else cluster.remove(names).cordon(nodes)
        tasks.append((left, replacements(outage)))

    def place() -> None:
        for left, workloads in tasks:
            left.place(workloads)

    times = paired_times(lambda: cluster.drain(each="zone", delete=delete), place, rounds=3)
    moved = sum(outage["moved"] for outage in outages)
    report_cost(f"{title} ({moved:,} pods move)", *times, at_most=2)


def main() -> None:
    size = f"{NODES:,} nodes and {APPS * PODS_AN_APP:,} pods"
    heading(f"drain of each of {ZONES} zones of {size}, and place() of the displaced pods")
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "cluster.json"
        write_large_dump(dump)
        cluster = karl.Cluster(dump)
    compare(cluster, "nodes stay", delete=False)
    compare(cluster, "nodes deleted", delete=True)
