"""The wheel and the sdist."""

import platform
import re
import shutil
import sys
import tarfile
import zipfile

import pytest

from support import ROOT
from support.installed import EDITED, JOB_OUTPUT, LICENSE, POD, PYTHON_JOB, RULE, VERSION, run

OLDEST, NEWEST = "3.10", "3.15"
MANYLINUX = ROOT / "build/manylinux"


def check_install(python, package, folder):
    """In a new environment of that Python."""
    run(python, "-m", "venv", "--without-pip", "venv", cwd=folder)
    python, karl = folder / "venv/bin/python", folder / "venv/bin/karl"
    run(sys.executable, "-m", "pip", "--python", python, "install", package, cwd=folder)
    assert run(python, "-X", "dev", "-W", "error", "-c", PYTHON_JOB, cwd=folder) == JOB_OUTPUT
    assert run(karl, "apply", RULE, stdin=POD, cwd=folder) == EDITED
    assert "node-3" in run(karl, "explain", RULE, "--zones", "1", cwd=folder)
    assert "usage: kubectl karl" in run(karl.with_name("kubectl-karl"), "--help", cwd=folder)
    assert "--match-labels" in run(karl, "compile", "--help", cwd=folder)


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_the_wheel_installs_and_works(version, dist, tmp_path):
    python = run("tools/need-python", version, "build/python", cwd=ROOT).strip()
    assert run(python, "--version", cwd=tmp_path).startswith(f"Python {version}.")
    check_install(python, dist["wheel"], tmp_path)


def test_the_sdist_installs_and_works(dist, tmp_path):
    check_install(sys.executable, dist["sdist"], tmp_path)


def test_the_wheel_works_on_the_glibc_of_its_tag_and_loads_no_libyaml(dist, site, tmp_path):
    assert re.search(r"-cp310-abi3-.*manylinux_2_17_" + platform.machine(), dist["wheel"].name)
    libraries = MANYLINUX / "sysroot/lib64"
    # Run as a command, a loader this old crashes on such a program, so a copy is made to name it.
    python = shutil.copy(MANYLINUX / "bin/python", tmp_path)
    run(
        ROOT / ".venv/bin/patchelf", "--set-interpreter", libraries / "ld-2.17.so", python, cwd=ROOT
    )
    paths = {"LD_LIBRARY_PATH": libraries, "PYTHONHOME": MANYLINUX, "PYTHONPATH": site}
    script = f"{PYTHON_JOB}print(open('/proc/self/maps').read())"
    output = run(python, "-c", script, cwd=tmp_path, **paths)
    assert output.startswith(JOB_OUTPUT)
    assert set(re.findall(r"/(libc[.-]\S+)", output)) == {"libc-2.17.so"}
    assert f"{site}/karl/_core.abi3.so" in output
    assert "libyaml" not in output


def test_no_other_libyaml_can_capture_the_calls_of_the_wheel(site):
    def symbols(*options):
        listing = run("nm", "--dynamic", *options, "karl/_core.abi3.so", cwd=site)
        return [line.split()[-1] for line in listing.splitlines()]

    assert set(symbols("--defined-only")) - {"_init", "_fini"} == {"PyInit__core"}
    assert not [name for name in symbols() if "yaml" in name]
    assert "PATH" not in run("readelf", "--dynamic", "karl/_core.abi3.so", cwd=site)


def test_the_wheel_carries_its_types_and_both_licences(dist):
    licenses = f"karl_affinity-{VERSION}.dist-info/licenses"
    with zipfile.ZipFile(dist["wheel"]) as archive:
        assert {"karl/_core.pyi", "karl/py.typed"} <= set(archive.namelist())
        assert archive.read(f"{licenses}/LICENSE") == LICENSE
        assert b"Permission is hereby granted" in archive.read(f"{licenses}/LICENSE.libyaml")


def test_the_sdist_carries_the_licence_and_nothing_built(dist):
    with tarfile.open(dist["sdist"]) as archive:
        assert archive.extractfile(f"karl_affinity-{VERSION}/LICENSE").read() == LICENSE
        assert not [name for name in archive.getnames() if name.endswith((".so", ".o", ".pyc"))]
