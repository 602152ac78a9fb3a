"""Which of the words after `--cluster` are dumps, and which are operands."""

import json
import os
import shlex
from pathlib import Path

import pytest
import yaml

from karl._cli import commands, dumps
from karl._cli.errors import CommandError
from support.command_line import run
from support.lint_cases import deployment
from support.lint_clusters import node, pod
from support.whatifs import APART


def stored(item):
    return item | {"metadata": item["metadata"] | {"uid": "1a", "resourceVersion": "7"}}


def listed(*items):
    return {"apiVersion": "v1", "items": list(items), "kind": "List"}


SERVICE = {"kind": "Service", "metadata": {"name": "web"}, "spec": {"selector": {"app": "web"}}}
FILES = {
    "dump/deployments.json": listed(stored(deployment())),
    "dump/events.json": listed(),
    "dump/nodes.json": listed(node("a", "x"), node("b", "y")),
    "dump/pods.json": listed(pod("one", "a", APART, app="web")),
    "dump/services.json": listed(stored(SERVICE)),
    "all.yaml": listed(node("a", "x")),
    "k8s/service.yaml": SERVICE,
    "k8s/web.yaml": deployment(),
    "bundle.yaml": listed(deployment()),
    "saved.yaml": stored(deployment()),
    "values.yaml": {"replicaCount": 2},
}
GLOB = " ".join(name for name in FILES if name.startswith("dump/"))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dumps, "is_stdin_redirected", lambda: False)
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text((json.dumps if name.endswith("json") else yaml.safe_dump)(content))
    Path("wide.yaml").write_text(yaml.safe_dump(FILES["dump/pods.json"]), encoding="utf-16")
    Path("pods.txt").write_text("NAMESPACE   NAME   NODE   LABELS\n")
    Path("web.karl").write_text(APART)
    Path("broken.yaml").write_text("a: [")
    os.mkfifo("pipe")


def read(command, line):
    arguments = commands.parser_of(command).read(shlex.split(line))
    return " ".join(arguments.cluster), " ".join(arguments.operands)


@pytest.mark.parametrize(
    "operands",
    [
        "k8s/web.yaml",
        "k8s/service.yaml k8s/web.yaml",
        "bundle.yaml",
        "saved.yaml",
        "values.yaml",
        "dump/deployments.json",
        "web.karl",
        "broken.yaml",
        "pipe",
        "k8s",
        ".",
        "all.yaml",
        "values.yaml all.yaml k8s/web.yaml",
        "db-1",
        "-",
    ],
)
def test_an_input_may_follow_one_dump(operands):
    assert read("lint", f"--cluster all.yaml {operands}") == ("all.yaml", operands)


@pytest.mark.parametrize(
    ("command", "line", "cluster", "operands"),
    [
        ("place", f"--cluster {GLOB} k8s/web.yaml", GLOB, "k8s/web.yaml"),
        ("place", f"k8s/web.yaml --cluster {GLOB}", GLOB, "k8s/web.yaml"),
        ("place", f"a --cluster {GLOB} k8s/web.yaml -n b c", GLOB, "a k8s/web.yaml c"),
        ("place", f"--cluster {GLOB} -- saved.yaml", GLOB, "saved.yaml"),
        ("place", f"--cluster {GLOB}", GLOB, ""),
        ("explain", f"--cluster {GLOB} one", GLOB, "one"),
        ("place", "--cluster all.yaml wide.yaml pods.txt a", "all.yaml wide.yaml pods.txt", "a"),
        ("place", "--cluster a dump --cluster=b web.karl", "a dump b", "web.karl"),
        ("lint", "--cluster all.yaml dump k8s", "all.yaml dump", "k8s"),
        ("lint", "--cluster=all.yaml dump", "all.yaml", "dump"),
        ("whatif drain", f"--cluster {GLOB} a", GLOB, "a"),
        ("whatif drain", "--cluster all.yaml k8s/web.yaml", "all.yaml", "k8s/web.yaml"),
        ("whatif violations", "--cluster all.yaml pipe saved.yaml", "all.yaml pipe saved.yaml", ""),
    ],
)
def test_several_dumps(command, line, cluster, operands):
    assert read(command, line) == (cluster, operands)


@pytest.mark.parametrize(
    ("line", "doubtful"),
    [
        ("--cluster all.yaml k8s/web.yaml dump/pods.json", "k8s/web.yaml"),
        (f"--cluster {GLOB} saved.yaml", "saved.yaml"),
        ("web.karl --cluster all.yaml pipe", "pipe"),
        ("web.karl --cluster all.yaml values.yaml", "values.yaml"),
    ],
)
def test_a_doubt_is_refused(line, doubtful):
    with pytest.raises(CommandError, match=f"can't tell whether {doubtful} is"):
        read("lint", line)


def test_a_piped_manifest_is_not_passed_over_for_a_list_of_controllers():
    line = ("lint", "--cluster", "all.yaml", "dump/deployments.json")
    assert "can't tell whether" in run(*line, input=json.dumps(deployment()).encode()).err
    assert "1 workload" in run(*line).err


def test_a_glob_is_the_same_as_an_option_for_each_file():
    each = [f"--cluster={name}" for name in GLOB.split()]
    expected = run("explain", "k8s/web.yaml", "-o", "json", *each)
    assert run("explain", "-o", "json", "--cluster", *GLOB.split(), "k8s/web.yaml") == expected
    assert json.loads(expected.out)["feasible"] == ["b"]


@pytest.mark.parametrize(
    ("dump", "said"), [("", "error[usage]"), ("absent", "error[cannot-read]: absent: No such")]
)
def test_a_dump_that_is_not_there(dump, said):
    assert run("place", "web.karl", "--cluster", dump).err.startswith(said)
