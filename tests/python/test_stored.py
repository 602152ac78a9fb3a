"""What the first release could store keeps its meaning. Never change a file in format-1."""

import base64
import io
import json
import pickle

import jsonpatch
import pytest
import yaml

import karl
from support import ROOT
from support.reviews import review, unrecorded

STORED = ROOT / "tests/compatibility/format-1"
LABELS = {"app": "web"}


def each_of(pattern, count):
    paths = sorted(STORED.glob(pattern))
    assert len(paths) >= count
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def expected_of(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def results_of(path):
    """Its canonical text, and its fragment without and with `match_labels`."""
    expected = expected_of(path)
    compiled = expected["compiled"]
    return "\n".join(expected["rules"]), compiled, expected.get("with_match_labels", compiled)


@each_of("rules/*.karl", 9)
def test_rule_files_in_python(path):
    text, plain, with_match_labels = results_of(path)
    assert str(karl.parse(path)) == text
    for rules in path, text:
        # As text, since the order of fields is promised too.
        assert json.dumps(karl.compile(rules, labels=LABELS)) == json.dumps(plain)
        assert karl.compile(rules, labels=LABELS, match_labels=True) == with_match_labels


@each_of("rules/*.karl", 9)
def test_rule_files_in_lua(path, lua):
    script = """
        local json, karl, text = require("cjson"), require("karl"), io.open(PATH, "rb"):read("*a")
        print(json.encode(tostring(assert(karl.parse(text)))))
        for _, flag in ipairs({ false, true }) do
          print(assert(karl.to_json(text, { labels = { app = "web" }, match_labels = flag })))
        end"""
    lines = lua.run("-e", f"PATH = [[{path}]]", "-e", script).splitlines()
    assert tuple(map(json.loads, lines)) == results_of(path)


@each_of("manifests/*.yaml", 3)
def test_annotated_manifests_in_python(path):
    annotations = yaml.safe_load(path.read_bytes())["metadata"]["annotations"]
    edited = yaml.safe_load(
        karl.apply(path, annotations["karl/rules"], at=annotations.get("karl/at"))
    )
    assert edited == expected_of(path)

    ignored = set(annotations["karl/ignore"].split(", "))
    assert not ignored & {finding.code for finding in karl.lint(edited)}
    del edited["metadata"]["annotations"]["karl/ignore"]
    assert ignored <= {finding.code for finding in karl.lint(edited)}


@each_of("manifests/*.yaml", 3)
def test_annotated_manifests_in_the_webhook(path, lua):
    manifest = yaml.safe_load(path.read_bytes())
    script = 'print(assert(require("karl.webhook").review(io.read("*a"))))'
    response = json.loads(lua.run("-e", script, stdin=json.dumps(review(manifest))))["response"]
    patch = json.loads(base64.b64decode(response["patch"]))
    assert unrecorded(jsonpatch.apply_patch(manifest, patch)) == expected_of(path)
    assert "deprecated-label" not in json.dumps(response)


class PublicUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        assert (module, name in karl.__all__) == ("karl", True)
        return super().find_class(module, name)


@each_of("pickles/*.pickle", 6)
def test_pickles_open_and_name_only_what_is_public(path):
    names = ("nodes", "pods", "spreading", "taints")
    texts = [text for name in names for text in expected_of(STORED / "rules" / name)["rules"]]
    stored = path.read_bytes()
    again = pickle.dumps(pickle.loads(stored), protocol=int(path.stem[-1]))
    for content in stored, again:
        found = PublicUnpickler(io.BytesIO(content)).load()
        assert (found["rule"], found["empty"]) == (karl.Rule(texts[0]), karl.Rules())
        assert type(found["rules"]) is karl.Rules
        assert list(map(str, found["rules"])) == texts
        error = found["error"]
        assert type(error) is karl.KarlError
        assert (error.code, error.line, error.column) == ("unknown-topology", 1, 24)
        assert (error.hint, error.path) == ('did you mean "zone"?', None)
        assert str(error).startswith(f"line 1, column 24: {error.message}\n")
