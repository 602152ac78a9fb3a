"""Quotas on the number of workloads, and of other objects of a release."""

import pytest

import karl
from support.objects import claim, deployment, doubts, nodes, quota, thing, workload
from support.releases import with_image

DEPLOYMENTS = "count/deployments.apps"


def cluster_with(hard, used=None, *objects):
    return karl.Cluster(nodes("a b"), quota(hard, used), list(objects))


def refusals(report):
    return [each["refused"] for each in report.workloads]


def exceeded(name, used, limit):
    return (
        f"exceeded quota: team, requested: {name}=1, used: {name}={used}, limited: {name}={limit}"
    )


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("Deployment", DEPLOYMENTS),
        ("StatefulSet", "count/statefulsets.apps"),
        ("DaemonSet", "count/daemonsets.apps"),
        ("Job", "count/jobs.batch"),
    ],
)
def test_a_workload_past_the_limit_is_refused(kind, name):
    first, second = workload(kind, "a", {}), workload(kind, "b", {})
    cluster = cluster_with({name: "1"})
    both = cluster.deploy([first, second])
    assert (both.ok, both.certain, refusals(both)) == (False, True, [None, exceeded(name, 1, 1)])
    assert {pod["workload"] for pod in both.pods} == {f"{kind}/a"}

    full = cluster.deploy(first).cluster
    assert full.deploy(first).ok
    assert not full.place(second).ok
    assert full.deploy(second, namespace="other").ok


def test_the_status_and_the_stored_workloads_count_once():
    web = deployment("web")
    cluster = cluster_with({DEPLOYMENTS: "2"}, {DEPLOYMENTS: "1"}, web)
    report = cluster.deploy([with_image(web), deployment("a"), deployment("b")])
    assert refusals(report) == [None, None, exceeded(DEPLOYMENTS, 2, 2)]


def test_a_workload_may_be_one_that_the_dump_does_not_show():
    cluster = cluster_with({DEPLOYMENTS: "1"}, {DEPLOYMENTS: "1"})
    report = cluster.deploy(deployment("web"))
    assert (report.ok, doubts(report)) == (False, ["object-quota"])
    assert cluster.deploy(deployment("web"), assume="object-quota").ok
    assert cluster.rollout(deployment("web")).finished


@pytest.mark.parametrize(("limit", "is_sure"), [("3", False), ("4", True)])
def test_an_update_needs_another_replica_set(limit, is_sure):
    web, name = deployment("web"), "count/replicasets.apps"
    cluster = cluster_with({name: limit}, {name: "3"}, web)
    assert cluster.deploy(web).ok
    assert cluster.deploy(with_image(web)).ok == is_sure
    assert cluster.rollout(with_image(web)).finished == is_sure


def service(kind):
    return thing("Service", "web", spec={"type": kind, "ports": [{"port": 80}, {"port": 443}]})


POLICY = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "a"}}


@pytest.mark.parametrize(
    ("name", "added", "use"),
    [
        ("configmaps", thing("ConfigMap", "a"), 1),
        ("count/secrets", thing("Secret", "a"), 1),
        ("count/secrets", thing("ConfigMap", "a"), 0),
        ("count/networkpolicies.networking.k8s.io", POLICY, 1),
        ("count/networkpolicies.crd.projectcalico.org", POLICY, 0),
        ("services", service("ClusterIP"), 1),
        ("services.loadbalancers", service("NodePort"), 0),
        ("services.loadbalancers", service("LoadBalancer"), 1),
        ("services.nodeports", service("ClusterIP"), 0),
        ("services.nodeports", service("NodePort"), 2),
    ],
)
def test_other_objects_leave_a_doubt_if_they_may_not_fit(name, added, use):
    release = [added, deployment("web")]
    assert cluster_with({name: str(5 + use)}, {name: "5"}).deploy(release).ok
    tight = cluster_with({name: str(4 + use)}, {name: "5"}).deploy(release)
    assert doubts(tight) == (["object-quota"] if use else [])


def test_a_claim_of_the_release_counts():
    release = [claim("data"), deployment("web", claims="data")]
    report = cluster_with({"persistentvolumeclaims": "0"}).deploy(release, assume="volumes")
    assert "exceeded quota" in refusals(report)[0]
