"""What controllers and the API server make of a template, before the scheduler sees a pod."""

import pytest

import karl
from support.objects import (
    ZONE,
    bound,
    claim,
    csi_nodes,
    deployment,
    doubts,
    feasible,
    homes,
    node,
    nodes,
    none_of,
    pod,
    quota,
    replica,
    stateful_set,
    storage_class,
    thing,
    workload,
)

CLUSTER = karl.Cluster(nodes("a1 b1"))
OPENSHIFT = "openshift.io/node-selector"
KUBERNETES = "scheduler.alpha.kubernetes.io/node-selector"


def refusals(placement):
    return [(each["count"], each["message"]) for each in placement.to_dict()["refused"]]


def refusal(cluster, source):
    return cluster.explain(source).to_dict()["refused"]


def made(cluster, source):
    return len(homes(cluster.place(source)))


def test_a_quota_fills_up_and_is_freed():
    placed = CLUSTER.add(quota({"requests.cpu": "2500m"})).place(deployment("web", 5, cpu=1))
    assert refusals(placed) == [
        (
            3,
            "exceeded quota: team, requested: requests.cpu=1, "
            "used: requests.cpu=2, limited: requests.cpu=2500m",
        )
    ]
    assert (len(homes(placed)), placed.ok, doubts(placed)) == (2, False, [])
    assert made(placed.cluster, deployment("api", 5, cpu=1)) == 0
    assert made(placed.cluster.remove("pod/web-0"), deployment("api", 5, cpu=1)) == 1


def test_a_pending_pod_uses_the_quota_and_another_namespace_does_not():
    elsewhere = pod("far", {"namespace": "other"}, nodeName="a1")
    cluster = CLUSTER.add(quota({"pods": 3}), replica("huge", None, cpu=99), elsewhere)
    assert made(cluster, deployment("web", 5)) == 2


def test_what_a_quota_records_counts_once_in_any_order_of_loading():
    limit, running = quota({"pods": 5}, used={"pods": 3}), replica("old", "a1")
    for cluster in (CLUSTER.add(limit).add(running), CLUSTER.add(running).add(limit)):
        assert made(cluster, deployment("web", 9)) == 2
        assert made(cluster.remove("pod/old"), deployment("web", 9)) == 3
        assert made(cluster, [quota({"pods": 7}), deployment("web", 9)]) == 4


def of_class(operator, *values):
    test = {"scopeName": "PriorityClass", "operator": operator, "values": values}
    return {"scopeSelector": {"matchExpressions": [test]}}


NEAR = karl.compile("PREFER pods(app=db) on zone namespaces=[other]")


@pytest.mark.parametrize(
    ("scope", "inside", "outside"),
    [
        ({"scopes": ["BestEffort"]}, {}, {"cpu": 1}),
        ({"scopes": ["NotBestEffort"]}, {"cpu": 1}, {}),
        ({"scopes": ["Terminating"]}, {"activeDeadlineSeconds": 9}, {}),
        ({"scopes": ["NotTerminating"]}, {}, {"activeDeadlineSeconds": 9}),
        ({"scopes": ["CrossNamespacePodAffinity"]}, NEAR, {}),
        (of_class("In", "high"), {"priorityClassName": "high"}, {}),
        (of_class("DoesNotExist"), {}, {"priorityClassName": "high"}),
    ],
)
def test_the_scope_of_a_quota(scope, inside, outside):
    cluster = CLUSTER.add(quota({"pods": 0}, **scope), thing("PriorityClass", "high", value=1))
    assert (made(cluster, pod("p", **inside)), made(cluster, pod("p", **outside))) == (0, 1)


@pytest.mark.parametrize(
    ("hard", "count"),
    [
        ({"persistentvolumeclaims": 3}, 2),
        ({"requests.storage": "45Gi"}, 3),
        ({"disk.storageclass.storage.k8s.io/requests.storage": "25Gi"}, 1),
        ({"other.storageclass.storage.k8s.io/persistentvolumeclaims": 0, "services": 0}, 5),
    ],
)
def test_a_quota_of_claims_stops_a_stateful_set(hard, count):
    cluster = CLUSTER.add(quota(hard), storage_class(), csi_nodes("a1 b1"), bound("old"))
    assert made(cluster, stateful_set("db", 5, claim("data"))) == count


