"""The queue, preemption and nominated pods over several decisions."""

import pytest

import karl
from support.objects import deployment, doubts, feasible, homes, node, nodes, pod, replica, thing

CLASSES = [
    thing("PriorityClass", "high", value=100),
    thing("PriorityClass", "middle", value=50),
    thing("PriorityClass", "patient", value=100, preemptionPolicy="Never"),
]
URGENT = pod("urgent", cpu=4, priorityClassName="high")


def cluster(names, *objects, **options):
    return karl.Cluster(nodes(names), CLASSES, objects, **options)


def victims(placement):
    return [(each["name"], each["node"], each["by"]) for each in placement.to_dict()["preempted"]]


def preemption(of, source=URGENT, **options):
    found = of.explain(source, **options).to_dict()["preemption"]
    return found and (found["node"], *(name.split("/")[1] for name in found["victims"]))


def waiting(name, day, nominated=None, **spec):
    made = replica(name, None, {"nominatedNodeName": nominated}, **spec)
    made["metadata"]["creationTimestamp"] = f"2025-01-{day:02}T00:00:00Z"
    return made


def budget(name, selector, allowed=0, **metadata):
    status = {"disruptionsAllowed": allowed}
    spec = {"selector": selector, "minAvailable": 1 - allowed}
    return thing("PodDisruptionBudget", name, metadata, spec=spec, status=status)


def test_a_higher_priority_goes_first_and_so_preempts_nobody():
    placed = cluster("a1").place([pod("plain", cpu=4), URGENT])
    assert (homes(placed), victims(placed)) == ([None, "a1"], [])


def test_equal_priorities_go_in_order_and_a_pending_pod_blocks_nobody():
    placed = cluster("a1").place([pod("x", cpu=3), pod("y", cpu=3), pod("z", cpu=1)])
    assert homes(placed) == ["a1", None, "a1"]


def test_the_clusters_pending_pods_go_first_and_the_oldest_of_them():
    placed = cluster("a1", waiting("young", 9, cpu=4), waiting("old", 1, cpu=4)).place(
        pod("new", cpu=4)
    )
    assert homes(placed) == [None]
    assert [each["name"] for each in placed.to_dict()["freed"]] == ["old"]


def test_a_victim_comes_back_on_another_node():
    placed = cluster(
        "a1 b1", replica("web", "a1", cpu=1), replica("db", "b1", cpu=2, priority=100)
    ).place(URGENT)
    assert (placed.ok, victims(placed)) == (True, [("web", "b1", "default/urgent")])


@pytest.mark.parametrize(
    ("victim", "outcome", "is_ok"),
    [
        (replica("v", "a1", cpu=1), "pending", False),
        (pod("v", cpu=1, nodeName="a1"), "lost", False),
        (replica("v", "a1", cpu=1, priority=-1), "pending", True),
    ],
)
def test_only_a_filler_may_be_left_without_a_node(victim, outcome, is_ok):
    placed = cluster("a1", victim).place(URGENT)
    assert [each["outcome"] for each in placed.to_dict()["preempted"]] == [outcome]
    assert (homes(placed), placed.ok, doubts(placed)) == (["a1"], is_ok, [])


def test_a_victim_preempts_in_its_turn():
    running = [replica("middle", "a1", cpu=4, priority=50), replica("low", "b1", cpu=2)]
    placed = cluster("a1 b1", running, node("c1", 2)).place(
        pod("urgent", cpu=4, only="a1", priorityClassName="high")
    )
    assert victims(placed) == [("middle", "b1", "default/urgent"), ("low", "c1", "default/middle")]
    assert placed.ok


def test_each_replica_preempts_no_more_than_it_needs():
    fillers = [replica(f"filler-{i}", "a1", cpu=1, priority=-i) for i in range(1, 5)]
    placed = cluster("a1", fillers).place(deployment("web", 2, cpu=1))
    assert [name for name, *_ in victims(placed)] == ["filler-4", "filler-3"]


def test_a_displaced_pod_preempts_during_a_drain():
    running = [replica("db", "a1", cpu=4, priority=50), replica("web", "b1", cpu=4)]
    report = cluster("a1 b1", running).drain("a1")
    assert [each["name"] for each in report.to_dict()["outages"][0]["preempted"]] == ["web"]
    assert not report.survives


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("high", ("a1", "v")),
        ("system-node-critical", ("a1", "v")),
        ("middle", None),
        ("patient", None),
    ],
)
def test_who_may_preempt(name, expected):
    full = cluster("a1", replica("v", "a1", cpu=4, priority=50))
    assert preemption(full, pod("p", cpu=4, priorityClassName=name)) == expected


FULL = [replica("x", "a1", cpu=4), replica("y", "b1", cpu=4, priority=50)]


@pytest.mark.parametrize(
    ("protection", "spared"),
    [
        (budget("b", {"matchLabels": {"app": "x"}}), True),
        (
            budget(
                "b", {"matchExpressions": [{"key": "app", "operator": "In", "values": ["w", "x"]}]}
            ),
            True,
        ),
        (
            budget(
                "b", {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["y"]}]}
            ),
            True,
        ),
        (budget("b", {"matchLabels": {"app": "x"}}, allowed=1), False),
        (budget("b", {"matchLabels": {"app": "x", "tier": "web"}}), False),
        (budget("b", {"matchLabels": {"app": "x"}}, namespace="other"), False),
        (budget("b", {}), False),
    ],
)
def test_a_budget_counts_for_more_than_a_priority(protection, spared):
    assert preemption(cluster("a1 b1", FULL, protection)) == (
        ("b1", "y") if spared else ("a1", "x")
    )


