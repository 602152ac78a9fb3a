"""What the core is told of a live cluster besides its objects."""

import pytest

import karl
from karl import _core
from support.scheduler import node, pod


def cluster_with(**options):
    objects = [
        node("n1"),
        pod("web"),
        pod("web") | {"metadata": {"name": "web", "namespace": "shop"}},
    ]
    return karl.Cluster._of(_core.cluster_add(None, objects, options))


def test_nodes_and_pods_alone_are_essential():
    assert {kind["resource"] for kind in _core.cluster_kinds(True)} == {"nodes", "pods"}
    replica_sets = {
        "kind": "ReplicaSet",
        "group": "apps",
        "version": "v1",
        "resource": "replicasets",
    }
    assert replica_sets | {"is_custom": False} in _core.cluster_kinds(False)


def test_the_default_namespace_lasts_through_changes():
    cluster = cluster_with(default_namespace="shop").add(node("n2")).cordon("n1")
    assert cluster.place(pod("api")).to_dict()["pods"][0]["namespace"] == "shop"
    assert cluster.explain("web") == cluster.explain("shop/web")


def test_each_unlisted_kind_is_noted_once():
    cluster = cluster_with(unlisted_kinds=["Service", "Unheard", "Service"])
    again = karl.Cluster._of(_core.cluster_add(cluster, [], {"unlisted_kinds": ["Service"]}))
    [note] = again.to_dict()["notes"]
    assert (note["code"], note["message"].split()[0]) == ("unlisted-kind", "services")


@pytest.mark.parametrize(
    ("options", "match"),
    [
        ({"default_namespace": "Not one"}, "namespace"),
        ({"default_namespace": []}, "must be a string"),
        ({"unlisted_kinds": "Service"}, "must be a list"),
    ],
)
def test_bad_options(options, match):
    with pytest.raises(karl.KarlError, match=match):
        cluster_with(**options)
