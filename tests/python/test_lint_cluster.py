"""The checks that need a cluster, and the levels that depend on one."""

import json
from typing import Any

import pytest

import karl
from support.lint_cases import ZONE, deployment, levels
from support.lint_clusters import (
    guarded_nodes,
    node,
    pod,
    three_zones,
    two_workers_and_a_tainted_node,
)
from support.lua import Lua

# The other tests cover these, and they would come with most rules here.
ADVICE = ["spread-counts-old-revision", "anti-affinity-as-spread"]

ZONES = three_zones()
TAINTED = two_workers_and_a_tainted_node()
GPU = [*ZONES, node("g1", "a", taint="gpu", gpu="yes")]
LOOSE = [*ZONES, node("loose")]
DB = [*ZONES, pod("db-0", "a1", app="db")]
DB_IN_DATA = [*ZONES, *(pod(f"db-{i}", "a1", namespace="data", app="db") for i in (0, 1))]
THREE = ZONES[::2]
RUNNING = [
    *THREE,
    *(pod(f"web-{n}", n, "AVOID pods(app=web) on node", app="web") for n in ("a1", "b1", "c1")),
]

# The cluster, replicas, rules, the findings, and words that one of them must hold.
CASES: list[tuple[list[Any], int, str, list[str], str]] = [
    (ZONES, 3, "", [], ""),
    (ZONES, 3, "REQUIRE nodes(zone=a)", ["error no-matching-node"], f"REQUIRE nodes({ZONE}=a)"),
    (ZONES, 3, f"SELECT nodes({ZONE}=d)", ["error no-matching-node"], '"a", "b", "c"'),
    (ZONES, 3, "AVOID nodes(has kubernetes.io/hostname)", ["error no-matching-node"], ""),
    (ZONES, 3, f"SELECT nodes({ZONE}=a); REQUIRE nodes(@name=b1)", ["error no-matching-node"], ""),
    (ZONES, 3, f"REQUIRE nodes({ZONE}=d) or nodes({ZONE}=a)", [], ""),
    (ZONES, 3, "PREFER nodes(disk=ssd)", ["warning no-matching-node"], 'the label "disk"'),
    (ZONES, 3, "AVOID nodes(disk=hdd); REPEL nodes(spot=yes)", [], ""),
    (
        GPU,
        3,
        "SELECT nodes(gpu=yes)",
        ["error no-matching-node"],
        "TOLERATE taints(gpu:NoSchedule)",
    ),
    (GPU, 3, "PREFER nodes(gpu=yes)", ["warning no-matching-node"], "TOLERATE"),
    (GPU, 3, "SELECT nodes(gpu=yes); TOLERATE taints(gpu)", [], ""),
    (GPU[-1:], 3, "", ["error no-matching-node"], "TOLERATE"),
    (ZONES, 3, "REQUIRE pods(app=db) on node", ["error no-matching-pod"], ""),
    (ZONES, 3, "PREFER pods(app=db) on node", ["note no-matching-pod"], ""),
    (ZONES, 3, "REQUIRE pods(app=web) on zone", [], ""),
    (DB, 3, "REQUIRE pods(app=db) on node", [], ""),
    (
        [*DB, pod("x", "a1", tier="x")],
        3,
        "REQUIRE pods(app=db) on node; REQUIRE pods(tier=x) on node",
        ["error no-matching-pod"],
        "no one pod",
    ),
    (ZONES, 3, "AVOID pods(app=web-api) on node", ["warning self-selector-mismatch"], "(self)"),
    (
        [*ZONES, pod("api", "a1", app="web-api")],
        3,
        "AVOID pods(app=web-api) on node",
        ["note self-selector-mismatch"],
        "",
    ),
    (DB_IN_DATA, 3, "AVOID pods(app=db) on node", ["warning namespace-scope"], "and 2 in data"),
    (
        DB_IN_DATA,
        3,
        "REQUIRE pods(app=db) on node",
        ["error no-matching-pod", "warning namespace-scope"],
        "on node namespaces=[data]",
    ),
    (DB_IN_DATA, 3, "AVOID pods(app=db) on node namespaces=[data]", [], ""),
    (DB_IN_DATA, 3, "REQUIRE pods(app=db) on node namespaceSelector=(*)", [], ""),
    (ZONES, 4, "AVOID pods(app=web) on rack", ["warning topology-key-missing"], "no protection"),
    (ZONES, 3, "SPREAD pods(app=web) on rack", ["error topology-key-missing"], ""),
    (ZONES, 3, 'SPREAD pods(app=web) on "zone"', ["error topology-key-missing"], ") on zone"),
    (DB, 3, "REQUIRE pods(app=db) on rack", ["error topology-key-missing"], ""),
    (LOOSE, 3, "SPREAD pods(app=web) on zone", ["warning topology-key-missing"], "1 of 7"),
    (LOOSE, 3, "SPREAD pods(app=web) on zone; AVOID nodes(@name=loose)", [], ""),
    (ZONES, 4, "AVOID pods(app=web) on zone", ["error replicas-exceed-domains"], "at most 3 of 4"),
    (LOOSE, 4, "AVOID pods(app=web) on zone", ["warning topology-key-missing"], ""),
    (ZONES, 6, "AVOID pods(app=web) on node", [], ""),
    (
        DB,
        6,
        "AVOID pods(app=web) on node; AVOID pods(app=db) on node",
        ["error replicas-exceed-domains"],
        "at most 5",
    ),
    (
        TAINTED,
        4,
        "SPREAD pods(app=web) on node",
        ["error spread-counts-tainted-nodes"],
        "at most 2 can run",
    ),
    (TAINTED, 2, "SPREAD pods(app=web) on node", ["error rollout-deadlock"], "never finishes"),
    (TAINTED, 4, "SPREAD pods(app=web) on node maxSkew=2", [], ""),
    (TAINTED, 4, "SPREAD pods(app=web) on node nodeTaintsPolicy=Honor", [], ""),
    (TAINTED, 4, "SPREAD pods(app=web) on node; TOLERATE taints(*)", [], ""),
    (GPU, 9, "SPREAD pods(app=web) on zone", [], ""),
    (
        [*TAINTED, pod("guard", "w2", "AVOID pods(app=web) on node")],
        2,
        "SPREAD pods(app=web) on node",
        ["error spread-counts-tainted-nodes"],
        "at most 1 can run",
    ),
    (
        guarded_nodes(),
        3,
        "",
        ["error blocked-by-existing-pod"],
        "guard-n1 has AVOID pods(app=web) on",
    ),
    (guarded_nodes()[:-1], 3, "", [], ""),
    (
        DB,
        3,
        f"SELECT nodes({ZONE}=a); AVOID pods(app=db) on zone",
        ["error blocked-by-existing-pod"],
        "db-0",
    ),
    (ZONES, 3, "AVOID pods(app=web) on node", ["note rollout-deadlock"], ""),
    (THREE, 3, "AVOID pods(app=web) on node", ["error rollout-deadlock"], "maxUnavailable: 1"),
    (RUNNING, 3, "AVOID pods(app=web) on node", ["error rollout-deadlock"], ""),
    (ZONES, 4, "SPREAD pods(app=web) on zone minDomains=4", ["error min-domains-unreachable"], ""),
    (
        ZONES,
        3,
        "SPREAD pods(app=web) on zone minDomains=4",
        ["error rollout-deadlock"],
        "never finishes",
    ),
    (
        ZONES,
        3,
        f"SELECT nodes({ZONE}=a); SPREAD pods(app=web) on zone minDomains=3",
        ["error min-domains-unreachable"],
        "2 will stay Pending",
    ),
    ([node("n", **{"kubernetes.io/zone": "a"})], 3, "SELECT nodes(kubernetes.io/zone=a)", [], ""),
]


