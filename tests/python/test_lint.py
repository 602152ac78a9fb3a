"""The checks that need no cluster: each fires, and stays quiet on its near misses."""

import json
import re
from pathlib import Path
from typing import Any

import pytest

import karl
from support import ROOT
from support.lint_cases import FIRING, FIRING_AS_WRITTEN, HOSTNAME, SOUND, deployment, levels
from support.lua import Lua

WEB = {"app": "web"}
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def pairs(table: dict[str, list[str]]) -> list[tuple[str, list[str]]]:
    return [(rules, [finding]) for finding, cases in table.items() for rules in cases]


CASES = [*pairs(FIRING), *((rules, []) for rules in SOUND)]


def manifest_with(rules: str, replicas: int = 3, **options: Any) -> dict[str, Any]:
    return deployment(replicas, pod=karl.compile(rules, labels=WEB), **options)


def virtual_machine(**spec: Any) -> dict[str, Any]:
    return {
        "apiVersion": "kubevirt.io/v1",
        "kind": "VirtualMachine",
        "metadata": {"name": "vm"},
        "spec": {"template": {"spec": spec}},
    }


@pytest.mark.parametrize(("rules", "expected"), CASES + pairs(FIRING_AS_WRITTEN))
def test_rules(rules: str, expected: list[str]) -> None:
    assert levels(karl.lint(rules, labels=WEB, replicas=3)) == expected


@pytest.mark.parametrize(("rules", "expected"), CASES)
def test_manifests_get_the_same(rules: str, expected: list[str]) -> None:
    assert levels(karl.lint(manifest_with(rules))) == expected


@pytest.mark.parametrize(("rules", "expected"), CASES + pairs(FIRING_AS_WRITTEN))
def test_added_rules_get_the_same(rules: str, expected: list[str]) -> None:
    assert levels(karl.lint(deployment(), rules=rules)) == expected


def test_lua_agrees(lua: Lua) -> None:
    calls: list[list[Any]] = [[rules, {"labels": WEB, "replicas": 3}] for rules, _ in CASES]
    calls += [[json.dumps(manifest_with(rules), indent=1), {}] for rules, _ in CASES]
    for (subject, options), got in zip(calls, lua.call_each("lint", calls), strict=True):
        findings = [each.to_dict() for each in karl.lint(subject, **options)]
        assert list(got) == [{k: v for k, v in f.items() if v is not None} for f in findings]


def test_lua_prints_a_finding_and_returns_errors(lua: Lua) -> None:
    rules = "REQUIRE nodes(a=1, a=2)"
    script = f"""local karl = require("karl")
        print(karl.lint("{rules}")[1])
        print(select(2, karl.lint("", {{ ignore = "nope" }})).code)"""
    assert lua.run("-e", script) == f"{karl.lint(rules)[0]}\ninvalid-argument\n"


@pytest.mark.parametrize(("rules", "expected"), pairs(FIRING) + pairs(FIRING_AS_WRITTEN))
def test_a_fix_compiles_and_cures(rules: str, expected: list[str]) -> None:
    (finding,) = karl.lint(rules, labels=WEB, replicas=3)
    assert finding.hint
    if finding.fix:
        cured = [*list(karl.parse(rules))[:-1], finding.fix]
        assert expected[0] not in levels(karl.lint(cured, labels=WEB, replicas=3))


