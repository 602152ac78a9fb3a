"""Objects for clusters with volumes, priorities and policies, and short views of the reports."""

from typing import Any

Json = dict[str, Any]

ZONE = "topology.kubernetes.io/zone"
HOSTNAME = "kubernetes.io/hostname"
DRIVER = "disk.example.com"


def thing(kind: str, name: str, metadata: Json | None = None, **fields: Any) -> Json:
    return {"kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}


def none_of(kind: str) -> Json:
    """Shows that the cluster has no such object, which a dump without the list does not."""
    return {"kind": f"{kind}List", "apiVersion": "v1", "items": []}


def node(
    name: str, cpu: Any = 4, labels: Json | None = None, kubelet: str = "", **spec: Any
) -> Json:
    """Its zone is the first letter of its name."""
    labels = {HOSTNAME: name, ZONE: name[0], **(labels or {})}
    status = {
        "allocatable": {"cpu": cpu, "memory": "16Gi", "pods": 110},
        "nodeInfo": {"kubeletVersion": kubelet},
    }
    return thing("Node", name, {"labels": labels}, spec=spec, status=status)


def nodes(names: str, cpu: Any = 4) -> list[Json]:
    return [node(name, cpu) for name in names.split()]


def pod_spec(cpu: Any = None, claims: str = "", only: str = "", **spec: Any) -> Json:
    """`only` is the one node that its selector allows."""
    resources = {"requests": {"cpu": cpu}} if cpu else {}
    volumes = [{"name": c, "persistentVolumeClaim": {"claimName": c}} for c in claims.split()]
    return {
        "containers": [{"name": "main", "image": "app", "resources": resources}],
        "volumes": volumes,
        "nodeSelector": {HOSTNAME: only} if only else {},
        **spec,
    }


def pod(name: str, metadata: Json | None = None, status: Json | None = None, **spec: Any) -> Json:
    metadata = {"labels": {"app": name}, **(metadata or {})}
    return thing("Pod", name, metadata, spec=pod_spec(**spec), status=status or {})


def replica(name: str, on: str | None, status: Json | None = None, **spec: Any) -> Json:
    """A pod of the cluster that its controller would make again."""
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": True}
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    status = (ready if on else {"phase": "Pending"}) | (status or {})
    return pod(name, {"ownerReferences": [owner]}, status, nodeName=on, **spec)


def workload(kind: str, name: str, own: Json, **spec: Any) -> Json:
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(**spec)}
    return thing(kind, name, spec={"selector": {"matchLabels": labels}, "template": template} | own)


def deployment(name: str, replicas: int = 1, **spec: Any) -> Json:
    return workload("Deployment", name, {"replicas": replicas}, **spec)


def stateful_set(name: str, replicas: int, *claims: Json, **spec: Any) -> Json:
    own = {"replicas": replicas, "podManagementPolicy": "Parallel"}
    return workload("StatefulSet", name, own | {"volumeClaimTemplates": list(claims)}, **spec)


def storage_class(
    name: str = "disk", provisioner: str = DRIVER, waits: bool = True, **fields: Any
) -> Json:
    mode = "WaitForFirstConsumer" if waits else "Immediate"
    return thing("StorageClass", name, provisioner=provisioner, volumeBindingMode=mode, **fields)


def csi_nodes(names: str, limit: int | None = None, key: str | None = ZONE) -> list[Json]:
    driver = {"name": DRIVER, "allocatable": {"count": limit}, "topologyKeys": key and [key]}
    return [thing("CSINode", name, spec={"drivers": [driver]}) for name in names.split()]


def claim(name: str, size: str = "10Gi", of: str | None = "disk", **spec: Any) -> Json:
    resources = {"requests": {"storage": size}}
    usual = {"accessModes": ["ReadWriteOnce"], "resources": resources, "storageClassName": of}
    return thing("PersistentVolumeClaim", name, spec=usual | spec)


def volume(name: str, at: str = "", size: str = "10Gi", of: str = "disk", **spec: Any) -> Json:
    """`at` is a zone, a node, or empty for everywhere."""
    test = {"key": ZONE if len(at) == 1 else HOSTNAME, "operator": "In", "values": [at]}
    usual = {
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": size},
        "storageClassName": of,
        "csi": {"driver": DRIVER, "volumeHandle": name},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [test]}]}}
        if at
        else None,
    }
    return thing("PersistentVolume", name, spec=usual | spec)


def bound(name: str, at: str = "", mode: str = "ReadWriteOnce") -> list[Json]:
    """A claim and its volume."""
    status = {"status": {"phase": "Bound"}}
    owner = {"namespace": "default", "name": name}
    return [
        claim(name, volumeName=f"pv-{name}", accessModes=[mode]) | status,
        volume(f"pv-{name}", at, claimRef=owner, accessModes=[mode]) | status,
    ]


def capacity(zone: str, size: str, **fields: Any) -> Json:
    where = {"matchLabels": {ZONE: zone}}
    return thing(
        "CSIStorageCapacity",
        zone,
        storageClassName="disk",
        nodeTopology=where,
        capacity=size,
        **fields,
    )


def quota(hard: Json, used: Json | None = None, **spec: Any) -> Json:
    return thing("ResourceQuota", "team", spec={"hard": hard, **spec}, status={"used": used})


def scheduler(*profiles: Json, **fields: Any) -> Json:
    return {"kind": "KubeSchedulerConfiguration", "profiles": list(profiles), **fields}


def homes(placement: Any) -> list[str | None]:
    """The node of each pod that was made, in order."""
    return [each["node"] for each in placement.to_dict()["pods"]]


def feasible(cluster: Any, source: Any = None, **options: Any) -> str:
    return " ".join(cluster.explain(source, **options).to_dict()["feasible"])


def moves(drain: Any) -> dict[str, str | None]:
    return {pod["name"]: pod["node"] for each in drain.to_dict()["outages"] for pod in each["pods"]}


def doubts(report: Any) -> list[str]:
    """The codes of its decisive notes."""
    fields = report.to_dict()
    codes = [note["code"] for note in fields["notes"] if note["decisive"]]
    assert fields["certain"] == (not codes)
    return codes
