"""The language's two laws and the promises of editing, tried on seeded manifests."""

import copy
import itertools
import json
import re
from collections import Counter
from typing import Any, NamedTuple

import pytest

import karl
from support.manifests import (
    FIELDS,
    as_in_lua,
    call_in_lua,
    deployment,
    load,
    patched,
    placement_in,
)
from support.node_matching import Node, judge_by_placement, judge_by_rules
from support.placements import PREFERRED, REQUIRED, Placements
from support.programs import NODE_NAMES, Generator, programs
from support.styles import styled

# So few that new rules often meet old ones.
KEYS, VALUES = ("a", "b"), ("1", "8", "x")
SELECTORS = ("labelSelector", "namespaceSelector")
NODES = [
    Node(name, {key: value for key, value in zip(KEYS, chosen, strict=True) if value})
    for name in (*NODE_NAMES, "unnamed")
    for chosen in itertools.product((*VALUES, None), repeat=len(KEYS))
]


class Edit(NamedTuple):
    """Of the middle one of three Deployments, which in YAML may share their parts."""

    data: dict[str, Any]
    text: str
    rules: str
    options: dict[str, Any]


def spec_of(manifest):
    return manifest["spec"]["template"]["spec"]


def edits(count, seed):
    placements, generator = Placements(seed, KEYS, VALUES), Generator(seed, KEYS, VALUES)
    random = generator.random
    for _ in range(count):
        placement = placements.placement()
        items = [deployment(placement, name) for name in ("first", "web", "last")]
        data = json.loads(json.dumps({"kind": "List", "items": items}))
        mode = random.choice(("add", "add", "replace", "remove"))
        own = [str(rule) for rule in karl.decompile(placement) if random.random() < 0.6]
        rules = (
            generator.program().text if mode == "add" or random.random() < 0.3 else ";".join(own)
        )
        options = {"name": "web", "mode": mode, "match_labels": random.random() < 0.5}
        yield Edit(data, styled(data, random), rules, options)


def result_or_code(manifest, edit):
    try:
        return karl.apply(manifest, edit.rules, **edit.options)
    except karl.KarlError as error:
        return error.code


@pytest.fixture(scope="module")
def results():
    """Each edit that can be made, with the text and the data that it gives."""
    made = []
    for edit in edits(800, seed=1):
        text, data = result_or_code(edit.text, edit), result_or_code(edit.data, edit)
        if isinstance(data, str):
            assert (text, data, edit.options["mode"]) == ("cannot-edit", "cannot-edit", "remove")
        else:
            made.append((edit, text, data))
    assert sum(edit.text != text for edit, text, _ in made) > 500
    return made


def test_what_compiles_is_read_back_as_sound_and_equivalent():
    for index, program in enumerate(programs(1000, seed=3)):
        compiled = karl.compile(program.text, labels=program.labels, match_labels=index % 2 == 1)
        assert karl.equivalent(karl.decompile(compiled), compiled), program.text
        assert karl.equivalent(program.text, compiled, labels=program.labels), program.text


def essence(value, key=None):
    """A placement without its order, empty parts, defaults and `matchLabels`."""
    if isinstance(value, list):
        if key == "values":
            return sorted({item or "" for item in value})
        return sorted((essence(item or {}, key) for item in value), key=repr)
    if not isinstance(value, dict):
        return value
    if key == "nodeSelector":
        return sorted((label, text or "") for label, text in value.items())
    value = dict(value)
    for label, text in (value.pop("matchLabels", None) or {}).items():
        equality = {"key": label, "operator": "In", "values": [text or ""]}
        value["matchExpressions"] = [*(value.get("matchExpressions") or []), equality]
    fields = ((name, essence(item, name)) for name, item in value.items())
    defaults = [("operator", "Equal"), ("minDomains", 1)]
    defaults += [("nodeAffinityPolicy", "Honor"), ("nodeTaintsPolicy", "Ignore")]
    return sorted(
        (name, item)
        for name, item in fields
        if (name, item) not in defaults
        and (item not in (None, "", []) or (item == [] and name in SELECTORS))
    )


def test_every_sound_placement_can_be_written_as_rules():
    placements = Placements(seed=4)
    for _ in range(2000):
        placement = placements.placement()
        compiled = karl.compile(str(karl.decompile(placement)))
        assert essence(compiled) == essence(placement), placement
        assert karl.equivalent(compiled, placement), placement


def test_a_real_change_is_never_equivalent():
    placements, count = Placements(seed=5), 0
    for _ in range(4000):
        placement = placements.placement()
        other = placements.spoilt(placement)
        if karl.workloads(json.dumps(deployment(other)))[0].error:
            continue
        # Repeats and order may or may not matter, but a word that only one side has always does.
        words = [set(re.findall(r"[\w./-]+", repr(essence(each)))) for each in (placement, other)]
        if words[0] != words[1]:
            assert not karl.equivalent(placement, other), (placement, other)
            count += 1
    assert count > 200


def test_text_and_data_get_the_same_edit_and_nothing_leaks(results):
    for edit, text, data in results:
        assert load(text) == data, (edit.text, edit.rules)
        first, web, last = copy.deepcopy(data["items"])
        spec = spec_of(web)
        for field in FIELDS:
            spec.pop(field, None)
        assert web == deployment({})
        assert [first, last] == edit.data["items"][::2]
        if edit.text.startswith("{"):
            assert json.loads(text) == data


