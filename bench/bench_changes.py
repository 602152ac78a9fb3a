"""A long chain of changes, each to the cluster that the last one gave."""

import json
import statistics

import karl
from bench import clusters
from bench.measure import cost_in_fresh_process, cpu_time, heading, report_cost

ADDS, CORDONS = 40_000, 1_000_000
BATCH = 100
MOST_MIB = 10


def add_times(count: int) -> list[float]:
    """The seconds that adding one pod takes, in each batch of them."""
    cluster = karl.Cluster([clusters.node(index) for index in range(100)])
    spec = clusters.template("web", clusters.APART)["spec"]

    def add(pods: list[str]) -> None:
        nonlocal cluster
        for pod in pods:
            cluster = cluster.add(pod)

    def text(index: int) -> str:
        pod = clusters.running_pod(index, "web", spec)
        pod["spec"]["nodeName"] = f"node-{index % 100:04}"
        return json.dumps(pod)

    times = []
    for first in range(0, count, BATCH):
        pods = [text(index) for index in range(first, first + BATCH)]
        times.append(cpu_time(lambda pods=pods: add(pods)) / BATCH)
    return times


def cordon_and_uncordon(count: int) -> karl.Cluster:
    cluster = karl.Cluster.generate(zones=3)
    for _ in range(count):
        cluster = cluster.cordon("node-1").uncordon("node-1")
    return cluster


def main(adds: int = ADDS, cordons: int = CORDONS) -> None:
    heading("A chain of changes")
    times = add_times(adds)
    late, early = statistics.median(times[-9:]), statistics.median(times[:9])
    report_cost(f"add of one more pod: the {adds:,}th, and the first", late, early, at_most=1.5)
    setup = "from bench.bench_changes import cordon_and_uncordon"
    _, size = cost_in_fresh_process(setup, f"cordon_and_uncordon({cordons})", rounds=1)
    verdict = "met" if size <= MOST_MIB << 20 else "MISSED"
    print(
        f"  {cordons:,} cordons, each undone, hold {size / 2**20:.1f} MiB"
        f" (goal: at most {MOST_MIB} MiB, {verdict})"
    )
