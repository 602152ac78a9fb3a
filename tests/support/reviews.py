"""AdmissionReviews, as the API server sends them."""

import copy
import json
from typing import Any

import karl

Json = dict[str, Any]

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def deployment(rules: str | None, name: str = "web", replicas: int = 2, **pod_spec: Any) -> Json:
    labels = {"app": name}
    annotations = {} if rules is None else {"annotations": {"karl/rules": rules}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, **annotations},
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "template": {
                "metadata": {"labels": labels},
                "spec": {"containers": [{"name": name, "image": "example.com/web:1"}], **pod_spec},
            },
        },
    }


def workload(kind: str, rules: str | None, name: str = "web", **pod_spec: Any) -> Json:
    """A Deployment, a DaemonSet or a StatefulSet."""
    manifest = deployment(rules, name, **pod_spec) | {"kind": kind}
    if kind == "DaemonSet":
        del manifest["spec"]["replicas"]
    return manifest


def as_first_release(manifest: Json) -> Json:
    """As `kubectl apply` and the first release's webhook stored it: with no record."""
    stored = karl.apply(copy.deepcopy(manifest), manifest["metadata"]["annotations"]["karl/rules"])
    stored["metadata"]["annotations"][LAST_APPLIED] = json.dumps(manifest)
    return stored


def unrecorded(value: Any) -> Any:
    """A copy without `karl/added`, and without the mappings that held only that."""
    if not isinstance(value, dict):
        return value
    rest = {key: unrecorded(item) for key, item in value.items() if key != "karl/added"}
    return {key: item for key, item in rest.items() if item != {} or value[key] == {}}


def pod(rules: str, name: str = "web") -> Json:
    template = deployment(None, name)["spec"]["template"]
    metadata = {"name": name, "annotations": {"karl/rules": rules}, **template["metadata"]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def job(rules: str, name: str = "web", **labels: str) -> Json:
    """It has no selector, so `self` is its pods' labels."""
    manifest = deployment(rules, name, restartPolicy="Never")
    template = manifest["spec"]["template"]
    template["metadata"]["labels"] |= labels
    return manifest | {"apiVersion": "batch/v1", "kind": "Job", "spec": {"template": template}}


def cron_job(rules: str, name: str = "web", **labels: str) -> Json:
    manifest = job(rules, name, **labels)
    spec = {"schedule": "@daily", "jobTemplate": {"spec": manifest["spec"]}}
    return manifest | {"kind": "CronJob", "spec": spec}


def review(new: Json | None, old: Json | None = None, **request: Any) -> Json:
    operation = "DELETE" if new is None else "UPDATE" if old else "CREATE"
    return {
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "u-1",
            "operation": operation,
            "object": new,
            "oldObject": old,
            **request,
        },
    }
