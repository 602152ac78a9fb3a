"""Clusters for the what-ifs."""

import random
from typing import Any

import karl

from .lint_clusters import node, pod

APART = "AVOID pods(app=web) on node"
EVEN = "SPREAD pods(app=web) on zone"
_RULES = (
    "AVOID pods(app={app}) on node",
    "AVOID pods(app={app}) on zone",
    "REQUIRE pods(app={app}) on zone",
    "REQUIRE pods(has app) on node",
    "SPREAD pods(app={app}) on zone",
    "SPREAD pods(has app) on node",
    "SELECT nodes(disk=ssd)",
    "REQUIRE nodes(disk=hdd, has fast)",
    "TOLERATE taints(spot)",
    "REPEL pods(app={app}) on node",
)


def owned(each: dict[str, Any], kind: str = "ReplicaSet", name: str = "set") -> dict[str, Any]:
    owner = {"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": True}
    return each | {"metadata": each["metadata"] | {"ownerReferences": [owner]}}


def random_rules(chance: random.Random, most: int = 2) -> str:
    picked = chance.sample(_RULES, chance.randint(0, most))
    return "\n".join(rule.format(app=chance.choice("abc")) for rule in picked)


def random_objects(chance: random.Random) -> tuple[list[Any], list[Any]]:
    """Nodes, and pods that run on them with no regard for their rules."""
    nodes = [
        node(
            f"n{index}",
            "xyz"[index % 3],
            taint=chance.choice([None, None, None, "spot"]),
            disk=chance.choice(["ssd", "hdd"]),
            **chance.choice([{}, {"fast": "yes"}]),
        )
        for index in range(chance.randint(3, 7))
    ]
    names = [each["metadata"]["name"] for each in nodes]
    pods = [
        owned(
            pod(f"p{index}", chance.choice(names), random_rules(chance), app=chance.choice("abc")),
            name=f"set-{index}",
        )
        for index in range(chance.randint(1, 10))
    ]
    return nodes, pods


def small(zones: int = 3, nodes_per_zone: int = 1, **more: Any) -> karl.Cluster:
    return karl.Cluster.generate(zones=zones, nodes_per_zone=nodes_per_zone, **more)


def sized(name, cpu, zone=None, **more):
    return node(name, zone, **more) | {"status": {"allocatable": {"cpu": str(cpu), "pods": "20"}}}


def containers(cpu, **more):
    return [{"name": "main", "image": "main", "resources": {"requests": {"cpu": str(cpu)}}, **more}]


def running(name, on, cpu, rules="", kind="ReplicaSet"):
    each = pod(name, on, rules, app=name)
    each["spec"]["containers"] = containers(cpu)
    return owned(each, kind, name) if kind else each


def priority_class(name, value, **more):
    kind = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
    return kind | {"metadata": {"name": name}, "value": value, **more}