@pytest.mark.parametrize(
    ("rules", "fix"),
    [
        ("SPREAD pods(app=web-api) on zone maxSkew=2", "SPREAD pods(self) on zone maxSkew=2"),
        ("AVOID pods(self) on zone", "SPREAD pods(self) on zone"),
        ("AVOID pods(self) on zone namespaceSelector=(*)", None),
        ("AVOID pods(app in [web,db]) on zone", None),
        ("AVOID pods(self) on zone; SPREAD pods(self) on zone maxSkew=2", None),
        ("AVOID pods(app=web-api) on node", "AVOID pods(app in [web-api,web]) on node"),
        ("AVOID pods(name=web) on node", None),
        ("REQUIRE nodes(p!=a) or nodes(p!=b)", "REQUIRE nodes(p not in [a], p not in [b])"),
        ("AVOID pods(a=b) on kuberetes.io/hostname", "AVOID pods(a=b) on node"),
        ("SELECT nodes(beta.kubernetes.io/os=x)", "SELECT nodes(kubernetes.io/os=x)"),
        ("REQUIRE pods(a=1) on node; REQUIRE pods(a=2) on zone", None),
    ],
)
def test_fixes(rules: str, fix: str | None) -> None:
    assert [each.fix for each in karl.lint(rules, labels=WEB)] == [fix]


def test_pending_counts_are_stated() -> None:
    rules = "SELECT nodes(topology.kubernetes.io/zone=a); SPREAD pods(self) on zone "
    for option in ("minDomains=3", "nodeAffinityPolicy=Ignore"):
        finding = karl.lint(deployment(), rules=rules + option)[0]
        assert "1 pod can run, and 2 will stay Pending" in finding.message


@pytest.mark.parametrize(
    ("replicas", "expected"),
    [
        (1, ["error rollout-deadlock"]),
        (3, ["error replicas-exceed-domains", "error rollout-deadlock"]),
    ],
)
def test_replicas_that_are_pinned_to_one_node(replicas: int, expected: list[str]) -> None:
    rules = f"SELECT nodes({HOSTNAME}=a); AVOID pods(self) on node"
    findings = karl.lint(rules, replicas=replicas)
    assert levels(findings) == expected
    assert ("at most 1 of 3 can run, and 2 will" in findings[0].message) == (replicas == 3)


def test_unresolved_self_is_avoided_only_where_it_is_required() -> None:
    avoids = "; AVOID pods(self, has a) on node; AVOID pods(self, not has a) on node"
    (finding,) = karl.lint("REQUIRE pods(self) on node" + avoids)
    assert finding.message.endswith("for REQUIRE pods(self) on node, so at most one pod runs")
    assert karl.lint("REQUIRE pods(app=db) on node" + avoids) == []


def test_self_needs_no_labels() -> None:
    assert karl.lint("REPEL pods(self) on node; SPREAD pods(app=other) on zone") == []
    rules = "REQUIRE pods(self) on node; AVOID pods(self) on node"
    assert levels(karl.lint(rules)) == ["error contradictory-rules"]


def test_labels_that_others_may_add_are_not_missed() -> None:
    pod = karl.compile("SPREAD pods(job-name=web) on zone")
    assert karl.lint(deployment(kind="Job", pod=pod) | {"apiVersion": "batch/v1"}) == []
    pod = karl.compile("SPREAD pods(*) on zone matchLabelKeys=[pod-template-hash]")
    unrevised = karl.lint(deployment(kind="StatefulSet", pod=pod))
    assert levels(unrevised) == ["error spread-counts-nothing"]
    custom = deployment(kind="Cluster", pod=karl.compile("SPREAD pods(role=x) on zone"))
    assert karl.lint(custom) == []


@pytest.mark.parametrize(
    ("replicas", "update", "deadlocks"),
    [
        (1, {}, True),
        (4, {}, False),
        (0, {}, False),
        (9, {"maxUnavailable": 0}, True),
        (9, {"maxUnavailable": "10%"}, True),
        (3, {"maxUnavailable": 1}, False),
        (3, {"maxUnavailable": "34%"}, False),
        (3, {"maxSurge": 0}, False),
    ],
)
def test_rollout_arithmetic(replicas: int, update: dict[str, Any], deadlocks: bool) -> None:
    manifest = manifest_with(
        "AVOID pods(self) on node", replicas, strategy={"rollingUpdate": update}
    )
    assert levels(karl.lint(manifest)) == ["note rollout-deadlock"] * deadlocks


