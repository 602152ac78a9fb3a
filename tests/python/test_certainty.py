"""A note is decisive where it could change the answer, and nowhere else."""

import json

import pytest

import karl
from support.objects import (
    bound,
    claim,
    deployment,
    doubts,
    homes,
    node,
    nodes,
    none_of,
    pod,
    replica,
    storage_class,
    thing,
)

CLUSTER = karl.Cluster(nodes("a1 b1"))
NOWHERE = {"nodeSelector": {"no": "such"}}


def codes(report):
    return [note["code"] for note in report.to_dict()["notes"]]


def unlisted(*kinds):
    """As a snapshot records what its server would not list."""
    data = {"unlistedKinds": ",".join(kinds)}
    return {"apiVersion": "v1", **thing("ConfigMap", "karl-snapshot", data=data)}


DEVICE_CLASS = thing("DeviceClass", "gpu", spec={"extendedResourceName": "example.com/gpu"})
GPU = {"containers": [{"resources": {"limits": {"example.com/gpu": 1}}}]}
UNSOUND = pod("bad", nodeName="a1", cpu="lots")
STORAGE = [storage_class(), bound("data")]

# What the cluster has, what the pod has, and whether the note could stop it or help it.
NOTES = [
    ("volumes", [], {"claims": "data"}, True, False),
    ("volumes", [bound("data")[0]], {"claims": "data"}, True, False),
    ("volumes", [claim("data")], {"claims": "data"}, True, False),
    ("volumes", [STORAGE, unlisted("CSINode")], {"claims": "data"}, True, False),
    ("volumes", [], {"volumes": [{"gcePersistentDisk": {"pdName": "x"}}]}, True, False),
    ("preemption", [], {"priorityClassName": "high"}, False, False),
    ("device-claims", [], {"resourceClaims": [{"name": "gpu"}]}, True, False),
    ("device-claims", [DEVICE_CLASS], GPU, True, False),
    ("scheduler-name", [], {"schedulerName": "volcano"}, True, True),
    ("scheduling-gates", [], {"schedulingGates": [{"name": "g"}]}, True, False),
    ("runtime-class", [], {"runtimeClassName": "kata"}, True, False),
    ("node-name", [], {"nodeName": "a1"}, False, False),
    ("unknown-node", [replica("far", "z9")], {}, False, False),
    ("other-release", [node("a1", kubelet="v1.29.0")], {}, False, False),
    ("unsound-pod", [UNSOUND], {}, True, False),
    ("unlisted-kind", [unlisted("ResourceQuota")], {}, True, False),
    ("unlisted-kind", [unlisted("Service")], {}, False, False),
]


@pytest.mark.parametrize(("code", "objects", "spec", "may_stop", "may_help"), NOTES)
def test_each_note_for_a_pod_that_runs_and_for_one_that_cannot(
    code, objects, spec, may_stop, may_help
):
    cluster = CLUSTER.add(objects)
    for ask in (cluster.place, cluster.explain):
        runs, stuck = ask(pod("p", **spec)), ask(pod("p", **spec, **NOWHERE))
        assert code in codes(runs)
        assert (doubts(runs), doubts(stuck)) == ([code] * may_stop, [code] * may_help)
        assert doubts(ask(pod("p", **spec), assume=[code])) == []
    assert cluster.place(pod("p", **spec)).ok == (not may_stop)
    assert cluster.place(pod("p", **spec), assume=[code]).ok


def test_a_plain_pod_has_no_note():
    assert codes(CLUSTER.add(STORAGE).place(deployment("web", 2))) == []


@pytest.mark.parametrize(("running", "expected"), [([], []), (["a1", "b1"], ["preemption"])])
def test_an_unknown_priority_matters_only_where_there_is_someone_to_preempt(running, expected):
    cluster = CLUSTER.add([replica(name, name, cpu=4) for name in running])
    placed = cluster.place(pod("p", cpu=4 if running else 5, priorityClassName="high"))
    assert (homes(placed), doubts(placed)) == ([None], expected)


def test_an_unknown_runtime_class_may_tolerate_a_taint():
    tainted = CLUSTER.taint(["a1", "b1"], "vm:NoSchedule")
    assert doubts(tainted.place(pod("p", runtimeClassName="kata"))) == ["runtime-class"]


def test_a_claim_that_is_not_in_the_dump_matters_unless_something_else_stops_the_pod():
    cluster = CLUSTER.add(STORAGE)
    placed = cluster.place(pod("p", claims="other"))
    assert (homes(placed), doubts(placed)) == ([None], ["volumes"])
    assert doubts(cluster.place(pod("p", claims="other", cpu=5))) == []


