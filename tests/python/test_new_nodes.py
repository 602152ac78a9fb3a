"""New nodes get their DaemonSet pods, and a DaemonSet deletes those of nodes that it has left."""

import pytest

import karl
from support.sizing import daemon_pod, deployment, hosts, node, pod, required, workload

DUMP = [node("a"), daemon_pod("a")]
ON_GPUS = required({"matchExpressions": [{"key": "gpu", "operator": "Exists"}]})


def generated():
    return karl.Cluster.generate(nodes_per_zone=1, capacity={"cpu": 4})


def test_an_added_node_has_less_room_for_its_daemon_pod():
    cluster = karl.Cluster(DUMP).add(node("b"))
    assert hosts(cluster) == ["a", "b"]
    assert len(cluster.place(deployment(4, cpu=2)).running) == 2
    assert cluster.violations().ok


def test_a_generated_cluster_joins_a_dump_in_either_order():
    first, last = generated().add(DUMP), karl.Cluster(DUMP).add(generated())
    assert hosts(first) == hosts(last) == ["a", "node-1"]
    assert first.to_dict()["nodes"] == last.to_dict()["nodes"]
    assert hosts(first.add(pod("web", "a"))) == ["a", "node-1"]


def test_a_generated_node_keeps_its_taints_and_cordon_as_a_source():
    closed = generated().taint("node-1", "gpu=yes:NoSchedule").cordon("node-1")
    joined = karl.Cluster(DUMP).add(closed)
    assert joined.to_dict()["nodes"][1] == closed.to_dict()["nodes"][0]


def test_only_generated_nodes_of_other_names_are_a_source():
    with pytest.raises(karl.KarlError, match="nothing but generated nodes"):
        generated().add(karl.Cluster(DUMP))
    with pytest.raises(karl.KarlError, match='"node-1" has the name of one'):
        generated().add(generated())


def test_a_dump_loads_with_the_pods_that_it_has():
    nodes, pods = [node("a"), node("b")], [daemon_pod("a")]
    assert hosts(karl.Cluster(nodes, pods)) == ["a"]
    assert hosts(karl.Cluster(nodes).add(pods)) == ["a"]
    assert hosts(karl.Cluster(pods).add(nodes)) == ["a"]
    assert hosts(karl.Cluster(node("c")).add(nodes, pods)) == ["a"]
    assert hosts(karl.Cluster(nodes, pods).add(node("b", cpu=8))) == ["a"]


def test_a_node_that_comes_with_a_daemon_pod_runs_already():
    assert hosts(karl.Cluster(DUMP).add(node("b"), daemon_pod("b", name="other"))) == ["a"]


def test_a_placed_daemon_set_follows_its_own_rules():
    placed = karl.Cluster(node("a", gpu="1")).place(workload("DaemonSet", "agent", 1, **ON_GPUS))
    more = node("b"), node("c", gpu="2"), node("d", gpu="2", taints=["x"]), node("e", "1m", gpu="1")
    assert hosts(placed.cluster.add(more)) == ["a", "c", None]


def test_a_hidden_affinity_is_told_from_the_nodes_that_have_a_pod():
    cluster = karl.Cluster(node("a", gpu="1"), node("b"), daemon_pod("a"))
    assert hosts(cluster.add(node("c", gpu="1"), node("d"))) == ["a", "c"]
    alike = karl.Cluster(node("a"), node("b"), daemon_pod("a"))
    assert hosts(alike.add(node("c"))) == ["a", "c"]


def test_a_quota_refuses_a_daemon_pod():
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}}
    cluster = karl.Cluster(DUMP, quota | {"spec": {"hard": {"pods": "2"}}})
    assert hosts(cluster.add(node("b"), node("c"))) == ["a", "b"]


def test_generated_nodes_cast_no_doubt_on_what_the_cluster_recorded():
    stuck = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "no"}
    waiting = pod("web", None, cpu=3) | {"status": {"conditions": [stuck]}}
    report = generated().add(node("a", cpu=1), waiting).explain("web")
    assert (report.feasible, report.certain) == (["node-1"], True)


def test_a_daemon_set_deletes_a_pod_whose_node_stopped_matching():
    selector = {"nodeSelector": {"gpu": "1"}}
    cluster = karl.Cluster(
        node("a", gpu="1"), daemon_pod("a", **selector), pod("web", "a", **selector)
    )
    cluster = cluster.place(workload("DaemonSet", "placed", 1, **ON_GPUS)).cluster
    assert cluster.violations().ok
    found = cluster.label("a", "gpu-").violations().pods
    assert {each["workload"]: each["evicted_after"] for each in found} == {
        "DaemonSet/agent": 0,
        "DaemonSet/placed": 0,
        "ReplicaSet/web": None,
    }
    assert all(each["reasons"] for each in found)


def test_a_no_schedule_taint_leaves_a_daemon_pod_running():
    (found,) = karl.Cluster(DUMP).taint("a", "x:NoSchedule").violations().pods
    assert found["evicted_after"] is None


def test_a_daemon_set_of_the_dump_follows_its_template_though_it_has_no_pod():
    agent = workload("DaemonSet", "agent", 1, **ON_GPUS)
    cluster = karl.Cluster(node("a", gpu="1"), agent)
    assert hosts(cluster) == []
    assert hosts(cluster.add(node("b"), node("c", gpu="2"))) == ["c"]
    assert hosts(generated().label("node-1", "gpu=1").add(node("a", gpu="1"), agent)) == ["node-1"]


def test_a_daemon_sets_template_shows_the_affinity_that_its_pods_hide():
    dump = [node("a", gpu="1"), daemon_pod("a"), workload("DaemonSet", "agent", 1, **ON_GPUS)]
    assert karl.Cluster(dump).violations().ok
    (found,) = karl.Cluster(dump).label("a", "gpu-").violations().pods
    assert (found["evicted_after"], found["reasons"][0]["rule"]) == (0, "REQUIRE nodes(has gpu)")


def test_a_daemon_set_that_cannot_be_read_is_known_by_its_pods():
    assert hosts(karl.Cluster(DUMP, workload("DaemonSet", "agent", "lots")).add(node("b"))) == [
        "a",
        "b",
    ]


def test_a_placed_daemon_set_keeps_the_rules_that_were_added_to_it():
    agent = workload("DaemonSet", "agent", 1)
    placed = karl.Cluster(node("a", gpu="1")).place(agent, rules="SELECT nodes(gpu=1)").cluster
    assert hosts(placed.add(node("b"), node("c", gpu="1"))) == ["a", "c"]
    assert placed.label("a", "gpu-").violations().pods[0]["evicted_after"] == 0
