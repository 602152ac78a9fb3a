"""`grow` and `shrink`."""

import json
import random
from collections import Counter
from itertools import combinations_with_replacement

import pytest

import karl
from support.command_line import run
from support.sizing import ZONE, daemon_pod, deployment, hosts, node, pod, workload

APART = "AVOID pods(self) on node"


def copies(report):
    return Counter(each["like"] for each in report.nodes)


def storage(kind, name, **spec):
    version = "storage.k8s.io/v1" if kind == "CSINode" else "v1"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def disk(name, key, value):
    """A bound claim, and its volume, which only nodes with this label reach."""
    term = {"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}
    volume = storage(
        "PersistentVolume",
        name,
        csi={"driver": "disks", "volumeHandle": name},
        nodeAffinity={"required": {"nodeSelectorTerms": [term]}},
    )
    claim = storage("PersistentVolumeClaim", name, volumeName=name)
    claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    return [volume, claim]


def mounting(name):
    return {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]}


def test_no_node_is_needed_where_the_pods_fit():
    report = karl.Cluster(node("a")).grow(deployment(4))
    assert (report.ok, report.nodes, report.fewest, report.stuck) == (True, [], True, [])
    assert repr(report) == "<karl.Growth: 0 more nodes>"


def test_the_clusters_pending_pods_count_beside_the_sources():
    cluster = karl.Cluster(node("a", pool="web"), [pod(f"p{i}", None, 3) for i in range(2)])
    assert cluster.grow().nodes == [{"name": "a-new-1", "pool": "web", "zone": "a", "like": "a"}]
    report = cluster.grow(deployment(1, cpu=3))
    assert (report.ok, len(report.nodes), len(report.pods)) == (True, 2, 3)
    assert report.cluster.grow(deployment(1, cpu=3, name="next")).nodes[0]["name"] == "a-new-3"


def test_capacity_leaves_room_for_the_clusters_pending_pods():
    cluster = karl.Cluster(node("a"), node("b"))
    assert cluster.capacity(deployment(1, cpu=3)).replicas == 2
    assert cluster.add(pod("early", None, 3)).capacity(deployment(1, cpu=3)).replicas == 1


def test_a_copy_runs_its_models_daemon_and_static_pods():
    own = [daemon_pod("a", 1), pod("proxy-a", "a", 1, "Node/a")]
    report = karl.Cluster(node("a"), own).grow(deployment(6))
    assert copies(report) == {"a": 2}
    assert hosts(report.cluster) == ["a", "a-new-1", "a-new-2"]
    assert "proxy-a-new-2" in {each["name"] for each in report.pods}


def test_a_copy_of_a_node_without_a_daemon_pod_has_none():
    cluster = karl.Cluster(node("a"), node("b"), daemon_pod("a"))
    assert hosts(cluster.grow(deployment(9), like="b").cluster) == ["a"]


def test_the_sources_daemon_set_comes_to_the_new_nodes():
    report = karl.Cluster(node("a")).grow([workload("DaemonSet", "agent", 2), deployment(6)])
    assert (report.ok, hosts(report.cluster)) == (True, ["a", "a-new-1", "a-new-2"])


def test_a_copy_keeps_only_the_taints_that_last():
    dead = node("a", taints=["node.kubernetes.io/unreachable", "gpu"])
    report = karl.Cluster(dead).cordon("a").grow("TOLERATE taints(gpu)")
    new = report.cluster.to_dict()["nodes"][1]
    assert (report.ok, new["taints"], new["cordoned"]) == (True, ["gpu:NoSchedule"], False)


def test_the_fewest_nodes_win_and_then_the_smallest():
    cluster = karl.Cluster(node("s", 2), node("m", 4), node("l", 16)).cordon("s", "m", "l")
    assert copies(cluster.grow(deployment(3))) == {"m": 1}
    assert copies(cluster.grow(deployment(34))) == {"l": 2, "s": 1}
    assert copies(cluster.grow(deployment(8), like={"kubernetes.io/hostname": "s"})) == {"s": 4}


