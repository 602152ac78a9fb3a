"""Ansible finds the collection in the wheel, in the Galaxy archive and in `make`'s install."""

import json
import re
import sys

import pytest

from support import ROOT
from support.ansible import VERSIONS, Ansible, environment
from support.installed import LICENSE, VERSION, run

DEBUG = ["localhost", "-m", "debug", "-a", "msg={{ 'SELECT nodes(disk=ssd)' | karl.k8s.compile }}"]


def check_collection(ansible, home, **variables):
    """It is the one under `home`, and nothing about it draws a warning."""

    def output(*command):
        done = ansible.run(*command, **variables)
        assert done.returncode == 0, done.stderr
        assert "WARNING]" not in done.stderr
        return done.stdout

    assert '"disk": "ssd"' in output("ansible", *DEBUG)
    listed = json.loads(output("ansible-galaxy", "collection", "list", "--format=json", "karl.k8s"))
    assert listed[f"{home}/ansible_collections"] == {"karl.k8s": {"version": VERSION}}
    page = json.loads(output("ansible-doc", "--json", "--type", "filter", "karl.k8s.compile"))
    assert page["karl.k8s.compile"]["doc"]["filename"].startswith(f"{home}/")
    assert "match_labels" in page["karl.k8s.compile"]["doc"]["options"]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_wheel(version, site, tmp_path):
    check_collection(Ansible(version, tmp_path), site, PYTHONPATH=str(site))


def test_the_galaxy_archive(dist, site, tmp_path):
    ansible, home, package = Ansible("new", tmp_path), tmp_path / "home", tmp_path / "package"
    package.mkdir()
    (package / "karl").symlink_to(site / "karl")
    variables = {"PYTHONPATH": str(package), "ANSIBLE_COLLECTIONS_PATH": str(home)}
    install = ["collection", "install", "--offline", dist["collection"]]
    ansible.output("ansible-galaxy", *install, **variables)
    check_collection(ansible, home, **variables)
    assert (home / "ansible_collections/karl/k8s/LICENSE").read_bytes() == LICENSE


def test_the_editable_install_of_make(tmp_path):
    core = tmp_path / "ansible-core"
    run(sys.executable, "-m", "pip", "install", "--target", core, "ansible-core", cwd=tmp_path)
    variables = environment(tmp_path) | {"PYTHONPATH": str(core)}
    command = [ROOT / ".venv/bin/python", "-m", "ansible"]
    assert '"disk": "ssd"' in run(*command, "adhoc", *DEBUG, cwd=tmp_path, **variables)
    listing = run(*command, "galaxy", "collection", "list", cwd=tmp_path, **variables)
    assert re.search(rf"karl\.k8s +{VERSION}", listing)
