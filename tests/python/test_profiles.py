"""A KubeSchedulerConfiguration among the sources."""

import pytest

import karl
from support.objects import (
    ZONE,
    deployment,
    doubts,
    feasible,
    homes,
    nodes,
    pod,
    replica,
    scheduler,
)

NODES = nodes("a1 b1")


def configured(plugin, args, **profile):
    return {"pluginConfig": [{"name": plugin, "args": args}], **profile}


def cluster(*profiles, **fields):
    return karl.Cluster(NODES, scheduler(*profiles, **fields))


def scores(of, source, plugin):
    return [each.get(plugin) for each in of.explain(source).to_dict()["scores"].values()]


MOST = {"scoringStrategy": {"type": "MostAllocated", "resources": [{"name": "cpu"}]}}
PACKER = configured("NodeResourcesFit", MOST, schedulerName="packer")


def test_each_pod_of_one_call_goes_by_its_own_profile():
    both = [
        deployment("spread", 2, cpu=1),
        *(pod(name, cpu=1, schedulerName="packer") for name in "xyz"),
    ]
    placed = cluster(PACKER).place([*both, pod("last", cpu=1)])
    assert (homes(placed), doubts(placed)) == (["a1", "b1", "a1", "a1", "a1", "b1"], [])


def test_a_later_configuration_adds_profiles_and_replaces_those_of_one_name():
    busy = cluster(PACKER).add(replica("web", "b1", cpu=2))
    packed = pod("p", cpu=1, schedulerName="packer")
    assert scores(busy.add(scheduler()), packed, "NodeResourcesFit") == [25, 75]
    assert homes(busy.add(scheduler({"schedulerName": "packer"})).place(packed)) == ["a1"]


def test_a_shape_scores_by_its_line():
    shape = [{"utilization": 0, "score": 0}, {"utilization": 50, "score": 10}]
    strategy = {
        "type": "RequestedToCapacityRatio",
        "resources": [{"name": "cpu"}],
        "requestedToCapacityRatio": {"shape": shape},
    }
    busy = cluster(configured("NodeResourcesFit", {"scoringStrategy": strategy})).add(
        replica("web", "b1", cpu=2)
    )
    assert scores(busy, pod("p", cpu=1), "NodeResourcesFit") == [50, 100]


TAINTS = [{"name": "TaintToleration"}]


@pytest.mark.parametrize(
    ("plugins", "filters", "score"),
    [
        ({}, True, 300),
        ({"multiPoint": {"disabled": TAINTS}}, False, None),
        ({"filter": {"disabled": TAINTS}}, False, 300),
        ({"score": {"disabled": [{"name": "*"}]}}, True, None),
        ({"score": {"enabled": [TAINTS[0] | {"weight": 7}]}}, True, 700),
        ({"filter": {"disabled": [{"name": "*"}], "enabled": TAINTS}}, True, 300),
    ],
)
def test_plugins_are_disabled_and_weighted(plugins, filters, score):
    own = cluster({"plugins": plugins})
    assert feasible(own.taint("a1", "x:NoSchedule"), pod("p")) == ("b1" if filters else "a1 b1")
    assert scores(own, pod("p"), "TaintToleration") == [score, score]


def test_preemption_can_be_disabled():
    fillers = [replica(name, name, cpu=4, priority=-1) for name in ("a1", "b1")]
    gentle = cluster({"plugins": {"postFilter": {"disabled": [{"name": "*"}]}}})
    assert homes(gentle.add(fillers).place(pod("p", cpu=1))) == [None]
    assert homes(cluster().add(fillers).place(pod("p", cpu=1))) == ["a1"]


def added(rules):
    affinity = karl.compile(rules)["affinity"]["nodeAffinity"]
    return cluster(configured("NodeAffinity", {"addedAffinity": affinity}))


def test_added_affinity():
    assert homes(added(f"REQUIRE nodes({ZONE}=b)").place(deployment("web", 2))) == ["b1", "b1"]
    assert scores(added(f"PREFER nodes({ZONE}=b)"), pod("p"), "NodeAffinity") == [0, 200]
    rejected = added(f"REQUIRE nodes({ZONE}=b)").explain(pod("p")).to_dict()["rejected"]
    assert [each["reason"] for each in rejected["a1"]] == [
        "node(s) didn't match scheduler-enforced node affinity"
    ]


def test_default_constraints_may_be_hard():
    hard = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
    args = {"defaultingType": "List", "defaultConstraints": [hard]}
    strict = cluster(configured("PodTopologySpread", args)).cordon("b1")
    assert homes(strict.place(deployment("web", 2))) == ["a1", None]
    assert homes(strict.place([pod("x"), pod("y")])) == ["a1", "a1"]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({}, ""),
        ({"ignoredResources": ["example.com/gpu"]}, "a1 b1"),
        ({"ignoredResourceGroups": ["example.com"]}, "a1 b1"),
    ],
)
def test_ignored_resources(args, expected):
    greedy = pod("p", containers=[{"resources": {"limits": {"example.com/gpu": 1}}}])
    assert feasible(cluster(configured("NodeResourcesFit", args)), greedy) == expected


@pytest.mark.parametrize(
    ("args", "verb", "expected"),
    [
        ({}, "REQUIRE", [0, 200]),
        ({"hardPodAffinityWeight": 0}, "REQUIRE", [None, None]),
        ({}, "PREFER", [0, 200]),
        ({"ignorePreferredTermsOfExistingPods": True}, "PREFER", [None, None]),
    ],
)
def test_what_the_rules_of_running_pods_count_for(args, verb, expected):
    fan = replica("fan", "b1", **karl.compile(f"{verb} pods(app=p) on zone"))
    assert (
        scores(cluster(configured("InterPodAffinity", args)).add(fan), pod("p"), "InterPodAffinity")
        == expected
    )


@pytest.mark.parametrize(
    ("own", "codes"),
    [
        (cluster(extenders=[{"filterVerb": "filter"}]), ["scheduler-name"]),
        (
            cluster({"plugins": {"filter": {"enabled": [{"name": "Coscheduling"}]}}}),
            ["scheduler-name"],
        ),
        (cluster({"plugins": {"multiPoint": {"enabled": [{"name": "PrioritySort"}]}}}), []),
        (cluster(PACKER, extenders=[{"filterVerb": "filter"}]), []),
    ],
)
def test_code_that_karl_does_not_know_is_a_doubt_for_its_own_pods(own, codes):
    assert doubts(own.place(pod("p"))) == codes