@pytest.mark.parametrize(("objects", "replicas", "rules", "expected", "words"), CASES)
@pytest.mark.parametrize("form", ["manifest", "rules"])
def test_case(
    form: str, objects: list[Any], replicas: int, rules: str, expected: list[str], words: str
) -> None:
    options: dict[str, Any] = {"cluster": karl.Cluster(objects), "ignore": ADVICE}
    if form == "rules":
        if words == "never finishes":  # only a workload's update is played
            expected, words = [], ""
        findings = karl.lint(rules, labels={"app": "web"}, replicas=replicas, **options)
    else:
        findings = karl.lint(deployment(replicas), rules=rules, **options)
    assert levels(findings) == expected
    assert words in "".join(map(str, findings))


def test_lua_agrees(lua: Lua) -> None:
    script = """local karl, json = require("karl"), require("dkjson")
        for line in io.lines() do
          local case = json.decode(line)
          local options = { cluster = assert(karl.Cluster(case.objects)), rules = case.rules }
          for _, finding in ipairs(assert(karl.lint(case.manifest, options))) do print(finding) end
        end"""
    lines, expected = "", ""
    for objects, replicas, rules, _, _ in CASES:
        case = {"objects": json.dumps(objects), "manifest": deployment(replicas), "rules": rules}
        lines += json.dumps(case) + "\n"
        findings = karl.lint(deployment(replicas), rules=rules, cluster=karl.Cluster(objects))
        expected += "".join(f"{each}\n" for each in findings)
    assert lua.run("-e", script, stdin=lines) == expected


