"""What the API server holds for the cluster's settings and for each app."""

import json
import random
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from bench.realistic.apps import CLAIM, PRIORITIES, App
from bench.realistic.nodes import DRIVER, ZONE, Node

Json = dict[str, Any]

TIME = "2026-02-02T08:30:00Z"


def _object(version: str, kind: str, name: str, namespace: str = "", **fields: object) -> Json:
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def settings() -> Iterator[Json]:
    storage = "storage.k8s.io/v1"
    yield _object(storage, "CSIDriver", DRIVER, spec={"attachRequired": True})
    binding = "WaitForFirstConsumer"
    yield _object(storage, "StorageClass", "zonal", provisioner=DRIVER, volumeBindingMode=binding)
    for name, value in PRIORITIES.items():
        if name:
            yield _object("scheduling.k8s.io/v1", "PriorityClass", name, value=value)


def namespace(name: str) -> Json:
    made = _object("v1", "Namespace", name)
    made["metadata"]["labels"] = {"kubernetes.io/metadata.name": name}
    return made


def of_app(pick: random.Random, app: App, hosts: Sequence[Node | None]) -> Iterator[str]:
    """The text of each, with a pod for each host, which is Pending for a None."""
    owner = workload = app.manifest()
    workload["metadata"]["uid"] = _uid(pick)
    others = [workload]
    if app.kind == "Deployment":
        others.append(owner := _replica_set(pick, workload))
    if app.kind != "DaemonSet":
        spec = {"selector": app.selector, "ports": [{"port": 80, "targetPort": "web"}]}
        others.append(_object("v1", "Service", app.name, app.namespace, spec=spec))
    if app.has_budget:
        others.append(_budget(app, healthy=sum(host is not None for host in hosts)))
    if app.kind == "StatefulSet":
        for ordinal, host in enumerate(hosts):
            others += _storage(pick, app, f"data-{app.name}-{ordinal}", host)
    yield from map(json.dumps, others)

    # Encoding each pod anew would take most of the time.
    texts = {runs: json.dumps(_pod(app, owner, runs)) for runs in {bool(host) for host in hosts}}
    for ordinal, host in enumerate(hosts):
        suffix = (
            str(ordinal) if app.kind == "StatefulSet" else f"{pick.getrandbits(12):03x}{ordinal}"
        )
        text = texts[bool(host)].replace("$SUFFIX", suffix).replace("$UID", _uid(pick))
        yield text.replace("$NODE", host.name) if host else text


def _uid(pick: random.Random) -> str:
    return str(uuid.UUID(int=pick.getrandbits(128), version=4))


def _reference(owner: Json) -> Json:
    name, uid = owner["metadata"]["name"], owner["metadata"]["uid"]
    return {
        "apiVersion": "apps/v1",
        "kind": owner["kind"],
        "name": name,
        "uid": uid,
        "controller": True,
    }


def _replica_set(pick: random.Random, deployment: Json) -> Json:
    made: Json = json.loads(json.dumps(deployment)) | {"kind": "ReplicaSet"}
    revision = f"{pick.getrandbits(40):010x}"
    made["metadata"]["name"] += f"-{revision}"
    made["metadata"].update(uid=_uid(pick), ownerReferences=[_reference(deployment)])
    made["spec"]["selector"]["matchLabels"]["pod-template-hash"] = revision
    made["spec"]["template"]["metadata"]["labels"]["pod-template-hash"] = revision
    return made


def _budget(app: App, healthy: int) -> Json:
    spare = max(1, app.replicas // 4)
    spec = {"selector": {"matchLabels": app.selector}, "maxUnavailable": spare}
    status = {
        "expectedPods": app.replicas,
        "currentHealthy": healthy,
        "desiredHealthy": app.replicas - spare,
        "disruptionsAllowed": max(0, healthy - app.replicas + spare),
    }
    return _object(
        "policy/v1", "PodDisruptionBudget", app.name, app.namespace, spec=spec, status=status
    )


def _storage(pick: random.Random, app: App, name: str, host: Node | None) -> list[Json]:
    """A claim, and the volume that it got in its pod's zone."""
    claim = _object("v1", "PersistentVolumeClaim", name, app.namespace)
    if not host:
        return [claim | {"spec": CLAIM, "status": {"phase": "Pending"}}]
    volume = f"pvc-{_uid(pick)}"
    claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    in_zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [host.zone]}]}
    spec = {
        "accessModes": CLAIM["accessModes"],
        "capacity": {"storage": "50Gi"},
        "claimRef": {"kind": claim["kind"], "name": name, "namespace": app.namespace},
        "csi": {"driver": DRIVER, "volumeHandle": f"disks/{volume}"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [in_zone]}},
        "storageClassName": CLAIM["storageClassName"],
    }
    bound = {"phase": "Bound"}
    return [
        claim | {"spec": CLAIM | {"volumeName": volume}, "status": bound},
        _object("v1", "PersistentVolume", volume, spec=spec, status=bound),
    ]


def _pod(app: App, owner: Json, runs: bool) -> Json:
    """With $SUFFIX, $UID and $NODE where one differs from the next."""
    name, template = f"{owner['metadata']['name']}-$SUFFIX", owner["spec"]["template"]
    spec = _admitted(app, name, template["spec"]) | ({"nodeName": "$NODE"} if runs else {})
    steps = ("PodScheduled", "Initialized", "ContainersReady", "Ready") if runs else ()
    status = {
        "phase": "Running" if runs else "Pending",
        "conditions": [
            {"type": step, "status": "True", "lastTransitionTime": TIME} for step in steps
        ],
        "qosClass": "Burstable",
        **({"startTime": TIME} if runs else {}),
    }
    made = _object("v1", "Pod", name, app.namespace, spec=spec, status=status)
    made["metadata"].update(
        uid="$UID",
        creationTimestamp=TIME,
        labels=template["metadata"]["labels"],
        ownerReferences=[_reference(owner)],
        managedFields=[
            _managed_by("kube-controller-manager", {"spec": spec}),
            _managed_by("kubelet", {"status": status}),
        ],
    )
    return made


def _admitted(app: App, name: str, template: Json) -> Json:
    """The template's spec, with what the controller and the API server add."""
    spec = template | {
        "schedulerName": "default-scheduler",
        "priority": PRIORITIES[app.priority_class],
    }
    if app.kind == "DaemonSet":
        own_node = {
            "matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$NODE"]}]
        }
        required = {
            "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [own_node]}
        }
        return spec | {"affinity": {"nodeAffinity": required}}
    if app.kind == "StatefulSet":
        data = {"name": "data", "persistentVolumeClaim": {"claimName": f"data-{name}"}}
        spec["volumes"] = [data, *spec["volumes"]]
    for_a_while = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
    defaults = [
        {"key": f"node.kubernetes.io/{key}", **for_a_while} for key in ("not-ready", "unreachable")
    ]
    return spec | {"tolerations": spec.get("tolerations", []) + defaults}


def _managed_by(manager: str, fields: Json) -> Json:
    entry = {"manager": manager, "operation": "Update", "apiVersion": "v1", "time": TIME}
    return entry | {"fieldsType": "FieldsV1", "fieldsV1": _field_set(fields)}


def _field_set(value: object) -> Json:
    """A list's items count one by one only if they have a key to merge by."""
    if isinstance(value, dict):
        return {f"f:{name}": _field_set(member) for name, member in value.items()}
    items = value if isinstance(value, list) else []
    return {
        f'k:{{"{key}":"{item[key]}"}}': {".": {}} | _field_set(item)
        for item in items
        for key in ("name", "type")
        if key in item
    }