@pytest.mark.parametrize("options", [{"kind": "StatefulSet"}, {"strategy": {"type": "Recreate"}}])
def test_workloads_that_never_surge(options: dict[str, Any]) -> None:
    rules = "AVOID pods(self) on node; SPREAD pods(self) on zone"
    assert karl.lint(manifest_with(rules, **options)) == []


def node_term(operator: str, value: str) -> dict[str, Any]:
    return {"matchExpressions": [{"key": "cores", "operator": operator, "values": [value]}]}


def requiring(*terms: dict[str, Any]) -> dict[str, Any]:
    return {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": list(terms)}}}}


def preferring(term: dict[str, Any]) -> dict[str, Any]:
    return {"affinity": {"nodeAffinity": {PREFERRED: [{"weight": 1, "preference": term}]}}}


def spreading(key: str) -> dict[str, Any]:
    pod = karl.compile("SPREAD pods(app=web) on zone")
    pod["topologySpreadConstraints"][0]["topologyKey"] = key
    return pod


@pytest.mark.parametrize(
    ("pod", "level", "value"),
    [
        (requiring(node_term("Gt", "many")), "error", '"many"'),
        (requiring(node_term("Gt", "many"), node_term("Lt", "8")), "warning", '"many"'),
        (preferring(node_term("Lt", "1.5")), "error", '"1.5"'),
        (preferring(node_term("In", "a\x1b b")), "error", r'"a\x1b b"'),
        (spreading("my zone"), "error", '"my zone"'),
    ],
)
def test_unevaluable_rule(pod: dict[str, Any], level: str, value: str) -> None:
    (finding,) = karl.lint(deployment(pod=pod))
    assert (finding.code, finding.severity) == ("unevaluable-rule", level)
    assert value in finding.message


@pytest.mark.parametrize(
    ("pod", "path"),
    [
        ({"nodeSelector": {"gpu": True}}, "nodeSelector.gpu"),
        ({"affinity": {"nodeAffinity": {PREFERRED: [{"weight": "80"}]}}}, "[0].weight"),
        ({"topologySpreadConstraints": [{"label_selector": {}}]}, "label_selector"),
        ({"affinity": {"podAffinity": {PREFERRED: [{"weight": 1}]}}}, f"{PREFERRED}[0]"),
        (
            {"tolerations": [{"key": "a", "effect": "NoSchedule", "tolerationSeconds": 1}]},
            "Seconds",
        ),
        ({"nodeAffinity": {}}, "spec.nodeAffinity"),
        ({"affinity": {"topologySpreadConstraints": []}}, "affinity.topologySpreadConstraints"),
    ],
)
def test_invalid_placement_does_not_hide_the_next_workload(pod: dict[str, Any], path: str) -> None:
    text = json.dumps([deployment(pod=pod), manifest_with("AVOID pods(none) on node")], indent=1)
    first, second = karl.lint(text)
    assert (first.code, second.code) == ("invalid-placement", "contradictory-selector")
    assert first.path
    assert first.path.endswith(path)
    assert first.line


@pytest.mark.parametrize(
    ("labels", "rules", "fires"),
    [
        (WEB, "AVOID pods(app=web) on node", True),
        ({"plan": "a", "tier": "web"}, "REPEL pods(tier=web, plan=a) on node", False),
        ({"tier": "web"}, "AVOID pods(tier=web) on node", False),
        ({"tier": "web"}, "AVOID pods(app=db) on node", False),
        (WEB, "AVOID pods(app=db) on node", False),
    ],
)
def test_forklift_reserved_label(labels: dict[str, str], rules: str, fires: bool) -> None:
    spec = {"targetLabels": labels, "targetAffinity": karl.affinity(rules), "vms": [{}, {}]}
    plan = {"apiVersion": "forklift.konveyor.io/v1beta1", "kind": "Plan", "spec": spec}
    assert levels(karl.lint(plan)) == ["warning forklift-reserved-label"] * fires


@pytest.mark.parametrize(
    ("rules", "spec", "fires"),
    [
        (f"SELECT nodes({HOSTNAME}=n1)", {}, True),
        ("REQUIRE nodes(@name=n1); SELECT nodes(disk=ssd)", {}, True),
        (f"REQUIRE nodes({HOSTNAME}=n1); SELECT nodes(disk=ssd)", {}, True),
        (f"REQUIRE nodes({HOSTNAME} in [n1,n2])", {}, False),
        (f"PREFER nodes({HOSTNAME}=n1)", {}, False),
        (f"SELECT nodes({HOSTNAME}=n1)", {"evictionStrategy": "None"}, False),
    ],
)
def test_vm_cannot_migrate(rules: str, spec: dict[str, str], fires: bool) -> None:
    findings = karl.lint(virtual_machine(**spec, **karl.compile(rules)))
    assert levels(findings) == ["warning vm-cannot-migrate"] * fires


def test_a_finding_says_where(tmp_path: Path) -> None:
    path = tmp_path / "web.yaml"
    path.write_text(
        "kind: Pod\nmetadata: {name: web, namespace: shop}\n"
        "spec:\n  nodeSelector:\n    beta.kubernetes.io/os: linux\n"
    )
    (finding,) = karl.lint(path)
    assert finding.to_dict() | {"message": "", "hint": ""} == {
        "code": "deprecated-label",
        "severity": "warning",
        "message": "",
        "hint": "",
        "fix": "SELECT nodes(kubernetes.io/os=linux)",
        "file": str(path),
        "line": 5,
        "column": 5,
        "end_line": 5,
        "end_column": 26,
        "path": "spec.nodeSelector[beta.kubernetes.io/os]",
        "kind": "Pod",
        "name": "web",
        "namespace": "shop",
        "at": "/spec",
        "template": None,
    }
    assert str(finding).startswith(f"{path}:5:5: warning[deprecated-label]: ")


OLD_KEY = "SELECT nodes(beta.kubernetes.io/os=linux)"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"# karl: ignore deprecated-label\n{OLD_KEY}\n{OLD_KEY}", [3]),
        (f"{OLD_KEY}\n{OLD_KEY}\n#karl:ignore duplicate-rule, deprecated-label", []),
        (f"{OLD_KEY} # karl: ignore deprecated-label: old nodes\n{OLD_KEY}", [2, 2]),
        (f"{OLD_KEY} # karl: ignore duplicate-rule\n{OLD_KEY}", [1, 2]),
        ("PREFER nodes(a=1, # karl: ignore deprecated-label\nbeta.kubernetes.io/os=linux)", []),
        (f"{OLD_KEY} # ignore deprecated-label", [1]),
        (f"{OLD_KEY} # karl: ignore some-later-code", [1]),
    ],
)
def test_comments_silence(text: str, lines: list[int]) -> None:
    assert [each.line for each in karl.lint(text)] == lines


