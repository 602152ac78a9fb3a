"""Runs the `karl` command in a process of its own, as a user does."""

import os
import pty
import subprocess
import sys
import tty
from pathlib import Path
from typing import Any, NamedTuple

import karl

COMMAND = [sys.executable, "-m", "karl"]
TIMEOUT = 60


class Result(NamedTuple):
    status: int
    out: str
    err: str


def environment(**changes: str) -> dict[str, str]:
    """Finds the package under test from any folder, and ignores the developer's own settings."""
    kept = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "PYTHONDEVMODE")}
    package_folder = Path(karl.__file__).resolve().parents[1]
    return {**kept, "PYTHONPATH": str(package_folder), "TERM": "xterm", "COLUMNS": "80", **changes}


def run(*arguments: str | bytes | Path, **options: Any) -> Result:
    """Takes the options of `subprocess.run`. Standard input is empty unless given."""
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment()}
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    done = subprocess.run([*COMMAND, *arguments], timeout=TIMEOUT, **{**defaults, **options})
    out, err = (
        (each or b"").decode(errors="surrogateescape") for each in (done.stdout, done.stderr)
    )
    return Result(done.returncode, out, err)


def run_on_terminal(*arguments: str | bytes | Path, **variables: str) -> tuple[int, str]:
    """The status, and all that reached the screen, which must be less than a pty holds."""
    screen, device = pty.openpty()
    try:
        tty.setraw(device)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)
        status = run(*arguments, env=environment(**variables), **streams).status
        os.write(device, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        return status, shown[:-1].decode()
    finally:
        os.close(screen)
        os.close(device)
