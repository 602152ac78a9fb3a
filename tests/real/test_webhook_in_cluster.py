"""kube-apiserver calls the webhook over TLS, and the controllers and the scheduler act on it."""

import json

import pytest

import karl
from support import nginx
from support.control_plane import ControlPlane
from support.forklift import FORKLIFT, PLAN_DEFINITION
from support.reviews import cron_job, deployment, job, pod, review, workload
from support.virt import plan
from support.webhook_stories import GPU, KINDS, MANIFESTS, WAYS, Story, register, rules_in

DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
BLUE, GREEN = "SELECT nodes(pool=blue)", "REQUIRE nodes(pool=green)"
DISKS = {"n1": "ssd", "n2": "ssd", "n3": "hdd", "n4": "hdd"}


@pytest.fixture(scope="module")
def cluster():
    """Its own, as the webhook and the nodes would reach into other tests."""
    configuration = (nginx.EXAMPLES / "webhook.conf").read_text()
    with ControlPlane() as kube, nginx.running(configuration) as server:
        register(kube, server)
        room = {"pods": "20", "cpu": "4", "memory": "8Gi"}
        for name, disk in DISKS.items():
            metadata = {"name": name, "labels": {"kubernetes.io/hostname": name, "disk": disk}}
            kube.expect(
                "POST", "/api/v1/nodes", {"metadata": metadata, "status": {"capacity": room}}
            )
        kube.start_scheduler()
        kube.start_controller_manager()
        yield kube


def apply(kube, manifest, *flags):
    return kube.kubectl("apply", *flags, "-f-", stdin=json.dumps(manifest))


def pods_of(kube, app):
    return kube.expect("GET", f"/api/v1/namespaces/default/pods?labelSelector=app={app}")["items"]


def test_the_scheduler_obeys_an_annotated_deployment(cluster):
    result = apply(
        cluster, deployment("AVOID pods(self) on node; SELECT nodes(disk=ssd)", "web", 3)
    )
    assert result.returncode == 0, result.stderr
    assert "Warning: karl rollout-deadlock: " in result.stderr
    stored = cluster.expect("GET", f"{DEPLOYMENTS}/web")
    assert str(karl.decompile(stored)) == "SELECT nodes(disk=ssd)\nAVOID pods(app=web) on node"

    def judged():
        pods = pods_of(cluster, "web")
        return len(pods) == 3 and all(each["status"].get("conditions") for each in pods) and pods

    pods = cluster.wait_for(judged, "each pod to be judged")
    assert sorted(each["spec"].get("nodeName", "") for each in pods) == ["", "n1", "n2"]
    sets = cluster.expect(
        "GET", "/apis/apps/v1/namespaces/default/replicasets?labelSelector=app=web"
    )
    assert len(sets["items"]) == 1


def test_applying_again_changes_nothing_and_new_rules_replace_the_old(cluster):
    def stored_after(rules):
        assert apply(cluster, deployment(rules, "api", 0)).returncode == 0
        return cluster.expect("GET", f"{DEPLOYMENTS}/api")

    first = stored_after("REQUIRE nodes(disk=ssd)")
    assert stored_after("REQUIRE nodes(disk=ssd)")["metadata"]["generation"] == 1
    assert str(karl.decompile(first)) == "REQUIRE nodes(disk=ssd)"
    assert str(karl.decompile(stored_after("REQUIRE nodes(disk=hdd)"))) == "REQUIRE nodes(disk=hdd)"


def test_kubectl_shows_why_a_rule_is_denied(cluster):
    result = apply(cluster, deployment("AVOID pods(self) on zoen", "bad"))
    assert result.returncode == 1
    assert 'karl/rules:1:21: unknown topology "zoen"' in result.stderr
    assert cluster.request("GET", f"{DEPLOYMENTS}/bad").status == 404


def test_an_existing_pod_can_still_be_annotated(cluster):
    assert apply(cluster, pod("SELECT nodes(disk=hdd)", "lone")).returncode == 0
    result = cluster.kubectl("annotate", "--overwrite", "pod/lone", "karl/rules=SELECT nodes(a=b)")
    assert result.returncode == 0, result.stderr
    assert "has no effect" in result.stderr
    assert pods_of(cluster, "lone")[0]["spec"]["nodeSelector"] == {"disk": "hdd"}


