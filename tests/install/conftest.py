"""What `make dist` built, and places to install it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT
from support.installed import VERSION, run


@pytest.fixture(scope="session")
def dist() -> dict[str, Path]:
    patterns = {
        "sdist": f"karl_affinity-{VERSION}.tar.gz",
        "wheel": f"karl_affinity-{VERSION}-*.whl",
        "rock": f"karl-{VERSION}-1.src.rock",
        "collection": f"karl-k8s-{VERSION}.tar.gz",
        "helm": f"karl-helm-{VERSION}.tar.gz",
    }
    found = {kind: path for kind, name in patterns.items() for path in ROOT.glob(f"dist/{name}")}
    assert found.keys() == patterns.keys(), "run `make dist` first"
    return found


@pytest.fixture(scope="session")
def site(dist: dict[str, Path], tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with the wheel installed in it, and nothing else."""
    folder = tmp_path_factory.mktemp("site")
    install = ["install", "--no-deps", "--target", folder, dist["wheel"]]
    run(sys.executable, "-m", "pip", *install, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def source(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The working tree with nothing built in it, as a new user would have."""
    copy = tmp_path_factory.mktemp("source")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy
