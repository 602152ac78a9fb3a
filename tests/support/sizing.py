"""Objects for the tests of new nodes, `grow` and `shrink`."""

from typing import Any

ZONE = "topology.kubernetes.io/zone"


def node(name: str, cpu: Any = 4, zone: str = "a", taints: Any = (), **labels: str) -> Any:
    labels |= {"kubernetes.io/hostname": name, ZONE: zone}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": [{"key": key, "effect": "NoSchedule"} for key in taints]},
        "status": {"allocatable": {"cpu": str(cpu), "memory": "16Gi", "pods": "110"}},
    }


def pod_spec(cpu: Any, **spec: Any) -> Any:
    container = {"name": "c", "image": "i", "resources": {"requests": {"cpu": str(cpu)}}}
    return {"containers": [container], **spec}


def pod(name: str, on: str | None, cpu: Any = 1, owner: str = "ReplicaSet/web", **spec: Any) -> Any:
    kind, _, owner_name = owner.partition("/")
    owners = [{"apiVersion": "apps/v1", "kind": kind, "name": owner_name, "controller": True}]
    metadata = {
        "name": name,
        "labels": {"app": owner_name},
        "ownerReferences": owners * bool(owner),
    }
    spec = pod_spec(cpu, nodeName=on, **spec)
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def daemon_pod(on: str, cpu: Any = "500m", name: str = "agent", **spec: Any) -> Any:
    """As the controller makes it: the node's name stands in place of any required affinity."""
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [on]}]}
    return pod(f"{name}-of-{on}", on, cpu, f"DaemonSet/{name}", **required(term), **spec)


def required(term: Any) -> Any:
    terms = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    return {"affinity": {"nodeAffinity": terms}}


def workload(kind: str, name: str, cpu: Any, replicas: int | None = None, **spec: Any) -> Any:
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(cpu, **spec)}
    own = {"selector": {"matchLabels": labels}, "template": template}
    own |= {} if replicas is None else {"replicas": replicas}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": own}


def deployment(replicas: int, cpu: Any = 1, name: str = "app", **spec: Any) -> Any:
    return workload("Deployment", name, cpu, replicas, **spec)


def hosts(cluster: Any, workload: str = "DaemonSet/agent") -> list[Any]:
    """The nodes of a workload's pods, with None last for each that is Pending."""
    nodes = [each["node"] for each in cluster.to_dict()["pods"] if each["workload"] == workload]
    return sorted(nodes, key=lambda name: (name is None, name))
