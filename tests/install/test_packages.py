"""Each way to install karl gives one that works outside the checkout."""

import os
import re
import subprocess
import sys
import venv
import zipfile

import pytest

from support import ROOT, ansible

RULE = "REQUIRE pods(app=database) on node"
YAML = """\
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
    - labelSelector:
        matchExpressions:
        - key: app
          operator: In
          values:
          - database
      topologyKey: kubernetes.io/hostname
"""
(VERSION,) = re.findall('KARL_VERSION "(.+)"', (ROOT / "csrc/karl.h").read_text(encoding="utf-8"))
ROCKSPEC = f"rockspec/karl-{VERSION}-1.rockspec"


def run(*command, cwd, **variables):
    """Without the variables that could lead back to the checkout, or to the make that runs this."""
    leads_back = ("PYTHONPATH", "LUA_", "MAKE", "MFLAGS")
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(leads_back)}
    return subprocess.check_output(command, cwd=cwd, env=inherited | variables, text=True)


@pytest.fixture(scope="module")
def dist(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=source)
    return folder


@pytest.fixture(scope="module")
def ansible_core(tmp_path_factory):
    """A folder that holds Ansible alone, for any environment of this Python to borrow."""
    folder = tmp_path_factory.mktemp("ansible-core")
    run(sys.executable, "-m", "pip", "install", "--target", folder, "ansible-core", cwd=folder)
    return folder


def check_that_ansible_finds_the_collection(python, ansible_core, folder):
    def output(*arguments):
        variables = ansible.environment(folder) | {"PYTHONPATH": str(ansible_core)}
        command = [python, "-m", "ansible", *arguments]
        return subprocess.check_output(
            command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, text=True
        )

    message = f"msg={{{{ '{RULE}' | karl.k8s.affinity }}}}"
    assert '"podAffinity"' in output("adhoc", "localhost", "-m", "debug", "-a", message)
    assert "match_labels" in output("doc", "--type", "filter", "karl.k8s.affinity")
    assert re.search(rf"karl\.k8s +{VERSION}", output("galaxy", "collection", "list"))


@pytest.mark.parametrize("kind", ["whl", "tar.gz", "git"])
def test_pip_install(kind, source, dist, ansible_core, tmp_path):
    (requirement,) = [f"git+{source.as_uri()}"] if kind == "git" else dist.glob(f"*.{kind}")
    venv.create(tmp_path / "venv", symlinks=True)
    python, karl = tmp_path / "venv/bin/python", tmp_path / "venv/bin/karl"
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", requirement, cwd=tmp_path)

    script = f"import karl; print(karl.__version__); print(karl.to_yaml({RULE!r}), end='')"
    assert run(python, "-c", script, cwd=tmp_path) == f"{VERSION}\n{YAML}"
    assert run(karl, "compile", RULE, cwd=tmp_path) == YAML
    check_that_ansible_finds_the_collection(python, ansible_core, tmp_path)


def test_the_editable_install_of_make_has_the_collection(ansible_core, tmp_path):
    check_that_ansible_finds_the_collection(ROOT / ".venv/bin/python", ansible_core, tmp_path)


def test_the_wheel_serves_every_python_and_is_typed(dist):
    (wheel,) = dist.glob("*.whl")
    assert wheel.name.startswith(f"karl_affinity-{VERSION}-cp310-abi3-")
    with zipfile.ZipFile(wheel) as archive:
        assert {"karl/_core.abi3.so", "karl/_core.pyi", "karl/py.typed"} <= set(archive.namelist())


@pytest.mark.parametrize(
    ("interpreter", "version", "settings"),
    [("lua5.4", "5.4", []), ("luajit", "5.1", ["LUA_INCDIR=/usr/include/luajit-2.1"])],
    ids=["lua5.4", "luajit"],
)
def test_luarocks_make(interpreter, version, settings, source, tmp_path):
    luarocks = ["luarocks", "--lua-version", version, "--tree", tmp_path]
    run(*luarocks, "make", ROCKSPEC, *settings, cwd=source)

    modules = tmp_path / "share/lua" / version
    paths = {
        "LUA_PATH": f"{modules}/?.lua;{modules}/?/init.lua",
        "LUA_CPATH": f"{tmp_path}/lib/lua/{version}/?.so",
    }
    script = f"local karl = require('karl'); print(karl.version); io.write(karl.to_yaml({RULE!r}))"
    assert run(interpreter, "-e", script, cwd=tmp_path, **paths) == f"{VERSION}\n{YAML}"


def test_the_rockspec_has_the_version_of_the_core():
    assert list(ROOT.glob("rockspec/*")) == [ROOT / ROCKSPEC]
    assert f'\nversion = "{VERSION}-1"\n' in (ROOT / ROCKSPEC).read_text(encoding="utf-8")
