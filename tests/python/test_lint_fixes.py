"""A fix keeps what its rule was for. The simulator is the judge."""

from collections import Counter
from random import Random
from typing import Any

import pytest

import karl
from support.lint_cases import ZONE, deployment, levels
from support.lint_clusters import node, pod, three_zones

OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"
OWN = {"app": "web", "tier": "front"}
OTHERS = [
    {"app": "db", "tier": "front"},
    {"app": "web", "tier": "back"},
    {"app": "web-api", "tier": "back"},
]
PODS = ["self", "self", "app=web", "tier=front", "app=web-api", "app=db", "has app", "*"]
TOPOLOGIES = ["node", "node", "zone", "zone", '"zone"', OLD_ZONE, "kubernetes.io/zone"]
OPTIONS = {
    "AVOID": ["namespaceSelector=(*)", "namespaces=[data]"],
    "REQUIRE": ["namespaces=[data]"],
    "SPREAD": ["maxSkew=2", "minDomains=4", "nodeAffinityPolicy=Ignore"],
}
NODE_RULES = [
    *[""] * 9,
    f"SELECT nodes({ZONE}=a)",
    "REQUIRE nodes(@name=n0)",
    "REQUIRE nodes(zone=a)",
    f"AVOID nodes({OLD_ZONE}=a)",
    f"REQUIRE nodes({ZONE}!=a) or nodes({ZONE}!=b)",
]


def machine(name: str, labels: dict[str, str], rules: Any = "") -> dict[str, Any]:
    template = {"metadata": {"labels": labels}, "spec": karl.compile(rules, labels=labels)}
    return {
        "apiVersion": "kubevirt.io/v1",
        "kind": "VirtualMachine",
        "metadata": {"name": name},
        "spec": {"runStrategy": "Always", "template": template},
    }


def random_objects(random: Random, *, mirrors_old_zone: bool) -> list[dict[str, Any]]:
    objects = []
    names = [f"n{index}" for index in range(random.randint(1, 5))]
    for name in names:
        zone = random.choice("abc")
        labels = {OLD_ZONE: zone if mirrors_old_zone else random.choice("abc")}
        objects.append(node(name, zone, taint=random.choice([None] * 4 + ["special"]), **labels))
    for index in range(random.randint(0, 4)):
        home = random.choice(["default", "default", "data"])
        labels = random.choice(OTHERS)
        objects.append(pod(f"p{index}", random.choice(names), namespace=home, **labels))
    return objects


def random_rules(random: Random) -> dict[str, str]:
    verb = random.choice(["AVOID", "AVOID", "SPREAD", "SPREAD", "REQUIRE"])
    option = random.choice(["", "", "", random.choice(OPTIONS[verb])])
    about_pods = f"{verb} pods({random.choice(PODS)}) on {random.choice(TOPOLOGIES)} {option}"
    return {"nodes": random.choice(NODE_RULES), "pods": about_pods}


def target_of(rule: str) -> str:
    return rule.split()[1].partition("(")[0]


def allowed(cluster: karl.Cluster, rule: str, labels: dict[str, str]) -> set[str]:
    """The nodes that this one rule allows, whatever their taints."""
    tolerating = "" if rule.startswith("SPREAD") else "TOLERATE taints(*)"
    return set(cluster.explain([rule, tolerating], labels=labels).to_dict()["feasible"])


