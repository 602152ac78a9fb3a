"""What a real kubectl and API server write."""

import json

import pytest

import karl
from support.control_plane import ControlPlane
from support.scheduler import node, pod, service


@pytest.fixture(scope="module")
def kube():
    with ControlPlane() as kube:
        for index in range(3):
            kube.expect("POST", "/api/v1/nodes", node(f"n{index}"))
            # On no node, so that nobody asks a kubelet for their logs.
            kube.expect("POST", "/api/v1/namespaces/default/pods", pod(f"web-{index}"))
        kube.expect("POST", "/api/v1/namespaces/default/services", service("web"))
        yield kube


def outline(cluster):
    found = cluster.to_dict()
    return found["nodes"], found["pods"]


@pytest.fixture(scope="module")
def expected(kube):
    cluster = karl.Cluster(kube.kubectl("get", "nodes,pods", "-A", "-o", "json").stdout)
    assert repr(cluster) == "<karl.Cluster: 3 nodes, 3 pods>"
    return outline(cluster)


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_cluster_info_dump(kube, expected, form, tmp_path):
    command = "cluster-info", "dump", "-A", "-o", form
    text = kube.kubectl(*command).stdout
    assert "==== START logs" in text
    assert outline(karl.Cluster(text)) == expected
    kube.kubectl(*command, "--output-directory", str(tmp_path))
    assert outline(karl.Cluster(tmp_path)) == expected


def test_yaml_that_is_cut_short(kube, expected):
    text = kube.kubectl("get", "nodes,pods", "-A", "-o", "yaml").stdout
    assert outline(karl.Cluster(text)) == expected
    with pytest.raises(karl.KarlError, match="cut short"):
        karl.Cluster(text[: text.rindex("- apiVersion")])


def test_pages(kube, expected):
    first = kube.kubectl("get", "--raw", "/api/v1/nodes?limit=2").stdout
    token = json.loads(first)["metadata"]["continue"]
    last = kube.kubectl("get", "--raw", f"/api/v1/nodes?limit=2&continue={token}").stdout
    assert outline(karl.Cluster(first, last))[0] == expected[0]
    with pytest.raises(karl.KarlError, match="the last page is missing"):
        karl.Cluster(first)
