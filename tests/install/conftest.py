"""A copy of the source with nothing built in it, as a new user would have."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT


@pytest.fixture(scope="session")
def source(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A git repository of the working tree, so that uncommitted changes are tested too."""
    copy = tmp_path_factory.mktemp("source")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-qm", "."]):
        subprocess.run(["git", *command], cwd=copy, check=True)
    return copy
