"""The cases that both bindings run. tests/vectors/README.md gives their format."""

import json

import pytest
import yaml

import karl
from support import ROOT


def vectors(pattern):
    cases = [
        pytest.param(case, id=f"{path.stem}: {case['name']}")
        for path in sorted((ROOT / "tests/vectors").glob(f"{pattern}.json"))
        for case in json.loads(path.read_text(encoding="utf-8"))
    ]
    assert cases, pattern
    return pytest.mark.parametrize("case", cases)


def evaluate(expression):
    if isinstance(expression, list):
        return [evaluate(item) for item in expression]
    if not isinstance(expression, dict):
        return expression
    if "constant" in expression:
        return getattr(karl, expression["constant"])
    if "call" not in expression:
        return {key: evaluate(value) for key, value in expression.items()}
    owner = karl.label(expression["label"]) if "label" in expression else karl
    function = getattr(owner, expression["call"])
    return function(*evaluate(expression["args"]), **evaluate(expression.get("options", {})))


@vectors("compile-*")
def test_compile(case):
    options, expected = case.get("options", {}), case["expected"]
    for text in case["texts"]:
        assert karl.compile(text, **options) == expected, text
        assert karl.to_json(text, **options) == json.dumps(expected, separators=(",", ":")), text
        assert yaml.safe_load(karl.to_yaml(text, **options)) == expected, text
        if list(expected) == ["affinity"]:
            assert karl.affinity(text, **options) == expected["affinity"], text


@vectors("canonical")
def test_canonical_text(case):
    assert [str(rule) for rule in karl.parse(case["text"])] == case["expected"]


@vectors("relax")
def test_relax(case):
    assert [str(rule) for rule in karl.parse(case["text"]).relax()] == case["expected"]


@vectors("errors-*")
def test_error(case):
    with pytest.raises(karl.KarlError) as caught:
        getattr(karl, case.get("function", "compile"))(case["text"], **case.get("options", {}))
    error = caught.value
    assert (error.code, error.line, error.column) == (case["code"], case["line"], case["column"])
    heading = f"line {error.line}, column {error.column}: {error.message}"
    report = [heading, *(f"    {line}" for line in case["shows"])]
    assert str(error).split("\n") == report + [f"hint: {error.hint}"] * bool(error.hint)
    assert case.get("hint", "") in (error.hint or "")


@vectors("builder")
def test_builder(case):
    rule = evaluate(case["build"])
    assert str(rule) == case["expected"]
    assert rule == karl.parse(case["expected"])[0]


@vectors("builder-errors")
def test_builder_error(case):
    with pytest.raises(karl.KarlError) as caught:
        evaluate(case["build"])
    assert (caught.value.code, caught.value.line) == (case["code"], None)
