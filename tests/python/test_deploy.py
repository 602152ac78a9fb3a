"""`deploy`, and what `place` and `rollout` share with it: the controllers, over what runs."""

import pytest

import karl
from support.objects import bound, claim, csi_nodes, node, nodes, quota, storage_class, thing
from support.releases import APART, autoscaler, homes_of, of_kind, running, with_image

NODES = nodes("a1 b1 c1")
API = of_kind("Deployment", "api", {"replicas": 3}, cpu=1)
LONE_API = karl.apply(API, APART)
HOST_PORT = [{"name": "main", "image": "app", "ports": [{"containerPort": 53, "hostPort": 53}]}]


def only(report, *keys):
    (workload,) = report.workloads
    return tuple(workload[key] for key in keys)


def count_pods(report):
    return len(report.cluster.to_dict()["pods"])


def with_spec(manifest, **fields):
    return manifest | {"spec": manifest["spec"] | fields}


@pytest.mark.parametrize("question", ["deploy", "place"])
@pytest.mark.parametrize(
    ("there", "action"),
    [
        (running(LONE_API, "a1 b1 c1"), "unchanged"),
        (running(with_spec(LONE_API, replicas=1), "b1"), "scale"),
        ([], "create"),
    ],
)
def test_a_workload_is_brought_to_its_count(question, there, action):
    report = getattr(karl.Cluster(NODES, there), question)(LONE_API)
    assert report.ok
    assert only(report, "action", "replicas", "ready", "pending", "old") == (action, 3, 3, 0, 0)
    assert sorted(homes_of(report).values()) == ["a1", "b1", "c1"]
    assert sum(pod["kept"] for pod in report.pods) == len(there[2:])
    assert count_pods(report) == 3


def test_scaling_down_removes_pods():
    report = karl.Cluster(NODES, running(API, "a1 b1 c1")).deploy(with_spec(API, replicas=1))
    assert (*only(report, "action", "ready"), count_pods(report)) == ("scale", 1, 1)


def test_a_new_image_replaces_every_pod():
    report = karl.Cluster(NODES, running(API, "a1 b1 c1")).deploy(with_image(API))
    assert (report.ok, *only(report, "action", "ready", "old")) == (True, "update", 3, 0)
    assert not any(pod["kept"] for pod in report.pods)
    assert only(report.cluster.deploy(with_image(API)), "action") == ("unchanged",)


def test_a_stuck_update_says_what_stops_it_and_can_be_rolled_back():
    stuck = karl.Cluster(NODES, running(LONE_API, "a1 b1 c1")).deploy(with_image(LONE_API))
    assert (stuck.ok, stuck.certain, stuck.failed_runs) == (False, True, stuck.runs)
    assert only(stuck, "ok", "pending", "old") == (False, 1, 3)
    reason, blockers = only(stuck, "reason", "blockers")
    assert "no old pod may go" in reason
    assert blockers[0]["rule"] == "AVOID pods(app=api) on node"

    back = stuck.cluster.deploy(LONE_API)
    assert back.ok
    assert homes_of(back) == {"api-0": "a1", "api-1": "b1", "api-2": "c1"}


def test_without_the_stored_template_an_update_is_assumed():
    pods = running(LONE_API, "a1 b1 c1")[2:]
    report = karl.Cluster(NODES, pods).deploy(LONE_API)
    assert (report.ok, *only(report, "action", "assumed")) == (False, "update", True)
    placed = karl.Cluster(NODES, pods).place(LONE_API)
    assert (placed.ok, *only(placed, "action")) == (True, "unchanged")


def test_each_workload_of_a_release_has_its_own_fate():
    giant = of_kind("Deployment", "giant", cpu=9)
    job = of_kind("Job", "migrate", {"parallelism": 2}, restartPolicy="Never")
    report = karl.Cluster(NODES).deploy([API, giant, job, of_kind("DaemonSet", "logs")])
    assert {each["workload"]: (each["ok"], each["pending"]) for each in report.workloads} == {
        "Deployment/api": (True, 0),
        "Deployment/giant": (False, 1),
        "Job/migrate": (True, 0),
        "DaemonSet/logs": (True, 0),
    }
    assert not report.ok


