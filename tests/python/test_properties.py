"""Laws that hold for every program, tried on seeded ones."""

import itertools
import json
from collections import Counter

import pytest
import yaml

import karl
from support.node_matching import Node, judge_by_placement, judge_by_rules
from support.programs import NODE_NAMES, Generator, programs
from support.spelling import Speller


@pytest.fixture(scope="module")
def calls():
    """The text and the options of each program."""
    return [
        (program.text, {"labels": program.labels, "match_labels": index % 2 == 1})
        for index, program in enumerate(programs(1000, seed=1))
    ]


def test_print_then_parse_is_the_identity(calls):
    for text, options in calls:
        rules = karl.parse(text)
        assert karl.parse(str(rules)) == rules, text
        assert karl.to_json(str(rules), **options) == karl.to_json(text, **options), text


def test_canonical_text_does_not_depend_on_spelling():
    generator = Generator(seed=2)
    for _ in range(500):
        program = generator.program()
        respelled = Speller(generator.random).program(program.rules)
        assert karl.parse(respelled) == karl.parse(program.text), program.text
        assert len(karl.parse(respelled)) == len(program.rules), respelled


def test_relaxing_leaves_nothing_hard_and_nothing_more_to_relax(calls):
    for text, options in calls:
        relaxed = karl.parse(text).relax()
        assert relaxed.relax() == relaxed, text
        compiled = karl.to_json(relaxed, **options)
        for hard in ("requiredDuring", "nodeSelector", "DoNotSchedule"):
            assert hard not in compiled, text


def test_json_is_the_dict_in_the_same_order(calls):
    for text, options in calls:
        compiled = karl.compile(text, **options)
        assert karl.to_json(text, **options) == json.dumps(compiled, separators=(",", ":")), text
        assert karl.to_json(text, indent=2, **options) == json.dumps(compiled, indent=2), text


def test_yaml_is_the_dict_in_the_same_order(calls):
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    for text, options in calls:
        loaded = yaml.load(karl.to_yaml(text, **options), loader)
        assert json.dumps(loaded) == json.dumps(karl.compile(text, **options)), text


@pytest.mark.parametrize("function", ["compile", "to_json", "to_yaml"])
def test_lua_gives_what_python_gives(lua, function, calls):
    for (text, options), result in zip(calls, lua.call_each(function, calls), strict=True):
        assert result == getattr(karl, function)(text, **options), text


def empty_containers(value, key=None):
    """The key of each empty list or map, or of the list that holds it."""
    if value in ({}, []):
        yield key
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from empty_containers(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from empty_containers(item, key)


def test_only_selectors_and_node_terms_are_ever_empty(calls):
    compiled = [karl.compile(text, **options) for text, options in calls]
    expected = {"labelSelector", "namespaceSelector", "nodeSelectorTerms", "preference"}
    assert set(empty_containers(compiled)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_node_rules_allow_and_score_exactly_the_nodes_that_they_describe(seed):
    keys, values = ("a", "b"), ("1", "8", "x")
    # Every node that these rules can tell apart.
    nodes = [
        Node(name, {key: value for key, value in zip(keys, chosen, strict=True) if value})
        for name in (*NODE_NAMES, "unnamed")
        for chosen in itertools.product((*values, "other", None), repeat=len(keys))
    ]
    generator = Generator(seed, keys, values)
    outcomes = Counter()
    for _ in range(200):
        program = generator.node_program()
        placement = karl.compile(program.text)
        for node in nodes:
            allowed, score = judge_by_rules(program.rules, node)
            assert judge_by_placement(placement, node) == (allowed, score), (program.text, node)
            outcomes[allowed, score > 0] += 1
    assert len(outcomes) == 4
    assert min(outcomes.values()) > 1000, "the programs are too one-sided to prove much"