def test_an_existing_job_can_still_be_updated(cluster):
    assert apply(cluster, job("REPEL pods(self) on node", "once")).returncode == 0
    result = cluster.kubectl("label", "job/once", "team=shop")
    assert (result.returncode, result.stderr) == (0, "")


def test_self_follows_the_labels_of_a_cron_job(cluster):
    for version in "1", "2":
        manifest = cron_job("AVOID pods(self) on node", "daily", version=version)
        assert apply(cluster, manifest).returncode == 0
    stored = cluster.expect("GET", "/apis/batch/v1/namespaces/default/cronjobs/daily")
    assert str(karl.decompile(stored)) == "AVOID pods(app=daily, version=2) on node"


def test_the_shipped_manifests_are_valid(cluster):
    assert apply(cluster, MANIFESTS[0]).returncode == 0
    built_in = [each for each in MANIFESTS if not each["apiVersion"].startswith("cert-manager")]
    result = apply(
        cluster, {"apiVersion": "v1", "kind": "List", "items": built_in}, "--dry-run=server"
    )
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 6), result.stderr
    assert karl.lint(MANIFESTS) == []


def test_the_shipped_deployment_starts_the_shipped_configuration():
    kinds = {each["kind"]: each for each in MANIFESTS}
    (container,) = kinds["Deployment"]["spec"]["template"]["spec"]["containers"]
    variables = {each["name"]: each["value"] for each in container["env"]}
    files = {f"policy/{name}": text for name, text in kinds["ConfigMap"]["data"].items()}
    configuration = (nginx.EXAMPLES / "webhook.conf").read_text()
    with nginx.running(configuration, files, **variables) as server:
        assert server.request("GET", container["readinessProbe"]["httpGet"]["path"])[0] == 204
        server.request("POST", "/karl", json.dumps(review(deployment(None))))
        assert server.events()[0]["policy"] == "BALANCE pods(self) on zone"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", KINDS)
def test_an_undo_gives_the_old_placement_and_the_next_apply_the_new(cluster, kind, way):
    story = Story(cluster, kind, way)
    blue = story.write(f"{BLUE}; TOLERATE taints(spot)")
    assert rules_in(blue) == {BLUE, GPU, "TOLERATE taints(spot)"}
    assert story.write(f"TOLERATE taints(spot); {BLUE}") == blue
    green = story.write(GREEN)
    assert rules_in(green) == {GREEN, GPU}
    assert story.undo() == blue
    assert story.annotate("team=shop") == blue
    assert story.write(GREEN) == green


@pytest.mark.parametrize("kind", KINDS)
def test_an_undo_to_before_the_annotation(cluster, kind):
    story = Story(cluster, kind)
    plain = story.write(None)
    blue = story.write(BLUE)
    assert story.undo() == plain
    assert rules_in(story.write(BLUE)) == rules_in(blue) == {BLUE, GPU}


@pytest.mark.parametrize("way", WAYS)
def test_a_rule_that_moves_into_the_manifest_stays(cluster, way):
    story = Story(cluster, "Deployment", way)
    story.write(f"{BLUE}; SPREAD pods(self) on zone; AVOID pods(self) on node")
    spread = "SPREAD pods(app=web) on zone"
    assert rules_in(story.write(GREEN, f"{BLUE}; {spread}")) == {BLUE, GREEN, spread}
    assert rules_in(story.annotate("karl/rules=")) == {BLUE, spread}


@pytest.mark.parametrize("is_recorded", [True, False])
def test_deleting_the_annotation_and_adding_another(cluster, is_recorded):
    story = Story(cluster, "Deployment")
    blue = story.write(BLUE) if is_recorded else story.write_with_first_release(BLUE)
    assert story.write(None) == blue
    assert rules_in(story.write(GREEN)) == {GREEN, GPU}


@pytest.mark.parametrize("kind", KINDS)
def test_what_the_first_release_stored(cluster, kind):
    story = Story(cluster, kind)
    blue = story.write_with_first_release(BLUE)
    green = story.write_with_first_release(GREEN)
    assert story.undo() == blue
    assert rules_in(story.write(GREEN)) == {GREEN, GPU}
    assert rules_in(story.write("SELECT nodes(disk=ssd)")) == {"SELECT nodes(disk=ssd)", GPU}
    assert story.undo("--to-revision=2") == green
    assert rules_in(story.write(BLUE)) == {BLUE, GPU}


