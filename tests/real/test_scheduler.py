"""karl decides as the real kube-scheduler does. `Twins.place` compares every decision in full;
what a test asserts on top shows that its case does turn on the rule that it names.
"""

import random
from functools import partial

import pytest

from support.control_plane import ControlPlane
from support.scenarios.stateless import random_node, random_pod
from support.scheduler import Twins, container, node, pod, service

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
OVERHEAD = {"cpu": "250m", "memory": "120Mi"}
SANDBOXED = {"runtimeClassName": "sandbox", "overhead": OVERHEAD}


@pytest.fixture(scope="module")
def twins():
    """With a control plane of its own, since a scheduler sees all that other tests leave behind."""
    sandbox = {"metadata": {"name": "sandbox"}, "handler": "x", "overhead": {"podFixed": OVERHEAD}}
    with ControlPlane() as kube:
        kube.expect("POST", "/apis/node.k8s.io/v1/runtimeclasses", sandbox)
        yield partial(Twins, kube)


def nodes_in(zones, **room):
    """A node for each letter, which is its zone; "-" is none."""
    return [node(f"n{i}", {} if z == "-" else {ZONE: z}, **room) for i, z in enumerate(zones)]


def scores_of(decision, plugin):
    return [scores[plugin] for _, scores in sorted(decision["scores"].items())]


def test_one_pod_must_match_all_affinity_terms(twins):
    others = [
        pod("only-app", labels={"app": "db"}, nodeName="n0"),
        pod("only-tier", labels={"tier": "back"}, nodeName="n0"),
        pod("both", labels={"app": "db", "tier": "back"}, nodeName="n2"),
        pod("only-role", labels={"role": "x"}, nodeName="n2"),
    ]
    both = twins(nodes_in("aabb-") + others)
    rules = "REQUIRE pods(app=db) on zone; REQUIRE pods({}) on zone"
    assert both.place(pod("web", rules.format("tier=back")))[0]["feasible"] == ["n2", "n3"]
    assert both.place(pod("web", rules.format("role=x")))[0]["feasible"] == []
    # No pod matches both terms, so one that does so itself is the first of its kind.
    first, second = both.place(pod("web", rules.format("role=x"), {"app": "db", "role": "x"}), 2)
    assert (len(first["feasible"]), len(second["feasible"])) == (4, 2)


def test_min_domains(twins):
    both = twins(nodes_in("aabbc-"))
    for app, options, running in [
        ("enough", "minDomains=3", 8),
        ("short", "minDomains=4", 3),
        ("skewed", "minDomains=4 maxSkew=2", 6),
        ("narrowed", f"minDomains=3; AVOID nodes({ZONE}=c)", 2),
    ]:
        decisions = both.place(pod(app, f"SPREAD pods(self) on zone {options}"), 8)
        assert sum(each["message"] is None for each in decisions) == running


def test_pod_affinity_scores_are_scaled_in_floating_point(twins):
    weights = [29, 57, 58, 100]
    others = [pod(f"w{weight}", nodeName=f"n{i}") for i, weight in enumerate(weights, 1)]
    rules = ";".join(f"PREFER pods(app=w{weight}) on node weight={weight}" for weight in weights)
    (decision,) = twins(nodes_in("aaaaa") + others).place(pod("web", rules))
    assert scores_of(decision, "InterPodAffinity") == [0, 2 * 28, 2 * 56, 2 * 57, 2 * 100]


def test_spread_scores_are_rounded_once_to_the_nearest(twins):
    others = [pod(f"p{i}", labels={"app": "web"}, nodeName=f"n{n}") for i, n in enumerate("122")]
    both = twins(nodes_in("abc") + others)
    first, *_ = both.place(pod("web", "BALANCE pods(self) on zone"), 6)
    # ln 5 is 1.6, so the sums 0, 1.6 and 3.2 become 0, 2 and 3.
    assert scores_of(first, "PodTopologySpread") == [200, 2 * 33, 0]
    both.place(pod("web", "BALANCE pods(self) on zone maxSkew=2; BALANCE pods(self) on node"), 12)


def test_requests_are_added_up_before_they_are_rounded(twins):
    both = twins([node("n0", cpu="3m", memory="3"), node("n1", cpu="2m"), node("n2", memory="2")])
    halves = [container(name, cpu="1500u", memory="1500m") for name in "ab"]
    both.place(pod("small", containers=halves), 2)
    thirds = [container(name, memory="600m") for name in "abc"]
    assert "n2" in both.place(pod("smaller", containers=thirds))[0]["feasible"]


def test_overhead(twins):
    both = twins(nodes_in("ab", cpu="2"))
    decisions = both.place(pod("web", containers=[container(cpu="500m")], **SANDBOXED), 9)
    assert len(decisions) == 4 + 1
    assert len(both.place(pod("idle", **SANDBOXED), 9)) == 4 + 1


