"""AdmissionReviews, as the API server sends them."""

from typing import Any

Json = dict[str, Any]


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
