"""The clusters and workloads that the scheduling benchmarks share."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import karl

Json = dict[str, Any]

NODES, ZONES, REPLICAS = 5_000, 10, 1_000
APPS, PODS_AN_APP = 1_500, 100
APART = "AVOID pods(self) on node; SPREAD pods(self) on zone"
# What the apps of the large cluster ask for, in turn.
RULES = (
    APART,
    "REPEL pods(self) on node; BALANCE pods(self) on zone",
    "",
    "SELECT nodes(disk=ssd); SPREAD pods(self) on zone maxSkew=2; PREFER nodes(pool=p1) weight=30",
    "AVOID pods(self) on node; PREFER pods(app=old-7) on zone weight=20",
)


def node(index: int) -> Json:
    name = f"node-{index:04}"
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "topology.kubernetes.io/zone": f"zone-{index % ZONES}",
        "disk": "ssd" if index % 3 else "hdd",
        "pool": f"p{index % 7}",
    }
    room = {"cpu": "32", "memory": "128Gi", "ephemeral-storage": "200Gi", "pods": "110"}
    metadata = {"name": name, "labels": labels}
    status = {"capacity": room, "allocatable": room}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}


def template(app: str, rules: str, size: int = 0) -> Json:
    requests = {"cpu": f"{100 + size % 400}m", "memory": f"{128 + size % 896}Mi"}
    image = f"registry.example/{app}:1.0"
    container = {"name": "main", "image": image, "resources": {"requests": requests}}
    placement = karl.compile(rules, labels={"app": app})
    return {"metadata": {"labels": {"app": app}}, "spec": {"containers": [container], **placement}}


def deployment(app: str, replicas: int, rules: str, size: int = 0) -> Json:
    spec = {
        "replicas": replicas,
        "selector": {"matchLabels": {"app": app}},
        "template": template(app, rules, size),
    }
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": app}, "spec": spec}


def running_pod(index: int, app: str, spec: Json) -> Json:
    """With the fields that the API server and a kubelet add."""
    time, uid = "2026-01-01T00:00:00Z", f"{index:08x}-0000-4000-8000-000000000000"
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{app}-5d8f7", "uid": uid}
    metadata = {
        "name": f"{app}-5d8f7-{index:06x}",
        "namespace": "default",
        "uid": uid,
        "resourceVersion": str(index),
        "creationTimestamp": time,
        "labels": {"app": app, "pod-template-hash": "5d8f7"},
        "ownerReferences": [{**owner, "controller": True}],
    }
    tolerations = [
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute"}
        for key in ("not-ready", "unreachable")
    ]
    added = {
        "nodeName": f"node-{index % NODES:04}",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "tolerations": tolerations,
    }
    status = {
        "phase": "Running",
        "podIP": f"10.{index >> 16}.{index >> 8 & 255}.{index & 255}",
        "startTime": time,
        "conditions": [
            {"type": kind, "status": "True", "lastTransitionTime": time}
            for kind in ("Initialized", "Ready", "PodScheduled")
        ],
    }
    fields = {"metadata": metadata, "spec": spec | added, "status": status}
    return {"apiVersion": "v1", "kind": "Pod", **fields}


def large_cluster() -> Iterator[Json]:
    """The most that Kubernetes supports: 5,000 nodes and 150,000 pods."""
    yield from map(node, range(NODES))
    for number in range(APPS):
        app = f"old-{number}"
        spec = template(app, RULES[number % len(RULES)], number)["spec"]
        for index in range(number * PODS_AN_APP, (number + 1) * PODS_AN_APP):
            yield running_pod(index, app, spec)


def write_large_dump(path: Path) -> None:
    with path.open("w") as file:
        file.write('{"apiVersion": "v1", "items": [')
        for index, item in enumerate(large_cluster()):
            file.write(",\n" * (index > 0) + json.dumps(item))
        file.write('], "kind": "List"}\n')


def empty_cluster() -> karl.Cluster:
    return karl.Cluster([node(index) for index in range(NODES)])
