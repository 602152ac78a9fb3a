"""The fix for a workload that gets stuck, as `deploy`, `rollout`, `suggest` and lint give it."""

import copy

import pytest

import karl
from support.lint_cases import deployment, levels
from support.whatifs import APART, containers, priority_class, running, sized

PORT = {"ports": [{"containerPort": 443, "hostPort": 443}]}
LET_ONE_GO = "set strategy.rollingUpdate to maxUnavailable: 1"


def web(replicas, cpu=1, kind="Deployment", port=False, **spec):
    pod = {"containers": containers(cpu, **(PORT if port else {}))}
    return deployment(replicas, kind=kind, pod=pod, **spec)


def next_version(workload):
    changed = copy.deepcopy(workload)
    changed["spec"]["template"]["spec"]["containers"][0]["image"] += ":2"
    return changed


def nodes(count, cpu=4):
    return [sized(f"n{index}", cpu) for index in range(count)]


def having(workload, *objects):
    return karl.Cluster(*objects).deploy(workload).cluster


def fix(cluster, workload):
    changes = cluster.deploy(workload).workloads[0]["fix"]
    return changes and [f"{each['action']}: {each['add'] or each['detail']}" for each in changes]


def quota(**hard):
    kind = {"apiVersion": "v1", "kind": "ResourceQuota"}
    return kind | {"metadata": {"name": "team"}, "spec": {"hard": hard}}


def test_what_is_not_stuck_has_no_fix():
    assert fix(karl.Cluster(nodes(1)), web(2)) is None


@pytest.mark.parametrize(
    ("workload", "objects"),
    [
        (web(2, port=True), nodes(2)),
        (karl.apply(web(2), APART), nodes(2)),
        (web(2, 3), nodes(2)),
        (web(2), [*nodes(2), quota(pods="2")]),
    ],
)
def test_an_update_without_room_needs_another_strategy(workload, objects):
    cluster, update = having(workload, objects), next_version(workload)
    assert fix(cluster, update) == [f"strategy: {LET_ONE_GO}"]
    assert cluster.rollout(update).fix[0]["detail"] == LET_ONE_GO
    for report in (cluster.deploy(update), cluster.rollout(update), cluster.suggest(update)):
        assert LET_ONE_GO in report._repr_html_()
    first = cluster.suggest(update).suggestions[0]
    assert (first["changes"][0]["detail"], first["node"]) == (LET_ONE_GO, None)
    for each in (cluster, karl.Cluster(objects)):
        assert levels(karl.lint(update, cluster=each)) == ["error rollout-deadlock"]

    update["spec"]["strategy"] = {"rollingUpdate": {"maxUnavailable": 1}}
    assert cluster.deploy(update).ok
    assert karl.lint(update, cluster=cluster) == []


def test_a_daemon_set_that_surges_onto_its_own_port():
    surge = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    agent = web(1, kind="DaemonSet", port=True, updateStrategy=surge)
    words = "set updateStrategy.rollingUpdate to maxSurge: 0 and maxUnavailable: 1"
    assert fix(having(agent, nodes(2)), next_version(agent)) == [f"strategy: {words}"]
    [finding] = karl.lint(agent, cluster=karl.Cluster(nodes(2)))
    assert (finding.code, finding.hint) == ("rollout-deadlock", words)
    assert "free ports" in finding.message


def test_recreate_is_the_last_resort():
    old = karl.apply(web(2), "SELECT nodes(kubernetes.io/hostname=n0); AVOID pods(v=2) on node")
    new = karl.apply(web(2), "SELECT nodes(kubernetes.io/hostname=n0)")
    new["spec"]["template"]["metadata"]["labels"] = {"app": "web", "v": "2"}
    assert "Recreate" in fix(having(old, nodes(1)), new)[0]


def test_a_stateful_sets_stuck_pod_has_to_be_deleted():
    cluster = having(web(2, 9, "StatefulSet"), nodes(1))
    assert fix(cluster, web(2, 1, "StatefulSet")) == [
        "delete: delete the pod default/web-0, so that it is made from the new template"
    ]


def test_more_quota():
    cluster = karl.Cluster(nodes(2), quota(**{"requests.cpu": "2", "pods": "3"}))
    assert fix(cluster, web(5, "500m")) == [
        "raise-quota: raise pods in the quota team to 5",
        "raise-quota: raise requests.cpu in the quota team to 2500m",
    ]


def test_as_many_nodes_as_all_replicas_need():
    assert fix(karl.Cluster(nodes(1)), web(7, 2)) == ["add-node: add 3 nodes like n0"]


def test_a_remedy_must_serve_every_replica():
    cluster = karl.Cluster(nodes(1), sized("spot", 4, taint="spot"))
    assert fix(cluster, web(2, 4)) == ["tolerate: TOLERATE taints(spot:NoSchedule)"]
    assert fix(cluster, web(3, 4)) == ["add-node: add 2 nodes like n0"]


@pytest.mark.parametrize(
    ("others", "action"),
    [
        ([running("api", "n0", 4), sized("spare", 8)], "move"),
        ([running("bare", "n0", 4, kind=None), priority_class("high", 5)], "prioritize"),
        ([running("bare", "n0", 1, APART, kind=None)], "evict"),
    ],
)
def test_room_for_a_daemon_set(others, action):
    [only] = fix(karl.Cluster(nodes(1), others), web(1, kind="DaemonSet"))
    assert only.startswith(f"{action}: ")


def test_a_cordoned_node_is_opened_where_no_other_will_do():
    pinned = karl.apply(web(1), "SELECT nodes(kubernetes.io/hostname=n0)")
    assert fix(karl.Cluster(nodes(1)).cordon("n0"), pinned) == ["uncordon: uncordon n0"]


def test_there_may_be_no_fix():
    cluster = karl.Cluster(nodes(1), running("bare", "n0", 4, kind=None))
    assert fix(cluster, web(1, kind="DaemonSet")) is None


def test_lint_finds_an_update_that_no_strategy_saves():
    [finding] = karl.lint(web(2, 9), cluster=having(web(2), nodes(2)))
    assert "Insufficient cpu" in finding.message
    assert "no change of strategy" in finding.hint


def test_lint_leaves_a_workload_that_never_fits_to_place():
    assert karl.lint(web(2, 9), cluster=karl.Cluster(nodes(2))) == []