def test_an_annotation_silences_its_own_object() -> None:
    quiet, loud = manifest_with(OLD_KEY, name="quiet"), manifest_with(OLD_KEY, name="loud")
    quiet["metadata"]["annotations"] = {"karl/ignore": "duplicate-rule, deprecated-label"}
    assert [each.name for each in karl.lint([quiet, loud])] == ["loud"]
    assert karl.lint([quiet, loud], ignore=["deprecated-label"]) == []


@pytest.mark.parametrize(
    ("subject", "options", "code"),
    [
        ("AVOID pods(a=b) on zoen", {}, "unknown-topology"),
        ("a: [", {}, "invalid-document"),
        (5, {}, "invalid-argument"),
        ("", {"replicas": -1}, "invalid-argument"),
        ("", {"ignore": "duplicate-rules"}, "invalid-argument"),
        ("", {"namespace": "Shop"}, "invalid-name"),
        ("", {"ignore": 5}, "invalid-argument"),
        (deployment(), {"rules": "AVOID"}, "invalid-target"),
        (deployment(), {"name": "db"}, "not-found"),
    ],
)
def test_bad_input_is_an_error(subject: Any, options: dict[str, Any], code: str) -> None:
    with pytest.raises(karl.KarlError) as caught:
        karl.lint(subject, **options)
    assert caught.value.code == code