def test_a_pod_of_the_input_counts() -> None:
    web = deployment(pod=karl.compile("REQUIRE pods(app=db) on node"))
    cluster = karl.Cluster(ZONES)
    assert karl.lint([web, deployment(name="db")], cluster=cluster) == []
    elsewhere = karl.lint([web, deployment(name="db", namespace="data")], cluster=cluster)
    assert levels(elsewhere) == ["error no-matching-pod", "warning namespace-scope"]


def test_selector_too_broad() -> None:
    def backend(name: str) -> dict[str, Any]:
        return deployment(1, name=name, labels={"app": name, "tier": "backend"})

    cluster = karl.Cluster(ZONES)
    for name in ("web", "api", "mail"):
        cluster = cluster.place(backend(name)).cluster
    rules = "REPEL pods(tier=backend) on node"
    (finding,) = karl.lint(backend("web"), rules=rules, cluster=cluster)
    assert (finding.code, finding.severity) == ("selector-too-broad", "note")
    assert finding.message.endswith("2 others: Deployment/api, Deployment/mail")
    assert karl.lint(backend("web"), rules="REPEL pods(self) on node", cluster=cluster) == []


def test_a_vm_with_one_usable_node() -> None:
    spec = karl.compile("SELECT nodes(gpu=yes); TOLERATE taints(gpu)")
    machine = {"apiVersion": "kubevirt.io/v1", "kind": "VirtualMachineInstance", "spec": spec}
    assert karl.lint(machine) == []
    assert levels(karl.lint(machine, cluster=karl.Cluster(GPU))) == ["warning vm-cannot-migrate"]


def test_cordoned_nodes_take_only_daemons() -> None:
    cluster = karl.Cluster(node("n1")).cordon("n1")
    (finding,) = karl.lint(deployment(), cluster=cluster)
    assert (finding.code, finding.hint) == ("no-matching-node", "uncordon a node, such as n1")
    assert karl.lint(deployment(kind="DaemonSet"), cluster=cluster) == []


def test_cluster_must_be_a_cluster() -> None:
    with pytest.raises(karl.KarlError) as caught:
        karl.lint("", cluster=5)
    assert caught.value.code == "invalid-argument"


def test_namespace_is_for_workloads_that_name_none() -> None:
    options: dict[str, Any] = {"rules": "AVOID pods(app=db) on node"}
    options["cluster"] = karl.Cluster(DB_IN_DATA)
    assert karl.lint(deployment(), namespace="data", **options) == []
    (finding,) = karl.lint(deployment(namespace="shop"), namespace="data", **options)
    assert "0 pods in shop" in finding.message