def test_a_spread_needs_nodes_in_each_zone():
    cluster = karl.Cluster([node(zone, zone=zone) for zone in "abc"])
    report = cluster.grow(deployment(36), rules="SPREAD pods(self) on zone")
    assert (report.ok, report.fewest, copies(report)) == (True, True, dict.fromkeys("abc", 2))


def test_the_control_plane_is_copied_only_if_asked_for_or_alone():
    master = node("m", 16, **{"node-role.kubernetes.io/control-plane": ""})
    cluster = karl.Cluster(master, node("w"))
    assert copies(cluster.grow(deployment(28))) == {"w": 2}
    assert copies(cluster.grow(deployment(28), like="m")) == {"m": 1}
    assert copies(karl.Cluster(master).grow(deployment(28))) == {"m": 1}


def test_a_large_pod_behind_many_small_ones_is_not_stuck():
    source = [deployment(8, cpu="100m"), deployment(1, cpu=4, name="large")]
    assert karl.Cluster(node("a")).grow(source).ok


def test_it_says_why_no_number_of_nodes_helps_and_serves_the_rest():
    cluster = karl.Cluster(node("a"), node("b", 8, taints=["gpu"]))
    report = cluster.grow([deployment(2, cpu=6, name="large"), deployment(5)])
    (stuck,) = report.stuck
    assert (report.ok, report.certain, copies(report)) == (False, True, {"a": 1})
    assert (stuck["workload"], stuck["count"]) == ("Deployment/large", 2)
    assert [(each["like"], each["plugin"]) for each in stuck["reasons"]] == [
        ("a", "NodeResourcesFit"),
        ("b", "TaintToleration"),
    ]
    assert repr(report) == "<karl.Growth: 1 more nodes, and not every pod runs>"


def test_no_node_helps_against_a_quota():
    quota = storage("ResourceQuota", "q", hard={"pods": "5"})
    report = karl.Cluster(node("a"), quota).grow(deployment(9))
    assert (report.ok, len(report.nodes), report.refused[0]["count"]) == (False, 1, 4)


def test_a_pool_whose_daemon_pods_do_not_fit_is_the_last_resort():
    agent = workload("DaemonSet", "agent", 3, nodeSelector={"pool": "big"})
    nodes = node("a", 2), node("b", 4, pool="big")
    cluster = karl.Cluster(nodes).place(agent).cluster.add(node("b", 2500e-3, pool="big"))
    report = cluster.grow(deployment(4))
    assert (report.ok, copies(report)) == (True, {"a": 1})


def test_a_zonal_volume_picks_the_zone_and_a_local_one_cannot_follow():
    full = [node("a", 1), node("b", 1, "b", local="b"), pod("x", "a"), pod("y", "b")]
    waiting = pod("db", None, **mounting("data"))
    assert copies(karl.Cluster(full, waiting, disk("data", ZONE, "b")).grow()) == {"b": 1}
    local = karl.Cluster(full, waiting, disk("data", "local", "b")).grow()
    assert (local.ok, local.nodes, local.stuck[0]["name"]) == (False, [], "db")


def test_a_copy_has_its_models_attach_limit():
    limit = storage("CSINode", "a", drivers=[{"name": "disks", "allocatable": {"count": 1}}])
    pods = [[disk(n, ZONE, "a"), pod(n, None, "1m", **mounting(n))] for n in ("x", "y", "z")]
    assert copies(karl.Cluster(node("a"), limit, pods).grow()) == {"a": 2}


def test_nodes_spare_the_victims_of_preemption_but_not_filler_pods():
    urgent = pod("urgent", None, 4, priority=10)
    assert len(karl.Cluster(node("a"), pod("bare", "a", 4, ""), urgent).grow().nodes) == 1
    report = karl.Cluster(node("a"), pod("filler", "a", 4, priority=-1), urgent).grow()
    assert (report.ok, report.nodes, len(report.preempted)) == (True, [], 1)


