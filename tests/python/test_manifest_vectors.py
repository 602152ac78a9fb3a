"""The cases of tests/vectors/manifests, in Python and in both Luas."""

import copy
import itertools
import json

import pytest
import yaml

import karl
from support import ROOT
from support.manifests import ENCODINGS, as_in_lua, call_in_lua, load, patched, saved

WAYS_TO_SAVE = list(itertools.product(ENCODINGS, ["\n", "\r\n"]))


def read_cases(name):
    files = [ROOT / f"tests/vectors/{folder}/{name}.yaml" for folder in ("manifests", "operators")]
    cases = [case for file in files for case in yaml.safe_load(file.read_text())]
    for case in cases:
        case.setdefault("options", {})
        if "change" in case:
            lines = case["change"].splitlines()
            case["source"] = "".join(line[2:] + "\n" for line in lines if line[0] != "+")
            case["result"] = "".join(line[2:] + "\n" for line in lines if line[0] != "-")
    return cases


READING, EDITING = read_cases("reading"), read_cases("editing")
CHANGES = [case for case in EDITING if "change" in case]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


def as_data(cases):
    return [case for case in cases if not case.get("text_only")]


def as_json(case):
    return json.dumps(load(case["source"])).encode()


def outcome(function, *arguments, **options):
    """The result, or an error in the form that `call_in_lua` gives."""
    try:
        return function(*arguments, **options)
    except karl.KarlError as error:
        return {"error": {**vars(error), "text": str(error)}}


def check_error(case, result, *, is_text):
    assert isinstance(result, dict), case["name"]
    expected, error = case["error"], result["error"]
    for field in {"code", "path", "line" if is_text else "code"} & set(expected):
        assert error.get(field) == expected[field], (case["name"], error["text"])
    assert expected.get("says", "") in error["text"], case["name"]


def check_reading(case, result, *, is_text):
    if "error" in case:
        check_error(case, result, is_text=is_text)
    else:
        assert str(result).splitlines() == case["rules"], case["name"]


@each(READING)
def test_reading_text(case):
    for source in case["source"], *(saved(case["source"], *way) for way in WAYS_TO_SAVE):
        check_reading(case, outcome(karl.decompile, source, **case["options"]), is_text=True)


@each(as_data(READING))
def test_reading_data_and_json(case):
    for source in load(case["source"]), as_json(case):
        check_reading(case, outcome(karl.decompile, source, **case["options"]), is_text=False)


def test_reading_text_in_lua(lua):
    runs = list(itertools.product(READING, WAYS_TO_SAVE))
    calls = [(saved(case["source"], *way), case["options"]) for case, way in runs]
    for (case, _), result in zip(runs, call_in_lua(lua, "decompile", "text", calls), strict=True):
        check_reading(case, result, is_text=True)


@pytest.mark.parametrize("decoder", ["dkjson", "cjson"])
def test_reading_tables_in_lua(lua, decoder):
    cases = as_data(READING)
    calls = [(as_json(case), case["options"]) for case in cases]
    for case, result in zip(cases, call_in_lua(lua, "decompile", decoder, calls), strict=True):
        check_reading(case, result, is_text=False)


@each(CHANGES)
def test_editing_text(case):
    source, result, rules, options = (case[key] for key in ("source", "result", "rules", "options"))
    assert karl.apply(source, rules, **options) == result
    assert karl.apply(result, rules, **options) == result
    assert karl.patch(result, rules, **options) == []
    assert karl.patch(result, rules, format="merge", **options) == {}
    for way in WAYS_TO_SAVE:
        assert karl.apply(saved(source, *way), rules, **options) == saved(result, *way), way
    assert karl.apply(source[:-1], rules, **options) == result[:-1], "without a last line end"


@each(CHANGES)
def test_editing_data(case):
    data = load(case["source"])
    assert karl.apply(data, case["rules"], **case["options"]) == load(case["result"])
    assert data == load(case["source"])


@pytest.mark.parametrize("format", ["json", "merge"])
@each([case for case in CHANGES if "name" not in case["options"]])
def test_patches(case, format):
    data = load(case["source"])
    patch = karl.patch(case["source"], case["rules"], format=format, **case["options"])
    assert patch == karl.patch(copy.deepcopy(data), case["rules"], format=format, **case["options"])
    assert patched(data, patch) == load(case["result"])


@each([case for case in EDITING if "error" in case])
def test_refused_edits(case):
    forms = case["source"], load(case["source"])
    for function, source in itertools.product([karl.apply, karl.patch], forms):
        result = outcome(function, source, case["rules"], **case["options"])
        check_error(case, result, is_text=isinstance(source, str))


def test_editing_text_in_lua(lua):
    runs = list(itertools.product(EDITING, WAYS_TO_SAVE))
    calls = [(saved(case["source"], *way), case["rules"], case["options"]) for case, way in runs]
    for (case, way), result in zip(runs, call_in_lua(lua, "apply", "text", calls), strict=True):
        if "error" in case:
            check_error(case, result, is_text=True)
        else:
            assert bytes.fromhex(result) == saved(case["result"], *way), case["name"]


@pytest.mark.parametrize("decoder", ["dkjson", "cjson"])
def test_editing_tables_in_lua(lua, decoder):
    calls = [(as_json(case), case["rules"], case["options"]) for case in EDITING]
    for case, result in zip(EDITING, call_in_lua(lua, "apply", decoder, calls), strict=True):
        if "error" in case:
            check_error(case, result, is_text=False)
        else:
            assert result == as_in_lua(load(case["result"])), case["name"]


@pytest.mark.parametrize("format", ["json", "merge"])
def test_patches_in_lua(lua, format):
    calls = [
        (saved(case["source"]), case["rules"], {**case["options"], "format": format})
        for case in CHANGES
    ]
    expected = [as_in_lua(karl.patch(text, rules, **options)) for text, rules, options in calls]
    assert call_in_lua(lua, "patch", "text", calls) == expected