def test_a_canary_takes_up_room_though_it_has_the_same_labels() -> None:
    canary = deployment(1, name="canary", labels={"app": "web", "track": "canary"})
    web = deployment(6, pod=karl.compile("AVOID pods(app=web) on node"))
    cluster = karl.Cluster(ZONES)
    assert karl.lint(web, cluster=cluster.place(web).cluster) == []
    findings = karl.lint(web, cluster=cluster.place(canary).cluster)
    assert levels(findings) == ["error replicas-exceed-domains", "note selector-too-broad"]


def test_a_finding_without_a_rule_has_a_line() -> None:
    text = json.dumps(deployment(), indent=1)
    (finding,) = karl.lint(text, cluster=karl.Cluster(guarded_nodes()))
    assert finding.path == "spec.template.spec"
    assert finding.line


def with_taint(key: str, effect: str) -> karl.Cluster:
    return karl.Cluster(node("n1") | {"spec": {"taints": [{"key": key, "effect": effect}]}})


def test_the_tolerations_that_kubernetes_adds_count_and_no_others() -> None:
    not_ready = with_taint("node.kubernetes.io/not-ready", "NoExecute")
    assert karl.lint(deployment(), cluster=not_ready) == []
    agent = deployment(kind="DaemonSet")
    gone = with_taint("node.kubernetes.io/out-of-service", "NoExecute")
    assert levels(karl.lint(agent, cluster=gone)) == ["error no-matching-node"]
    offline = with_taint("node.kubernetes.io/network-unavailable", "NoSchedule")
    assert levels(karl.lint(agent, cluster=offline)) == ["error no-matching-node"]
    assert karl.lint(deployment(kind="DaemonSet", pod={"hostNetwork": True}), cluster=offline) == []


def test_one_workload_leaves_the_cluster_as_it_was_for_the_next() -> None:
    web = deployment(
        3, pod=karl.compile("AVOID pods(app=web) on node"), strategy={"type": "Recreate"}
    )
    shy = deployment(1, name="shy", pod=karl.compile("AVOID pods(app=web) on node"))
    assert karl.lint([web, shy], cluster=karl.Cluster(THREE)) == []
    findings = karl.lint([web, shy], cluster=karl.Cluster(RUNNING))
    assert [(each.name, each.code) for each in findings] == [("shy", "blocked-by-existing-pod")]


def test_a_terminating_pod_blocks_nothing() -> None:
    *objects, guard = guarded_nodes()
    guard["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
    assert karl.lint(deployment(), cluster=karl.Cluster([*objects, guard])) == []


def test_a_namespace_of_the_input_has_its_labels() -> None:
    web = deployment(pod=karl.compile("REQUIRE pods(app=db) on node namespaceSelector=(team=a)"))
    data = {
        "apiVersion": "v1",
        "kind": "Namespace",
        "metadata": {"name": "data", "labels": {"team": "a"}},
    }
    assert karl.lint([data, web], cluster=karl.Cluster(DB_IN_DATA)) == []
    assert "error no-matching-pod" in levels(karl.lint(web, cluster=karl.Cluster(DB_IN_DATA)))


def test_self_is_counted_without_labels() -> None:
    findings = karl.lint("AVOID pods(self) on node", replicas=7, cluster=karl.Cluster(ZONES))
    assert levels(findings) == ["error replicas-exceed-domains"]
    guard = pod("guard", "n1", "AVOID pods(not has trusted) on node")
    assert karl.lint("", cluster=karl.Cluster([node("n1"), guard])) == []


def test_replicas_past_counting_cost_little() -> None:
    rules = "AVOID pods(self) on zone"
    findings = karl.lint(rules, replicas=2**31 - 1, cluster=karl.Cluster(LOOSE), ignore=ADVICE)
    assert levels(findings) == ["warning topology-key-missing"]


def test_helm_values_are_checked_for_their_placement_alone() -> None:
    values = {"resources": {"limits": {"cpu": ""}}, "nodeSelector": {"disk": "ssd"}}
    assert levels(karl.lint(values, cluster=karl.Cluster(ZONES))) == ["error no-matching-node"]