def test_totals_tell_a_clean_run_from_an_empty_one() -> None:
    def totals(*inputs: Any) -> dict[str, Any]:
        return karl._core.lint(list(inputs), {"separately": True, "totals": True})

    assert totals({"kind": "Service"}) == {
        "findings": [],
        "workloads": 0,
        "rule_sets": 0,
        "rules": 0,
    }
    web = manifest_with("SELECT nodes(a=b); REPEL pods(self) on node")
    assert totals(web, deployment(name="db"), "TOLERATE taints(a)") == {
        "findings": [],
        "workloads": 2,
        "rule_sets": 1,
        "rules": 3,
    }


def test_the_most_rules_give_a_bounded_report() -> None:
    rule = "REQUIRE pods(k{0}=a) on node; AVOID pods(k{0}=a) on node"
    findings = karl.lint("\n".join(map(rule.format, range(5000))))
    assert levels(findings) == ["error contradictory-rules"] * 100


def test_real_manifests_get_no_noise(shared: Path) -> None:
    files = [path for path in (shared / "manifests").glob("*/*") if path.is_file()]
    found = [(p.stem, f.code) for p in files for f in karl.lint(p) if f.severity != "note"]
    refused = ["pod-with-numeric-toleration", "pod-with-node-inclusion-policy", "affinity"]
    refused += ["ray-cluster-auto", "ray-cluster-standard"]
    # A Kafka that spreads another's pods, and a term that asks for two values of one label.
    faults = [("09-mirror-maker-my-source-cluster", "self-selector-mismatch")] * 2
    faults += [("cluster-on-local-pvc", "contradictory-selector")]
    assert sorted(found) == sorted(faults + [(name, "invalid-placement") for name in refused])


def test_the_manual_has_a_working_example_of_each_code() -> None:
    manual = (ROOT / "docs/lint.md").read_text()
    shown = set(re.findall(r"^\['([a-z-]+)'", manual, re.MULTILINE))  # doctest runs these
    row = r"^\| `([a-z-]+)` \| (error|warning|note) \| `(.+?)` \|"
    for code, level, example in re.findall(row, manual, re.MULTILINE):
        if code not in shown:
            assert f"{level} {code}" in levels(karl.lint(example, labels=WEB, replicas=3))
            shown.add(code)
    header = (ROOT / "csrc/lint/finding.h").read_text()
    assert shown == set(re.findall(r'X\(KARL_LINT_\w+, "(.+?)"\)', header))


def test_a_plan_is_not_told_to_spread():
    plan = {"kind": "Plan", "spec": {"vms": [{}, {}, {}], "targetLabels": {"tier": "erp"}}}
    (finding,) = karl.lint(plan, rules="AVOID pods(self) on zone", at="target")
    assert finding.fix is None
    assert "REPEL" in finding.hint


@pytest.mark.parametrize(("completions", "codes"), [(1, []), (9, ["anti-affinity-as-spread"])])
def test_a_job_runs_no_more_pods_than_its_completions(completions, codes):
    template = {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": []}}
    spec = {"parallelism": 5, "completions": completions, "template": template}
    found = karl.lint({"kind": "Job", "spec": spec}, rules="AVOID pods(self) on zone")
    assert [each.code for each in found] == codes


def test_the_search_for_a_joint_contradiction_is_bounded():
    # 13 pigeons in 12 holes: each pod is avoided, but showing that takes a case for each seating.
    holes = ",".join(map(str, range(12)))
    seated = ", ".join(f"p{pigeon} in [{holes}]" for pigeon in range(13))
    shared = [
        f"AVOID pods(p{a}={hole}, p{b}={hole}) on node"
        for hole in range(12)
        for a in range(13)
        for b in range(a)
    ]
    findings = karl.lint([f"REQUIRE pods({seated}) on node", *shared, "PREFER nodes(a=1) on zone"])
    assert levels(findings) == ["warning topology-has-no-effect"]
