"""`Rule` and `Rules` are values, and the builder's arguments are data."""

import copy
import pickle
from collections.abc import Sequence

import pytest

import karl

FIRST, SECOND = "AVOID pods(app=web) on node", "PREFER nodes(disk=ssd) weight=5"
RULES = karl.parse(f"{FIRST}; {SECOND}")


def test_rules_are_a_sequence():
    assert isinstance(RULES, Sequence)
    assert list(RULES) == [karl.Rule(FIRST), karl.Rule(SECOND)]
    assert (len(RULES), str(RULES[-1]), RULES[1:]) == (2, SECOND, karl.parse(SECOND))
    assert karl.Rule(SECOND) in RULES
    assert not karl.Rules()
    with pytest.raises(IndexError):
        RULES[2]


def test_rules_are_immutable():
    with pytest.raises(TypeError):
        RULES[0] = RULES[1]
    with pytest.raises(AttributeError):
        RULES[0].verb = "REPEL"
    grown = RULES
    grown += FIRST
    assert (len(RULES), len(grown)) == (2, 3)


def test_equality_and_hash_follow_the_canonical_text():
    respelled = karl.parse("avoid pods(app==web) on NODE\nprefer nodes('disk'=ssd) weight = 5")
    assert len({RULES, respelled}) == len({RULES[0], respelled[0]}) == 1
    assert RULES[::-1] != RULES
    assert RULES[0] != RULES[1]
    assert str(RULES) != RULES


def test_plus_joins_rules_and_text_from_either_side():
    first, second = RULES
    sums = [first + second, first + SECOND, FIRST + second, RULES[:1] + RULES[1:]]
    assert sums == [RULES] * 4
    with pytest.raises(karl.KarlError):
        first + "nonsense"


def test_a_conflict_between_joined_rules_shows_when_they_are_compiled():
    joined = karl.Rule("SELECT nodes(a=1)") + karl.Rule("SELECT nodes(a=2)")
    with pytest.raises(karl.KarlError) as caught:
        karl.compile(joined)
    assert (caught.value.code, caught.value.line) == ("conflict", 2)


@pytest.mark.parametrize("value", [RULES, RULES[0], karl.Rules()], ids=["rules", "rule", "empty"])
def test_pickle_copy_and_repr_give_an_equal_value(value):
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    copies = [pickle.loads(pickle.dumps(value, protocol)) for protocol in protocols]
    copies += [copy.copy(value), copy.deepcopy(value), eval(repr(value))]
    assert copies == [value] * len(copies)


@pytest.mark.parametrize("text", ["", f"{FIRST}; {SECOND}"])
def test_a_rule_is_exactly_one(text):
    with pytest.raises(karl.KarlError, match="one rule"):
        karl.Rule(text)


def test_one_rule_can_relax_to_several():
    relaxed = karl.Rule("REQUIRE nodes(a=1) or nodes(b=2)").relax()
    assert relaxed == karl.parse("PREFER nodes(a=1); PREFER nodes(b=2)")


def test_a_target_keeps_the_mapping_as_it_was():
    labels = {"app": "web"}
    target = karl.pods(labels)
    labels["app"] = "db"
    assert str(karl.avoid(target, on="node")) == FIRST


@pytest.mark.parametrize("make", [list, tuple, set, iter])
def test_values_come_from_any_iterable(make):
    selectors = ({"a": make("xy")}, karl.label("b").not_in(make("xy")))
    assert str(karl.require(karl.nodes(*selectors))) == "REQUIRE nodes(a in [x,y], b not in [x,y])"


def test_an_option_of_none_is_absent():
    assert str(karl.avoid(karl.pods({"app": "web"}), on="node", namespaces=None)) == FIRST


@pytest.mark.parametrize(
    "options",
    [{"weight": True}, {"weight": 2**70}, {"namespaces": "prod"}, {"namespaces": []}, {"on": 5}],
    ids=str,
)
def test_an_option_of_the_wrong_shape_is_refused(options):
    with pytest.raises(karl.KarlError):
        karl.prefer(karl.pods(karl.ALL), **{"on": "node", **options})
