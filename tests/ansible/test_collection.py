"""The collection as a whole: its documentation, its metadata and its Galaxy archive."""

import json
import re

import pytest
import yaml

import karl
from support import ROOT
from support.ansible import COLLECTION

QUESTIONS = ["deploy", "drain", "explain", "place"]
PLUGINS = {
    "filter": [
        "affinity",
        "apply",
        "compile",
        "decompile",
        "diff",
        "lint",
        "patch",
        "relax",
        *QUESTIONS,
    ],
    "test": ["equivalent", "schedulable"],
}
MANUAL = (ROOT / "docs/ansible.md").read_text(encoding="utf-8")
VARIABLES = ROOT / "tests/ansible/variables.yml"
COMPILE = "msg={{ 'SELECT nodes(disk=ssd)' | karl.k8s.compile }}"


@pytest.fixture(scope="module")
def documentation(ansible):
    """What ansible-doc has for each plugin, by its short name."""
    pages = {}
    for kind in PLUGINS:
        command = ["ansible-doc", "--json", "--type", kind]
        names = json.loads(ansible.output(*command, "--list", "karl.k8s"))
        pages |= json.loads(ansible.output(*command, *names))
    return {name.removeprefix("karl.k8s."): page for name, page in pages.items()}


def test_the_versions_lie_on_each_side_of_2_19(ansible):
    minor = int(re.search(r"core 2\.(\d+)", ansible.output("ansible", "--version"))[1])
    assert (minor < 19) == (ansible.version == "old")


def test_every_plugin_is_documented(documentation):
    assert set(documentation) == {*PLUGINS["filter"], *PLUGINS["test"]}
    for name, page in documentation.items():
        assert page["doc"]["short_description"]
        assert page["doc"]["options"]["_input"]["description"]
        assert page["return"]["_value"]["description"]
        assert f"karl.k8s.{name}" in page["examples"]
        assert f"karl.k8s.{name}" in MANUAL


@pytest.mark.parametrize("name", sorted({*PLUGINS["filter"], *PLUGINS["test"]} - {"relax"}))
def test_the_documented_options_are_those_of_karl(documentation, name):
    page = documentation[name]["doc"]
    keywords = set(page["options"]) - {"_input", page.get("positional")}
    name = "place" if name == "schedulable" else name
    function = getattr(karl.Cluster if name in QUESTIONS else karl, name)
    of_cluster = {"kubernetes"} if name in QUESTIONS else set()
    change_no_answer = {"progress", "threads"}
    assert keywords == set(function.__kwdefaults__ or ()) - change_no_answer | of_cluster


def test_the_documented_examples_run(ansible, documentation):
    examples = [page["examples"] for page in documentation.values()]
    examples += re.findall(r"^```yaml\n(.*?)^```$", MANUAL, re.MULTILINE | re.DOTALL)
    tasks = [task for example in examples for task in yaml.safe_load(example)]
    playbook = ansible.write_play(tasks, vars_files=[str(VARIABLES)])
    assert f"ok={len(tasks)} " in ansible.output("ansible-playbook", playbook)


def test_the_collection_has_the_version_of_the_core():
    assert yaml.safe_load((COLLECTION / "galaxy.yml").read_text())["version"] == karl.__version__


def test_the_galaxy_archive_installs_and_says_what_it_lacks(ansible, tmp_path):
    galaxy = ["ansible-galaxy", "collection"]
    ansible.output(*galaxy, "build", "--output-path", tmp_path, COLLECTION)
    archive = tmp_path / f"karl-k8s-{karl.__version__}.tar.gz"
    site = tmp_path / "site"
    site.mkdir()
    elsewhere = {"PYTHONPATH": str(site), "ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "collections")}
    ansible.output(*galaxy, "install", "--offline", archive, **elsewhere)
    assert not list(tmp_path.glob("collections/**/*.pyc"))

    command = ["ansible", "localhost", "-m", "debug", "-a", COMPILE]
    without_karl = ansible.run(*command, **elsewhere)
    assert without_karl.returncode == 2
    assert "needs the Python distribution karl-affinity" in without_karl.stdout
    (site / "karl").symlink_to(ROOT / "python/karl")
    assert '"disk": "ssd"' in ansible.output(*command, **elsewhere)
