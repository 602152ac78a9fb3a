"""Questions about the whole realistic cluster, against parsing each object of its dump."""

import json
import os
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import karl
from bench import realistic
from bench.measure import cpu_time, heading, median_pair, report_cost, report_speedup, wall_time

ROUNDS = 3


def parsing_time(dump: Path) -> float:
    """A batch at a time, so that reading the lines does not count."""
    lines, total = realistic.lines(dump), 0.0
    while batch := list(islice(lines, 1000)):
        total += cpu_time(partial(deque, map(json.loads, batch), maxlen=0))
    return total


def questions(
    cluster: karl.Cluster, files: realistic.Files
) -> dict[str, tuple[Callable[..., object], float]]:
    """Each with its goal."""
    return {
        "lint of every workload": (partial(karl.lint, files.workloads, cluster=cluster), 0.75),
        "drain of each node": (partial(cluster.drain, each="node", runs=1), 0.75),
        "drain of each zone": (partial(cluster.drain, each="zone", runs=1), 0.5),
        "deploy of every workload with a new image": (
            partial(cluster.deploy, files.release, runs=1),
            2,
        ),
    }


def compare_with_parsing(cluster: karl.Cluster, files: realistic.Files) -> None:
    work = {"loading": (partial(karl.Cluster, files.dump), 0.6), **questions(cluster, files)}
    pairs: dict[str, list[tuple[float, float]]] = {name: [] for name in work}
    for _ in range(ROUNDS):
        peer = parsing_time(files.dump)
        for name, (run, _) in work.items():
            pairs[name].append((cpu_time(run), peer))
    for name, (_, goal) in work.items():
        report_cost(name, *median_pair(pairs[name]), at_most=goal)


def compare_threads(cluster: karl.Cluster, files: realistic.Files) -> None:
    cores = len(os.sched_getaffinity(0))
    heading(f"The time on the clock with threads={cores}, and with one")
    asked = questions(cluster, files)
    for name in "lint of every workload", "drain of each node":
        ask, _ = asked[name]
        report_speedup(name, wall_time(partial(ask, threads=cores)), wall_time(ask))


def compare_second_with_first(files: realistic.Files) -> None:
    heading("A second question about one workload on the same Cluster, and the first")
    manifests = map(json.loads, realistic.lines(files.release))
    one = next(
        each for each in manifests if each["kind"] == "Deployment" and each["spec"]["replicas"] == 3
    )
    for name, options in ("explain", {}), ("deploy", {"runs": 1}):
        ask = partial(getattr(karl.Cluster(files.dump), name), one, **options)
        first, *later = (cpu_time(ask) for _ in range(6))
        report_cost(name, sorted(later)[len(later) // 2], first, at_most=0.1)
    cluster = karl.Cluster(files.dump)
    first, later = cpu_time(partial(cluster.explain, one)), []
    for replicas in range(4, 9):
        cluster = cluster.place(one, replicas=replicas).cluster
        later.append(cpu_time(partial(cluster.explain, one)))
    report_cost("explain, on the cluster that place gave", sorted(later)[2], first)


def main(node_count: int = realistic.NODES) -> None:
    files = realistic.files(node_count)
    cluster = karl.Cluster(files.dump)
    workloads = sum(1 for _ in realistic.lines(files.workloads))
    size = f"{workloads:,} workloads and {files.dump.stat().st_size >> 20} MiB"
    heading(
        f"The realistic cluster of {node_count:,} nodes, {size} (karl, json.loads of each object)"
    )
    compare_with_parsing(cluster, files)
    compare_threads(cluster, files)
    compare_second_with_first(files)