def test_a_pending_pod_that_karl_cannot_judge_leaves_a_doubt():
    cluster = karl.Cluster(node("a"), pod("db", None, **mounting("unknown")))
    assert (cluster.grow().ok, cluster.grow().certain) == (False, False)
    assert cluster.grow(assume="volumes").ok


@pytest.mark.parametrize("seed", range(12))
def test_no_choice_of_one_node_less_would_do(seed):
    chance = random.Random(seed)
    shapes = [(chance.choice([2, 4, 6]), zone) for zone in "aab"]
    cluster = karl.Cluster([node(f"n{i}", *shape) for i, shape in enumerate(shapes)])
    rules = [APART, "SPREAD pods(self) on zone", ""]
    source = [
        karl.apply(deployment(chance.randint(3, 6), chance.choice([1, 2]), name), rule)
        for name, rule in zip("xy", chance.sample(rules, 2), strict=True)
    ]

    def runs(models):
        names = [f"n{m}-new-{models[: i + 1].count(m)}" for i, m in enumerate(models)]
        added = [node(name, *shapes[m]) for name, m in zip(names, models, strict=True)]
        return cluster.add(added).place(source).ok

    report = cluster.grow(source)
    assert (report.ok, report.fewest) == (True, True)
    assert runs([int(each["like"][1]) for each in report.nodes])
    if report.nodes:
        assert not any(map(runs, combinations_with_replacement(range(3), len(report.nodes) - 1)))


def test_a_large_search_says_that_it_was_not_exhaustive():
    nodes = [node(f"{zone}{cpu}", cpu, zone) for zone in "abc" for cpu in (2, 4, 8)]
    report = karl.Cluster(nodes).grow(deployment(42 + 8 * 30))
    assert (report.ok, report.fewest, len(report.nodes)) == (True, False, 30)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda cluster: cluster.grow(like="c"), 'no node named "c"'),
        (lambda cluster: cluster.grow(like=[]), "no node to copy"),
        (lambda cluster: cluster.grow(replicas=2), '"replicas" is about a workload'),
        (lambda cluster: cluster.shrink("c"), 'no node named "c"'),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(karl.KarlError, match=words):
        call(karl.Cluster(node("a")))


def test_nodes_go_while_the_rest_hold_their_pods():
    names = "abcd"
    cluster = karl.Cluster([[node(n), daemon_pod(n), pod(f"web-{n}", n, 1)] for n in names])
    report = cluster.shrink()
    assert (report.nodes, report.certain) == (["a", "b"], True)
    assert cluster.drain(*report.nodes, delete=True).survives
    assert [each["node"] for each in report.kept] == hosts(report.cluster) == ["c", "d"]
    assert report.kept[0]["pods"][0]["outcome"] == "pending"
    assert cluster.shrink("d", "d").nodes == ["d"]
    assert repr(report) == "<karl.Shrinkage: 2 fewer nodes>"


def test_a_bare_pod_a_zonal_volume_and_the_control_plane_keep_their_nodes():
    master = node("m", **{"node-role.kubernetes.io/control-plane": ""})
    pods = pod("bare", "a", owner=""), pod("db", "b", **mounting("data"))
    cluster = karl.Cluster(master, node("a"), node("b", zone="b"), pods, disk("data", ZONE, "b"))
    report = cluster.shrink()
    assert (report.nodes, [each["node"] for each in report.kept]) == ([], ["a", "b"])
    assert cluster.shrink("m").nodes == ["m"]


def test_a_node_stays_if_karl_cannot_tell():
    cluster = karl.Cluster(node("a"), node("b"), pod("db", "a", **mounting("unknown")))
    report = cluster.shrink("a")
    assert (report.nodes, report.certain, report.kept) == ([], False, [{"node": "a", "pods": []}])
    assert cluster.shrink("a", assume="volumes").nodes == ["a"]


