"""Inputs of the kinds that fuzzing once found wrong."""

import json

import pytest
import yaml

import karl

SELECT = "SELECT nodes(a=b)"


@pytest.mark.parametrize("number", ["1.0", "-0.0", "2e3", "100000000000000.0"])
def test_a_whole_float_stays_a_float_when_it_is_written_again(number):
    # Editing through an alias writes out all that the alias stood for.
    text = f"kind: Pod\nx: &x {{ratio: {number}}}\nspec: *x\n"
    ratio = yaml.safe_load(karl.apply(text, SELECT))["spec"]["ratio"]
    assert repr(ratio) == repr(json.loads(number))


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("{nodeSelector}", "{nodeSelector: {a: b}}"),
        ("{nodeSelector, k: v}", "{nodeSelector: {a: b}, k: v}"),
        ("{nodeSelector # why\n}", "{nodeSelector: {a: b} # why\n}"),
        ("{nodeSelector: }", "{nodeSelector: {a: b}}"),
    ],
)
def test_a_flow_key_may_lack_its_colon(text, edited):
    head = "kind: Pod\nspec: "
    assert karl.apply(head + text, SELECT) == head + edited


@pytest.mark.parametrize("ending", ["\n  ,\n", ",\n", "\n"])
@pytest.mark.parametrize("between", ["\n  ,\n", ",\n", "\n  , # why\n"])
@pytest.mark.parametrize(
    ("rules", "mode", "expected"),
    [
        (SELECT, "add", {"c": "d", "e": "f", "a": "b"}),
        ("SELECT nodes(c=d)", "remove", {"e": "f"}),
        ("SELECT nodes(e=f)", "remove", {"c": "d"}),
        ("SELECT nodes(a=b, c=d)", "replace", {"c": "d", "a": "b"}),
    ],
)
def test_a_comma_may_have_a_line_of_its_own(between, ending, rules, mode, expected):
    text = f"nodeSelector: {{\n  c: d{between}  e: f{ending}}}\n"
    assert yaml.safe_load(karl.apply(text, rules, mode=mode)) == {"nodeSelector": expected}


@pytest.mark.parametrize("scalar", ["|\n    text", "|+\n    text\n\n", ">\n    text", "|"])
def test_a_merge_may_come_before_a_block_scalar_that_ends_the_file(scalar):
    text = f"kind: Pod\nx: &x {{nodeSelector: {{c: d}}}}\nspec:\n  <<: *x\n  note: {scalar}"
    expected = yaml.safe_load(text)
    expected["spec"]["nodeSelector"] = {"c": "d", "a": "b"}
    assert yaml.safe_load(karl.apply(text, SELECT)) == expected


def test_removing_what_is_merged_in_twice_is_refused():
    text = "kind: Pod\nx: &x {nodeSelector: {a: b}}\nspec:\n  <<: *x\n  k: v\n  <<: *x\n"
    with pytest.raises(karl.KarlError) as caught:
        karl.apply(text, SELECT, mode="remove")
    assert caught.value.code == "cannot-edit"
