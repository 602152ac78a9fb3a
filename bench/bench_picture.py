"""Drawing an explanation on the realistic cluster, against making the explanation."""

import json
from functools import partial
from itertools import islice
from pathlib import Path

import karl
from bench import realistic
from bench.measure import cost_in_fresh_process, cpu_time, heading, median_pair, report_cost

WORKLOADS = 9
MOST_MIB = 50


def compare(dump: Path, workloads: Path) -> None:
    manifests = list(islice(realistic.lines(workloads), WORKLOADS))
    cluster = karl.Cluster(dump)
    pairs, sizes = [], []
    for manifest in map(json.loads, manifests):
        explaining = cpu_time(partial(cluster.explain, manifest))
        explanation = cluster.explain(manifest)
        pairs.append((cpu_time(explanation.picture), explaining))
        sizes.append(len(explanation.picture().to_html().encode()))
    report_cost(f"time, the median of {WORKLOADS} workloads", *median_pair(pairs), at_most=3)
    setup = f"""
import karl, pathlib
explanation = karl.Cluster(pathlib.Path({str(dump)!r})).explain({manifests[0]!r})
"""
    _, peak = cost_in_fresh_process(setup, "explanation.picture()", rounds=1)
    verdict = "met" if peak <= MOST_MIB << 20 else "MISSED"
    print(f"  memory: {peak / 2**20:.0f} MiB more (goal: at most {MOST_MIB} MiB, {verdict})")
    print(f"  the largest page: {max(sizes) / 2**10:,.0f} KiB")


def main() -> None:
    size = f"{realistic.NODES:,} nodes and {realistic.PODS:,} pods"
    heading(f"a picture of an explanation on {size}, and the explanation")
    files = realistic.files(realistic.NODES)
    compare(files.dump, files.workloads)
