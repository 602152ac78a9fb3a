"""`karl lint`."""

import json
from pathlib import Path

import pytest

import karl
from support import ROOT
from support.command_line import run, run_on_terminal
from support.lint_cases import deployment
from support.lint_clusters import three_zones

ERROR = "REQUIRE nodes(a=1, a=2)"
WARNING = "SELECT nodes(beta.kubernetes.io/os=linux)"
NOTE = "AVOID pods(self) on zone"


def codes(*arguments: str | Path, **options: object) -> list[tuple[str | None, str]]:
    found = json.loads(run("lint", "-o", "json", *arguments, **options).out)
    return [(each["file"], each["code"]) for each in found]


@pytest.mark.parametrize(
    ("flags", "statuses"),
    [
        ([], [1, 1, 0]),
        (["--fail-on", "error"], [1, 0, 0]),
        (["--fail-on", "note"], [1, 1, 1]),
        (["--fail-on", "never"], [0, 0, 0]),
        (["--ignore", "contradictory-selector,deprecated-label"], [0, 0, 0]),
    ],
)
def test_exit_status(flags: list[str], statuses: list[int]) -> None:
    assert [run("lint", *flags, rules).status for rules in (ERROR, WARNING, NOTE)] == statuses


def test_text() -> None:
    assert run("lint", "REPEL pods(self) on node")[:2] == (0, "")
    first, second = karl.lint([ERROR, WARNING])
    assert run("lint", ERROR, WARNING) == (1, f"{first}\n\n{second}\n\n1 error, 1 warning\n", "")


def test_a_clean_run_says_what_it_checked(tmp_path: Path) -> None:
    assert run("lint", tmp_path).err == "no findings in 0 files, 0 workloads, 0 rules; no cluster\n"
    (tmp_path / "web.json").write_text(json.dumps(deployment()))
    (tmp_path / "web.karl").write_text("REPEL pods(self) on node; PREFER nodes(has a)")
    said = "no findings in 2 files, 1 workload, 2 rules; a cluster of 3 nodes and 0 pods\n"
    assert run("lint", tmp_path, "-o", "json", "--node-labels", "a=b") == (0, "[]\n", said)


def test_standard_input_with_added_rules() -> None:
    manifest = json.dumps(deployment()).encode()
    rules = ["--rules", "AVOID pods(self) on node"]
    assert codes(*rules, input=manifest) == [("<stdin>", "rollout-deadlock")]
    assert codes(*rules, "--replicas", "4", "-", input=manifest) == []


