"""What the pictures and tables of the what-ifs say."""

import pytest

import karl
from support.pictures import HOSTILE, cards, deployment, find, hostile_cluster, text, texts, tree

APART = "AVOID pods(app=web) on node"
WEB = karl.apply(deployment("web", replicas=2), APART)


@pytest.fixture
def empty():
    return karl.Cluster.generate(zones=2, nodes_per_zone=1)


@pytest.fixture
def full(empty):
    return empty.place(WEB).cluster


def rows(report, *columns):
    return report.to_dataframe()[list(columns)].to_numpy().tolist()


def test_capacity(empty):
    report = empty.taint("node-2", "gpu:NoSchedule").capacity(WEB)
    picture = tree(report)
    assert texts(picture, "title") == ["✓ There is room for 1 more web pod"]
    assert texts(picture, "verdict") == ["✓ gets new pods 1"]
    assert APART in text(picture.find(".//tbody"))
    assert rows(report, "node", "replicas") == [["node-1", 1], ["node-2", 0]]


def test_a_stuck_rollout(full):
    report = full.rollout(WEB)
    picture = tree(report)
    assert texts(picture, "title") == ["✕ The rollout of Deployment/web would deadlock"]
    assert cards(picture) == ["node-1 old web", "node-2 old web"]
    assert report.message in texts(picture, "item")[0]
    assert report.to_dataframe().to_dict("records") == report.steps


def test_a_rollout_that_finishes():
    picture = tree(karl.Cluster.generate().place(WEB).cluster.rollout(WEB))
    assert texts(picture, "title") == ["✓ The rollout of Deployment/web would finish"]
    assert sorted(texts(find(picture, "zone")[0], "pod")) == ["+ web", "+ web", "← web", "← web"]


def test_a_drain_shows_where_pods_were_and_where_they_go():
    report = karl.Cluster.generate().place(WEB).cluster.drain("node-1")
    drained, _, spare = find(tree(report), "node")
    assert (texts(drained, "gone"), texts(drained, "verdict")) == (["← web"], ["⊘ drained"])
    assert cards(spare) == ["node-3 → web"]
    assert rows(report, "former_node", "node", "outcome") == [["node-1", "node-3", "moved"]]


def test_the_pods_of_a_deleted_node_are_still_drawn(full):
    picture = tree(full.drain("node-1", delete=True))
    assert texts(picture, "title") == ["✕ 1 pod would not run without node-1"]
    assert cards(picture) == ["node-1 ✕ web ⊘ drained", "node-2 web"]


def test_each_outage(empty):
    cluster = empty.place(deployment("db"), rules="REQUIRE nodes(@name=node-2)").cluster
    report = cluster.drain(each="zone")
    picture = tree(report)
    assert texts(picture, "title") == ["✕ 1 of 2 outages would leave pods without a node"]
    assert cards(picture) == [
        "node-1",
        "node-2 ✕ db ✕ has stuck pods without zone-b, 1 pod would be Pending",
    ]
    assert rows(report, "domain", "outcome") == [["zone-b", "pending"]]


def test_the_first_causes_tell_of_each_outage_and_the_commonest_leads(empty):
    for node in ("node-1", "node-2"):
        for count in range(1, 9):
            rules = f"REQUIRE nodes(@name={node}); REQUIRE nodes(not has a{count})"
            empty = empty.place(deployment(f"{node}-{count}", replicas=count), rules=rules).cluster
    first, second, *_ = texts(tree(empty.drain(each="zone")), "item")
    assert first.startswith("Pending without zone-a: default/node-1-8-")
    assert second.startswith("Pending without zone-b: default/node-2-8-")


def test_violations(empty):
    cluster = empty.label("node-1", "disk=ssd").place("SELECT nodes(disk=ssd)", name="db").cluster
    assert texts(tree(cluster.violations()), "title") == ["✓ No running pod breaks a hard rule"]
    report = cluster.label("node-1", "disk-").violations()
    picture = tree(report)
    assert cards(picture)[0] == "node-1 ! db"
    assert texts(picture, "item")[0].startswith("default/db-0 on node-1: Kubernetes leaves it")
    assert rows(report, "name", "rule") == [["db-0", "SELECT nodes(disk=ssd)"]]


def test_suggestions(empty):
    assert texts(tree(empty.suggest(WEB)), "title") == ["✓ default/web-0 fits as it is"]
    report = empty.taint(["node-1", "node-2"], "gpu:NoSchedule").suggest(WEB)
    assert "add: TOLERATE taints(gpu:NoSchedule)" in texts(tree(report), "item")[0]
    assert rows(report, "suggestion", "action")[0] == [1, "tolerate"]


def test_hostile_names_stay_text():
    cluster = hostile_cluster()
    reports = [cluster.capacity(WEB), cluster.rollout(WEB), cluster.suggest(WEB)]
    reports += [cluster.drain(each="zone"), cluster.drain(HOSTILE), cluster.violations()]
    for report in reports:
        picture = tree(report)
        assert HOSTILE in text(picture)
        assert picture.find(".//img") is None
