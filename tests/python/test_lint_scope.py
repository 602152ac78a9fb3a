"""Rules that reach fewer pods or domains than they seem to."""

import pytest

import karl
from support.lint_cases import ZONE, deployment, levels
from support.lint_clusters import node, pod

ADVICE = ["spread-counts-old-revision", "rollout-deadlock"]
ELSEWHERE = "REPEL pods(app=web) on node namespaces=[staging]"


def lint(rules, workload, *objects):
    cluster = karl.Cluster(*objects) if objects else None
    return karl.lint(workload, rules=rules, cluster=cluster, ignore=ADVICE)


@pytest.mark.parametrize(
    "objects", [(), (node("n1"),), (node("n1"), pod("w", "n1", namespace="qa", app="web"))]
)
def test_a_list_of_namespaces_that_leaves_out_its_own(objects):
    [finding] = lint(ELSEWHERE, deployment(namespace="prod"), *objects)
    assert (finding.severity, finding.code) == ("warning", "namespace-scope")
    assert "namespaces=[staging,prod]" in finding.fix
    assert lint(finding.fix, deployment(namespace="prod")) == []


@pytest.mark.parametrize(
    ("rules", "workload"),
    [
        (ELSEWHERE, deployment()),
        (ELSEWHERE, deployment(1, namespace="prod")),
        (ELSEWHERE, deployment(namespace="prod", name="api")),
        (f"{ELSEWHERE}; BALANCE pods(self) on node", deployment(namespace="prod")),
        (ELSEWHERE.replace("REPEL", "PREFER"), deployment(namespace="prod")),
    ],
)
def test_other_namespaces_may_be_meant(rules, workload):
    assert lint(rules, workload) == []


@pytest.mark.parametrize(
    ("kind", "option", "hint"),
    [
        ("StatefulSet", "matchLabelKeys=[pod-template-hash]", '"controller-revision-hash"'),
        ("Deployment", "matchLabelKeys=[controller-revision-hash]", '"pod-template-hash"'),
        ("Deployment", "mismatchLabelKeys=[tenant]", "leave the key out"),
        ("StatefulSet", "matchLabelKeys=[controller-revision-hash]", None),
        ("Deployment", "matchLabelKeys=[pod-template-hash]", None),
    ],
)
def test_a_label_key_that_the_pods_never_have(kind, option, hint):
    found = lint(f"REPEL pods(app=web) on node {option}", deployment(kind=kind))
    assert levels(found) == (["warning dead-label-key"] if hint else [])
    assert all(hint in each.hint for each in found)


def test_unknown_labels_leave_no_key_dead():
    assert karl.lint("BALANCE pods(app=web) on node matchLabelKeys=[tenant]") == []


@pytest.mark.parametrize(
    ("rules", "replicas", "other", "fires"),
    [
        ("SPREAD pods(self) on zone", 2, node("n2", "west"), True),
        ("BALANCE pods(self) on zone", 2, node("n2", "east", taint="infra"), True),
        (f"SELECT nodes({ZONE}=west); SPREAD pods(self) on zone", 2, node("n2", "east"), True),
        ("SPREAD pods(self) on zone", 2, node("n2", "east"), False),
        ("SPREAD pods(self) on zone", 1, node("n2", "west"), False),
        ("SPREAD pods(self) on node", 2, node("n2", "west"), False),
    ],
)
def test_a_cluster_with_one_domain(rules, replicas, other, fires):
    found = lint(rules, deployment(replicas), node("n1", "west"), other)
    assert levels(found) == ["warning spread-single-domain"] * fires


def test_a_label_beside_an_empty_node_selector():
    [finding] = karl.lint(deployment(pod={"nodeSelector": None, "disk": "ssd"}))
    assert (finding.code, finding.path) == ("invalid-placement", "spec.template.spec.disk")
    assert karl.lint(deployment(pod={"nodeSelector": None, "dnsPolicy": "Default"})) == []