def test_a_folder(tmp_path: Path) -> None:
    files = {
        "a.karl": "AVOID pods(",
        "b.yaml": "a: [",
        "c.json": json.dumps(deployment(pod=karl.compile(ERROR))),
        "deeper/d.karl": WARNING,
        "words.json": '["no", "manifest"]',
        "stray.yaml": f"{json.dumps(deployment())}\n---\nEOF\n",
        "empty.yml": "",
        "notes.txt": "{{",
        ".git/e.yaml": "{{",
        "chart/Chart.yaml": "name: chart",
        "chart/templates/f.yaml": "{{",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert codes(".", "c.json", cwd=tmp_path) == [
        ("a.karl", "syntax"),
        ("b.yaml", "invalid-document"),
        ("c.json", "contradictory-selector"),
        ("stray.yaml", "invalid-document"),
        ("deeper/d.karl", "deprecated-label"),
    ]
    assert codes("words.json", cwd=tmp_path) == [("words.json", "not-a-manifest")]


def test_a_missing_file_does_not_hide_the_others(tmp_path: Path) -> None:
    result = run("lint", tmp_path / "absent.yaml", WARNING)
    assert result.status == 2
    assert "deprecated-label" in result.out
    assert "error[cannot-read]" in result.err


def test_name_chooses_among_files(tmp_path: Path) -> None:
    for name in ("db", "web"):
        manifest = deployment(name=name, pod=karl.compile(WARNING))
        (tmp_path / f"{name}.json").write_text(json.dumps(manifest))
    assert codes(".", "--name", "db", cwd=tmp_path) == [("db.json", "deprecated-label")]
    assert "error[not-found]" in run("lint", tmp_path, "--name", "cache").err


def test_an_unknown_code_is_refused() -> None:
    result = run("lint", "--ignore", "deprecated-labels", WARNING)
    assert 'did you mean "deprecated-label"?' in result.err
    assert (result.status, result.out) == (1, "")


def test_a_name_cannot_drive_the_terminal(tmp_path: Path) -> None:
    manifest = deployment(name="\x1b[2J", labels={"app": "web"}, pod=karl.compile(WARNING))
    (tmp_path / "a.json").write_text(json.dumps(manifest))
    _, shown = run_on_terminal("lint", tmp_path)
    assert "Deployment/\\x1b[2J" in shown
    assert "\x1b" not in shown


def test_the_pre_commit_hook_runs_this_command() -> None:
    lines = (ROOT / ".pre-commit-hooks.yaml").read_text().splitlines()
    (entry,) = (line.split()[1:] for line in lines if line.strip().startswith("entry:"))
    assert entry[0] == "karl"
    assert run(*entry[1:], ROOT / "examples/web.karl").status == 0


def test_a_cluster_and_the_pods_of_other_files(tmp_path: Path) -> None:
    web = deployment(pod=karl.compile("REQUIRE pods(app=db) on node"))
    for name, content in {"web": web, "db": deployment(name="db"), "nodes": three_zones()}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    cluster = ["--cluster", "nodes.json"]
    assert codes("web.json", *cluster, cwd=tmp_path) == [("web.json", "no-matching-pod")]
    assert codes("web.json", "db.json", *cluster, cwd=tmp_path) == []


def test_an_empty_pipe_is_no_clean_result() -> None:
    result = run("lint", input=b"")
    assert result.status == 1
    assert "standard input is empty" in result.err


def levels_in_folder(folder: Path, name: str, text: str) -> list[str]:
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return [each["severity"] for each in json.loads(run("lint", "-o", "json", ".", cwd=folder).out)]


UNQUOTED = "probe:\n  nodeSelector:\n    gpu: true\n"


@pytest.mark.parametrize(
    ("name", "text", "level"),
    [
        ("settings.yaml", UNQUOTED, "note"),
        ("settings.yaml", "probe:\n  tolerations: [{key: a, efect: NoSchedule}]\n", "error"),
        ("values-prod.yaml", UNQUOTED, "error"),
        ("helm/prod.yaml", UNQUOTED, "error"),
        ("prod.yaml", UNQUOTED + "  enabled: true\n", "error"),
        ("prod.yaml", "replicaCount: 2\n" + UNQUOTED, "error"),
    ],
)
def test_an_unquoted_value_may_suit_another_program(
    tmp_path: Path, name: str, text: str, level: str
) -> None:
    assert levels_in_folder(tmp_path, name, text) == [level]
    assert run("lint", name, "--fail-on", "error", cwd=tmp_path).status == 1


COUNTED = "kind: Deployment\nspec:\n  replicas: {{count}}\n  template: {spec: {containers: []}}\n"


@pytest.mark.parametrize(
    ("name", "text", "levels"),
    [
        ("a.yaml", "%{ if ipv6 ~}\nnodeSelector: {}\n%{ endif ~}\n", ["note"]),
        ("a.yaml", 'nodeSelector:\n  pool: ${big ? "a" : "b"}\n', ["note"]),
        ("a.yaml", 'family: ${ipv6 ? "a" : "b"}\n', []),
        ("a.yaml", "watch: [${NAMESPACES}]\n", []),
        ("a.yaml", "apiVersion: v1\nkind: Service\nhost: ${HOST}\n port: 1\n", ["error"]),
        ("a.yaml", "host: ${HOST}\n nodeSelector: {}\n", ["error"]),
        ("a.yaml", COUNTED, ["note"]),
        ("a.yaml", COUNTED.replace("{{count}}", "${COUNT:=1}"), ["note"]),
        ("a.yaml", COUNTED.replace("{{count}}", "two"), ["error"]),
        ("a.yaml", COUNTED.replace("{{count}}", "{a: $b}"), ["error"]),
        ("a.yaml", "kind: Pod\nspec:\n  nodeSelector:\n    gpu: ${GPU}\n", ["note"]),
        ("a.yaml", "alert: '{{ $value }}'\nnodeSelector:\n  a: b\n c: d\n", ["error"]),
        ("a.yaml", "\0GITCRYPT\0abc", []),
        ("a.yaml", "kind: Pod\0", ["error"]),
        ("a.karl", "SELECT nodes(a=${B})", ["note"]),
    ],
)
def test_other_tools_templates(tmp_path: Path, name: str, text: str, levels: list[str]) -> None:
    assert levels_in_folder(tmp_path, name, text) == levels
    assert run("lint", name, "--fail-on", "error", cwd=tmp_path).status == 1


def test_templates_in_a_folder(tmp_path: Path) -> None:
    pod = "kind: Pod\nspec:\n  containers: []\n  hostname: {{ host }}-1\n"
    files = {
        "alert.yaml": "{{- $name := 1 }}\nalert: {{ $name }}\n",
        "filled.yaml": pod,
        "looped.yaml": "{% for host in hosts %}\n" + pod,
        "templates/pod.yaml": pod,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = json.loads(run("lint", "-o", "json", ".", cwd=tmp_path).out)
    assert [(each["file"], each["severity"]) for each in found] == [
        ("filled.yaml", "note"),
        ("looped.yaml", "note"),
        ("templates/pod.yaml", "note"),
    ]
    assert codes("alert.yaml", cwd=tmp_path) == [("alert.yaml", "unrendered-template")]
