"""`Cluster.rollout`. tests/real/test_rollout.py holds it to the real controller."""

import itertools
import json

import pytest

import karl
from support.lint_cases import deployment
from support.lint_clusters import pod
from support.whatifs import APART, EVEN, owned, small

BY_REVISION = " matchLabelKeys=[pod-template-hash]"


def web(rules="", replicas=3, **update):
    return karl.apply(deployment(replicas, strategy={"rollingUpdate": update}), rules)


def counts(report):
    return [(step["old"], step["new"]) for step in report.steps]


def test_a_deadlock_names_the_rule():
    report = small().rollout(web(APART))
    assert not report.finished
    assert counts(report) == [(3, 0), (3, 1)]
    assert "3 of 3 must stay available" in report.reason
    assert [(each["rule"], each["alone"]) for each in report.blockers] == [(APART, 3)]
    assert [pod["revision"] for pod in report.pods if pod["node"] is None] == ["new"]
    assert len(report.cluster.to_dict()["pods"]) == 4


@pytest.mark.parametrize(
    ("cluster", "manifest", "options"),
    [
        (small(4), web(APART), {}),
        (small(), web(APART, maxUnavailable=1), {}),
        (small(), web(APART), {"max_unavailable": "34%"}),
        (small(), web(APART, maxSurge=0), {}),
        (small(), web(APART + BY_REVISION), {}),
        (small(), karl.apply(deployment(strategy={"type": "Recreate"}), APART), {}),
    ],
)
def test_ways_out_of_the_deadlock(cluster, manifest, options):
    report = cluster.rollout(manifest, **options)
    assert (report.finished, report.reason, report.message, report.blockers) == (
        True,
        None,
        None,
        [],
    )
    assert list(report.spread["nodes"].values()) == [1, 1, 1]
    assert [pod["revision"] for pod in report.pods] == ["new"] * 3


def test_the_old_pods_rules_still_block():
    relaxed = web("REPEL pods(app=web) on node")
    stuck = small().rollout(relaxed, old=web(APART))
    assert not stuck.finished
    assert "existing pods anti-affinity" in stuck.message
    running = small().place(web(APART)).cluster.rollout(relaxed)
    assert (stuck.assumed, running.assumed) == (True, False)
    assert running.to_dict() | {"assumed": True} == stuck.to_dict()
    assert small().rollout(relaxed).finished


def test_added_rules_are_only_the_new_revisions():
    report = small().rollout(web(), rules="SELECT nodes(a=b)")
    assert [pod["node"] is None for pod in report.pods] == [False, False, False, True]


def test_a_stuck_rollout_goes_on_or_is_undone():
    running = small().place(web(APART)).cluster
    stuck = running.rollout(web(APART), rules="PREFER nodes(a=b)").cluster
    undone = stuck.rollout(web(APART))
    assert (undone.finished, counts(undone)) == (True, [(1, 3), (0, 3)])
    resumed = stuck.rollout(web(APART, maxUnavailable=1), rules="PREFER nodes(a=b)")
    assert (resumed.finished, counts(resumed)[0]) == (True, (3, 1))


def test_the_pods_of_a_dump_are_the_old_ones():
    labels = {"app": "web", "pod-template-hash": "abc"}
    pods = [owned(pod(f"w{n}", f"node-{n}", APART, **labels), name="web-abc") for n in (1, 2, 3)]
    report = small().add(pods).rollout(web())
    assert [pod["name"] for pod in report.pods if pod["revision"] == "old"] == ["w1", "w2", "w3"]
    assert small().add(pods).rollout(web(), namespace="other").finished


@pytest.mark.parametrize(
    ("replicas", "update", "limits"),
    [
        (10, {}, (3, 2)),
        (3, {}, (1, 0)),
        (3, {"maxSurge": "0%", "maxUnavailable": "10%"}, (0, 1)),
        (2, {"maxSurge": "200%", "maxUnavailable": 7}, (4, 2)),
        (0, {}, (0, 0)),
    ],
)
def test_rounding(replicas, update, limits):
    report = small().rollout(web(replicas=replicas, **update))
    assert (report.finished, report.max_surge, report.max_unavailable) == (True, *limits)


def test_the_controllers_steps():
    steps = counts(small().rollout(web(replicas=10)))
    assert steps[:5] == [(10, 0), (10, 3), (8, 3), (8, 5), (3, 5)]


@pytest.mark.parametrize("rules", ["", APART, EVEN, EVEN + BY_REVISION])
def test_every_step_keeps_the_limits(rules):
    for replicas, surge, unavailable in itertools.product(range(1, 8), range(3), range(3)):
        if surge or unavailable:
            manifest = web(rules, replicas, maxSurge=surge, maxUnavailable=unavailable)
            report = small(3, 2).rollout(manifest, seed=replicas)
            floor = min(report.steps[0]["available"], replicas - unavailable)
            assert all(old + new <= replicas + surge for old, new in counts(report))
            assert all(step["available"] >= floor for step in report.steps)
            is_cramped = rules == APART and replicas + (unavailable == 0) > 6
            assert report.finished != is_cramped


def test_only_a_spread_by_revision_ends_even():
    def skews(rules):
        reports = (small().rollout(web(rules, 6), seed=seed) for seed in range(30))
        return {max(each.spread["zones"].values()) - 2 for each in reports}

    assert skews(EVEN + BY_REVISION) == {0}
    assert max(skews(EVEN + " maxSkew=2")) > 0


def test_a_new_count_first_scales_the_old_pods():
    running = small().place(web()).cluster
    assert counts(running.rollout(web(replicas=5)))[0] == (5, 0)
    assert counts(running.rollout(web(), replicas=1))[0] == (1, 0)
    uncounted = web()
    del uncounted["spec"]["replicas"]
    assert running.rollout(uncounted).replicas == 3


def test_too_many_replicas_never_finish():
    report = small().rollout(web(APART, 4, maxUnavailable="100%"))
    assert (report.finished, counts(report)[-1]) == (False, (0, 4))
    assert "all old pods are gone" in report.reason


@pytest.mark.parametrize(
    ("source", "options", "code"),
    [
        (APART, {}, "not-found"),
        (deployment(kind="ReplicaSet"), {}, "not-found"),
        (deployment(kind="StatefulSet"), {"max_surge": 1}, "invalid-argument"),
        ([deployment(), deployment(name="api")], {}, "ambiguous"),
        (web(), {"old": deployment(name="api")}, "not-found"),
        (web(), {"old": deployment(namespace="other")}, "not-found"),
        (web(maxSurge=0, maxUnavailable="0%"), {}, "invalid-number"),
        (web(maxUnavailable="101%"), {}, "invalid-number"),
        (web(maxSurge="1"), {}, "invalid-number"),
        (deployment(strategy={"type": "Canary"}), {}, "invalid-field"),
        (deployment(strategy="Recreate"), {}, "invalid-field"),
        (web(), {"max_surge": -1}, "invalid-argument"),
        (web(), {"max_surge": 0, "max_unavailable": 0}, "invalid-argument"),
    ],
)
def test_bad_input(source, options, code):
    with pytest.raises(karl.KarlError) as raised:
        small().rollout(source, **options)
    assert raised.value.code == code


def test_a_bad_strategy_has_its_place():
    with pytest.raises(karl.KarlError) as raised:
        small().rollout(json.dumps(web(maxSurge="many")))
    assert raised.value.path == "spec.strategy.rollingUpdate.maxSurge"
