"""`drain` as kubectl does it: budgets, volumes, controllers, crashes and upgrades."""

import pytest

import karl
from support.objects import bound, nodes
from support.releases import APART, budget, of_kind, running

NODES = nodes("a1 b1 c1")
API = of_kind("Deployment", "api", {"replicas": 3}, cpu=1)


def outcomes(report):
    return sorted(pod["outcome"] for outage in report.outages for pod in outage["pods"])


@pytest.mark.parametrize(
    "terms", [{"minAvailable": 3}, {"maxUnavailable": 0}, {"minAvailable": "70%"}]
)
def test_a_budget_without_slack_blocks_the_drain(terms):
    cluster = karl.Cluster(NODES, running(API, "a1 b1 c1"), budget("api", "keep-api", **terms))
    report = cluster.drain("a1")
    assert (report.survives, report.certain, report.outages[0]["blocked"]) == (False, True, 1)
    (pod,) = report.outages[0]["pods"]
    assert (pod["outcome"], pod["budget"]) == ("blocked", "keep-api")
    assert "keep-api" in pod["message"]
    assert {each["node"] for each in report.cluster.to_dict()["pods"]} == {"a1", "b1", "c1"}


def test_a_crash_asks_no_budget():
    cluster = karl.Cluster(NODES, running(API, "a1 b1 c1"), budget("api", maxUnavailable=0))
    report = cluster.drain("a1", crash=True)
    assert (report.survives, report.crash, outcomes(report)) == (True, True, ["moved"])


def test_a_budget_refills_as_replacements_run():
    cluster = karl.Cluster(NODES, running(API, "a1 a1 a1"), budget("api", maxUnavailable=1))
    assert outcomes(cluster.drain("a1")) == ["moved"] * 3
    assert outcomes(cluster.cordon("b1", "c1").drain("a1")) == ["blocked", "blocked", "pending"]


def test_two_budgets_on_one_pod_block_it():
    both = [budget("api", name, maxUnavailable=3) for name in ("one", "two")]
    assert outcomes(karl.Cluster(NODES, running(API, "a1 b1 c1"), both).drain("a1")) == ["blocked"]


def test_a_budget_of_a_planned_release_counts():
    planned = karl.Cluster(NODES).deploy([API, budget("api", minAvailable=3)]).cluster
    assert outcomes(planned.drain(each="node")) == ["blocked"] * 3


def test_a_zonal_volume_does_not_follow_its_pod():
    store = running(of_kind("StatefulSet", "store", {"replicas": 1}, claims="disk"), "a1")
    cluster = karl.Cluster(NODES, store, bound("disk", at="a"))
    report = cluster.drain("a1")
    assert (report.survives, report.certain, outcomes(report)) == (False, True, ["pending"])
    assert "PersistentVolume's node affinity" in report.outages[0]["pods"][0]["message"]
    assert report.cluster.explain("store-0").feasible == []
    assert cluster.add(nodes("a2")).drain("a1").survives


def test_a_template_with_a_node_name_comes_back():
    pinned = of_kind("Deployment", "pinned", {"replicas": 1}, nodeName="a1")
    report = karl.Cluster(NODES, running(pinned, "a1")).drain("a1")
    assert not report.survives
    assert [pod["node"] for pod in report.cluster.to_dict()["pods"]] == ["a1"]


@pytest.mark.parametrize(("retries", "outcome"), [(0, "lost"), (1, "moved")])
def test_a_job_may_run_out_of_retries(retries, outcome):
    job = of_kind("Job", "export", {"backoffLimit": retries}, restartPolicy="Never")
    assert outcomes(karl.Cluster(NODES, running(job, "a1")).drain("a1")) == [outcome]


def on_eviction(action, **condition):
    rule = {"action": action, "onPodConditions": [{"type": "DisruptionTarget"} | condition]}
    return {"podFailurePolicy": {"rules": [rule]}}


@pytest.mark.parametrize(
    ("own", "outcome"),
    [
        (on_eviction("FailJob"), "lost"),
        (on_eviction("FailJob", status="False"), "moved"),
        (on_eviction("Count"), "moved"),
        (on_eviction("Ignore") | {"backoffLimit": 0}, "moved"),
        (on_eviction("FailIndex") | {"backoffLimitPerIndex": 3}, "lost"),
        ({"backoffLimitPerIndex": 0}, "lost"),
        ({"backoffLimitPerIndex": 1}, "moved"),
    ],
)
def test_a_jobs_policy_says_what_an_eviction_costs(own, outcome):
    job = of_kind("Job", "export", own, restartPolicy="Never")
    assert outcomes(karl.Cluster(NODES, running(job, "a1")).drain("a1")) == [outcome]


def test_a_stateful_pod_on_a_dead_node_waits_until_the_node_is_deleted():
    cluster = karl.Cluster(NODES, running(of_kind("StatefulSet", "store", {"replicas": 1}), "a1"))
    assert cluster.drain("a1").survives
    assert not cluster.drain("a1", crash=True).survives
    assert cluster.drain("a1", crash=True, delete=True).survives


def test_rolling_outages_build_on_each_other():
    cluster = karl.Cluster(nodes("a1 b1"), running(API, "a1 a1 b1"))
    alone, in_turn = cluster.drain(each="node"), cluster.drain(each="node", rolling=True)
    assert [outage["moved"] for outage in alone.outages] == [2, 1]
    assert [outage["moved"] for outage in in_turn.outages] == [2, 3]
    assert (in_turn.survives, in_turn.rolling) == (True, True)
    assert not any(node["cordoned"] for node in in_turn.cluster.to_dict()["nodes"])


def test_a_pod_that_waits_for_its_node_is_an_outage_in_an_upgrade():
    cluster = karl.Cluster(NODES, running(karl.apply(API, APART), "a1 b1 c1"))
    assert outcomes(cluster.drain(each="node", rolling=True)) == ["pending"] * 3


def test_rolling_needs_each():
    with pytest.raises(karl.KarlError, match="each"):
        karl.Cluster(NODES).drain("a1", rolling=True)
