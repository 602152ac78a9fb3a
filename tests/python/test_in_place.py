"""Whatever stops `apply --in-place` or `fmt --in-place`, no file is left damaged."""

import errno
import itertools
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from karl._cli import main
from support import ROOT
from support.command_line import environment, run
from support.file_steps import at_step

NOBODY = 65534
IS_ROOT = os.geteuid() == 0


class Job(NamedTuple):
    command: list[str]
    old: bytes
    new: bytes

    def prepare(self, *names):
        """Makes the folder hold just these files, and gives the arguments that rewrite them."""
        for path in Path().iterdir():
            path.unlink()
        for name in names:
            Path(name).write_bytes(self.old)
        return [*self.command, *names]


JOBS = {
    "apply": Job(
        ["apply", "-i", "SELECT nodes(c=d)"],
        b"nodeSelector:\n  a: b\n",
        b"nodeSelector:\n  a: b\n  c: d\n",
    ),
    "fmt": Job(["fmt", "-i"], b"select nodes( a = b )", b"SELECT nodes(a=b)\n"),
}


@pytest.fixture(params=JOBS)
def job(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return JOBS[request.param]


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def steps_of(arguments):
    with at_step(-1, print) as steps:
        assert main(arguments) == 0
    return steps


def test_a_kill_at_any_step_leaves_each_file_old_or_new(job):
    variables = environment()
    variables["PYTHONPATH"] += f"{os.pathsep}{ROOT / 'tests'}"
    outcomes = set()
    for step in itertools.count():
        killer = [sys.executable, "-m", "support.file_steps", str(step)]
        status = subprocess.call([*killer, *job.prepare("a", "b")], env=variables)
        left = folder()
        outcomes.add((left.pop("a"), left.pop("b")))
        assert all(name.startswith(".karl-") for name in left)
        if status == 0:
            break
        assert status == -signal.SIGKILL
    assert outcomes == {(job.old, job.old), (job.new, job.old), (job.new, job.new)}
    assert not left


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()], ids=repr)
def test_a_fault_at_any_step_changes_all_the_files_or_none(job, fault):
    def fail():
        raise fault

    steps = steps_of(job.prepare("a", "b"))
    last_rename = max(at for at, name in enumerate(steps) if name == "replace")
    for step in range(last_rename + 1):
        arguments = job.prepare("a", "b")
        with at_step(step, fail):
            status = main(arguments)
        # An owner that can't be kept is no reason to stop.
        is_harmless = steps[step] == "fchown" and isinstance(fault, OSError)
        assert (status == 0) == is_harmless, steps[step]
        assert folder() == dict.fromkeys("ab", job.new if is_harmless else job.old)


def test_the_text_reaches_the_disk_before_its_name_does(job):
    steps = [each for each in steps_of(job.prepare("a")) if each in ("flush", "fsync", "replace")]
    assert steps == ["flush", "fsync", "replace", "fsync"]


def test_a_change_made_meanwhile_is_not_overwritten(job, capfd):
    arguments = job.prepare("a", "b")
    with at_step(0, lambda: Path("b").write_bytes(job.old + b"\n# mine\n")):
        assert main(arguments) == 2
    assert "b: something else changed the file meanwhile" in capfd.readouterr().err
    assert folder() == {"a": job.old, "b": job.old + b"\n# mine\n"}


def test_a_file_deleted_meanwhile_stays_deleted(job):
    arguments = job.prepare("a")
    with at_step(0, Path("a").unlink):
        assert main(arguments) == 2
    assert folder() == {}


def test_no_room_for_one_file(job):
    arguments = job.prepare("small", "large")
    Path("large").write_bytes(b"# padding\n" * 200 + job.old)
    before = folder()
    status, _, err = run(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert status == 2
    assert err.startswith("error[cannot-write]: large: ")
    assert folder() == before


def main_unprivileged(arguments):
    if not IS_ROOT:
        return main(arguments)
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        return main(arguments)
    finally:
        os.setresuid(0, 0, 0)


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "said"),
    [(0o555, 0o666, "a: Permission denied"), (0o777, 0o444, "b: the file is read-only")],
)
def test_what_may_not_be_written(job, capfd, monkeypatch, folder_mode, file_mode, said):
    assert main(job.prepare("a")) == 0  # imports all that is needed, while it can be read
    arguments = job.prepare("a", "b")
    Path("a").chmod(0o666)
    Path("b").chmod(file_mode)
    Path().chmod(folder_mode)
    # Only their owner may pass through the folders above this one.
    monkeypatch.setattr(os.path, "realpath", lambda name: f"./{name}")
    monkeypatch.setattr(os.path, "abspath", lambda name: name)
    assert main_unprivileged(arguments) == 2
    assert said in capfd.readouterr().err
    assert folder() == {"a": job.old, "b": job.old}


def test_links_and_mode(job):
    arguments = job.prepare("a")
    Path("a").chmod(0o654)
    Path("soft").symlink_to("a")
    Path("hard").hardlink_to("a")
    assert main([*arguments, "soft"]) == 0
    assert folder() == {"a": job.new, "soft": job.new, "hard": job.old}
    assert Path("soft").is_symlink()
    assert Path("a").stat().st_mode & 0o7777 == 0o654


@pytest.mark.skipif(not IS_ROOT, reason="only root can give a file away")
def test_the_owner_is_kept(job):
    arguments = job.prepare("a")
    os.chown("a", 1234, 5678)
    assert main(arguments) == 0
    assert (Path("a").stat().st_uid, Path("a").stat().st_gid) == (1234, 5678)


def test_extended_attributes_are_kept(job):
    arguments = job.prepare("a")
    try:
        os.setxattr("a", "user.origin", b"git")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert main(arguments) == 0
    assert folder() == {"a": job.new}
    assert os.getxattr("a", "user.origin") == b"git"
