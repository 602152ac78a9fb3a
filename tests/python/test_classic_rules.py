"""The rules in kubectl-mtv's guide, against what the Go karl-interpreter makes of them."""

import json
import re

import pytest

import karl

GARBLED = "AVOID pods(security!=restricted) on node"
NOT_A_RULE = "REQUIRE zone(east) AND AVOID pods(resource=intensive)"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


@pytest.fixture(scope="module")
def recorded(shared):
    """Each rule's line. Its JSON is compared as text, so it is not decoded."""
    lines = (shared / "classic-rules.jsonl").read_text(encoding="utf-8").splitlines()
    return {json.loads(line)["rule"]: line for line in lines}


@pytest.fixture(scope="module")
def go_json(recorded):
    found = {rule: re.match('{"affinity":(.*),"rule":', line) for rule, line in recorded.items()}
    sound = {rule: match[1] for rule, match in found.items() if match and rule != GARBLED}
    assert len(sound) == 83
    return sound


def test_pod_rules_give_the_go_tools_bytes(go_json):
    assert {rule: karl.to_json(rule, match_labels=True, bare=True) for rule in go_json} == go_json


def test_pod_rules_give_the_go_tools_bytes_in_lua(go_json, lua):
    calls = [(rule, {"match_labels": True, "bare": True}) for rule in go_json]
    assert lua.call_each("to_json", calls) == list(go_json.values())


def test_node_rules_compile_though_the_go_tool_refuses_them(recorded):
    node_rules = [rule for rule in recorded if " nodes(" in rule]
    assert len(node_rules) == 18
    for rule in node_rules:
        verb, key, value = re.fullmatch(r"(\w+) nodes\((.+)=(.+)\)(?: on \w+)?", rule).groups()
        operator = "NotIn" if verb == "AVOID" else "In"
        term = {"matchExpressions": [{"key": key, "operator": operator, "values": [value]}]}
        hard = {REQUIRED: {"nodeSelectorTerms": [term]}}
        soft = {PREFERRED: [{"weight": 100, "preference": term}]}
        expected = {"nodeAffinity": soft if verb == "PREFER" else hard}
        assert karl.affinity(rule, match_labels=True) == expected, rule


def test_not_equal_is_no_part_of_the_key(recorded):
    assert '"security!"' in recorded[GARBLED]
    (term,) = karl.affinity(GARBLED, match_labels=True)["podAntiAffinity"][REQUIRED]
    expected = {"key": "security", "operator": "NotIn", "values": ["restricted"]}
    assert term["labelSelector"] == {"matchExpressions": [expected]}


def test_a_zone_as_a_target_gets_the_rule_that_was_meant(recorded):
    assert "error" in json.loads(recorded[NOT_A_RULE])
    with pytest.raises(karl.KarlError) as caught:
        karl.compile(NOT_A_RULE)
    assert (caught.value.code, caught.value.column) == ("invalid-target", 9)
    assert "nodes(topology.kubernetes.io/zone=" in caught.value.hint
