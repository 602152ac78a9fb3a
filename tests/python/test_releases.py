"""Which release of Kubernetes a cluster is taken to run."""

import itertools

import pytest

import karl
from support.objects import feasible, node, pod, replica, thing


def release(cluster):
    return cluster.to_dict()["kubernetes"]


def server(version):
    """As a snapshot records it."""
    return {
        "apiVersion": "v1",
        **thing("ConfigMap", "karl-snapshot", data={"serverVersion": version}),
    }


OLD, NEW = node("a1", kubelet="v1.32.4-eks-1"), node("b1", kubelet="v1.33.0+k3s1")


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([node("a1")], "1.37"),
        ([node("a1", kubelet="unknown")], "1.37"),
        ([OLD, NEW, node("c1")], "1.33"),
        ([OLD, NEW, server("v1.35.1")], "1.35"),
        ([node("a1", kubelet="v1.29.9")], "1.31"),
        ([node("a1", kubelet="v1.40.0")], "1.37"),
    ],
)
def test_the_release_is_the_same_in_any_order_of_loading(objects, expected):
    for order in itertools.permutations(objects):
        cluster = karl.Cluster.generate()
        for each in order:
            cluster = cluster.add([each, node("z1")])
        assert release(cluster) == release(karl.Cluster(order)) == expected


def test_the_option_wins_and_lasts():
    given = karl.Cluster(OLD, kubernetes="1.36").add(NEW, server("v1.35.1")).place(pod("p")).cluster
    assert release(given) == "1.36"
    assert release(given.add(kubernetes="v1.31.2")) == "1.31"


@pytest.mark.parametrize("given", ["1.30", "1.38", "2.34", "1.34.x", "latest", "", 1.34])
def test_an_unknown_release_is_refused(given):
    with pytest.raises(karl.KarlError, match=r'"1\.31" to "1\.37"'):
        karl.Cluster(OLD, kubernetes=given)


def test_a_release_that_karl_does_not_know_has_a_note_while_it_is_the_newest():
    def codes(cluster):
        return [note["code"] for note in cluster.explain(pod("p")).to_dict()["notes"]]

    ancient = karl.Cluster(node("z1", kubelet="v1.29.9"))
    assert (codes(ancient), codes(ancient.add(OLD))) == (["other-release"], [])


@pytest.mark.parametrize(
    ("kubelet", "words"), [("v1.34.1", "taint {x: }"), ("v1.34.2", "taint(s)")]
)
def test_a_patch_may_matter(kubelet, words):
    cluster = karl.Cluster(node("a1", kubelet=kubelet)).taint("a1", "x:NoSchedule")
    assert words in cluster.explain(pod("p")).to_dict()["message"]


def test_pods_that_are_loaded_already_are_counted_by_a_release_that_is_told_later():
    status = {"containerStatuses": [{"name": "main", "resources": {"requests": {"cpu": 4}}}]}
    shrinking = karl.Cluster(node("a1"), replica("web", "a1", status, cpu=1))
    assert feasible(shrinking, pod("p", cpu=1)) == ""
    older = shrinking.add(OLD)
    assert feasible(older, pod("p", cpu=1)) == "a1"
    assert feasible(older.add(kubernetes="1.33"), pod("p", cpu=1)) == ""


@pytest.mark.parametrize(("given", "expected"), [("1.35", "a1 b1"), ("1.36", "b1")])
def test_declared_features(given, expected):
    able = node("b1")
    able["status"]["declaredFeatures"] = ["RestartAllContainersOnContainerExits"]
    needy = pod("p", containers=[{"restartPolicyRules": [{"action": "RestartAllContainers"}]}])
    assert feasible(karl.Cluster(node("a1"), able, kubernetes=given), needy) == expected


@pytest.mark.parametrize(("given", "expected"), [("1.34", ""), ("1.35", "a1")])
def test_a_bound_pod_gets_the_zone_of_its_node_as_a_label(given, expected):
    placed = karl.Cluster(node("a1"), kubernetes=given).place(pod("first")).cluster
    assert feasible(placed, "REQUIRE pods(topology.kubernetes.io/zone=a) on node") == expected
