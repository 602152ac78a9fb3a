"""What stops the pods that a drain leaves Pending."""

import karl
from support.pictures import deployment

APART = "AVOID pods(app=web) on node"


def stops(pod):
    return [(each["rule"] or each["taint"], each["nodes"]) for each in pod["blockers"]]


def three_replicas():
    cluster = karl.Cluster.generate(zones=2, nodes_per_zone=2).taint("node-4", "gpu:NoSchedule")
    return cluster.place(deployment("web", 3), rules=APART).cluster


def test_the_lost_nodes_are_no_reason():
    for options in ({}, {"crash": True}, {"delete": True}):
        (outage,) = three_replicas().drain("node-1", **options).outages
        assert stops(outage["pods"][0]) == [(APART, 2), ("gpu:NoSchedule", 1)]


def test_each_outage_has_them_for_one_pod_of_a_workload():
    first, second = three_replicas().drain(each="zone").outages
    assert list(map(stops, first["pods"])) == [[(APART, 1), ("gpu:NoSchedule", 1)], []]
    assert list(map(stops, second["pods"])) == [[(APART, 2)]]


def test_only_the_first_ten_workloads_have_them():
    release = [deployment(f"app{index}") for index in range(12)]
    cluster = karl.Cluster.generate().place(release, rules="REQUIRE nodes(@name=node-1)").cluster
    (outage,) = cluster.drain("node-1").outages
    assert [len(pod["blockers"]) for pod in outage["pods"]] == [1] * 10 + [0] * 2


def test_a_node_that_must_stay_has_them():
    kept = three_replicas().shrink().kept
    assert [stops(each["pods"][0]) for each in kept] == [[(APART, 2)]] * 3
