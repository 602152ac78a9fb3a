"""The public surface is the one in tests/compatibility/surface.txt, and the manual covers it."""

import json
import re
from collections import defaultdict

import pytest

import karl
from support import ROOT, surface
from support.command_line import run
from support.surface import results

PROMISED = surface.load(surface.SNAPSHOT.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def now():
    return surface.current()


def test_nothing_promised_is_gone(now):
    if message := surface.breaks(PROMISED, now):
        pytest.fail(message, pytrace=False)


def test_nothing_became_public_unseen(now):
    if message := surface.additions(PROMISED, now):
        pytest.fail(message, pytrace=False)


def test_a_break_is_told_from_an_addition():
    old = surface.load("f(): 1:a b=1\ng():\n")
    wider = surface.load(surface.dump({"f()": ["1:a", "b=1", *["c=2"] * 40], "g()": []}))
    assert not surface.breaks(old, wider)
    assert re.fullmatch(r"ADDITION.*\n  f\(\):( c=2){40}", surface.additions(old, wider))
    changed = surface.load("f(): 1:a b=2\n")
    assert re.fullmatch(r"BREAK.*\n  f\(\): b=1\n  g\(\):", surface.breaks(old, changed))


def test_every_public_word_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    written = set(re.findall(r"\w+", manual)) | set(re.findall(r"[\w-]+(?:[/.][\w-]+)?", manual))
    # Hooks that only Python, Lua and IPython call, and names that only label a position or number.
    unwritten = r"_.*|load_ipython_extension|\d[:/].*|[A-Z_]+=\d+|\*\.karl|text/x-karl"
    parts = {part for parts in PROMISED.values() for part in parts}
    words = {re.split("[=(]", part)[0] for part in parts if not re.fullmatch(unwritten, part)}
    assert " ".join(sorted(words - written)) == ""


def keys_of(answer):
    found = defaultdict(set)
    results.collect_keys(answer, "", found)
    return found


def test_reports_have_the_same_keys_in_lua(lua):
    given = json.dumps({"cluster": results.CLUSTER, "questions": results.QUESTIONS})
    lines = lua.run(str(ROOT / "tests/support/surface/ask.lua"), stdin=given).splitlines()
    for line, report in zip(lines, results.answers(), strict=True):
        assert keys_of(json.loads(line)) == keys_of(report.to_dict())


@pytest.mark.parametrize(
    ("arguments", "report"),
    [
        (["explain", results.APART], "Explanation"),
        (["place", results.APART], "Placement"),
        (["whatif", "capacity", results.APART], "Capacity"),
        (["whatif", "deploy", ROOT / "examples/web.yaml"], "Deploy"),
        (["whatif", "rollout", ROOT / "examples/web.yaml"], "Rollout"),
        (["whatif", "drain", "a1"], "Drain"),
        (["whatif", "violations"], "Violations"),
        (["whatif", "grow"], "Growth"),
        (["whatif", "shrink"], "Shrinkage"),
        (["whatif", "suggest", "waiting"], "Suggestions"),
    ],
)
def test_the_command_prints_the_same_keys(arguments, report):
    cluster = ROOT / "tests/compatibility/cluster.yaml"
    printed = json.loads(run(*arguments, "--cluster", cluster, "-o", "json").out)
    assert sorted(printed) == PROMISED[f"result {report}"]


def test_only_rules_clusters_and_exceptions_have_constructors():
    types = {name: getattr(karl, name) for name in karl.__all__}
    open_to_all = ("Cluster", "Findings", "KarlError", "Rule", "Rules")
    closed = [name for name in types if isinstance(types[name], type) and name not in open_to_all]
    assert "Finding" in closed
    for name in closed:
        with pytest.raises(TypeError, match=f"karl.{name} has no constructor"):
            types[name]({})
