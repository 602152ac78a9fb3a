"""`to_dataframe()`."""

import sys

import pytest

import karl

APART = "AVOID pods(self) on node"


@pytest.fixture
def cluster():
    return karl.Cluster.generate(zones=3, nodes_per_zone=1).taint("node-3", "gpu:NoSchedule")


def rows(report, *columns):
    frame = report.to_dataframe()[list(columns)].astype(object)
    return frame.where(frame.notna(), None).to_numpy().tolist()


def test_a_cluster_has_a_row_for_each_node(cluster):
    cluster = cluster.place(APART).cluster
    assert rows(cluster, "node", "zone", "pods", "taints") == [
        ["node-1", "zone-a", 1, []],
        ["node-2", "zone-b", 0, []],
        ["node-3", "zone-c", 0, ["gpu:NoSchedule"]],
    ]


def test_requests_are_quantities_for_pods_and_shares_for_nodes(cluster):
    placement = cluster.place(APART, requests={"cpu": 2, "memory": "4Gi"})
    assert rows(placement, "requests") == [[{"cpu": "2", "memory": "4Gi"}]]
    shares = rows(placement.cluster, "requested_cpu", "requested_memory")
    assert shares == [[0.25, 0.125], [0, 0], [0, 0]]
    assert rows(placement.cluster, "requested")[0][0]["pods"] == 1 / 110


def test_a_placement_has_a_row_for_each_pod(cluster):
    placement = cluster.place(APART, name="web", replicas=3)
    assert rows(placement, "name", "node", "zone", "message") == [
        ["web-0", "node-1", "zone-a", None],
        ["web-1", "node-2", "zone-b", None],
        ["web-2", None, None, placement.pending[0]["message"]],
    ]


def test_an_explanation_has_whole_scores_beside_rejections(cluster):
    explanation = cluster.explain("PREFER nodes(@name=node-2)")
    assert rows(explanation, "feasible", "best", "NodeAffinity", "plugin") == [
        [True, False, 0, None],
        [True, True, 200, None],
        [False, False, None, "TaintToleration"],
    ]
    assert explanation.to_dataframe()["total"].dtype == "Int64"


def test_findings_keep_their_columns_when_there_are_none():
    findings = karl.lint("AVOID pods(a=b, a=c) on node")
    assert rows(findings, "code", "line") == [["contradictory-selector", 1]]
    empty = karl.lint("SELECT nodes(a=b)").to_dataframe()
    assert (len(empty), list(empty)) == (0, list(findings[0].to_dict()))


def test_without_pandas_the_error_says_what_to_install(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        cluster.to_dataframe()