def limit_range(**item):
    return thing("LimitRange", "limits", spec={"limits": [{"type": "Container", **item}]})


def test_a_limit_range_gives_the_requests_that_a_quota_demands():
    cluster = CLUSTER.add(quota({"limits.cpu": 9}))
    assert refusal(cluster, pod("p")) == "failed quota: team: must specify limits.cpu for: main"
    placed = cluster.place([limit_range(max={"cpu": 3}), deployment("web", 4)])
    assert (homes(placed), refusals(placed)[0][0]) == (["a1", "b1", None], 1)


def test_a_limit_range_spares_the_pods_that_run():
    cluster = CLUSTER.add(replica("old", "a1"), limit_range(default={"cpu": 4}))
    assert homes(cluster.place(deployment("web", 2))) == ["b1", "a1"]


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        (quota({"requests.storage": "10Gi"}), None),
        (quota({"requests.storage": "9Gi"}), "exceeded quota: team, requested: requests.storage="),
        (limit_range(type="PersistentVolumeClaim", max={"storage": "10Gi"}), None),
        (
            limit_range(type="PersistentVolumeClaim", max={"storage": "9Gi"}),
            "maximum storage usage per PersistentVolumeClaim is 9Gi, but request is 10Gi",
        ),
        (limit_range(type="PersistentVolumeClaim", min={"storage": "11Gi"}), "minimum storage"),
    ],
)
@pytest.mark.parametrize(
    "manifest",
    [
        stateful_set("db", 1, claim("data")),
        [claim("data"), deployment("web", 2, claims="data", only="a1")],
    ],
)
def test_a_new_claim_may_be_refused(policy, reason, manifest):
    placed = CLUSTER.add(storage_class(), policy).place(manifest)
    assert placed.ok == (reason is None)
    assert [message[: len(reason)] for _, message in refusals(placed)] == [reason] * bool(reason)


def namespace(annotations):
    return thing("Namespace", "default", {"annotations": annotations})


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ({OPENSHIFT: f" {ZONE} = b "}, "b1"),
        ({OPENSHIFT: ""}, "a1 b1"),
        ({OPENSHIFT: f"{ZONE}=b", KUBERNETES: f"{ZONE}=a"}, "a1"),
        ({OPENSHIFT: f"{ZONE}=b", KUBERNETES: ""}, "a1 b1"),
    ],
)
def test_the_node_selector_of_a_namespace(annotations, expected):
    assert feasible(CLUSTER.add(namespace(annotations)), pod("p")) == expected


@pytest.mark.parametrize(
    ("selector", "spec", "reason"),
    [
        (f"{ZONE}=b", {"nodeSelector": {ZONE: "a"}}, "conflicts with its project node label"),
        (f"{ZONE}=b", {"nodeName": "a1"}, "pod node name conflicts with project"),
        (f"{ZONE}!=b", {}, "is not a list of key=value"),
    ],
)
def test_a_projects_selector_refuses(selector, spec, reason):
    assert reason in refusal(CLUSTER.add(namespace({OPENSHIFT: selector})), pod("p", **spec))


def test_applying_a_namespace_keeps_a_selector_that_it_does_not_mention():
    cluster = CLUSTER.add(namespace({OPENSHIFT: f"{ZONE}=b"}))
    assert homes(cluster.place([namespace({"owner": "shop"}), pod("p")])) == ["b1"]
    assert homes(cluster.place([namespace({OPENSHIFT: ""}), pod("p")])) == ["a1"]


def test_a_runtime_class_adds_overhead_a_selector_and_tolerations():
    scheduling = {"nodeSelector": {ZONE: "b"}, "tolerations": [{"key": "vm", "operator": "Exists"}]}
    kata = thing("RuntimeClass", "kata", overhead={"podFixed": {"cpu": 1}}, scheduling=scheduling)
    placed = CLUSTER.taint("b1", "vm:NoSchedule").place(
        [kata, deployment("web", 3, cpu=1, runtimeClassName="kata")]
    )
    assert homes(placed) == ["b1", "b1", None]


