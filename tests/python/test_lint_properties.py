"""Seeded properties: lint and the simulator never contradict each other."""

import itertools
import re
from collections import Counter
from random import Random
from typing import Any

import pytest

import karl
from support.lint_cases import ZONE, deployment, levels
from support.lint_clusters import node, pod

POD_LABELS = {"app": ["web", "db", "cache"], "tier": ["front", "back"]}
NODE_LABELS = {"disk": ["ssd", "hdd"], "cores": ["2", "4", "8"], ZONE: ["a", "b", "c"]}
TOPOLOGIES = ["node", "node", "zone", "zone", '"disk"']
SCOPES = [""] * 6 + [
    "namespaces=[data]",
    "namespaces=[data,default]",
    "namespaceSelector=(*)",
    "namespaceSelector=(kubernetes.io/metadata.name=data)",
    "namespaceSelector=(kubernetes.io/metadata.name!=data)",
    "matchLabelKeys=[pod-template-hash]",
    "mismatchLabelKeys=[tier]",
    "matchLabelKeys=[apps.kubernetes.io/pod-index]",
]
NODE_SPECS = [
    *[{}] * 14,
    *[{"taints": [{"key": "special", "effect": "NoSchedule"}]}] * 4,
    {"taints": [{"key": "special", "effect": "PreferNoSchedule"}]},
    {"unschedulable": True},
    *(
        {"taints": [{"key": f"node.kubernetes.io/{condition}", "effect": effect}]}
        for condition, effect in [
            ("not-ready", "NoExecute"),
            ("not-ready", "NoSchedule"),
            ("out-of-service", "NoExecute"),
            ("disk-pressure", "NoSchedule"),
            ("network-unavailable", "NoSchedule"),
        ]
    ),
]
KINDS = ["Deployment", "Deployment", "Deployment", "StatefulSet", "DaemonSet"]
# Errors that say nothing about how many pods run.
OTHER_ERRORS = {"rollout-deadlock", "spread-counts-nothing"}


def selector(random: Random, labels: dict[str, list[str]], *, compares: bool = False) -> str:
    def test() -> str:
        key = random.choice(list(labels))
        one, two = random.choice(labels[key]), ",".join(random.sample(labels[key], 2))
        forms = [f"{key}={one}"] * 3 + [f"{key}!={one}", f"has {key}", f"not has {key}"]
        forms += [f"{key} in [{two}]", f"{key} not in [{two}]"]
        if compares and key == "cores":
            forms += [f"cores > {one}", f"cores < {one}"] * 2
        return random.choice(forms)

    return ", ".join(test() for _ in range(random.choice([1, 1, 2])))


def pod_rule(random: Random, verb: str) -> str:
    pods = random.choice(["app=web", selector(random, POD_LABELS)])
    return f"{verb} pods({pods}) on {random.choice(TOPOLOGIES)} {random.choice(SCOPES)}"


def spread_rule(random: Random) -> str:
    pods = random.choice(["app=web", "app=web", "has app", selector(random, POD_LABELS)])
    choices = ["maxSkew=2", "minDomains=3", "nodeAffinityPolicy=Ignore", "nodeTaintsPolicy=Honor"]
    choices.append("matchLabelKeys=[pod-template-hash]")
    options = " ".join(each for each in choices if random.random() < 0.25)
    return f"SPREAD pods({pods}) on {random.choice(TOPOLOGIES)} {options}"


def rule(random: Random) -> str:
    first, second = (selector(random, NODE_LABELS, compares=True) for _ in range(2))
    return random.choice(
        [
            f"REQUIRE nodes({first})",
            f"REQUIRE nodes({first}) or nodes({second})",
            f"AVOID nodes({selector(random, NODE_LABELS)})",
            f"SELECT nodes({ZONE}=a)",
            "TOLERATE taints(special)",
            *(pod_rule(random, verb) for verb in ("REQUIRE", "REQUIRE", "AVOID", "AVOID")),
            spread_rule(random),
            spread_rule(random),
        ]
    )


def some_of(random: Random, labels: dict[str, list[str]]) -> dict[str, Any]:
    return {key: random.choice(values) for key, values in labels.items() if random.random() < 0.85}


def cluster_of(random: Random) -> karl.Cluster:
    names = [f"n{index}" for index in range(random.randint(1, 5))]
    objects = [node(name, **some_of(random, NODE_LABELS)) for name in names]
    for each in objects:
        each["spec"] = random.choice(NODE_SPECS)
    for index in range(random.randint(0, 5)):
        rules = random.choice(["", "", pod_rule(random, "AVOID")])
        home = random.choice(["default", "default", "data"])
        labels = some_of(random, POD_LABELS)
        objects.append(pod(f"p{index}", random.choice(names), rules, namespace=home, **labels))
    return karl.Cluster(objects)


def most_running(finding: karl.Finding) -> int | None:
    """How many pods an error says can run, if it says."""
    if finding.severity != "error" or finding.code in OTHER_ERRORS:
        return None
    if finding.message.endswith("the rule does nothing"):
        return None
    bound = re.search(r"at most (\w+)", finding.message)
    return int(bound[1].replace("one", "1")) if bound else 0


def workload(random: Random, rules: list[str]) -> dict[str, Any] | None:
    try:
        spec = karl.compile(rules) | {"hostNetwork": random.random() < 0.3}
    except karl.KarlError as error:
        if error.code != "conflict":  # two spread rules on one topology
            raise
        return None
    labels = {"app": "web", "tier": "front", "track": "new"}  # so no running pod is its own
    return deployment(random.randint(1, 6), kind=random.choice(KINDS), labels=labels, pod=spec)


def running_pods(cluster: karl.Cluster, source: Any, seed: int) -> int:
    return sum(p["node"] is not None for p in cluster.place(source, seed=seed).to_dict()["pods"])


