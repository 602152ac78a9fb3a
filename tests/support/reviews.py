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
