"""The source rock, and `luarocks make` in a checkout."""

import os

import pytest

from support import ROOT
from support.installed import JOB_OUTPUT, LICENSE, LUA_JOB, VERSION, run

ROCKSPEC = f"rockspec/karl-{VERSION}-1.rockspec"
LUAS = {"lua5.4": ("5.4", []), "luajit": ("5.1", ["LUA_INCDIR=/usr/include/luajit-2.1"])}


def check_install(interpreter, command, tree, cwd, **variables):
    version, settings = LUAS[interpreter]
    luarocks = ["luarocks", "--lua-version", version, "--tree", tree]
    # Every other suite runs the same Makefile's optimised build, which takes far longer.
    run(*luarocks, *command, *settings, cwd=cwd, TUNING="-O0", **variables)
    modules = tree / "share/lua" / version
    paths = {
        "LUA_PATH": f"{modules}/?.lua;{modules}/?/init.lua",
        "LUA_CPATH": f"{tree}/lib/lua/{version}/?.so",
    }
    assert run(interpreter, "-e", LUA_JOB, cwd=tree, **paths) == JOB_OUTPUT
    assert [path.read_bytes() for path in tree.rglob("LICENSE")] == [LICENSE]


@pytest.mark.parametrize("interpreter", LUAS)
def test_the_source_rock_installs_without_swig(interpreter, dist, tmp_path):
    (tmp_path / "swig").write_text("#!/bin/sh\necho 'SWIG was called' >&2; exit 127\n")
    (tmp_path / "swig").chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    check_install(interpreter, ["install", dist["rock"]], tmp_path / "tree", tmp_path, PATH=path)


def test_luarocks_make(source, tmp_path):
    check_install("lua5.4", ["make", ROCKSPEC], tmp_path, source)


def test_the_rockspec_has_the_version_of_the_core():
    assert list(ROOT.glob("rockspec/*")) == [ROOT / ROCKSPEC]
    assert f'\nversion = "{VERSION}-1"\n' in (ROOT / ROCKSPEC).read_text(encoding="utf-8")
