"""Drawing an explanation on the realistic cluster, against making the explanation."""

from functools import partial
from itertools import islice
from pathlib import Path

import karl
from bench import realistic
from bench.measure import cost_in_fresh_process, cpu_time, heading, median_pair, report_cost

LOADS, WORKLOADS = 3, 9
MOST_MIB = 50


def times(cluster: karl.Cluster, manifest: str) -> tuple[float, float]:
    explaining = cpu_time(partial(cluster.explain, manifest))
    return cpu_time(cluster.explain(manifest).picture), explaining


def compare(dump: Path, workloads: Path) -> None:
    manifests = list(islice(realistic.lines(workloads), WORKLOADS))
    first_times = [times(karl.Cluster(dump), each) for each in manifests[:LOADS]]
    report_cost("the first on a cluster", *median_pair(first_times), at_most=3)
    cluster = karl.Cluster(dump)
    size = len(cluster.explain(manifests[0]).picture().to_html().encode())
    report_cost("later ones", *median_pair([times(cluster, each) for each in manifests]))
    setup = f"""
import karl, pathlib
explanation = karl.Cluster(pathlib.Path({str(dump)!r})).explain({manifests[0]!r})
"""
    _, peak = cost_in_fresh_process(setup, "explanation.picture()", rounds=1)
    verdict = "met" if peak <= MOST_MIB << 20 else "MISSED"
    print(f"  memory: {peak / 2**20:.0f} MiB more (goal: at most {MOST_MIB} MiB, {verdict})")
    print(f"  the page: {size / 2**10:,.0f} KiB")


def main() -> None:
    size = f"{realistic.NODES:,} nodes and {realistic.PODS:,} pods"
    heading(f"a picture of an explanation on {size}, and the explanation")
    files = realistic.files(realistic.NODES)
    compare(files.dump, files.workloads)