def check_fix(
    finding: karl.Finding, rule: str, objects: list[Any], pods: list[dict[str, str]], seed: int
) -> None:
    """Places the pods by the fix, and asks at each step what the rule would have allowed."""
    fix = str(finding.fix)
    verbs = rule.split()[0], fix.split()[0]
    assert verbs[0] == verbs[1] or verbs == ("AVOID", "SPREAD")
    if finding.code == "spread-counts-tainted-nodes":  # it spreads over the nodes that it can use
        objects = [each for each in objects if not each["spec"].get("taints")]
    cluster = start = karl.Cluster(objects)
    at_first = allowed(start, rule, pods[0])
    corrects_a_name = finding.code in {
        *("no-matching-node", "topology-key-missing", "misspelt-label", "namespace-scope")
    }
    if corrects_a_name and not at_first and verbs[0] != "AVOID":
        return  # it asked for what is not there, and now asks for what is
    for index, labels in enumerate(pods):
        by_rule = allowed(cluster, rule, labels)
        if not by_rule and verbs == ("AVOID", "SPREAD"):
            by_rule = (
                at_first  # replicas may share once each domain has one, but only with replicas
            )
        assert allowed(cluster, fix, labels) <= by_rule
        cluster = cluster.place(fix, labels=labels, name=f"own-{index}", seed=seed).cluster


@pytest.mark.parametrize("seed", range(2))
def test_no_fix_lets_a_pod_go_where_its_rule_would_not(seed):
    random = Random(seed)
    checked = Counter[str]()
    for _ in range(1500):
        sees_cluster = random.random() < 0.75
        objects = random_objects(random, mirrors_old_zone=not sees_cluster or random.random() < 0.5)
        rules = random_rules(random)
        count = random.randint(2, 5)
        if random.random() < 0.3:
            pods = [OWN | {"vm": f"v{index}"} for index in range(count)]
            source = [machine(each["vm"], each, list(rules.values())) for each in pods]
        else:
            pods = [OWN | {"pod-template-hash": "new"}] * count
            source = [karl.apply(deployment(count, labels=OWN), list(rules.values()))]
        for finding in karl.lint(source, cluster=karl.Cluster(objects) if sees_cluster else None):
            if not finding.fix or finding.fix.startswith("TOLERATE"):  # that replaces no rule
                continue
            rule = rules[target_of(finding.fix)]
            if rule.startswith("AVOID nodes"):  # as the manifest has it
                (rule,) = map(str, karl.decompile(karl.compile(rule)))
            # Unless it is shown other pods, lint takes a SPREAD to be for the replicas.
            is_for_replicas = finding.code == "self-selector-mismatch" and rule.startswith("SPREAD")
            seen = objects if sees_cluster or not is_for_replicas else objects[:1]
            try:
                check_fix(finding, rule, seen, pods, seed)
            except AssertionError as error:
                error.args = (*error.args, rule, str(finding))
                raise
            checked[finding.code] += 1
    assert set(checked) == {
        *("anti-affinity-as-spread", "replicas-exceed-domains", "self-selector-mismatch"),
        *("spread-counts-nothing", "spread-counts-old-revision", "spread-counts-tainted-nodes"),
        *("deprecated-label", "misspelt-label", "no-matching-node", "topology-key-missing"),
        *("namespace-scope", "ored-node-terms"),
    }


def test_machines_that_avoid_their_group_get_no_finding():
    rule = "AVOID pods(group=erp) on node"
    machines = [machine(name, {"group": "erp", "vm": name}, rule) for name in ("a", "b")]
    assert karl.lint(machines, cluster=karl.Cluster(three_zones())) == []


def test_a_rule_sent_to_another_namespace_still_looks_in_its_own():
    cluster = karl.Cluster([*three_zones(), pod("db", "a1", namespace="data", app="db")])
    (finding,) = karl.lint(deployment(), rules="AVOID pods(app=db) on node", cluster=cluster)
    assert finding.fix == "AVOID pods(app=db) on node namespaces=[default,data]"


@pytest.mark.parametrize(
    "taint", ["node.kubernetes.io/unreachable", "ToBeDeletedByClusterAutoscaler"]
)
def test_no_fix_tolerates_a_node_that_is_dead_or_leaving(taint):
    dying = node("a", taint=taint)
    (finding,) = karl.lint(deployment(), cluster=karl.Cluster([dying]))
    assert (levels([finding]), finding.fix) == (["error no-matching-node"], None)
    (finding,) = karl.lint(deployment(), cluster=karl.Cluster([dying, node("b", taint="gpu")]))
    assert finding.fix == "TOLERATE taints(gpu:NoSchedule)"