@pytest.mark.parametrize(
    ("kind", "field"),
    [("RuntimeClass", "runtimeClassName"), ("PriorityClass", "priorityClassName")],
)
def test_an_unknown_class_refuses_only_if_the_kind_was_dumped(kind, field):
    assert refusal(CLUSTER, pod("p", **{field: "x"})) is None
    assert kind in refusal(CLUSTER.add(none_of(kind)), pod("p", **{field: "x"}))


def labels(source):
    pods = CLUSTER.place(source).cluster.to_dict()["pods"]
    return {each["name"]: each["labels"] for each in pods}


def job(**own):
    return workload("Job", "work", {"selector": None, **own})


@pytest.mark.parametrize(("mode", "expected"), [("Indexed", ["0", "1"]), (None, [None, None])])
def test_only_an_indexed_job_labels_its_pods_with_their_index(mode, expected):
    pods = labels(job(completionMode=mode, completions=2, parallelism=5))
    assert [
        each.get("batch.kubernetes.io/job-completion-index") for each in pods.values()
    ] == expected


def test_a_job_without_completions_makes_no_pod():
    assert labels(job(completions=0, parallelism=3)) == {}


def test_a_cron_job_does_not_give_its_own_name_to_its_job():
    (own,) = labels(thing("CronJob", "nightly", spec={"jobTemplate": job()})).values()
    stem, minute = own["job-name"].split("-")
    assert (stem, minute.isdigit()) == ("nightly", True)


def test_ordinals_start_where_they_are_told_to():
    db = stateful_set("db", 2)
    db["spec"]["ordinals"] = {"start": 7}
    indexes = {name: own["apps.kubernetes.io/pod-index"] for name, own in labels(db).items()}
    assert indexes == {"db-7": "7", "db-8": "8"}


@pytest.mark.parametrize(("host_network", "expected"), [(False, ["a1"]), (True, ["a1", "b1"])])
def test_the_tolerations_of_a_daemon_set(host_network, expected):
    cluster = (
        CLUSTER.cordon("a1")
        .taint("a1", "node.kubernetes.io/not-ready:NoExecute")
        .taint("b1", "node.kubernetes.io/network-unavailable:NoSchedule")
    )
    assert (
        homes(cluster.place(workload("DaemonSet", "agent", {}, hostNetwork=host_network)))
        == expected
    )


def test_a_node_name_skips_the_scheduler_but_not_the_kubelet():
    pinned = pod("p", nodeName="a1", cpu=1, **karl.compile("AVOID pods(app=web) on node"))
    cluster = CLUSTER.add(replica("web", "a1", priority=-1))
    assert homes(cluster.cordon("a1").taint("a1", "x:NoSchedule").place(pinned)) == ["a1"]
    assert homes(cluster.taint("a1", "x:NoExecute").place(pinned)) == [None]
    assert homes(cluster.add(node("a1", "500m")).place(pinned)) == [None]
    assert homes(cluster.add(replica("filler", "a1", cpu=4, priority=-1)).place(pinned)) == [None]


def test_a_pod_that_its_kubelet_rejects_has_failed_for_good():
    full = CLUSTER.add(replica("filler", "a1", cpu=4))
    placed = full.place(pod("p", nodeName="a1", cpu=1))
    assert placed.pods[0]["message"].startswith("the pod fails, as the kubelet of a1 rejects it: ")
    assert placed.cluster.remove("pod/filler").place(pod("other")).freed == []


def test_room_that_comes_later_is_no_use_to_a_rejected_pod():
    small = karl.Cluster(node("a1", "4"), replica("filler", "a1", cpu=4, priority=-1))
    placed = small.place([pod("pinned", nodeName="a1", cpu=1), pod("other", cpu=1)])
    assert (homes(placed), placed.ok, placed.certain) == ([None, "a1"], False, True)
    assert "before there is room" in placed.pods[0]["message"]