@pytest.mark.parametrize("kind", KINDS)
def test_upgrading_the_webhook_restarts_no_pod(cluster, kind):
    story = Story(cluster, kind)
    rules = f"{BLUE}; TOLERATE taints(spot); REPEL pods(self) on node"
    template = story.write_with_first_release(rules)
    assert story.annotate("team=shop") == template
    for story.way in WAYS:
        assert story.write(rules) == template


def test_rules_on_a_template_join_those_on_the_workload(cluster):
    manifest = deployment("SELECT nodes(disk=ssd)", "both", 1)
    manifest["spec"]["template"]["metadata"]["annotations"] = {"karl/rules": "TOLERATE taints(*)"}
    assert apply(cluster, manifest).returncode == 0
    (made,) = cluster.wait_for(lambda: pods_of(cluster, "both"), "its pod")
    assert str(karl.decompile(made)) == "SELECT nodes(disk=ssd)\nTOLERATE taints(*)"


@pytest.mark.parametrize(
    ("manifest", "keys"),
    [
        (deployment(None, "typo"), ["template"]),
        (workload("ReplicaSet", None, "typo"), ["template"]),
        (cron_job(None, "typo"), ["jobTemplate"]),
        (cron_job(None, "typo"), ["jobTemplate", "template"]),
    ],
)
def test_a_bad_rule_on_a_template_is_refused_at_once(cluster, manifest, keys):
    template = manifest
    for key in keys:
        template = template["spec"][key]
    template.setdefault("metadata", {})["annotations"] = {"karl/rules": "AVOID pods(self) on zoen"}
    result = apply(cluster, manifest)
    assert result.returncode == 1
    assert 'unknown topology "zoen"' in result.stderr


def test_a_suspended_jobs_new_rules_take_effect(cluster):
    for disk in "ssd", "hdd":
        manifest = job(f"REPEL pods(self) on node; REQUIRE nodes(disk={disk})", "later")
        manifest["spec"]["suspend"] = True
        result = apply(cluster, manifest)
        assert result.returncode == 0, result.stderr
    manifest["spec"]["suspend"] = False
    assert apply(cluster, manifest).returncode == 0
    node = cluster.wait_for(
        lambda: next((each["spec"].get("nodeName") for each in pods_of(cluster, "later")), None),
        "its pod to be placed",
    )
    assert DISKS[node] == "hdd"


@pytest.mark.parametrize(
    "taints",
    ["*", "spot", "node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready:NoExecute"],
)
def test_tolerations_are_those_of_karl_apply(cluster, taints):
    rules, path = f"TOLERATE taints({taints})", "/api/v1/namespaces/default/pods?dryRun=All"
    applied = karl.apply(pod(rules, "tolerant"), rules)
    applied["metadata"]["annotations"] = {}
    expected = cluster.expect("POST", path, applied)["spec"]["tolerations"]
    assert cluster.expect("POST", path, pod(rules, "tolerant"))["spec"]["tolerations"] == expected


def test_a_plan_gets_both_placements(cluster):
    assert apply(cluster, PLAN_DEFINITION).returncode == 0
    cluster.wait_for(lambda: cluster.request("GET", FORKLIFT).status == 200, "Plans to be served")

    def stored_after(**rules):
        annotations = {f"karl/{at}-rules": text for at, text in rules.items()}
        manifest = plan("db") | {"metadata": {"name": "wave", "annotations": annotations}}
        result = apply(cluster, manifest)
        assert result.returncode == 0, result.stderr
        stored = cluster.expect("GET", f"{FORKLIFT}/namespaces/default/plans/wave")
        return [str(karl.decompile(stored, at=at)) for at in ("target", "convertor")]

    assert stored_after(convertor=BLUE) == ["", BLUE]
    assert stored_after(target=BLUE, convertor=GREEN) == [BLUE, GREEN]
    assert stored_after(target=GREEN) == [GREEN, GREEN]
