"""`kubectl apply` and `kubectl drain` end as karl said, under the real controllers."""

import os
from collections import Counter
from copy import deepcopy

import pytest

import karl
from support.command_line import run
from support.control_plane import WORKLOAD_CONTROLLERS, ControlPlane, find_program
from support.kubelets import kubelets
from support.lint_clusters import node
from support.objects import claim, quota
from support.releases import APART, budget, of_kind, with_image
from support.stage import QUIET_SECONDS, Census, Stage

NODES = "n1 n2 n3"
TOO_MUCH = 100  # cores
PARALLEL = {"podManagementPolicy": "Parallel"}
SURGE = {"updateStrategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}}


@pytest.fixture(scope="module")
def plane():
    """One of its own, so that no other test's nodes or pods take part."""
    with ControlPlane() as own, kubelets(own):
        for name in NODES.split():
            own.expect("POST", "/api/v1/nodes", node(name))
        own.start_controller_manager((*WORKLOAD_CONTROLLERS, "disruption", "resourcequota"))
        own.start_scheduler(podMaxBackoffSeconds=1)
        yield own


@pytest.fixture
def stage(plane):
    own = Stage(plane)
    own.open_only(NODES)
    yield own
    own.clear()


def web(kind, replicas=None, own=None, **pod):
    count = {} if replicas is None else {"replicas": replicas}
    return of_kind(kind, "web", count | (own or {}), **pod)


def job(**own):
    manifest = web("Job", own=own, restartPolicy="Never")
    del manifest["spec"]["selector"]
    return manifest


def action_between(before, after, has_replaced_pods):
    if before is None:
        return "create"
    if has_replaced_pods or before["spec"]["template"] != after["spec"]["template"]:
        return "update"
    is_scaled = before["spec"].get("replicas") != after["spec"].get("replicas")
    return "scale" if is_scaled else "unchanged"


def deploy(stage, manifest, action, census, *, ok=True):
    """Both karl and then the cluster must give this end."""
    report = stage.cluster().deploy(manifest, namespace=stage.namespace)
    (workload,) = report.workloads
    assert (workload["action"], report.ok, report.certain) == (action, ok, True)
    assert Census(*(workload[key] for key in Census._fields)) == census

    before, old_pods = stage.stored(manifest), stage.census(manifest).old
    stage.apply(manifest)
    stage.end_with(manifest, census)
    assert action_between(before, stage.stored(manifest), census.old < old_pods) == action
    if manifest["kind"] != "Job":
        stage.reach(lambda: stage.has_rolled_out(manifest), ok)


def install(stage, manifest, census):
    stage.apply(manifest)
    stage.reach(lambda: stage.census(manifest), census)
    if manifest["kind"] != "Job" and not census.pending:
        stage.reach(lambda: stage.has_rolled_out(manifest), True)


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_the_life_of_a_workload_with_replicas(stage, kind):
    deploy(stage, web(kind, 2), "create", Census(2))
    deploy(stage, web(kind, 2), "unchanged", Census(2))
    deploy(stage, web(kind, 4), "scale", Census(4))
    deploy(stage, with_image(web(kind, 3)), "update", Census(3))


def test_the_life_of_a_daemon_set(stage):
    deploy(stage, web("DaemonSet"), "create", Census(3))
    deploy(stage, web("DaemonSet"), "unchanged", Census(3))
    deploy(stage, with_image(web("DaemonSet", only="n2")), "update", Census(1))


def test_the_life_of_a_job(stage):
    deploy(stage, job(parallelism=3, completions=2), "create", Census(2))
    deploy(stage, job(parallelism=3, completions=2), "unchanged", Census(2))


def test_a_stuck_deployment_rolls_back(stage):
    first = karl.apply(web("Deployment", 3), APART)
    install(stage, first, Census(3))
    deploy(stage, with_image(first), "update", Census(3, pending=1, old=3), ok=False)
    deploy(stage, first, "update", Census(3))


def test_a_partition_keeps_the_pods_below_it(stage):
    def with_partition(partition):
        strategy = {"updateStrategy": {"rollingUpdate": {"partition": partition}}}
        return with_image(web("StatefulSet", 3, strategy))

    install(stage, web("StatefulSet", 3), Census(3))
    deploy(stage, with_partition(2), "update", Census(3, old=2))
    deploy(stage, with_partition(0), "update", Census(3))


def test_a_pending_pod_of_an_ordered_set_outlasts_a_mended_template(stage):
    deploy(stage, web("StatefulSet", 3, cpu=TOO_MUCH), "create", Census(0, pending=1), ok=False)
    mended = with_image(web("StatefulSet", 3))
    deploy(stage, mended, "update", Census(0, pending=1, old=1), ok=False)


def test_a_parallel_set_recovers_with_a_mended_template(stage):
    install(stage, web("StatefulSet", 3, PARALLEL, cpu=TOO_MUCH), Census(0, pending=3))
    deploy(stage, with_image(web("StatefulSet", 3, PARALLEL)), "update", Census(3))


def test_a_parallel_set_deletes_no_pod_while_another_is_refused(stage):
    two_pods = {"apiVersion": "v1", **quota({"pods": 2})}
    stage.apply(two_pods)
    install(stage, web("StatefulSet", 2, PARALLEL), Census(2))
    shifted = web("StatefulSet", 2, PARALLEL | {"ordinals": {"start": 1}})
    assert not stage.cluster().deploy(shifted, namespace=stage.namespace).ok
    stage.apply(shifted)
    stage.reach(
        lambda: [pod["metadata"]["name"] for pod in stage.items("pods")],
        ["web-0", "web-1"],
        QUIET_SECONDS,
    )


def test_a_host_port_deadlocks_a_daemon_set_that_surges(stage):
    def on_port(own):
        manifest = web("DaemonSet", own=own)
        (container,) = manifest["spec"]["template"]["spec"]["containers"]
        container["ports"] = [{"containerPort": 80, "hostPort": 8080}]
        return manifest

    install(stage, on_port(SURGE), Census(3))
    deploy(stage, with_image(on_port(SURGE)), "update", Census(3, pending=1, old=3), ok=False)
    in_place = {"updateStrategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}}
    deploy(stage, with_image(on_port(in_place)), "update", Census(3))


def test_a_daemon_set_without_a_host_port_surges(stage):
    install(stage, web("DaemonSet", own=SURGE), Census(3))
    deploy(stage, with_image(web("DaemonSet", own=SURGE)), "update", Census(3))


def by_field(path):
    return {"fieldRef": {"fieldPath": path}}


# The server fills in, drops or respells something in nearly every line.
TERSE = {
    "serviceAccountName": "default",
    "hostNetwork": False,
    "securityContext": {},
    "tolerations": [{"key": "spot", "operator": "Exists", "value": ""}],
    "imagePullSecrets": [],
    "initContainers": [{"name": "first", "image": "example.com:5000/first", "args": []}],
    "containers": [
        {
            "name": "main",
            "image": "example.com/main:1",
            "ports": [{"containerPort": 80, "name": "http"}],
            "resources": {
                "requests": {"cpu": 0.5, "memory": "1024Mi"},
                "limits": {"cpu": "1000m", "memory": "1.5Gi"},
            },
            "env": [
                {"name": "EMPTY", "value": ""},
                {"name": "NODE", "valueFrom": by_field("spec.nodeName")},
                {"name": "CORES", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu"}}},
                {
                    "name": "MEGABYTES",
                    "valueFrom": {
                        "resourceFieldRef": {"resource": "limits.memory", "divisor": "1024Ki"}
                    },
                },
                {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "a"}}},
            ],
            "envFrom": [{"configMapRef": {"name": "settings"}}],
            "livenessProbe": {"httpGet": {"port": "http"}, "initialDelaySeconds": 0},
            "readinessProbe": {"grpc": {"port": 81}, "periodSeconds": 0},
            "startupProbe": {"tcpSocket": {"port": 80}, "failureThreshold": 30},
            "lifecycle": {"preStop": {"httpGet": {"port": 80}}},
            "volumeMounts": [{"name": "keys", "mountPath": "/keys", "readOnly": False}],
        }
    ],
    "volumes": [
        {"name": "keys", "secret": {"secretName": "keys"}},
        {"name": "settings", "configMap": {"name": "settings"}},
        {"name": "scratch", "emptyDir": {"sizeLimit": "0.5Gi"}},
        {"name": "implied"},
        {"name": "logs", "hostPath": {"path": "/var/log"}},
        {"name": "own", "downwardAPI": {"items": [{"path": "a", **by_field("metadata.name")}]}},
        {"name": "token", "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]}},
    ],
}


@pytest.mark.parametrize(
    ("kind", "count"), [("Deployment", 1), ("StatefulSet", 1), ("DaemonSet", 3)]
)
def test_the_servers_defaults_are_no_change(stage, monkeypatch, kind, count):
    manifest = web(kind, **TERSE)
    install(stage, manifest, Census(count))
    monkeypatch.setenv("PATH", str(find_program("kubectl").parent), prepend=os.pathsep)
    status, snapshot, _ = run("snapshot", "--kubeconfig", stage.plane.kubeconfig)
    assert status == 0
    changed = deepcopy(manifest)
    changed["spec"]["template"]["spec"]["containers"][0]["livenessProbe"]["periodSeconds"] = 11
    for cluster in (stage.cluster(), karl.Cluster(snapshot)):
        reports = (cluster.deploy(each, namespace=stage.namespace) for each in (manifest, changed))
        assert [each.workloads[0]["action"] for each in reports] == ["unchanged", "update"]
    deploy(stage, manifest, "unchanged", Census(count))


def with_another_selector(manifest):
    changed = deepcopy(manifest)
    changed["spec"]["selector"]["matchLabels"]["tier"] = "front"
    changed["spec"]["template"]["metadata"]["labels"]["tier"] = "front"
    return changed


def with_disk(size, **metadata):
    disk = claim("data", size)
    disk["metadata"] |= metadata
    return web("StatefulSet", 0, {"volumeClaimTemplates": [disk]})


def indexed(**own):
    return job(**{"completions": 2, "completionMode": "Indexed"} | own)


IGNORING = {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]}


@pytest.mark.parametrize(
    ("first", "second", "is_accepted"),
    [
        (web("Deployment", 0), with_another_selector(web("Deployment", 0)), False),
        (web("DaemonSet"), with_another_selector(web("DaemonSet")), False),
        (web("StatefulSet", 0), web("StatefulSet", 0, PARALLEL), False),
        (web("StatefulSet", 0), web("StatefulSet", 0, {"serviceName": "web"}), False),
        (web("StatefulSet", 0), web("StatefulSet", 0, {"revisionHistoryLimit": 3}), True),
        (web("StatefulSet", 0), web("StatefulSet", 0, {"minReadySeconds": 3}), True),
        (with_disk("1Gi"), with_disk("2Gi"), False),
        (with_disk("1Gi"), with_disk("1024Mi"), True),
        (job(), with_image(job()), False),
        (job(completions=2), job(completions=3), False),
        (job(completions=2), job(completions=2, completionMode="Indexed"), False),
        (job(completions=2), job(completions=2, parallelism=2), True),
        (with_disk("1Gi"), with_disk("1Gi", labels={"chart": "v2"}), False),
        (job(), job(podFailurePolicy=IGNORING), False),
        (job(podFailurePolicy=IGNORING), job(podFailurePolicy=IGNORING, backoffLimit=2), True),
        (job(), job(managedBy="example.com/queue"), False),
        (indexed(), indexed(backoffLimitPerIndex=0), False),
        (indexed(), indexed(successPolicy={"rules": [{"succeededCount": 1}]}), False),
        (indexed(), indexed(completions=3), False),
        (indexed(), indexed(completions=3, parallelism=3), True),
    ],
)
def test_immutable_fields(stage, first, second, is_accepted):
    stage.apply(first)
    report = stage.cluster().deploy(second, namespace=stage.namespace)
    applied = stage.try_to_apply(second)
    assert (applied.returncode == 0) == is_accepted, applied.stderr
    assert report.ok == is_accepted


def test_a_quota_on_the_number_of_deployments(stage):
    name = "count/deployments.apps"
    limit = {"apiVersion": "v1", **quota({name: "1"})}
    stage.apply(limit)
    stage.reach(lambda: stage.stored(limit)["status"].get("used"), {name: "0"})
    deploy(stage, web("Deployment", 1), "create", Census(1))
    deploy(stage, web("Deployment", 2), "scale", Census(2))

    second = of_kind("Deployment", "api", {"replicas": 1})
    (workload,) = stage.cluster().deploy(second, namespace=stage.namespace).workloads
    assert workload["refused"] in stage.try_to_apply(second).stderr


def start_on_n1(stage, manifest, count, *budgets):
    stage.open_only("n1")
    install(stage, manifest, Census(count))
    stage.open_only(NODES)
    for each in budgets:
        stage.apply(each)
        stage.reach(lambda b=each: stage.stored(b)["status"]["currentHealthy"], count)


def drain_n1(stage, outcomes):
    """Gives what kubectl printed as errors, after karl has foretold these outcomes."""
    report = stage.cluster().drain("n1")
    assert Counter(pod["outcome"] for pod in report.outages[0]["pods"]) == outcomes
    assert (report.survives, report.certain) == (set(outcomes) == {"moved"}, True)
    # kubectl asks again after five seconds.
    timeout = 7 if "blocked" in outcomes else 100
    drained = stage.kubectl("drain", "n1", "--ignore-daemonsets", f"--timeout={timeout}s")
    assert (drained.returncode != 0) == ("blocked" in outcomes), drained.stderr
    return drained.stderr


def count_on_n1(stage):
    return sum(pod["spec"].get("nodeName") == "n1" for pod in stage.items("pods"))


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_a_budget_refills_as_replacements_become_ready(stage, kind):
    manifest = web(kind, 2)
    start_on_n1(stage, manifest, 2, budget("web", maxUnavailable=1))
    drain_n1(stage, {"moved": 2})
    stage.end_with(manifest, Census(2))
    assert count_on_n1(stage) == 0


def test_a_pending_replacement_uses_up_a_budget(stage):
    manifest = web("Deployment", 3, only="n1")
    start_on_n1(stage, manifest, 3, budget("web", minAvailable="50%"))
    assert "disruption budget" in drain_n1(stage, {"pending": 1, "blocked": 2})
    stage.end_with(manifest, Census(2, pending=1))


def test_a_budget_that_allows_nothing_blocks(stage):
    start_on_n1(stage, web("Deployment", 1), 1, budget("web", minAvailable=1))
    assert "disruption budget" in drain_n1(stage, {"blocked": 1})
    assert count_on_n1(stage) == 1


def test_two_budgets_block_whatever_they_allow(stage):
    budgets = (budget("web", name, maxUnavailable=1) for name in ("one", "two"))
    start_on_n1(stage, web("Deployment", 1), 1, *budgets)
    assert "more than one PodDisruptionBudget" in drain_n1(stage, {"blocked": 1})
    assert count_on_n1(stage) == 1


def test_a_template_with_a_node_name_comes_back(stage):
    manifest = web("Deployment", 1, nodeName="n1")
    start_on_n1(stage, manifest, 1)
    (before,) = stage.items("pods")
    report = stage.cluster().drain("n1")
    assert not report.survives
    assert "nodeName" in report.outages[0]["pods"][0]["message"]
    assert stage.kubectl("drain", "n1").returncode == 0
    stage.end_with(manifest, Census(1))
    (after,) = stage.items("pods")
    assert after["metadata"]["uid"] != before["metadata"]["uid"]
    assert after["spec"]["nodeName"] == "n1"


def test_a_job_without_retries_fails(stage):
    manifest = job(backoffLimit=0)
    start_on_n1(stage, manifest, 1)
    drain_n1(stage, {"lost": 1})

    def reasons():
        return {each["reason"] for each in stage.stored(manifest)["status"].get("conditions", [])}

    stage.reach(reasons, {"BackoffLimitExceeded"})


def test_a_job_with_a_retry_moves(stage):
    manifest = job(backoffLimit=1)
    start_on_n1(stage, manifest, 1)
    drain_n1(stage, {"moved": 1})
    stage.end_with(manifest, Census(1))
    assert count_on_n1(stage) == 0
