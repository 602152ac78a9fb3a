"""Enough of Forklift for an API server to store Plans."""

FORKLIFT = "/apis/forklift.konveyor.io/v1beta1"
PLAN_DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "plans.forklift.konveyor.io"},
    "spec": {
        "group": "forklift.konveyor.io",
        "scope": "Namespaced",
        "names": {"kind": "Plan", "plural": "plans"},
        "versions": [
            {
                "name": "v1beta1",
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "x-kubernetes-preserve-unknown-fields": True,
                    }
                },
            }
        ],
    },
}
