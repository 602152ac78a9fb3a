"""Lint without a cluster, against reading the same file with `workloads()`."""

import json
from functools import partial
from typing import Any

import karl
from bench.measure import heading, paired_times, report_cost

COUNT = 1000
SOUND = """
REPEL pods(self) on node; PREFER pods(app=cache) on zone weight=20
SPREAD pods(self) on zone matchLabelKeys=[pod-template-hash]
REQUIRE nodes(kubernetes.io/arch in [amd64,arm64], pool=web) or nodes(has example.com/spare)
TOLERATE taints(dedicated=web:NoSchedule)
"""
FAULTY = "SPREAD pods(app=other) on zone; SELECT nodes(pool=web)"


def deployment(index: int, rules: str) -> dict[str, Any]:
    labels = {"app": f"web-{index}", "tier": "front"}
    container = {
        "name": "web",
        "image": "example.com/web:1.0",
        "ports": [{"containerPort": 8080}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
    }
    pod = {"containers": [container], **karl.compile(rules, labels=labels)}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": f"web-{index}", "namespace": "shop"},
        "spec": {
            "replicas": 3,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def main() -> None:
    heading(f"lint of {COUNT:,} Deployments, and workloads() of the same text")
    for title, rules, findings in (("sound", SOUND, 0), ("a finding in each", FAULTY, COUNT)):
        documents = [json.dumps(deployment(index, rules), indent=2) for index in range(COUNT)]
        # Flow style without quotes, which only the YAML reader takes.
        as_yaml = "\n---\n".join(documents).replace('"', "")
        for form, text in (("YAML", as_yaml), ("JSON", "\n".join(documents))):
            assert len(karl.lint(text)) == findings
            times = paired_times(partial(karl.lint, text), partial(karl.workloads, text), rounds=15)
            report_cost(f"{form}, {title}", *times, at_most=2)