@pytest.mark.parametrize("seed", range(2))
def test_lint_finds_an_error_wherever_one_rule_leaves_a_pod_pending(seed: int) -> None:
    random = Random(seed)
    verdicts = Counter[bool]()
    for _ in range(1500):
        rules = [rule(random) for _ in range(random.randint(0, 3))]
        rules = [each for each in rules if not each.startswith(("REQUIRE pods", "SPREAD"))]
        # Two such rules can leave more pods Pending together than either does alone.
        web = workload(random, rules) if sum("pods(" in each for each in rules) < 2 else None
        if not web or "matchLabelKeys" in str(web):
            continue
        cluster = cluster_of(random)
        running = running_pods(cluster, web, seed)
        wanted = 1 if web["kind"] == "DaemonSet" else web["spec"]["replicas"]
        bounds = [most_running(each) for each in karl.lint(web, cluster=cluster)]
        said = min((each for each in bounds if each is not None), default=wanted)
        assert said == min(running, wanted), (rules, web["kind"])
        verdicts[running < wanted] += 1
    assert min(verdicts[True], verdicts[False]) > 200


@pytest.mark.parametrize("seed", range(4))
def test_the_simulator_never_beats_lint(seed: int) -> None:
    random = Random(seed)
    confirmed = Counter[str]()
    for _ in range(1500):
        rules = [rule(random) for _ in range(random.randint(1, 4))]
        if not (web := workload(random, rules)):
            continue
        cluster = cluster_of(random)
        running = running_pods(cluster, web, seed)
        for finding in karl.lint(web) + karl.lint(web, cluster=cluster):
            if (most := most_running(finding)) is not None:
                assert running <= most, (rules, str(finding))
                confirmed[finding.code] += 1
    assert set(confirmed) == {
        *("contradictory-selector", "contradictory-rules", "require-needs-same-pod"),
        *("min-domains-unreachable", "no-matching-node", "no-matching-pod", "topology-key-missing"),
        *("replicas-exceed-domains", "spread-counts-tainted-nodes", "blocked-by-existing-pod"),
    }


def test_node_rules_are_contradictory_exactly_when_no_labels_pass() -> None:
    values = {key: [*known, "other", None] for key, known in NODE_LABELS.items()}
    values["cores"] += ["1", "3", "5", "9"]
    rows = itertools.product(*values.values())
    every_node = karl.Cluster(
        [
            node(f"n{index}", **{k: v for k, v in zip(values, row, strict=True) if v})
            for index, row in enumerate(rows)
        ]
    )
    random = Random(0)
    verdicts = Counter[bool]()
    for _ in range(1000):
        terms = [f"nodes({selector(random, NODE_LABELS, compares=True)})" for _ in range(4)]
        rules = f"REQUIRE {terms[0]} or {terms[1]}; REQUIRE {terms[2]}; REQUIRE {terms[3]}"
        is_impossible = not every_node.explain(rules).to_dict()["feasible"]
        for subject in (rules, karl.compile(rules)):
            assert any(f.severity == "error" for f in karl.lint(subject)) == is_impossible, rules
        verdicts[is_impossible] += 1
    assert min(verdicts[True], verdicts[False]) > 100


def test_a_require_is_contradicted_exactly_when_each_pod_is_avoided() -> None:
    values = [[*known, "other", None] for known in POD_LABELS.values()]
    every_pod = karl.Cluster(  # as nodes, whose labels the simulator tests in the same way
        [
            node(f"n{index}", **{k: v for k, v in zip(POD_LABELS, row, strict=True) if v})
            for index, row in enumerate(itertools.product(*values))
        ]
    )
    random = Random(0)
    verdicts = Counter[bool]()
    for _ in range(600):
        wanted, *avoided = (selector(random, POD_LABELS) for _ in range(5))
        rules = [f"REQUIRE pods({wanted})", *(f"AVOID pods({each})" for each in avoided)]
        as_nodes = [each.replace("pods", "nodes") for each in rules]
        if every_pod.explain(as_nodes[0]).to_dict()["feasible"]:
            is_impossible = not every_pod.explain(as_nodes).to_dict()["feasible"]
            findings = karl.lint([f"{each} on node" for each in rules])
            assert ("error contradictory-rules" in levels(findings)) == is_impossible, rules
            verdicts[is_impossible] += 1
    assert min(verdicts[True], verdicts[False]) > 100


def node_rule(random: Random) -> str:
    def tests() -> str:
        keys = random.sample(list(NODE_LABELS), random.randint(1, 2))
        return ", ".join(selector(random, {key: NODE_LABELS[key]}).split(", ")[0] for key in keys)

    first, second = tests(), tests()
    verb = random.choice(["REQUIRE", "AVOID", "AVOID", "PREFER", "REPEL"])
    rules = [f"{verb} nodes({first})"] * 4
    return random.choice(
        [*rules, f"REQUIRE nodes({first}) or nodes({second})", "SELECT nodes(disk=ssd)"]
    )


def test_sound_node_rules_compile_to_no_contradiction() -> None:
    random = Random(0)
    verdicts = Counter[bool]()
    for _ in range(3000):
        rules = [node_rule(random) for _ in range(random.randint(1, 3))]
        written, compiled = (set(levels(karl.lint(each))) for each in (rules, karl.compile(rules)))
        # Two terms of a product can really undo or repeat each other, though no rule's own do.
        assert written or compiled <= {"warning ored-node-terms", "warning duplicate-rule"}, rules
        error = "error contradictory-selector"
        assert (error in written) == (error in compiled), rules
        verdicts[bool(compiled)] += 1
    assert min(verdicts[True], verdicts[False]) > 300
