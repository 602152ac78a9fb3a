"""`deploy`, `rollout` and `drain` as users meet them: the command, the wording, and Lua."""

import json

import pytest

import karl
from support import ROOT
from support.command_line import run
from support.objects import nodes
from support.pictures import HOSTILE, cards, hostile_cluster, text, texts, tree
from support.releases import APART, autoscaler, budget, of_kind, running, with_image

API = karl.apply(of_kind("Deployment", "api", {"replicas": 2}), APART)
STRICT = budget("api", "keep-api", minAvailable=2)
OBJECTS = nodes("a1 b1 c1") + running(API, "a1 b1", namespace="billing")
CLUSTER = karl.Cluster(OBJECTS)
FILES = {
    "cluster": OBJECTS,
    "api": [with_image(API)],
    "budget": [STRICT],
    "giant": [of_kind("Deployment", "giant", cpu=9)],
    "claiming": [of_kind("Deployment", "claiming", claims="absent")],
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, items in FILES.items():
        (tmp_path / f"{name}.json").write_text(json.dumps({"kind": "List", "items": items}))


def ask(words):
    return run(*words.split(), "--cluster=cluster.json")


@pytest.mark.parametrize(
    ("words", "status", "answer"),
    [
        (
            "whatif deploy api.json -n billing --runs 3",
            0,
            lambda: CLUSTER.deploy(FILES["api"], namespace="billing", runs=3),
        ),
        (
            "whatif deploy api.json giant.json --seed 4",
            1,
            lambda: CLUSTER.deploy(FILES["api"] + FILES["giant"], seed=4),
        ),
        (
            "whatif rollout billing/deploy/api --runs 2",
            0,
            lambda: CLUSTER.rollout("billing/deploy/api", runs=2),
        ),
        (
            "place billing/Deployment/api --replicas 4",
            1,
            lambda: CLUSTER.place("billing/deploy/api", replicas=4),
        ),
        ("whatif drain a1 --crash --runs 2", 0, lambda: CLUSTER.drain("a1", crash=True, runs=2)),
        ("whatif drain --each node --rolling", 0, lambda: CLUSTER.drain(each="node", rolling=True)),
        (
            "whatif drain a1 --deploy budget.json --deploy api.json -n billing --each node",
            None,
            lambda: CLUSTER.deploy([STRICT, *FILES["api"]], namespace="billing").cluster.drain(
                "a1", each="node"
            ),
        ),
    ],
)
def test_the_command_gives_pythons_answer(words, status, answer):
    result = ask(f"{words} --check -o json")
    assert json.loads(result.out) == answer().to_dict()
    assert status in (None, result.status)


def test_a_planned_budget_fails_the_check():
    result = ask("whatif drain --each node --deploy budget.json --deploy api.json --check")
    assert result.status == 1
    assert "would be blocked" in result.out
    assert "keep-api" in result.out


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("whatif drain c1 --deploy giant.json", 1, "would not deploy: Deployment/giant gets stuck"),
        ("whatif drain c1 --deploy claiming.json", 1, "can't tell if the release deploys: a claim"),
        ("whatif drain c1 -n billing", 2, "--namespace needs --deploy"),
        ("whatif drain c1 --deploy - --deploy -", 2, "only once"),
        ("whatif rollout api.json --check", 1, "billing"),
        ("whatif deploy billing/deploy/absent", 1, "error[not-found]"),
        ("whatif deploy billing/deploy/api.yaml", 2, "No such file"),
        ("whatif deploy charts/api", 2, "No such file"),
    ],
)
def test_what_gets_no_answer(words, status, message):
    result = ask(words)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_a_file_wins_over_a_workload_of_its_name(tmp_path):
    (tmp_path / "billing/deploy").mkdir(parents=True)
    (tmp_path / "giant.json").rename(tmp_path / "billing/deploy/api")
    assert "Deployment/giant" in ask("whatif deploy billing/deploy/api").out


def test_the_picture_and_the_table_of_a_deploy():
    report = CLUSTER.deploy([API, autoscaler("api", 2, 9), *FILES["giant"]])
    picture = tree(report)
    assert repr(report) == "<karl.Deploy: 1 of 2 workloads deploy>"
    assert texts(picture, "title") == ["✕ 1 of 2 workloads would get stuck"]
    stuck, fix, elsewhere, scaling = texts(picture, "item")
    assert stuck.startswith("Stuck: Deployment/giant in default")
    assert "3 Insufficient cpu" in stuck
    assert fix.endswith("request at most 4 cpu")
    assert elsewhere.endswith("give --namespace billing")
    assert scaling.endswith("may ask for 9 replicas, but 3 fit")
    assert report.to_dataframe()[["workload", "action", "ok", "ready"]].to_numpy().tolist() == [
        ["Deployment/api", "create", True, 2],
        ["Deployment/giant", "create", False, 0],
    ]


def test_kept_pods_are_not_drawn_as_new():
    picture = tree(CLUSTER.place("billing/deploy/api", replicas=3))
    assert texts(picture, "title") == ["✓ 3 of 3 pods would run"]
    assert cards(picture) == ["a1 api", "b1 api", "c1 + api"]


def test_place_says_why_pods_are_missing():
    report = CLUSTER.place(of_kind("StatefulSet", "queue", {"replicas": 3}, cpu=9))
    assert "the StatefulSet waits for it" in text(tree(report))
    report = CLUSTER.place(of_kind("DaemonSet", "driver", nodeSelector={"gpu": "yes"}))
    assert "it gets no pod, as it selects no node" in text(tree(report))


def test_a_blocked_pod_is_drawn_where_it_stays():
    report = karl.Cluster(nodes("a1 b1 c1"), running(API, "a1 b1"), STRICT).drain("a1")
    picture = tree(report)
    assert texts(picture, "title") == ["✕ 1 pod would block the drain of a1"]
    assert texts(picture, "gone") == []
    assert list(report.to_dataframe()["budget"]) == ["keep-api"]


def test_hostile_names_stay_text():
    picture = tree(hostile_cluster().deploy(API, rules="SELECT nodes(a=b)"))
    assert HOSTILE in text(picture)
    assert picture.find(".//img") is None


def test_lua_gives_the_same_answers(lua):
    calls = [
        ("deploy", [API, autoscaler("api", 2, 9), *FILES["giant"]], {"runs": 3}),
        ("deploy", "billing/deploy/api", {"rules": "TOLERATE taints(x)", "seed": 2}),
        ("drain", "a1", {"crash": True}),
        ("drain", ["a1", "b1"], {"each": "node", "rolling": True, "runs": 2}),
    ]
    lines = "\n".join(json.dumps([OBJECTS, *call]) for call in calls)
    printed = lua.run(str(ROOT / "tests/support/call_whatif.lua"), stdin=lines).splitlines()
    for line, (question, subject, options) in zip(printed, calls, strict=True):
        assert json.loads(line) == getattr(CLUSTER, question)(subject, **options).to_dict()
