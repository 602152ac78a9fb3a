"""Reading the workloads of a large file, and editing one of them."""

import json
import tempfile
from pathlib import Path
from typing import Any

import yaml

import karl
from bench.corpus import affinity_rules
from bench.measure import cost_in_fresh_process, heading, paired_times, report_cost, report_speedup

COUNT = 2000
EDIT = 'karl.apply(text, "TOLERATE taints(spot)", name="web-7")'


def deployment(name: str, rule: str) -> dict[str, Any]:
    """About as large as `kubectl get` prints a plain one."""
    labels = {"app": name, "app.kubernetes.io/part-of": "shop"}
    container = {
        "name": "main",
        "image": f"example.com/shop/{name}:1.4.2",
        "env": [{"name": f"SETTING_{index}", "value": f"{name}-{index}"} for index in range(4)],
        "ports": [{"name": "http", "containerPort": 8080, "protocol": "TCP"}],
        "resources": {"requests": {"cpu": "250m", "memory": "256Mi"}, "limits": {"memory": "1Gi"}},
        "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}, "periodSeconds": 10},
    }
    spec = {"containers": [container], "restartPolicy": "Always", "dnsPolicy": "ClusterFirst"}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "namespace": "shop", "labels": dict(labels), "generation": 3},
        "spec": {
            "replicas": 3,
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": labels}, "spec": spec | karl.compile(rule)},
        },
        "status": {"replicas": 3, "readyReplicas": 3, "observedGeneration": 3},
    }


def texts(count: int) -> dict[str, str]:
    items = [deployment(f"web-{index}", rule) for index, rule in enumerate(affinity_rules(count))]
    as_list = {"apiVersion": "v1", "kind": "List", "items": items}
    return {
        "YAML": yaml.dump_all(items, Dumper=yaml.CSafeDumper),
        "JSON": json.dumps(as_list, indent=4),
        "compact JSON": json.dumps(as_list, separators=(",", ":")),
    }


def load_yaml(text: str) -> object:
    return list(yaml.load_all(text, yaml.CSafeLoader))


def compare(form: str, text: str) -> None:
    peer, goal, rounds = (load_yaml, 5, 3) if form == "YAML" else (json.loads, 2, 15)
    assert sum(len(each.rules) > 0 for each in karl.workloads(text)) == COUNT
    times = paired_times(lambda: karl.workloads(text), lambda: peer(text), rounds)
    report_speedup(f"{form}, {len(text) / 1e6:.1f} MB", *times, at_least=goal)


def cost(text: str, statement: str, rounds: int = 5) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "manifests")
        path.write_text(text)
        setup = f"import karl; text = open({str(path)!r}).read()"
        return cost_in_fresh_process(setup, statement, rounds)


def main() -> None:
    small, large = texts(COUNT), texts(10 * COUNT)
    heading(f"workloads() of {COUNT:,} Deployments, and PyYAML's C loader or json.loads")
    for form, text in small.items():
        compare(form, text)
    heading(f"{10 * COUNT:,} Deployments, and {COUNT:,} (linear is 10x)")
    for name, statement in ("workloads", "karl.workloads(text)"), ("apply", EDIT):
        for form in "YAML", "JSON":
            (time, size), (small_time, _) = (cost(each[form], statement) for each in (large, small))
            memory = f"{size / len(large[form]):.1f}x the file in memory"
            report_cost(f"{name}, {form}: {memory}", time, small_time, at_most=12)
