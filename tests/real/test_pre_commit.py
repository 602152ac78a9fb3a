"""The hook, and the manual's example of it, under pre-commit itself."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

import karl
from support import ROOT
from support.lint_cases import deployment

EXAMPLE = re.search(r"```yaml\n(repos:.*?)```", (ROOT / "docs/lint.md").read_text(), re.DOTALL)[1]
SOUND = yaml.safe_dump(karl.apply(deployment(), "REPEL pods(self) on node"))
FAULTY = yaml.safe_dump(karl.apply(deployment(), "REQUIRE nodes(a=1, a=2)"))
TEMPLATE = "kind: Pod\n{{- if .Values.spec }}\nspec: {{ toYaml .Values.spec }}\n{{- end }}\n"


def git(*arguments, cwd):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *author, *arguments], cwd=cwd, text=True)


@pytest.fixture(scope="module")
def hook_repository(tmp_path_factory):
    """The working tree as one commit, which pre-commit clones and builds once."""
    folder = tmp_path_factory.mktemp("karl")
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for command in ["init", "-qb", "main"], ["add", "."], ["commit", "-m", "karl"]:
        git(*command, cwd=folder)
    return folder


@pytest.fixture
def pre_commit(hook_repository, tmp_path):
    """Runs the manual's configuration, or one with other settings of the hook, on these files."""

    def run(files, settings=None):
        configuration = yaml.safe_load(EXAMPLE)
        (entry,) = configuration["repos"]
        revision = git("rev-parse", "HEAD", cwd=hook_repository).strip()
        entry.update(repo=str(hook_repository), rev=revision)
        if settings is not None:
            entry["hooks"] = [{"id": "karl-lint", **settings}]
        for name, text in {**files, ".pre-commit-config.yaml": json.dumps(configuration)}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        git("init", "-qb", "main", cwd=tmp_path)
        git("add", ".", cwd=tmp_path)
        variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        variables["PRE_COMMIT_HOME"] = f"{hook_repository}-cache"
        command = [sys.executable, "-m", "pre_commit", "run", "--all-files", "--verbose"]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize("settings", [None, {}, {"files": r"\.yaml$"}], ids=str)
def test_templates_and_other_yaml_pass(pre_commit, settings):
    files = {"web.yaml": SOUND, "words.yml": "- a\n- b\n"}
    files |= {"chart/templates/pod.yaml": TEMPLATE, "templates/pod.yaml": TEMPLATE}
    status, shown = pre_commit(files, settings)
    assert status == 0, shown
    assert ", 1 workload, 1 rule;" in shown


def test_the_example_fails_on_a_fault_outside_templates(pre_commit):
    status, shown = pre_commit({"my-templates/web.yaml": FAULTY, "templates/api.yaml": FAULTY})
    assert status == 1, shown
    assert "my-templates/web.yaml" in shown
    assert "contradictory-selector" in shown
    assert "api.yaml" not in shown


@pytest.mark.parametrize("arguments", [["--cluster", "nodes.yaml"], ["--cluster=nodes.yaml"]])
def test_the_files_that_follow_a_cluster_are_checked(pre_commit, arguments):
    dump = "kind: Node\nmetadata: {name: a}\n"
    web = yaml.safe_dump(karl.apply(deployment(), "SELECT nodes(disk=ssd)"))
    status, shown = pre_commit({"nodes.yaml": dump, "web.yaml": web}, {"args": arguments})
    assert status == 1, shown
    assert "web.yaml" in shown
    assert "no node" in shown