@pytest.mark.parametrize(
    ("resources", "requests", "extra", "running"),
    [
        ({"requests": {"cpu": "1", "memory": "1Gi"}}, {"cpu": "100m"}, {}, 6),
        ({"requests": {"cpu": "1"}}, {}, {}, 6),
        ({"requests": {"memory": "8Gi"}}, {"cpu": "100m"}, {}, 4),
        ({"requests": {"cpu": "1"}}, {}, SANDBOXED, 4),
        ({"limits": {"cpu": "1500m"}}, {}, {}, 4),
        ({"limits": {"cpu": "3", "memory": "1Gi"}}, {"cpu": "750m"}, {}, 8),
        ({"requests": {"cpu": "1"}, "limits": {"memory": "1Gi"}}, {"memory": "1Mi"}, {}, 6),
    ],
)
def test_pod_level_resources(twins, resources, requests, extra, running):
    template = pod("web", containers=[container(**requests)], resources=resources, **extra)
    assert len(twins(nodes_in("ab", cpu="3")).place(template, 12)) == running + 1


@pytest.mark.parametrize("extra", [{}, SANDBOXED])
def test_default_requests_beside_pod_level_ones(twins, extra):
    both = twins(nodes_in("abc", cpu="4", memory="4Gi"))
    for containers in [container("a"), container("b", memory="64Mi")], [container("a")]:
        whole = {"requests": {"cpu": "500m"}}
        assert len(both.place(pod("web", containers=containers, resources=whole, **extra), 4)) == 4


def test_bounds_that_are_no_integers(twins):
    both = twins([node(f"n{i}", {"gen": gen}) for i, gen in enumerate(["1", "3", "3.5", "4"])])

    def above(bound):
        return {"matchExpressions": [{"key": "gen", "operator": "Gt", "values": [bound]}]}

    def required(*bounds):
        terms = {"nodeSelectorTerms": list(map(above, bounds))}
        return {"requiredDuringSchedulingIgnoredDuringExecution": terms}

    def decide(affinity):
        return both.place(pod("web", affinity={"nodeAffinity": affinity}))[0]

    assert decide(required("2.5"))["feasible"] == []
    assert decide(required("2.5", "2"))["feasible"] == ["n1", "n3"]
    preferred = {
        "preferredDuringSchedulingIgnoredDuringExecution": [
            {"weight": 1, "preference": above("2.5")}
        ]
    }
    # Scoring fails, but with one feasible node there is none.
    assert decide(preferred | required("3"))["feasible"] == ["n3"]
    assert "PreScore" in decide(preferred)["message"]


def constraint(key, skew, is_hard, **more):
    action = "DoNotSchedule" if is_hard else "ScheduleAnyway"
    return {"topologyKey": key, "maxSkew": skew, "whenUnsatisfiable": action, **more}


@pytest.mark.parametrize(
    ("defaults", "feasible", "is_scored"),
    [
        (None, 6, True),
        ([], 6, False),
        ([constraint(ZONE, 1, False), constraint(HOST, 2, False)], 6, True),
        ([constraint(ZONE, 1, True)], 5, False),
        ([constraint(ZONE, 2, True, minDomains=4), constraint(HOST, 1, False)], 5, True),
    ],
)
def test_default_constraints(twins, defaults, feasible, is_scored):
    both = twins([*nodes_in("aaabc-"), service("web")], defaults)
    first, *_ = both.place(pod("web"), 8)
    assert len(first["feasible"]) == feasible
    assert ("PodTopologySpread" in first["scores"]["n0"]) == is_scored
    both.place(pod("unserved"), 2)
    both.place(pod("web", "BALANCE pods(self) on node"), 2)


@pytest.mark.parametrize("seed", range(10))
def test_generated_clusters_replica_after_replica(twins, seed):
    dice = random.Random(seed)
    # Past 64 nodes, a set of them takes more than one word.
    nodes = [random_node(dice, i) for i in range(70 if seed == 0 else dice.randint(5, 16))]
    both = twins([*nodes, service("web"), service("db")])
    decisions = []
    for revision in range(8):
        template = random_pod(dice, revision)
        template["spec"] |= SANDBOXED if dice.random() < 0.2 else {}
        decisions += both.place(template, dice.randint(3, 9), seed)
    assert any(each["scores"] for each in decisions)


@pytest.mark.parametrize("seed", [None, 1])
def test_long_runs_of_feasible_nodes(twins, seed):
    """Scores are gathered 64 nodes at a time where all are feasible, and else one by one."""
    dice = random.Random(0)
    nodes = [random_node(dice, index) for index in range(100, 300)]
    for each in nodes[:140]:
        each["spec"]["taints"] = [t for t in each["spec"]["taints"] if t["effect"] != "NoSchedule"]
    del nodes[70]["metadata"]["labels"][HOST]
    both = twins([*nodes, service("web")])
    for app, rules in [
        ("web", ""),
        ("db", "PREFER pods(app=web) on rack; REPEL pods(self) on node; PREFER nodes(gen > 2)"),
        ("cache", "TOLERATE taints(spot); AVOID pods(self) on node"),
        ("queue", "BALANCE pods(self) on node; BALANCE pods(has app) on zone"),
    ]:
        template = pod(app, rules, {"app": app}, containers=[container(cpu="700m")])
        assert all(len(each["scores"]) > 128 for each in both.place(template, 4, seed))