@pytest.mark.parametrize("format", ["json", "merge"])
def test_a_patch_makes_the_same_edit(results, format):
    for edit, _, data in results:
        patch = karl.patch(edit.text, edit.rules, format=format, **edit.options)
        result, expected = patched(edit.data["items"][1], patch), data["items"][1]
        assert result == expected, (edit.text, edit.rules)


def test_twice_is_once(results):
    for edit, text, _ in results:
        assert result_or_code(text, edit) == text, (edit.text, edit.rules)
        assert karl.patch(text, edit.rules, **edit.options) == []


def test_a_workloads_own_rules_change_no_byte(results):
    for (edit, _, _), mode in itertools.product(results, ["add", "replace"]):
        own = karl.decompile(edit.text, name="web")
        assert karl.apply(edit.text, own, name="web", mode=mode) == edit.text, (mode, own)


def test_bytes_outside_the_workload_stay(results):
    for edit, text, _ in results:
        start, end = edit.text.index("web"), edit.text.index("last")
        assert text.startswith(edit.text[:start])
        # After it, only an alias of something that was edited may change.
        assert "*" in edit.text or text.endswith(edit.text[end:]), (edit.text, edit.rules)
        assert "\r\n" not in edit.text or "\n" not in text.replace("\r\n", "")
        assert "\r\n" in edit.text or "\r" not in text


def test_only_removing_loses_a_comment(results):
    for edit, text, data in results:
        steps = karl.patch(edit.data, edit.rules, **edit.options)
        if all(step["op"] == "add" for step in steps):
            assert text.count("#") >= edit.text.count("#"), (edit.text, edit.rules)
        assert (steps == []) == (data == edit.data) == (text == edit.text)


def test_replace_sets_the_fields_that_the_rules_use(results):
    for edit, _, data in (each for each in results if each[0].options["mode"] == "replace"):
        before = placement_in(spec_of(edit.data["items"][1]))
        expected = before | karl.compile(edit.rules, labels={"app": "web"})
        assert karl.equivalent(data["items"][1], expected), (before, edit.rules)


def test_add_makes_old_and_new_node_rules_hold():
    generator, outcomes = Generator(6, KEYS, VALUES), Counter()
    for _ in range(500):
        old, new = generator.node_program(), generator.node_program()
        if "SELECT" in (rule.verb for rule in new.rules):  # it would overwrite
            continue
        try:
            edited = karl.apply(karl.compile(old.text), new.text)
        except karl.KarlError as error:
            outcomes[error.code] += 1
            continue
        for node in NODES:
            allowed, _ = judge_by_rules(old.rules + new.rules, node)
            assert judge_by_placement(edited, node)[0] == allowed, (old.text, new.text, node)
            outcomes[allowed] += 1
    assert outcomes.keys() - {"limit-exceeded"} == {True, False}
    assert min(outcomes[True], outcomes[False]) > 2000


def test_add_keeps_old_and_new_pod_rules(results):
    def terms(placement):
        affinity = placement.get("affinity") or {}
        return {
            (kind, when, repr(essence(term.get("podAffinityTerm", term))))
            for kind, when in itertools.product(
                ("podAffinity", "podAntiAffinity"), (REQUIRED, PREFERRED)
            )
            for term in (affinity.get(kind) or {}).get(when) or []
        }

    for edit, _, data in (each for each in results if each[0].options["mode"] == "add"):
        old, new = spec_of(edit.data["items"][1]), karl.compile(edit.rules, labels={"app": "web"})
        assert terms(spec_of(data["items"][1])) == terms(old) | terms(new), (old, edit.rules)


def test_add_then_remove_restores_the_text():
    old, new = Generator(7, KEYS, VALUES), Generator(8, ("c", "d"), VALUES)
    # Rules without a label of their own could coincide with old ones.
    may_coincide = re.compile(r"\*|none|self|@|SPREAD|BALANCE")
    count = 0
    for _ in range(2000):
        rules = [r for r in map(str, karl.parse(new.program().text)) if not may_coincide.search(r)]
        placement = karl.compile(old.program().text, labels={"app": "web"})
        text, own = styled(deployment(placement), old.random), str(karl.decompile(placement))
        if "&" in text or "nodes(none)" in own or len(text) > 20000:
            continue
        restored = karl.apply(karl.apply(text, rules), rules, mode="remove")
        assert karl.equivalent(restored, text), (own, rules)
        # Factoring out alternatives also folds old terms that were repeats of each other.
        assert restored == text or (" or " in own and re.search(" or |AVOID n", str(rules))), rules
        count += 1
    assert count > 1000


def test_lua_makes_the_same_edits(lua, results):
    some = results[:200]
    calls = [(edit.text.encode(), edit.rules, edit.options) for edit, _, _ in some]
    texts = call_in_lua(lua, "apply", "text", calls)
    assert [bytes.fromhex(each).decode() for each in texts] == [text for _, text, _ in some]
    calls = [(json.dumps(edit.data).encode(), edit.rules, edit.options) for edit, _, _ in some]
    assert call_in_lua(lua, "apply", "cjson", calls) == [as_in_lua(data) for _, _, data in some]
