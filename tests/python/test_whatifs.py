"""Capacity, drain and violations: examples, and agreement with `place` and `explain`."""

import json
import random

import pytest

import karl
from support import ROOT
from support.lint_cases import ZONE, deployment
from support.lint_clusters import node, pod, three_zones
from support.whatifs import APART, EVEN, owned, random_objects, random_rules, small

SEEDS = range(150)


def test_capacity_says_what_stops_the_next_replica():
    cluster = small(2, 2).taint("node-4", "gpu:NoSchedule")
    report = cluster.capacity(deployment(), rules=APART)
    assert (report.replicas, report.limited) == (3, False)
    assert report.spread["zones"] == {"zone-a": 2, "zone-b": 1}
    blockers = [(each["rule"], each["taint"], each["alone"]) for each in report.blockers]
    assert blockers == [(APART, None, 3), (None, "gpu:NoSchedule", 1)]
    assert report.cluster.capacity(deployment(), rules=APART).replicas == 0
    assert cluster.to_dict()["pods"] == []


def test_capacity_by_room_and_by_limit():
    report = small().capacity("", requests={"cpu": "3"})
    assert (report.replicas, report.blockers[0]["reason"]) == (6, "Insufficient cpu")
    report = small().capacity("", limit=7)
    assert (report.replicas, report.limited, report.message) == (7, True, None)


def test_capacity_of_a_pod_and_of_a_daemon_set():
    one = pod("one", "node-1")
    assert small(max_pods=3).add(one).capacity(one).replicas == 2
    report = small(max_pods=1).add(one).capacity(deployment(kind="DaemonSet"))
    assert (report.replicas, report.limited) == (2, False)
    assert "Too many pods" in report.message


def test_capacity_is_what_place_runs():
    for seed in SEEDS:
        chance = random.Random(seed)
        cluster = karl.Cluster(*random_objects(chance))
        pods = {"source_or_rules": random_rules(chance), "labels": {"app": "a"}}
        placed = cluster.place(**pods, replicas=20)
        assert cluster.capacity(**pods, limit=20).replicas == len(placed.running), seed


def outcomes(outage):
    return {pod["name"]: pod["outcome"] for pod in outage["pods"]}


def test_a_lost_zone_still_counts_for_a_spread_until_its_nodes_are_deleted():
    cluster = small().place(deployment(), rules=EVEN).cluster
    down = cluster.drain({ZONE: "zone-a"})
    assert (down.survives, outcomes(down.outages[0])) == (False, {"web-0": "pending"})
    assert "topology spread" in down.outages[0]["pods"][0]["message"]
    assert [node["cordoned"] for node in down.cluster.to_dict()["nodes"]] == [True, False, False]
    gone = cluster.drain("node-1", delete=True)
    assert gone.survives
    assert repr(gone.cluster) == "<karl.Cluster: 2 nodes, 3 pods>"
    assert (
        small()
        .place(deployment(), rules=f"{EVEN} nodeTaintsPolicy=Honor")
        .cluster.drain(each="zone")
        .survives
    )


@pytest.mark.parametrize(("delete", "left"), [(False, ["agent", "etcd", "web"]), (True, ["web"])])
def test_only_pods_with_a_controller_move(delete, left):
    pods = [
        owned(pod("agent", "a1"), "DaemonSet"),
        owned(pod("etcd", "a1"), "Node"),
        owned(pod("web", "a1")),
        pod("bare", "a1"),
    ]
    report = karl.Cluster(three_zones(), pods).drain("a1", delete=delete)
    assert outcomes(report.outages[0]) == {"web": "moved", "bare": "lost"}
    assert not report.survives
    assert [each["name"] for each in report.cluster.to_dict()["pods"]] == left


def test_a_placed_daemon_set_does_not_move():
    cluster = small().place(deployment(kind="DaemonSet")).cluster
    assert [outage["pods"] for outage in cluster.drain(each="node").outages] == [[], [], []]


def test_a_pod_that_tolerates_everything_goes_back_to_the_lost_node():
    cluster = small().place(deployment(), rules=f"{APART}; TOLERATE taints(*)").cluster
    (stuck,) = cluster.drain("node-1").outages[0]["pods"]
    assert (stuck["outcome"], stuck["node"]) == ("pending", None)
    assert "tolerates a cordon" in stuck["message"]


def test_a_pod_waits_for_the_one_that_it_requires():
    pods = [
        owned(pod("web", "a1", "REQUIRE pods(app=db) on node"), name="a"),
        owned(pod("db", "a1", app="db"), name="b"),
    ]
    web, db = karl.Cluster(three_zones(), pods).drain("a1").outages[0]["pods"]
    assert web["node"] == db["node"] is not None


def test_each_takes_racks_labels_and_some_of_the_nodes():
    cluster = small(2, 2, racks_per_zone=2).label(["node-1", "node-3"], "pool=a")

    def losses(*nodes, each):
        return {loss["domain"]: loss["nodes"] for loss in cluster.drain(*nodes, each=each).outages}

    assert list(losses(each="rack")) == ["rack-1", "rack-2", "rack-3", "rack-4"]
    assert losses(each="pool") == {"a": ["node-1", "node-3"]}
    assert losses({"pool": "a"}, each="zone") == {"zone-a": ["node-1"], "zone-b": ["node-3"]}


@pytest.mark.parametrize("delete", [False, True])
def test_losses_in_turn_are_those_of_one_at_a_time(delete):
    for seed in SEEDS:
        cluster = karl.Cluster(*random_objects(random.Random(seed)))
        report = cluster.drain(each=["node", "zone"][seed % 2], delete=delete)
        assert report.cluster.to_dict() == cluster.to_dict()
        for outage in report.outages:
            alone = cluster.drain(outage["nodes"], delete=delete)
            assert alone.outages == [outage | {"domain": None}], seed
            for each in outage["pods"]:
                assert each["node"] not in outage["nodes"]
                if each["node"] is None:
                    assert alone.cluster.explain(each["name"]).message == each["message"], seed