@pytest.mark.parametrize("seed", range(40))
def test_the_nodes_that_can_go_survive_their_drain(seed):
    chance = random.Random(seed)
    nodes = [node(f"n{i}", chance.choice([4, 6]), "ab"[i % 2]) for i in range(8)]
    rules = [APART, "SPREAD pods(self) on zone", "", "", ""]
    source = [
        karl.apply(deployment(chance.randint(1, 3), chance.choice([1, 2, 3]), name), rule)
        for name, rule in zip("wxyz", chance.sample(rules, 4), strict=True)
    ]
    cluster = karl.Cluster(nodes).place(source).cluster
    report = cluster.shrink()
    assert len(report.nodes) + len(report.kept) == 8
    assert all(each["pods"] for each in report.kept)
    assert not report.nodes or cluster.drain(*report.nodes, delete=True).survives


def test_the_commands(tmp_path):
    dump = tmp_path / "cluster.json"
    dump.write_text(json.dumps([node("a"), node("b", 8), pod("big", None, 9)]))
    stuck = run("whatif", "grow", "--cluster", dump, "--check")
    assert stuck.status == 1
    assert "No number of nodes would let 1 pod run" in stuck.out
    generated = "--nodes-per-zone", "1", "--like", "kubernetes.io/os=linux", "--check"
    piped = run("whatif", "grow", *generated, input=json.dumps(deployment(9)).encode())
    assert (piped.status, piped.out.splitlines()[0]) == (
        0,
        "✓ Every pod would run with 1 more node",
    )
    assert "✓ 1 node can go: a" in run("whatif", "shrink", "a", "--cluster", dump).out


def budget(app, **spec):
    spec["selector"] = {"matchLabels": {"app": app}}
    return storage("PodDisruptionBudget", app, **spec) | {"apiVersion": "policy/v1"}


def test_a_budget_keeps_a_node():
    pods = pod("web-a", "a"), pod("web-b", "b")
    cluster = karl.Cluster(node("a"), node("b"), node("c"), pods)
    assert cluster.add(budget("web", minAvailable=1)).shrink("a", "b").nodes == ["a", "b"]
    report = cluster.add(budget("web", minAvailable=2)).shrink()
    assert report.nodes == ["c"]
    assert [each["pods"][0]["outcome"] for each in report.kept] == ["blocked", "blocked"]


def test_a_running_workload_is_brought_to_its_count():
    running = karl.Cluster(node("a")).place(deployment(4)).cluster
    assert running.grow(deployment(4)).nodes == []
    assert copies(running.grow(deployment(8))) == {"a": 1}


def test_an_update_needs_room_for_its_surge():
    running = karl.Cluster(node("a")).place(deployment(2, cpu=2)).cluster
    report = running.grow(deployment(2, cpu="1900m"))
    assert (report.ok, copies(report)) == (True, {"a": 1})


def test_a_stateful_sets_later_pods_count_though_they_are_not_made_yet():
    report = karl.Cluster(node("a")).grow(workload("StatefulSet", "db", 3, 5))
    assert (report.ok, copies(report)) == (True, {"a": 4})


def test_a_daemon_set_of_both_the_cluster_and_the_source_gets_one_pod_on_a_new_node():
    agent = workload("DaemonSet", "agent", 1)
    report = karl.Cluster(node("a")).place(agent).cluster.grow([agent, deployment(6)])
    assert (report.ok, hosts(report.cluster)) == (True, ["a", "a-new-1"])


def test_shrink_keeps_room_for_a_pending_pod_that_fits():
    waiting = karl.Cluster.generate(nodes_per_zone=1, max_pods=1).place("", replicas=2).cluster
    empty = [{"kind": "Node", "metadata": {"name": name}} for name in ("x", "y")]
    report = waiting.add(empty).shrink("x", "y")
    (kept,) = report.kept
    assert len(report.nodes) == 1
    assert [each["outcome"] for each in kept["pods"]] == ["pending"]
    assert all(each["node"] for each in report.cluster.to_dict()["pods"])
