"""Where the API server keeps each kind of object that bears on placement."""

from typing import Any, NamedTuple

Json = dict[str, Any]


class Kind(NamedTuple):
    api_version: str
    plural: str


_STORAGE = "storage.k8s.io/v1"
KINDS = {
    "Namespace": Kind("v1", "namespaces"),
    "Node": Kind("v1", "nodes"),
    "Pod": Kind("v1", "pods"),
    "Service": Kind("v1", "services"),
    "LimitRange": Kind("v1", "limitranges"),
    "ResourceQuota": Kind("v1", "resourcequotas"),
    "PersistentVolume": Kind("v1", "persistentvolumes"),
    "PersistentVolumeClaim": Kind("v1", "persistentvolumeclaims"),
    "ReplicaSet": Kind("apps/v1", "replicasets"),
    "StatefulSet": Kind("apps/v1", "statefulsets"),
    "PodDisruptionBudget": Kind("policy/v1", "poddisruptionbudgets"),
    "PriorityClass": Kind("scheduling.k8s.io/v1", "priorityclasses"),
    "RuntimeClass": Kind("node.k8s.io/v1", "runtimeclasses"),
    "StorageClass": Kind(_STORAGE, "storageclasses"),
    "CSIDriver": Kind(_STORAGE, "csidrivers"),
    "CSINode": Kind(_STORAGE, "csinodes"),
    "CSIStorageCapacity": Kind(_STORAGE, "csistoragecapacities"),
    "VolumeAttachment": Kind(_STORAGE, "volumeattachments"),
}


def manifest(kind: str, name: str, namespace: str | None = None, **fields: Any) -> Json:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": metadata, **fields}


def collection_path(kind: str, namespace: str | None = None) -> str:
    api_version, plural = KINDS[kind]
    root = "/apis" if "/" in api_version else "/api"
    return f"{root}/{api_version}{f'/namespaces/{namespace}' if namespace else ''}/{plural}"


def collection_of(item: Json) -> str:
    return collection_path(item["kind"], item["metadata"].get("namespace"))


def path_of(item: Json) -> str:
    return f"{collection_of(item)}/{item['metadata']['name']}"
