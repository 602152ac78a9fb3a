"""`karl whatif`. The manual's examples check its text."""

import json

import pytest

import karl
from karl._cli.commands.whatif import QUESTIONS
from support.command_line import run
from support.lint_cases import ZONE, deployment
from support.lint_clusters import node, pod
from support.whatifs import APART, owned

WEB = karl.apply(deployment(2), APART)
OBJECTS = [
    node("a", "x"),
    node("b", "y", taint="[red]\x1b"),
    owned(pod("one", "a", APART, app="web")),
    pod("two", "b", app="web"),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "web.json").write_text(json.dumps(WEB))
    (tmp_path / "cluster.json").write_text(json.dumps({"kind": "List", "items": OBJECTS}))


def whatif(*arguments):
    return run("whatif", *arguments, "--cluster", "cluster.json")


@pytest.mark.parametrize(
    ("arguments", "ask"),
    [
        ("capacity web.json --limit 4", lambda c: c.capacity(WEB, limit=4)),
        (
            "rollout web.json --old web.json --max-surge 50% --max-unavailable 1",
            lambda c: c.rollout(WEB, old=WEB, max_surge="50%", max_unavailable=1),
        ),
        (f"drain b {ZONE}=x --delete", lambda c: c.drain("a", "b", delete=True)),
        ("drain --each zone", lambda c: c.drain(each="zone")),
        ("violations", lambda c: c.violations()),
        ("suggest web.json", lambda c: c.suggest(WEB)),
        ("suggest default/one", lambda c: c.suggest("one")),
    ],
)
def test_each_question(arguments, ask):
    as_json, as_text = whatif(*arguments.split(), "-o", "json"), whatif(*arguments.split())
    assert json.loads(as_json.out) == ask(karl.Cluster(OBJECTS)).to_dict()
    assert (as_text.status, as_text.err) == (0, "")
    assert as_text.out
    assert "\x1b" not in as_text.out


def test_options_may_come_before_the_question():
    expected = whatif("capacity", "SELECT nodes(a=b)", "--name", "suggest", "-o", "json")
    assert whatif("--name", "suggest", "-o", "json", "capacity", "SELECT nodes(a=b)") == expected
    assert expected.status == 0


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_question_has_its_own_help(question):
    result = run("whatif", question, "--help")
    assert result == run("help", "whatif", question) == (0, result.out, "")
    assert result.out.startswith(f"usage: karl whatif {question} ")
    assert ("--max-surge" in result.out) == (question == "rollout")
    assert f" {question}" in run("whatif", "--help").out


def test_check_sets_the_exit_status():
    for question in (["rollout", "web.json"], ["drain", "a"], ["violations"]):
        assert whatif(*question, "--check").status == 1
    for question in (["rollout", "web.json"], ["drain", "node-1"], ["violations"]):
        assert run("whatif", *question, "--check", "--zones", "2").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no question given"),
        (["dran"], 'did you mean "karl whatif drain"?'),
        (["drain"], "no nodes given"),
        (["drain", "a", "--limit", "0"], 'unknown option "--limit"'),
        (["capacity", "web.json", "--check"], 'see "karl whatif capacity --help"'),
        (["violations", "web.json"], "takes no operands"),
        (["rollout", "-", "--old", "-"], "only once"),
    ],
)
def test_usage_errors(arguments, words):
    result = whatif(*arguments)
    assert (result.status, result.out) == (2, "")
    assert words in result.err
