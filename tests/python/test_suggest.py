"""What `suggest` offers, in which order, and that it works."""

import random

import pytest

import karl
from support.lint_cases import ZONE, deployment
from support.lint_clusters import node, pod
from support.whatifs import (
    APART,
    EVEN,
    containers,
    owned,
    priority_class,
    random_objects,
    random_rules,
    running,
    sized,
    small,
)


def web(replicas, cpu, **more):
    return deployment(replicas, pod={"containers": containers(cpu)}, **more)


def actions(report):
    return [" ".join(c["action"] for c in each["changes"]) for each in report.suggestions]


def advice(report):
    return [[c["add"] or c["detail"] for c in each["changes"]] for each in report.suggestions]


def test_suggestions_come_mildest_first():
    cluster = small().label("node-1", "disk=ssd").taint("node-1", "gpu=yes:NoSchedule")
    report = cluster.cordon("node-3").suggest("SELECT nodes(disk=ssd, kubernetes.io/os=linux)")
    assert advice(report) == [
        ["TOLERATE taints(gpu=yes:NoSchedule)"],
        ["PREFER nodes(disk=ssd) weight=100"],
    ]
    assert [each["node"] for each in report.suggestions] == ["node-1", "node-2"]
    assert len(cluster.suggest("SELECT nodes(disk=ssd)", limit=1).suggestions) == 1


def test_suggestions_for_a_spread():
    cluster = small(2).cordon("node-2").place(deployment(2), rules=EVEN).cluster
    assert advice(cluster.suggest("web-1")) == [
        [f"{EVEN} maxSkew=2"],
        ["add a node like node-2 in the zone zone-b"],
        ["BALANCE pods(app=web) on zone"],
        ["uncordon node-2"],
    ]


def test_suggestions_that_are_no_rules():
    assert advice(small().suggest("", requests={"cpu": "9"})) == [["request at most 8 cpu"]]
    guards = [pod(name, "n", APART) for name in ("g1", "g2")]
    _, evictions = advice(karl.Cluster(node("n"), guards).suggest(deployment()))
    assert sorted(evictions) == ["evict default/g1", "evict default/g2"]


def test_running_replicas_must_drop_the_rule_too():
    _, only = small().place(deployment(4), rules=APART).cluster.suggest("web-3").suggestions
    assert (only["changes"][0]["remove"], only["recreate"]) == (APART, True)


def test_only_the_changes_that_are_needed():
    cluster = karl.Cluster(node("n"), pod("db", "n", app="db"))
    report = cluster.suggest("REQUIRE pods(app=db) on node; REQUIRE pods(app=no) on node")
    assert advice(report) == [["PREFER pods(app=no) on node weight=100"]]


def test_nothing_to_suggest():
    fits, full = small().suggest(""), small(max_pods=0).suggest("")
    assert (fits.message, fits.suggestions, full.suggestions) == (None, [], [])
    assert "Too many pods" in full.message


def test_every_suggestion_works_once_it_is_applied():
    checked = 0
    for seed in range(400):
        chance = random.Random(seed)
        cluster = karl.Cluster(*random_objects(chance))
        manifest = karl.apply(deployment(1, labels={"app": "a"}), random_rules(chance, 4))
        report = cluster.suggest(manifest)
        assert (report.message is None) != bool(report.suggestions), seed
        for suggestion in report.suggestions:
            if suggestion["changes"][0]["action"] in ("add-node", "move"):
                continue  # these have tests of their own
            changed, after = manifest, cluster
            for change in suggestion["changes"]:
                changed = karl.apply(changed, change["remove"] or "", mode="remove")
                changed = karl.apply(changed, change["add"] or "")
                if change["action"] == "evict":
                    after = after.remove(change["detail"].removeprefix("evict "))
            decision = after.explain(changed)
            assert len(decision.feasible) == suggestion["feasible"], seed
            assert suggestion["node"] in decision.best, seed
            checked += 1
    assert checked > 100


def test_the_taint_of_a_dying_node_is_never_tolerated():
    cluster = karl.Cluster(
        node("gone", "a", taint="node.kubernetes.io/not-ready"),
        node("going", "a", taint="karpenter.sh/disrupted"),
    )
    assert actions(cluster.cordon("going").suggest(deployment(1))) == ["add-node"]


def test_a_workload_is_asked_about_its_first_pending_replica():
    cluster, workload = small(2), karl.apply(deployment(5), APART)
    report = cluster.suggest(workload)
    assert (report.pod["name"], actions(report)) == ("web-2", ["add-node", "relax"])
    assert not report.suggestions[1]["recreate"]  # as none runs yet
    assert cluster.suggest(karl.apply(deployment(2), APART)).message is None


def test_replicas_that_run_are_not_made_again():
    cluster = karl.Cluster(sized("n", 3)).place(web(2, 1)).cluster
    assert cluster.suggest(web(3, 1)).message is None
    assert "Insufficient cpu" in cluster.suggest(web(4, 1)).message


