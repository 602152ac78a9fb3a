"""A policy over every workload of one stream."""

import karl
from bench.bench_manifests import COUNT, cost, texts
from bench.measure import heading, median_pair, paired_times, report_cost
from karl._cli.diff import unified

POLICY = """
FOR workloads(@kind in [Deployment,StatefulSet], @replicas > 1, not has example.com/singleton)
  BALANCE pods(self) on zone
FOR workloads(@namespace=shop)
  TOLERATE taints(spot:NoSchedule)
"""


def compare(name: str, text: str) -> None:
    """Each in a process of its own, as the command runs, so both must fault their memory in."""
    applying, reading = f"karl.apply(text, {POLICY!r})", "karl.workloads(text)"
    pairs = [(cost(text, applying, 1)[0], cost(text, reading, 1)[0]) for _ in range(7)]
    report_cost(name, *median_pair(pairs), at_most=4)


def main() -> None:
    heading(f"apply() of a policy to {COUNT:,} Deployments, and workloads() of them")
    forms = texts(COUNT)
    edited = karl.apply(forms["YAML"], POLICY)
    assert edited.count("ScheduleAnyway") == edited.count("key: spot\n") == COUNT
    for form, text in forms.items():
        compare(form, text)
    compare("YAML, a second time", edited)
    old, new = forms["YAML"].encode(), edited.encode()
    times = paired_times(lambda: unified("a", old, new), lambda: karl.workloads(old), rounds=5)
    report_cost("the diff of the YAML", *times)