def test_one_sure_failure_settles_the_answer():
    placed = CLUSTER.place([pod("unsure", claims="data"), pod("huge", cpu=5)])
    assert (codes(placed), doubts(placed), placed.ok) == (["volumes"], [], False)


def test_a_pod_that_does_not_move_casts_no_doubt_on_a_drain():
    cluster = CLUSTER.add(replica("db", "a1", claims="data"), replica("web", "b1"))
    assert (cluster.drain("b1").survives, cluster.drain("a1").survives) == (True, False)
    outages = cluster.drain(each="node").to_dict()["outages"]
    assert [each["certain"] for each in outages] == [False, True]


def test_a_node_of_unknown_size_matters_to_a_pod_that_asks_it_for_something():
    cluster = CLUSTER.add(node("c1") | {"status": {}})
    assert doubts(cluster.place(pod("p", cpu=1, only="c1"))) == ["unknown-capacity"]
    assert doubts(cluster.place(pod("p", only="c1"))) == []
    assert doubts(cluster.place(pod("p", cpu=1, only="a1"))) == []


def test_tables():
    listed = karl.Cluster(
        "NAME   STATUS   ROLES    AGE   VERSION   LABELS\n"
        "n      Ready    <none>   1d    v1.34.0   a=b\n"
    )
    assert doubts(listed.place(pod("p"))) == ["node-table"]
    assert doubts(listed.place(pod("p", **NOWHERE))) == []


@pytest.mark.parametrize(("cpu", "expected"), [(1, ["recorded-unschedulable"]), (5, [])])
def test_a_recorded_failure_matters_if_karl_cannot_explain_it(cpu, expected):
    condition = {
        "type": "PodScheduled",
        "status": "False",
        "reason": "Unschedulable",
        "message": "no",
    }
    cluster = CLUSTER.add(replica("web", None, {"conditions": [condition]}, cpu=cpu))
    assert doubts(cluster.explain(name="web")) == expected
    assert cluster.explain(name="web").to_dict()["recorded"] == "no"
    assert cluster.place(pod("other")).ok


def test_notes_that_only_inform():
    nominee = replica("x", None, {"nominatedNodeName": "a1"}, cpu=1)
    paused = deployment("web")
    paused["spec"]["paused"] = True
    for report, code in [
        (CLUSTER.add(nominee).explain(pod("p")), "nominated-node"),
        (CLUSTER.add(nominee).explain(name="x"), "unknown-owner"),
        (CLUSTER.explain(paused), "suspended"),
    ]:
        assert (codes(report), doubts(report)) == ([code], [])


SUPPORT = {
    "cluster-resources/nodes.json": node("a1"),
    "cluster-resources/pods/shop.json": none_of("Pod"),
}
GATHER = {
    "cluster-scoped-resources/core/nodes/a1.json": node("a1"),
    "namespaces/openshift-dns/core/pods.json": none_of("Pod"),
}
SHOP = {"namespaces/shop/core/pods.json": none_of("Pod")}


@pytest.mark.parametrize(
    ("files", "is_partial"),
    [
        (SUPPORT | {"cluster-resources/namespaces.json": thing("Namespace", "shop")}, False),
        (SUPPORT | {"cluster-resources/namespaces.json": thing("Namespace", "batch")}, True),
        (SUPPORT | {"cluster-resources/pvs.json": bound("data")[1]}, True),
        ({"cluster-resources/nodes.json": node("a1")}, True),
        (GATHER, True),
        (GATHER | SHOP, False),
        (GATHER | SHOP | {"namespaces/batch/batch.json": thing("Namespace", "batch")}, True),
        ({"nodes.json": node("a1"), "namespaces.json": thing("Namespace", "batch")}, False),
    ],
)
def test_a_bundle_that_lacks_pods(files, is_partial, tmp_path):
    for name, value in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(value))
    cluster = karl.Cluster(tmp_path)
    for report in (cluster.place(pod("p")), cluster.drain("a1"), cluster.violations()):
        assert doubts(report) == ["partial-bundle"] * is_partial
    assert cluster.drain("a1").survives == (not is_partial)
    assert doubts(cluster.place(pod("p", cpu=5))) == []


def test_a_misspelt_code():
    with pytest.raises(karl.KarlError, match='did you mean "volumes"'):
        CLUSTER.place(pod("p"), assume=["volume"])