def test_a_new_node_is_of_the_kind_that_helps():
    nodes = [sized("tiny", 1, "a"), sized("west", 4, "b", pool="x"), sized("east", 4, "c")]
    pods = [running(f"on-{name}", name, 4, kind=None) for name in ("west", "east")]
    only = karl.Cluster(nodes, pods).suggest(web(1, 2), rules="SELECT nodes(pool=x)").suggestions[0]
    assert only["changes"][0]["detail"] == "add a node like west to the pool x in the zone b"
    assert (only["node"], only["feasible"]) == ("west-new-1", 1)


def test_a_new_node_gets_its_daemon_set_pods():
    pods = [running("agent", "n", 2, kind="DaemonSet"), running("bare", "n", 2, kind=None)]
    cluster = karl.Cluster(sized("n", 4), pods)
    assert actions(cluster.suggest(web(1, 2))) == ["add-node"]
    assert actions(cluster.suggest(web(1, 3))) == []


def test_a_daemon_set_needs_room_on_its_own_node():
    cluster = karl.Cluster(sized("full", 2), sized("free", 8), running("api", "full", 2))
    assert advice(cluster.suggest(web(1, 1, kind="DaemonSet"))) == [
        ["move default/api off full; once evicted, it runs on free"]
    ]


def test_only_the_pods_that_are_in_the_way_are_moved():
    pods = [running(name, "full", cpu) for name, cpu in [("a", 1), ("b", 2), ("c", 2), ("d", 1)]]
    cluster = karl.Cluster(sized("full", 6), sized("x", 2), sized("y", 2), pods)
    pinned = "SELECT nodes(kubernetes.io/hostname=full)"
    for cpu, count in [(2, 1), (4, 2)]:
        report = cluster.suggest(web(1, cpu), rules=pinned)
        assert " ".join(["move"] * count) in actions(report)
    assert not any("move" in each for each in actions(cluster.suggest(web(1, 5), rules=pinned)))


def budget(name, allowed):
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": {"app": "api"}}, "maxUnavailable": allowed},
        "status": {"disruptionsAllowed": allowed},
    }


@pytest.mark.parametrize(
    ("objects", "moves"),
    [
        ([running("api", "full", 2), budget("one", 1)], True),
        ([running("api", "full", 2), budget("one", 0)], False),
        ([running("api", "full", 2), budget("one", 1), budget("two", 1)], False),
        ([running("api", "full", 2, kind=None)], False),
        ([running("api", "full", 2, kind="Job")], False),
        ([running("api", "full", 2, f"SELECT nodes({ZONE}=a)")], False),
    ],
)
def test_a_pod_moves_only_if_it_may_and_comes_back(objects, moves):
    cluster = karl.Cluster(sized("full", 2, "a"), sized("free", 8, "b"), objects)
    assert ("move" in actions(cluster.suggest(web(1, 1, kind="DaemonSet")))) == moves


def test_a_daemon_sets_pod_is_not_evicted():
    guard = owned(pod("guard", "n", APART), "DaemonSet")
    assert advice(karl.Cluster(node("n"), guard).suggest(deployment(1))) == []


def test_the_lowest_priority_that_preempts_comes_last():
    batch = running("batch", "n", 3, kind=None)
    batch["spec"]["priority"] = 50
    classes = [
        priority_class("too-low", 10),
        priority_class("polite", 60, preemptionPolicy="Never"),
        priority_class("urgent", 900),
        priority_class("important", 100),
    ]
    cluster = karl.Cluster(sized("n", 4), batch, classes)
    report = cluster.suggest(web(1, 2))
    assert actions(report) == ["add-node", "reduce", "prioritize"]
    assert advice(report)[-1] == [
        "set priorityClassName to important, so that it preempts default/batch"
    ]
    raised = deployment(1, pod={"containers": containers(2), "priorityClassName": "important"})
    assert cluster.explain(raised).to_dict()["preemption"]["victims"] == ["default/batch"]
    assert "by preempting" in cluster.suggest(raised)._repr_html_()


def test_the_control_plane_is_a_last_resort():
    role = "node-role.kubernetes.io/control-plane"
    nodes = [sized("control", 4, taint=role, **{role: ""}), sized("worker", 2)]
    cluster = karl.Cluster(nodes, running("bare", "worker", 2, kind=None))
    assert actions(cluster.suggest(web(1, 1))) == ["add-node", "tolerate"]


def test_a_second_rule_that_the_first_change_puts_in_the_way():
    # Without the selector the spread counts zone c too, which is empty and can't take the pod.
    nodes = [sized("a", 1, "a", pool="x"), sized("b", 4, "b"), sized("c", 1, "c")]
    pods = [pod(f"old-{name}", name, app="web") for name in "ab"]
    report = karl.Cluster(nodes, pods).suggest(web(1, 2), rules=f"SELECT nodes(pool=x); {EVEN}")
    assert ["BALANCE pods(app=web) on zone", "PREFER nodes(pool=x) weight=100"] in advice(report)


def test_work_that_is_long_enough_to_let_other_threads_run():
    report = small(1, 200).suggest(web(30_000, "100m"))
    assert "Insufficient cpu" in report.message
