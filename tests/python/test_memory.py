"""No call leaves memory behind in any host, whether it works, fails or runs out of memory."""

import json
import os
import re
import subprocess
import sys

import pytest

from support import ROOT
from support.lua import INTERPRETERS, Lua

FOLDER = ROOT / "tests/support/memory"
HEADERS = {"lua5.4": "/usr/include/lua5.4", "luajit": "/usr/include/luajit-2.1"}
# A leak in any one call comes to more.
NOISE = {"heap": 16_384, "lua": 16_384, "objects": 100, "references": 100}

IS_SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")
plain_only = pytest.mark.skipif(IS_SANITIZED, reason="the plain run measures this")


@pytest.fixture(scope="module", params=["python", *INTERPRETERS])
def measure(request, tmp_path_factory):
    """Runs the host's script of support/memory, in a process of its own."""
    command, environment = [sys.executable, FOLDER / "measure.py"], dict(os.environ)
    if request.param != "python":
        built = tmp_path_factory.mktemp("probe")
        headers = os.environ.get(f"INCDIR_{request.param}", HEADERS[request.param])
        flags = ["-shared", "-fPIC", "-I", headers, "-o", built / "probe.so"]
        subprocess.run(["cc", *flags, FOLDER / "probe.c"], check=True)
        command = [request.param, FOLDER / "measure.lua"]
        environment = Lua(request.param).environment()
        environment["LUA_CPATH"] = f"{built}/?.so;{environment['LUA_CPATH']}"
    # glibc counts the freed blocks in this cache as in use.
    environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
    return lambda *arguments: json.loads(
        subprocess.check_output([*command, *map(str, arguments)], env=environment)
    )


def beyond_noise(growth):
    return {name: amount for name, amount in growth.items() if abs(amount) >= NOISE[name]}


def test_the_calls_reach_every_function(measure, request):
    declared = re.findall(r"^KARL_FUNCTION\((\w+)", (ROOT / "csrc/karl.h").read_text(), re.M)
    if request.node.callspec.params["measure"] != "python":
        declared.remove("report_read")
    assert sorted(measure("names")) == sorted(declared)


@plain_only
def test_a_million_calls_leave_memory_flat(measure):
    assert beyond_noise(measure("repeat", 1_000_000)) == {}


@plain_only
def test_a_leak_would_show(measure):
    growth = measure("leak", 5_000)
    assert beyond_noise(growth) == growth


@pytest.mark.parametrize(
    ("measure", "calls"), [("python", 4000), ("lua5.4", 400), ("luajit", 400)], indirect=["measure"]
)
def test_the_host_may_run_out_of_memory_at_each_step(measure, calls):
    assert beyond_noise(measure("starve", 1 if IS_SANITIZED else calls)) == {}


@plain_only
@pytest.mark.parametrize("measure", INTERPRETERS, indirect=True)
def test_lua_collects_dead_clusters_and_failed_calls_in_time(measure):
    # Together they take about 1 GB, and a heap block for each cluster of the line would take 32 MB.
    assert measure("peak") < 25e6
