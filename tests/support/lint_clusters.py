"""Small clusters, as the objects that both karl and a real API server take."""

from typing import Any

import karl

from .lint_cases import HOSTNAME, ZONE

CONTAINERS = [{"name": "main", "image": "example.com/main"}]


def node(
    name: str, zone: str | None = None, *, taint: str | None = None, **labels: str
) -> dict[str, Any]:
    labels = {HOSTNAME: name, **({ZONE: zone} if zone else {}), **labels}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": [{"key": taint, "effect": "NoSchedule"}] if taint else []},
        "status": {"allocatable": {"pods": "110", "cpu": "8", "memory": "32Gi"}},
    }


def pod(
    name: str, on: str, rules: str = "", *, namespace: str = "default", **labels: str
) -> dict[str, Any]:
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "labels": labels},
        "spec": {"nodeName": on, "containers": CONTAINERS, **karl.compile(rules)},
    }


def three_zones() -> list[dict[str, Any]]:
    """Two nodes in each."""
    return [node(f"{zone}{index}", zone) for zone in "abc" for index in (1, 2)]


def two_workers_and_a_tainted_node() -> list[dict[str, Any]]:
    return [node("w1", "a"), node("w2", "a"), node("control", "a", taint="control-plane")]


def guarded_nodes() -> list[dict[str, Any]]:
    """On each, a pod keeps app=web away."""
    guards = [
        pod(f"guard-{n}", n, "AVOID pods(app=web) on node", app="guard") for n in ("n1", "n2")
    ]
    return [node("n1", "a"), node("n2", "a"), *guards]
