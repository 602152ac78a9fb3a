"""karl makes the pods that the real controllers make."""

import pytest

import karl
from support.control_plane import ControlPlane, server_version
from support.scheduler import container, node

NODES = [
    node("plain", {"pool": "web"}),
    node("other"),
    node("tainted", {"pool": "web"}, [{"key": "gpu", "effect": "NoSchedule"}]),
    node(
        "full",
        {"pool": "web"},
        [{"key": "node.kubernetes.io/disk-pressure", "effect": "NoSchedule"}],
    ),
    node("cordoned", {"pool": "web"}) | {"spec": {"unschedulable": True}},
]
# These differ from run to run, or with the hash function.
MADE_UP = ("hash", "uid")


@pytest.fixture(scope="module")
def kube():
    with ControlPlane() as kube:
        for each in NODES:
            kube.expect("POST", "/api/v1/nodes", each)
        kube.start_controller_manager()
        kube.start_scheduler()
        yield kube


def outline(node_name, labels):
    return node_name, sorted((k, "" if k.endswith(MADE_UP) else v) for k, v in labels.items())


@pytest.mark.parametrize(
    ("version", "kind", "fields", "count"),
    [
        ("apps/v1", "Deployment", {"replicas": 2}, 2),
        ("apps/v1", "ReplicaSet", {}, 1),
        ("apps/v1", "StatefulSet", {"replicas": 2, "podManagementPolicy": "Parallel"}, 2),
        ("apps/v1", "DaemonSet", {}, 3),
        ("batch/v1", "Job", {"parallelism": 2, "selector": None}, 2),
        ("batch/v1", "Job", {"parallelism": 3, "completions": 2, "selector": None}, 2),
    ],
)
def test_the_pods_have_the_same_labels_and_nodes(kube, namespace, version, kind, fields, count):
    labels = {"app": "web"}
    spec = {"containers": [container()], "nodeSelector": {"pool": "web"}}
    spec |= {"restartPolicy": "Never"} if kind == "Job" else {}
    template = {"metadata": {"labels": labels}, "spec": spec}
    workload = {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": "web"},
        "spec": {"selector": {"matchLabels": labels}, "template": template, **fields},
    }
    kube.expect("POST", f"/apis/{version}/namespaces/{namespace}/{kind.lower()}s", workload)

    def bound():
        pods = kube.expect("GET", f"/api/v1/namespaces/{namespace}/pods")["items"]
        return [pod for pod in pods if "nodeName" in pod["spec"]]

    kube.wait_for(lambda: len(bound()) == count, f"the pods of a {kind}")
    real = [outline(pod["spec"]["nodeName"], pod["metadata"]["labels"]) for pod in bound()]
    cluster = karl.Cluster(NODES, kubernetes=server_version())
    predicted = cluster.place(workload).cluster.to_dict()["pods"]
    assert sorted(outline(pod["node"], pod["labels"]) for pod in predicted) == sorted(real)
