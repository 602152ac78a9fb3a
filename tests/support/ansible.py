"""Runs the programs of an installed Ansible, apart from the user's own settings and clusters."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from . import ROOT

# The folders build/ansible-NAME that make sets up: the newest release, and one from before 2.19.
VERSIONS = ("new", "old")
COLLECTION = ROOT / "python/ansible_collections/karl/k8s"

Result = dict[str, Any]


def environment(folder: Path) -> dict[str, str]:
    """Ansible keeps its files in `folder`, and knows of no cluster."""
    (folder / "ansible.cfg").touch()
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "TMPDIR": str(folder),
        "LC_ALL": "C.UTF-8",
        "ANSIBLE_CONFIG": str(folder / "ansible.cfg"),
        "ANSIBLE_HOME": str(folder / "ansible-home"),
        "ANSIBLE_LOCALHOST_WARNING": "false",
        "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
        "ANSIBLE_PIPELINING": "true",
    }


class Ansible:
    """Finds karl and its collection in the checkout."""

    def __init__(self, version: str, folder: Path) -> None:
        self.version = version
        self.folder = folder
        self.bin = ROOT / f"build/ansible-{version}/bin"
        if not (self.bin / "ansible").exists():
            raise FileNotFoundError(f"{self.bin} is missing: run `make ansible-{version}`")
        self.environment = environment(folder) | {"PYTHONPATH": str(ROOT / "python")}

    def run(
        self, program: str, *arguments: str | Path, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def output(self, program: str, *arguments: str | Path, **variables: str) -> str:
        """What a program that must succeed prints."""
        done = self.run(program, *arguments, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def write_play(self, tasks: list[dict[str, Any]], **keywords: Any) -> Path:
        play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks, **keywords}
        path = self.folder / "play.json"
        path.write_text(json.dumps([play]))
        return path

    def play(self, playbook: Path, *arguments: str | Path, **variables: str) -> dict[str, Result]:
        """The result of each task that ran, by its name."""
        variables["ANSIBLE_STDOUT_CALLBACK"] = "ansible.posix.json"
        done = self.run("ansible-playbook", playbook, *arguments, **variables)
        assert done.stdout.startswith("{"), done.stdout + done.stderr
        tasks = [task for play in json.loads(done.stdout)["plays"] for task in play["tasks"]]
        return {task["task"]["name"]: task["hosts"]["localhost"] for task in tasks}