def test_a_budget_does_not_stop_preemption():
    assert preemption(cluster("a1", FULL[0], budget("b", {"matchLabels": {"app": "x"}}))) == (
        "a1",
        "x",
    )


def test_room_is_kept_for_nominated_pods_from_all_but_higher_ones():
    nominees = [waiting(name, 1, "a1", cpu=2, priority=50) for name in "xy"]
    held = cluster("a1 b1", nominees)
    assert feasible(held, pod("p", cpu=1)) == "b1"
    assert feasible(held, pod("p", cpu=1, priorityClassName="middle")) == "b1"
    assert feasible(held, pod("p", cpu=1, priorityClassName="high")) == "a1 b1"
    assert feasible(held, name="x") == "a1"


def test_a_nominated_pod_takes_its_node_and_then_holds_no_more():
    placed = cluster("a1 b1", waiting("x", 1, "b1", cpu=2)).place(deployment("web", 3, cpu=2))
    assert [each["node"] for each in placed.to_dict()["freed"]] == ["b1"]
    assert sorted(homes(placed)) == ["a1", "a1", "b1"]


def test_a_nominated_pod_preempts_though_its_like_could_not():
    pods = [
        waiting("first", 1, cpu=4, priority=50),
        waiting("nominee", 2, "a1", cpu=4, priority=50),
    ]
    for each in pods:
        each["metadata"]["ownerReferences"] = []
    placed = cluster("a1", replica("v", "a1", cpu=4), pods).place(pod("p"))
    assert [each["name"] for each in placed.to_dict()["freed"]] == ["nominee"]


def test_a_pod_waits_for_the_victims_that_it_has():
    condition = {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}
    leaving = replica("leaving", "a1", {"conditions": [condition]}, cpu=4)
    leaving["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
    others = [replica("y", "b1", cpu=4, priority=-1), waiting("x", 1, "a1", cpu=4, priority=50)]
    assert preemption(cluster("a1 b1", leaving, others), None, name="x") is None
    assert preemption(cluster("a1 b1", replica("v", "a1", cpu=4), others), None, name="x") == (
        "b1",
        "y",
    )


@pytest.mark.parametrize(("release", "expected"), [("1.36", "a1 b1"), ("1.37", "b1")])
def test_whether_a_gated_pod_holds_room(release, expected):
    gated = waiting("x", 1, "a1", cpu=4, schedulingGates=[{"name": "g"}])
    assert feasible(cluster("a1 b1", gated, kubernetes=release), pod("p", cpu=1)) == expected


def test_without_classes_a_running_pod_shows_what_one_stands_for():
    known = replica("known", "b1", cpu=4, priority=100, priorityClassName="high")
    assert preemption(karl.Cluster(nodes("a1 b1"), FULL[0], known)) == ("a1", "x")


def test_a_dumped_pod_without_a_priority_gets_that_of_its_class():
    running = replica("v", "a1", cpu=4, priorityClassName="high")
    assert preemption(karl.Cluster(node("a1"), running).add(CLASSES)) is None


def ladder(count):
    """One node for each pod, and a priority for each rung."""
    classes = [thing("PriorityClass", f"c{rung}", value=rung) for rung in range(count + 1)]
    return karl.Cluster(nodes(" ".join(f"a{rung}" for rung in range(count))), classes)


def test_a_cascade_ends_with_the_lowest_priority_left_over():
    """Each pod fits only on its own node and on that of the next lower one."""
    running = [
        karl.apply(
            replica(f"p{rung}", f"a{rung}", cpu=4, priority=rung),
            f"REQUIRE nodes(kubernetes.io/hostname in [a{rung}, a{max(rung - 1, 0)}])",
        )
        for rung in range(50)
    ]
    placed = ladder(50).add(running).place(pod("top", cpu=4, only="a49", priorityClassName="c50"))
    moved = [(f"p{rung}", f"a{rung - 1}") for rung in range(49, 0, -1)]
    assert [each[:2] for each in victims(placed)] == [*moved, ("p0", None)]


@pytest.mark.parametrize("priorities", [(0, 1, 2), (2, 1, 0), (1, 1, 1)])
def test_workloads_that_drive_each_other_out_in_a_ring_come_to_rest(priorities):
    release = [
        karl.apply(
            deployment(f"w{index}", 2, priorityClassName=f"c{priority}"),
            f"AVOID pods(app=w{(index + 1) % 3}) on node",
        )
        for index, priority in enumerate(priorities)
    ]
    running = ladder(2).remove("a1")
    for each in release:
        running = running.deploy(each).cluster
    left = {each["workload"] for each in running.to_dict()["pods"] if each["node"]}
    assert left == {f"Deployment/w{priorities.index(max(priorities))}"}
    assert not running.deploy(release).ok