def test_a_namesake_in_another_namespace_is_named():
    cluster = karl.Cluster(NODES, running(LONE_API, "a1 b1 c1", namespace="billing"))
    new = with_image(LONE_API)
    assert only(cluster.deploy(new), "action", "elsewhere") == ("create", "billing")
    with pytest.raises(karl.KarlError, match="billing") as raised:
        cluster.rollout(new)
    assert raised.value.code == "not-found"
    assert not cluster.rollout(new, namespace="billing").finished


@pytest.mark.parametrize("name", ["billing/deploy/api", "billing/Deployment/api"])
def test_a_workload_of_the_cluster_can_be_named(name):
    cluster = karl.Cluster(nodes("a1 b1 c1 d1"), running(LONE_API, "a1 b1 c1", "billing"))
    assert only(cluster.deploy(name), "namespace", "action") == ("billing", "unchanged")
    assert only(cluster.deploy(name, rules="TOLERATE taints(x)"), "action") == ("update",)
    assert len(cluster.place(name, replicas=5).pending) == 1
    assert cluster.explain(name).feasible == ["d1"]
    assert cluster.capacity(name).replicas == 1
    assert cluster.rollout(name).restarted
    with pytest.raises(karl.KarlError, match="shop") as raised:
        cluster.deploy("billing/deploy/shop")
    assert raised.value.code == "not-found"


def test_a_rollout_says_what_it_played():
    there, empty = karl.Cluster(NODES, running(API, "a1 b1 c1")), karl.Cluster(NODES)
    played = [there.rollout(API), there.rollout(with_image(API)), empty.rollout(API)]
    assert [report.assumed for report in played] == [False, False, True]
    assert [report.restarted for report in played[:2]] == [True, False]


def test_the_other_objects_of_a_release_join_the_cluster():
    report = karl.Cluster(NODES).deploy([API, quota({"pods": 2})])
    ready, refused = only(report, "ready", "refused")
    assert (report.ok, ready) == (False, 2)
    assert refused.startswith("exceeded quota: team")


def test_a_limit_range_sizes_pods_that_request_nothing():
    limits = [{"type": "Container", "defaultRequest": {"cpu": 3}, "default": {"cpu": 3}}]
    cluster = karl.Cluster(NODES, thing("LimitRange", "sizes", spec={"limits": limits}))
    report = cluster.deploy(of_kind("Deployment", "worker", {"replicas": 7}))
    assert only(report, "ready", "pending") == (3, 4)


def test_a_quota_stops_the_surge_pod():
    full = quota({"requests.cpu": 3}, {"requests.cpu": 3})
    cluster, new = karl.Cluster(NODES, running(API, "a1 b1 c1"), full), with_image(API)
    report = cluster.rollout(new)
    assert not report.finished
    assert "exceeded quota" in report.refused
    assert only(cluster.deploy(new), "ok", "refused") == (False, report.refused)
    assert cluster.rollout(new, max_unavailable=1).finished


def test_an_autoscaler_sets_the_count_that_the_manifest_lacks():
    scaled, scaler = karl.apply(of_kind("Deployment", "api"), APART), autoscaler("api", 2, 5)
    report = karl.Cluster(NODES).deploy([scaled, scaler])
    assert (report.ok, count_pods(report)) == (True, 2)
    assert only(report, "ready", "autoscaler") == (2, {"min": 2, "max": 5, "fits": 3})
    assert only(karl.Cluster(NODES).deploy([LONE_API, scaler]), "ready") == (3,)


def test_bare_rules_add_pods_and_spread_them():
    first = karl.Cluster.generate(zones=2).place("TOLERATE taints(x)", name="web", replicas=2)
    assert {pod["node"] for pod in first.pods} == {"node-1", "node-4"}
    assert count_pods(first.cluster.place("TOLERATE taints(x)", name="web", replicas=2)) == 4


def test_an_ordered_stateful_set_waits_for_its_first_pod_even_when_mended():
    queue = of_kind("StatefulSet", "queue", {"replicas": 3}, cpu=1)
    stuck = karl.Cluster(NODES).place(queue, rules="SELECT nodes(disk=nvme)")
    assert (stuck.ok, homes_of(stuck)) == (False, {"queue-0": None})
    mended = stuck.cluster.deploy(queue)
    assert (mended.ok, homes_of(mended)) == (False, {"queue-0": None})
    assert stuck.cluster.remove("pod/queue-0").deploy(queue).ok