def violations(cluster):
    return {
        each["name"]: (each["evicted_after"], [r["rule"] or r["taint"] for r in each["reasons"]])
        for each in cluster.violations().pods
    }


def test_violations_after_labels_and_neighbours_change():
    near, select = "REQUIRE pods(app=db) on node", "SELECT nodes(disk=ssd)"
    pods = [
        pod("db", "n", select, app="db"),
        pod("api", "n", near),
        pod("shy", "n", APART),
        pod("soft", "n", "PREFER nodes(disk=ssd); REPEL pods(app=web) on node"),
    ]
    cluster = karl.Cluster(node("n", disk="ssd"), pods)
    assert violations(cluster) == violations(cluster.cordon("n")) == {}
    assert violations(cluster.label("n", "disk-")) == {"db": (None, [select])}
    assert violations(cluster.label("db", "app=web")) == {
        "api": (None, [near]),
        "shy": (None, [APART]),
    }


def test_a_spread_is_violated_in_its_crowded_domain():
    cluster = small().place(deployment(6), rules=EVEN).cluster
    assert violations(cluster) == violations(cluster.remove("web-0")) == {}
    assert set(violations(cluster.remove("web-0", "web-3", "web-1"))) == {"web-2", "web-5"}


@pytest.mark.parametrize(
    ("rules", "taints", "seconds"),
    [
        ("", ["a:NoExecute"], [0]),
        ("", ["a:NoSchedule"], [None]),
        ("", ["a:PreferNoSchedule"], []),
        ("TOLERATE taints(a)", ["a:NoExecute"], []),
        ("TOLERATE taints(a:NoExecute) seconds=60", ["a:NoExecute"], [60]),
        ("TOLERATE taints(a:NoExecute) seconds=60", ["a:NoExecute", "b:NoExecute"], [0]),
        ("TOLERATE taints(a:NoExecute) seconds=9; TOLERATE taints(*)", ["a:NoExecute"], [9]),
        ("TOLERATE taints(*); TOLERATE taints(a:NoExecute) seconds=9", ["a:NoExecute"], []),
    ],
)
def test_when_a_taint_evicts(rules, taints, seconds):
    cluster = karl.Cluster(node("n"), pod("p", "n", rules)).taint("n", *taints)
    assert [after for after, _ in violations(cluster).values()] == seconds


def test_a_violation_is_what_explain_holds_against_the_pods_own_node():
    for seed in SEEDS:
        nodes, pods = random_objects(random.Random(seed))
        cluster = karl.Cluster(nodes, pods)
        found = {each["name"]: each["reasons"] for each in cluster.violations().pods}
        for each in pods:
            name = each["metadata"]["name"]
            against = cluster.explain(name).rejected.get(each["spec"]["nodeName"], [])
            own = [reason for reason in against if "existing pods" not in reason["reason"]]
            assert found.get(name, []) == own, seed


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda c: c.capacity([deployment(), deployment(name="api")]), "ambiguous"),
        (lambda c: c.capacity("", limit=0), "invalid-argument"),
        (lambda c: c.capacity("AVOID pods(a=b)"), "missing-topology"),
        (lambda c: c.drain(), "invalid-argument"),
        (lambda c: c.drain([]), "not-found"),
        (lambda c: c.drain("node-9"), "not-found"),
        (lambda c: c.drain(each="zoen"), "unknown-topology"),
        (lambda c: c.drain(each="rack"), "not-found"),
        (lambda c: c.drain(each=1), "invalid-argument"),
        (lambda c: c.drain("node-1", delete="yes"), "invalid-argument"),
        (lambda c: c.violations(progress=1), "invalid-argument"),
        (lambda c: c.suggest(), "invalid-argument"),
        (lambda c: c.suggest("nobody"), "not-found"),
    ],
)
def test_bad_input(ask, code):
    with pytest.raises(karl.KarlError) as raised:
        ask(small())
    assert raised.value.code == code


def test_progress_ends_at_the_total():
    cluster = small().place(deployment(9)).cluster
    heard = []
    cluster.drain(each="zone", progress=lambda *update: heard.append(update))
    cluster.violations(progress=lambda *update: heard.append(update))
    assert {("drain", 9 * 20, 9 * 20), ("violations", 9, 9)} <= set(heard)


def without_empty_maps(value):
    """A Lua table without members is written as a list."""
    if isinstance(value, dict):
        return {key: without_empty_maps(item) for key, item in value.items()} or []
    return list(map(without_empty_maps, value)) if isinstance(value, list) else value


def test_lua_gives_the_same_answers(lua):
    calls, answers = [], []
    for seed in range(20):
        chance = random.Random(seed)
        nodes, pods = random_objects(chance)
        web = karl.apply(deployment(labels={"app": "a"}), random_rules(chance, 3))
        for question, subject, options in [
            ("capacity", [web], {"limit": 9, "seed": seed}),
            ("rollout", [web], {"max_surge": "50%"}),
            ("drain", [["n0", "n1"]], {"each": "zone"}),
            ("violations", [], {}),
            ("suggest", [web], {"limit": 3}),
        ]:
            calls.append(json.dumps([nodes + pods, question, *subject, options]))
            report = getattr(karl.Cluster(nodes, pods), question)(*subject, **options)
            answers.append(without_empty_maps(report.to_dict()))
    output = lua.run(str(ROOT / "tests/support/call_whatif.lua"), stdin="\n".join(calls))
    assert list(map(json.loads, output.splitlines())) == answers
