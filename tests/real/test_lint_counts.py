"""The numbers of running and Pending pods that lint states are those of a real control plane."""

from collections.abc import Iterator
from typing import Any

import pytest

import karl
from support.control_plane import ControlPlane
from support.lint_cases import ZONE, deployment
from support.lint_clusters import (
    guarded_nodes,
    node,
    pod,
    three_zones,
    two_workers_and_a_tainted_node,
)

ZONES = three_zones()
TAINTED = two_workers_and_a_tainted_node()
NEIGHBOURS = [*ZONES, pod("db", "a1", app="db"), pod("cache", "a1", app="cache")]
IN_ZONE_A = f"SELECT nodes({ZONE}=a); SPREAD pods(app=web) on zone"
DB = "REQUIRE pods(app=db) on node"

# The code, the cluster, the rules, and how many replicas run and stay Pending.
CASES = [
    ("contradictory-selector", ZONES, f"REQUIRE nodes({ZONE}=a); AVOID nodes({ZONE}=a)", 0, 3),
    ("contradictory-rules", NEIGHBOURS, f"{DB}; AVOID pods(app=db) on node", 0, 3),
    ("contradictory-rules", ZONES, "REQUIRE pods(self) on node; AVOID pods(self) on node", 1, 2),
    ("require-needs-same-pod", NEIGHBOURS, f"{DB}; REQUIRE pods(app=cache) on node", 0, 3),
    ("spread-single-domain", ZONES, f"{IN_ZONE_A} nodeAffinityPolicy=Ignore", 1, 2),
    ("min-domains-unreachable", ZONES, f"{IN_ZONE_A} minDomains=3", 1, 2),
    ("no-matching-node", ZONES, "REQUIRE nodes(zone=a)", 0, 3),
    ("no-matching-pod", ZONES, DB, 0, 3),
    ("topology-key-missing", ZONES, "SPREAD pods(app=web) on rack", 0, 3),
    ("topology-key-missing", ZONES[:1], "AVOID pods(app=web) on rack", 3, 0),
    ("replicas-exceed-domains", ZONES, "AVOID pods(app=web) on zone", 3, 1),
    ("topology-key-missing", [*ZONES, node("loose")], "AVOID pods(app=web) on zone", 5, 0),
    ("spread-counts-tainted-nodes", TAINTED, "SPREAD pods(app=web) on node", 2, 2),
    (None, TAINTED, "SPREAD pods(app=web) on node nodeTaintsPolicy=Honor", 4, 0),
    ("blocked-by-existing-pod", guarded_nodes(), "", 0, 3),
    ("spread-counts-nothing", ZONES, "SPREAD pods(*) on zone minDomains=9", 5, 0),
]


@pytest.fixture
def controlled(kube: ControlPlane, namespace: str) -> Iterator[None]:
    """Other tests' Pending pods may land on these nodes, but no rule here looks at them."""
    yield
    kube.stop_scheduler()
    kube.stop_controller_manager()
    kube.expect("DELETE", f"/apis/apps/v1/namespaces/{namespace}/deployments")
    kube.expect("DELETE", f"/apis/apps/v1/namespaces/{namespace}/replicasets")
    kube.expect("DELETE", f"/api/v1/namespaces/{namespace}/pods?gracePeriodSeconds=0")
    kube.expect("DELETE", "/api/v1/nodes")


def create(kube: ControlPlane, namespace: str, objects: list[dict[str, Any]]) -> list[Any]:
    paths = {"Node": "/api/v1/nodes", "Pod": f"/api/v1/namespaces/{namespace}/pods"}
    homeless = [each | {"metadata": each["metadata"] | {"namespace": None}} for each in objects]
    return [kube.expect("POST", paths[each["kind"]], each) for each in homeless]


def settled_counts(kube: ControlPlane, namespace: str, replicas: int) -> tuple[int, int] | None:
    """Running and Pending, once the scheduler has decided about every replica."""
    path = f"/api/v1/namespaces/{namespace}/pods?labelSelector=app%3Dweb"
    pods = kube.expect("GET", path)["items"]
    running = sum("nodeName" in each["spec"] for each in pods)
    conditions = [c for each in pods for c in each["status"].get("conditions", [])]
    pending = sum(each.get("reason") == "Unschedulable" for each in conditions)
    return (running, pending) if running + pending == replicas else None


@pytest.mark.usefixtures("controlled")
@pytest.mark.parametrize(("code", "objects", "rules", "running", "pending"), CASES)
def test_counts(kube, namespace, code, objects, rules, running, pending):
    cluster = karl.Cluster(create(kube, namespace, objects))
    web = karl.apply(deployment(running + pending, namespace=namespace), rules)
    kube.expect("POST", f"/apis/apps/v1/namespaces/{namespace}/deployments", web)
    # Started last, the scheduler knows every node before it tries the first pod.
    kube.start_controller_manager(("deployment", "replicaset"))
    kube.start_scheduler()
    counts = kube.wait_for(lambda: settled_counts(kube, namespace, running + pending), "the pods")
    assert counts == (running, pending)

    findings = [each for each in karl.lint(web, cluster=cluster) if each.severity != "note"]
    said = {each.code: each.message for each in findings}
    assert code in said if code else not said
    if running and pending:
        assert f"{pending} will stay Pending" in said[code] or "at most one pod" in said[code]
    elif pending:
        assert any(words in said[code] for words in ("every pod stays", "no pod can", "none can"))
