"""The cost of ten times the rules, values, documents, nodes, pods, volumes or findings."""

import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import karl
from bench import clusters
from bench.clusters import APART
from bench.measure import cost_in_fresh_process, heading, report_cost
from karl import _cli

KINDS = (
    "PREFER pods(app=web-{0}, has ready) on zone weight=10",
    "REQUIRE nodes(key-{0} not in [a,b])",
    "REPEL nodes(key-{0}=a, pool=b) weight=10",
    "SELECT nodes(key-{0}=a)",
    "SPREAD pods(app=web) on example.com/key-{0}",
    "TOLERATE taints(key-{0}=a:NoSchedule)",
)
MISTAKE = "REQUIRE pods(app=web) on node; AVOID pods(app=web) on node"


class Input(NamedTuple):
    rules: str
    manifest: str
    cluster: karl.Cluster
    dump: str = ""


def generated(nodes: int) -> karl.Cluster:
    return karl.Cluster.generate(zones=10, nodes_per_zone=nodes // 10, max_pods=10_000)


def workload(rules: str, replicas: int = 3) -> str:
    return json.dumps(clusters.deployment("web", replicas, rules))


def rules(count: int) -> Input:
    text = ";".join(KINDS[number % len(KINDS)].format(number) for number in range(count))
    return Input(text, workload(text), generated(10))


def values(count: int) -> Input:
    words = ",".join(f"v{number}" for number in range(count // 2))
    text = f"REQUIRE nodes(pool in [{words}]); AVOID pods(app in [{words}]) on node"
    return Input(text, workload(text), generated(10))


def documents(count: int, rules: str = APART, separator: str = "\n---\n") -> Input:
    text = json.dumps(clusters.deployment("NAME", 1, rules))
    manifest = separator.join(text.replace("NAME", f"app-{number}") for number in range(count))
    return Input("SELECT nodes(a=b)", manifest, generated(100))


def findings(count: int) -> Input:
    """All on one line."""
    return documents(count, MISTAKE, separator="")


def nodes(count: int) -> Input:
    dump = json.dumps({"kind": "List", "items": list(map(clusters.node, range(count)))})
    manifest = workload(APART, 10)
    return Input(APART, manifest, generated(count).place(manifest).cluster, dump)


def pods(count: int) -> Input:
    """In apps of 100, so that each rule selects as many at both sizes."""
    items = list(map(clusters.node, range(clusters.ZONES)))
    for number in range(count // 100):
        spec = clusters.template(f"old-{number}", "SPREAD pods(self) on zone")["spec"]
        for index in range(number * 100, number * 100 + 100):
            items.append(clusters.running_pod(index, f"old-{number}", spec))
            items[-1]["spec"]["nodeName"] = f"node-{index % clusters.ZONES:04}"
    for node in items[: clusters.ZONES]:
        node["status"] = {}
    dump = json.dumps({"kind": "List", "items": items})
    return Input(APART, workload("SPREAD pods(self) on zone", count), karl.Cluster(dump), dump)


def volumes(count: int) -> Input:
    """Free ones, each in one zone, and a StatefulSet whose pods claim them all."""
    storage = {"storageClassName": "local", "accessModes": ["ReadWriteOnce"]}
    items = list(map(clusters.node, range(clusters.ZONES)))
    for node in items:
        node["status"] = {}
    items.append(
        {
            "apiVersion": "storage.k8s.io/v1",
            "kind": "StorageClass",
            "metadata": {"name": "local"},
            "provisioner": "kubernetes.io/no-provisioner",
            "volumeBindingMode": "WaitForFirstConsumer",
        }
    )
    for number in range(count):
        zone = f"topology.kubernetes.io/zone=zone-{number % clusters.ZONES}"
        terms = karl.affinity(f"REQUIRE nodes({zone})")["nodeAffinity"]
        spec = {
            **storage,
            "capacity": {"storage": "1Gi"},
            "local": {"path": "/data"},
            "nodeAffinity": {"required": terms["requiredDuringSchedulingIgnoredDuringExecution"]},
        }
        fields = {"metadata": {"name": f"disk-{number}"}, "spec": spec}
        status = {"phase": "Available"}
        items.append({"apiVersion": "v1", "kind": "PersistentVolume", **fields, "status": status})
    claim = {**storage, "resources": {"requests": {"storage": "1Gi"}}}
    stateful_set = clusters.deployment("db", count, "") | {"kind": "StatefulSet"}
    stateful_set["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    dump = json.dumps({"kind": "List", "items": items})
    return Input("", json.dumps(stateful_set), karl.Cluster(dump), dump)


def command(*arguments: str, content: str) -> None:
    """Runs it on a file, and throws its output away."""
    kept = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with tempfile.TemporaryDirectory() as folder, open(os.devnull, "wb") as nowhere:
        path = Path(folder, "input.yaml")
        path.write_text(content)
        for descriptor in kept:
            os.dup2(nowhere.fileno(), descriptor)
        status = _cli.main([*arguments, str(path)])
        for descriptor, copy in kept.items():
            os.dup2(copy, descriptor)
    if status > 1:
        raise RuntimeError(f"karl {arguments[0]} ended with status {status}")


ON_ONE_WORKLOAD = {
    "compile": "karl.compile(rules)",
    "decompile": "karl.decompile(manifest)",
    "equivalent": "karl.equivalent(manifest, rules)",
    "apply, removing": "karl.apply(manifest, rules, mode='remove')",
    "patch": "karl.patch({'kind': 'Pod', 'spec': {}}, rules)",
    "lint": "karl.lint(manifest, cluster=cluster)",
    "explain": "cluster.explain(manifest)",
    "suggest": "cluster.suggest(manifest)",
}
# By default the larger size would play fewer runs. The second is the first to be a race.
ON_A_CLUSTER = {
    "loading": "karl.Cluster(dump)",
    "lint": "karl.lint(manifest, cluster=cluster)",
    "place": "cluster.place(manifest).pods",
    "rollout": "cluster.rollout(manifest, old=manifest.replace(':1.0', ':0.9'), runs=2)",
    "drain of each zone": "cluster.drain(each='zone', runs=2)",
    "violations": "cluster.violations()",
}
# What grows, its larger count, and the work to time.
CASES = [
    ("rules", 10_000, ON_ONE_WORKLOAD),
    ("values", 100_000, ON_ONE_WORKLOAD),
    (
        "documents",
        10_000,
        {
            "workloads": "karl.workloads(manifest)",
            "apply": "karl.apply(manifest, rules, name='app-7')",
            "lint": "karl.lint(manifest)",
            "lint with a cluster": "karl.lint(manifest, cluster=cluster)",
            "place": "cluster.place(manifest).pods",
            "karl decompile": "command('decompile', content=manifest)",
        },
    ),
    (
        "nodes",
        20_000,
        {
            **ON_A_CLUSTER,
            "explain, as HTML": "cluster.explain(manifest)._repr_html_()",
            "capacity of 100": "cluster.capacity(manifest, limit=100)",
            "suggest": "cluster.suggest('SELECT nodes(a=b)')",
        },
    ),
    ("pods", 20_000, {**ON_A_CLUSTER, "place, as HTML": "cluster.place(manifest)._repr_html_()"}),
    ("volumes", 5_000, {name: ON_A_CLUSTER[name] for name in ("loading", "place")}),
    (
        "findings",
        10_000,
        {
            "lint": "karl.lint(manifest)",
            "karl lint": "command('lint', content=manifest)",
            "karl lint, as SARIF": "command('lint', '-o', 'sarif', content=manifest)",
        },
    ),
]


def cost(what: str, count: int, statement: str) -> tuple[float, int]:
    # The small run beforehand loads whatever is imported on first use.
    setup = f"""
from bench.bench_scale import command, karl, {what}
rules, manifest, cluster, dump = (make := {what})(100)
{statement}
rules, manifest, cluster, dump = make({count})
"""
    return cost_in_fresh_process(setup, statement, rounds=2)


def main() -> None:
    for what, count, statements in CASES:
        heading(f"{count:,} {what}, and {count // 10:,} (linear is 10x)")
        for name, statement in statements.items():
            time, size = cost(what, count, statement)
            small_time, _ = cost(what, count // 10, statement)
            report_cost(f"{name}, in {size / 1e6:.1f} MB", time, small_time, at_most=20)
