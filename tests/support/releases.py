"""Workloads as a dump shows them while they run, and the objects that govern them."""

from copy import deepcopy
from typing import Any

from .objects import Json, thing, workload

APART = "AVOID pods(self) on node"

_READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
_TOLERATIONS = [
    {
        "key": f"node.kubernetes.io/{key}",
        "operator": "Exists",
        "effect": "NoExecute",
        "tolerationSeconds": 300,
    }
    for key in ("not-ready", "unreachable")
]
_HASH = "6d4f9b7c8"


def of_kind(kind: str, name: str, own: Json | None = None, **spec: Any) -> Json:
    group = "batch" if kind == "Job" else "apps"
    return {"apiVersion": f"{group}/v1"} | workload(kind, name, own or {}, **spec)


def with_image(manifest: Json, image: str = "app:2") -> Json:
    changed = deepcopy(manifest)
    changed["spec"]["template"]["spec"]["containers"][0]["image"] = image
    return changed


def running(manifest: Json, on: str, namespace: str = "default") -> list[Json]:
    """The stored workload, with the server's defaults, and a pod on each of these nodes."""
    stored = owner = deepcopy(manifest)
    kind, name, template = stored["kind"], stored["metadata"]["name"], stored["spec"]["template"]
    stored["metadata"] |= {"namespace": namespace, "uid": f"{namespace}-{name}"}
    template["spec"] |= {"dnsPolicy": "ClusterFirst", "terminationGracePeriodSeconds": 30}
    template["spec"]["containers"][0]["terminationMessagePath"] = "/dev/termination-log"
    objects = [stored]
    if kind == "Deployment":
        owner = deepcopy(stored) | {"kind": "ReplicaSet"}
        owner["metadata"] = _owned_by(stored, f"{name}-{_HASH}") | {
            "uid": f"{namespace}-{_HASH}-{name}"
        }
        template = owner["spec"]["template"]
        template["metadata"]["labels"]["pod-template-hash"] = _HASH
        owner["spec"]["selector"]["matchLabels"]["pod-template-hash"] = _HASH
        owner["metadata"]["labels"] = template["metadata"]["labels"]
        objects.append(owner)
    for ordinal, node in enumerate(on.split()):
        metadata = template["metadata"] | _owned_by(owner, f"{name}-{ordinal}")
        spec = template["spec"] | {"nodeName": node, "tolerations": _TOLERATIONS}
        objects.append({"kind": "Pod", "metadata": metadata, "spec": spec, "status": _READY})
    return objects


def _owned_by(owner: Json, name: str) -> Json:
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {"controller": True}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    return {
        "name": name,
        "namespace": owner["metadata"]["namespace"],
        "ownerReferences": [reference],
    }


def budget(app: str, name: str = "keep", **spec: Any) -> Json:
    spec["selector"] = {"matchLabels": {"app": app}}
    return {"apiVersion": "policy/v1"} | thing("PodDisruptionBudget", name, spec=spec)


def autoscaler(name: str, least: int, most: int) -> Json:
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    spec = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}
    return {"apiVersion": "autoscaling/v2"} | thing("HorizontalPodAutoscaler", name, spec=spec)


def homes_of(report: Any) -> dict[str, str | None]:
    return {pod["name"]: pod["node"] for pod in report.pods}
