"""The cluster's policy and denial, between a real API server and its controllers."""

import json
import shutil

import pytest

import karl
from support import nginx
from support.control_plane import MERGE_PATCH, ControlPlane
from support.reviews import cron_job, deployment, job, pod, workload
from support.webhook_stories import KINDS, WAYS, Story, register, rules_in

GPU, SPOT, BLUE = "TOLERATE taints(gpu)", "TOLERATE taints(spot)", "SELECT nodes(pool=blue)"
BALANCED = "BALANCE pods(app=web) on zone"
POLICY = f"{SPOT}\nFOR workloads(@replicas > 1)\n  BALANCE pods(self) on zone"
IMPOSSIBLE = "SELECT nodes(disk=ssd); REQUIRE nodes(disk=hdd)"


@pytest.fixture(scope="module")
def started():
    configuration = (nginx.EXAMPLES / "webhook.conf").read_text()
    variables = {"KARL_POLICY_FILE": "policy.karl", "KARL_DENY": "errors"}
    files = {"policy.karl": POLICY}
    with ControlPlane() as kube, nginx.running(configuration, files, **variables) as server:
        register(kube, server)
        kube.start_controller_manager()
        yield kube, server


@pytest.fixture
def cluster(started):
    return started[0]


@pytest.fixture
def server(started):
    yield started[1]
    started[1].replace_policy(POLICY)


def apply(kube, namespace, manifest, *flags):
    return kube.kubectl("-n", namespace, "apply", *flags, "-f-", stdin=json.dumps(manifest))


def pods_in(kube, namespace, count):
    def listed():
        pods = kube.expect("GET", f"/api/v1/namespaces/{namespace}/pods")["items"]
        return len(pods) == count and pods

    return kube.wait_for(listed, f"{count} pods")


def test_a_deployment_is_edited_once_and_its_pods_inherit(cluster, server):
    namespace = cluster.create_namespace()
    assert apply(cluster, namespace, deployment(None)).returncode == 0
    for made in pods_in(cluster, namespace, 2):
        assert {SPOT, BALANCED} <= rules_in(made)
    sets = cluster.expect("GET", f"/apis/apps/v1/namespaces/{namespace}/replicasets")["items"]
    assert len(sets) == 1
    events = [event for event in server.events() if event.get("namespace") == namespace]
    assert [(event["kind"], event["verdict"]) for event in events] == [("Deployment", "patched")]


def test_only_a_rollout_brings_a_changed_policy(cluster, server):
    stories = [Story(cluster, kind, way) for kind, way in zip(KINDS, WAYS, strict=True)]
    templates = [story.write(BLUE) for story in stories]
    server.replace_policy("TOLERATE taints(arm)")
    for story, template in zip(stories, templates, strict=True):
        assert rules_in(template) == {GPU, BLUE, SPOT}
        assert story.write(BLUE) == template
        assert story.annotate("team=shop") == template
        restarted = story.run("rollout", "restart", f"{story.kind}/web")
        assert rules_in(restarted) == {GPU, BLUE, "TOLERATE taints(arm)"}


@pytest.mark.parametrize("way", WAYS)
def test_scaling_restarts_no_pod(cluster, way):
    story = Story(cluster, "Deployment", way)
    template = story.write(None)
    assert story.run("scale", "deployment/web", "--replicas=2") == template
    story.replicas = 3
    assert story.write(None) == template
    assert "kubectl rollout restart" in story.warnings
    assert rules_in(story.run("set", "image", "deployment/web", "web=v2")) == {GPU, SPOT, BALANCED}


@pytest.mark.parametrize("kind", ["Deployment", "DaemonSet"])
def test_an_undo_has_todays_policy(cluster, server, kind):
    story = Story(cluster, kind)
    first = story.write(BLUE)
    story.write("SELECT nodes(pool=green)")
    assert story.undo() == first
    server.replace_policy("")
    assert rules_in(story.undo()) == {GPU, "SELECT nodes(pool=green)"}


def test_what_is_immutable_can_be_applied_again(cluster, server):
    namespace = cluster.create_namespace()
    lone = karl.apply(pod("", "lone"), GPU) | {"metadata": {"name": "lone"}}
    manifests = [lone, karl.apply(job(None), GPU)]
    for policy in POLICY, BLUE:
        server.replace_policy(policy)
        for manifest in manifests:
            result = apply(cluster, namespace, manifest)
            assert (result.returncode, result.stderr) == (0, "")
    for made in pods_in(cluster, namespace, 2):
        assert rules_in(made) & {GPU, SPOT, BLUE} == {GPU, SPOT}


def test_a_cron_jobs_job_can_be_orphaned(cluster):
    namespace = cluster.create_namespace()
    assert apply(cluster, namespace, cron_job(None)).returncode == 0
    assert cluster.kubectl("-n", namespace, "create", "job", "now", "--from=cj/web").returncode == 0
    path = f"/apis/batch/v1/namespaces/{namespace}/jobs/now"
    change = {"metadata": {"ownerReferences": None}, "spec": {"parallelism": 2}}
    assert rules_in(cluster.expect("PATCH", path, change, MERGE_PATCH)) == {SPOT}


def test_a_dry_run_shows_the_policy_of_the_requests_namespace(cluster, server):
    namespace = cluster.create_namespace()
    server.replace_policy(f"FOR workloads(@namespace in [{namespace}, kube-system])\n{BLUE}")
    for name, rules in {namespace: {BLUE}, "default": set(), "kube-system": set()}.items():
        path = f"/apis/apps/v1/namespaces/{name}/deployments"
        assert rules_in(cluster.expect("POST", f"{path}?dryRun=All", deployment(None))) == rules
        assert cluster.expect("GET", path)["items"] == []
    assert server.events()[-1]["dryRun"]


def test_an_error_is_denied_but_not_in_what_runs_already(cluster):
    story = Story(cluster, "Deployment")
    manifest = workload("Deployment", None, replicas=1, **karl.compile(IMPOSSIBLE))
    manifest["metadata"]["finalizers"] = ["example.com/hold"]
    result = apply(cluster, story.namespace, manifest)
    assert result.returncode == 1
    assert "karl contradictory-selector: " in result.stderr

    unseen = ["--as=first-release", "--as-group=system:masters"]
    assert apply(cluster, story.namespace, manifest, *unseen).returncode == 0
    story.run("patch", "deployment/web", "-p", '{"spec": {"replicas": 3}}')
    pods_in(cluster, story.namespace, 3)
    assert SPOT in rules_in(story.run("set", "image", "deployment/web", "web=v2"))
    cluster.expect("DELETE", story.path)
    cluster.expect("PATCH", story.path, {"metadata": {"finalizers": None}}, MERGE_PATCH)
    assert story.is_new()


def test_the_api_server_takes_a_renewed_certificate(cluster, server):
    renewed = server.folder / "renewed"
    nginx.make_certificate(renewed, signer=server.certificate.parent)
    server.replace_policy(BLUE)  # the new workers have the old pair, and no connection yet
    shutil.copytree(renewed, server.folder / "tls", dirs_exist_ok=True)
    assert rules_in(Story(cluster, "Deployment").write(None)) == {GPU, BLUE}
    assert "serving the renewed certificate" in server.log()