def test_a_parallel_stateful_set_makes_all_its_pods():
    own = {"replicas": 3, "podManagementPolicy": "Parallel"}
    report = karl.Cluster(NODES).deploy(of_kind("StatefulSet", "queue", own, cpu=9))
    assert only(report, "ready", "pending") == (0, 3)


def test_a_stateful_set_updates_without_surge_down_to_its_partition():
    queue = karl.apply(of_kind("StatefulSet", "queue", {"replicas": 3}), APART)
    cluster, new = karl.Cluster(NODES).deploy(queue).cluster, with_image(queue)
    assert cluster.rollout(new).finished
    staged = with_spec(new, updateStrategy={"rollingUpdate": {"partition": 2}})
    report = cluster.deploy(staged)
    assert report.ok
    assert [pod["name"] for pod in report.pods if not pod["kept"]] == ["queue-2"]
    by_hand = cluster.deploy(with_spec(new, updateStrategy={"type": "OnDelete"}))
    assert only(by_hand, "old") == (3,)


def test_the_claims_of_a_stateful_set_outlive_its_pods():
    queue = of_kind("StatefulSet", "queue", {"replicas": 1, "volumeClaimTemplates": [claim("log")]})
    first = karl.Cluster(NODES, storage_class(), csi_nodes("a1 b1 c1")).deploy(queue, seed=0)
    assert homes_of(first) == {"queue-0": "a1"}
    emptied = first.cluster.deploy(with_spec(queue, replicas=0)).cluster
    assert homes_of(emptied.cordon("a1").deploy(queue)) == {"queue-0": None}


@pytest.mark.parametrize(("surge", "finishes"), [(0, True), (1, False)])
def test_a_host_port_deadlocks_a_daemon_set_that_surges(surge, finishes):
    strategy = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": 1 - surge}}
    dns = of_kind("DaemonSet", "dns", {"updateStrategy": strategy}, containers=HOST_PORT)
    cluster = karl.Cluster(NODES).deploy(dns).cluster
    assert cluster.deploy(with_image(dns)).ok == finishes
    assert cluster.rollout(with_image(dns)).finished == finishes


def test_a_daemon_set_without_a_node_says_why():
    tainted = node("g1", labels={"gpu": "yes"}, taints=[{"key": "gpu", "effect": "NoSchedule"}])
    driver = of_kind("DaemonSet", "driver", nodeSelector={"gpu": "yes"})
    report = karl.Cluster(NODES, tainted).place(driver)
    assert report.pods == []
    assert "no pod" in only(report, "reason")[0]


def test_place_lists_the_blockers_of_only_its_first_stuck_workloads():
    cluster = karl.Cluster.generate(nodes_per_zone=1)
    template = {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "c"}]}}
    spec = {"selector": {"matchLabels": {"app": "a"}}, "template": template}
    stuck = [{"kind": "Deployment", "metadata": {"name": f"w{n}"}, "spec": spec} for n in range(22)]
    placed = cluster.place(stuck, rules="SELECT nodes(a=b)")
    assert [bool(each["blockers"]) for each in placed.workloads] == [True] * 20 + [False] * 2
    assert (placed.ok, placed.certain) == (False, True)
    assert all(pod["message"] for pod in placed.pods)
    assert "Pending" in placed._repr_html_()
    deployed = cluster.deploy(stuck, rules="SELECT nodes(a=b)", runs=1)
    assert all(each["blockers"] for each in deployed.workloads)


def test_old_pods_that_a_scale_up_adds_mount_the_old_volumes():
    before = of_kind("Deployment", "api", {"replicas": 1}, claims="data")
    after = of_kind("Deployment", "api", {"replicas": 3}, nodeName="missing")
    cluster = karl.Cluster(NODES, storage_class(), bound("data", "b"), running(before, "b1"))
    assert [pod["node"] for pod in cluster.deploy(after).pods if pod["node"]] == ["b1"] * 3


def test_suggest_speaks_of_the_pending_pods_own_rules_where_a_change_is_refused():
    before = karl.apply(of_kind("Job", "once"), "SELECT nodes(disk=tape)")
    *objects, waiting = running(before, "a1")
    del waiting["spec"]["nodeName"]
    report = karl.Cluster(NODES, objects, waiting).suggest(of_kind("Job", "once"))
    assert report.suggestions[0]["changes"][0]["remove"] == "SELECT nodes(disk=tape)"
