"""kube-apiserver calls the webhook over TLS, and the controllers and the scheduler act on it."""

import base64
import json

import pytest
import yaml

import karl
from support import nginx
from support.control_plane import HOST, ControlPlane
from support.reviews import cron_job, deployment, job, pod

MANIFESTS = list(yaml.safe_load_all((nginx.EXAMPLES / "webhook.yaml").read_text()))
DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
DISKS = {"n1": "ssd", "n2": "ssd", "n3": "hdd", "n4": "hdd"}


@pytest.fixture(scope="module")
def cluster():
    """Its own, as the webhook and the nodes would reach into other tests."""
    configuration = (nginx.EXAMPLES / "webhook.conf").read_text()
    with ControlPlane() as kube, nginx.running(configuration) as server:
        registration = json.loads(json.dumps(MANIFESTS[-1]))
        registration["webhooks"][0]["clientConfig"] = {
            "url": f"https://{HOST}:{server.port}/karl",
            "caBundle": base64.b64encode(server.certificate.read_bytes()).decode(),
        }
        assert apply(kube, registration).returncode == 0
        room = {"pods": "20", "cpu": "4", "memory": "8Gi"}
        for name, disk in DISKS.items():
            metadata = {"name": name, "labels": {"kubernetes.io/hostname": name, "disk": disk}}
            kube.expect(
                "POST", "/api/v1/nodes", {"metadata": metadata, "status": {"capacity": room}}
            )
        kube.wait_for(
            lambda: kube.request("POST", f"{DEPLOYMENTS}?dryRun=All", deployment("x")).status
            == 422,
            "the webhook to be called",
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
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 4), result.stderr
    assert karl.lint(MANIFESTS) == []
