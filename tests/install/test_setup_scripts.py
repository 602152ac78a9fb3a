"""The scripts that install what is missing, on a machine made of stand-in programs."""

import shutil
import subprocess

import pytest

from support import ROOT

INSTALL = "install -qq --no-install-recommends --no-remove swig lua5.4"
ADVICE = "    sudo apt-get update && sudo apt-get install swig lua5.4\n"


class Machine:
    """Its PATH holds only harmless programs and stand-ins, so nothing is ever really installed."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("cat", "env", "flock", "grep", "mkdir", "rm"):
            (folder / name).symlink_to(shutil.which(name))
        (folder / "calls").touch()
        self.fake("dpkg-query", '[ "$3" = gcc ] && echo installed || echo not-installed')
        self.fake("apt-get", 'echo "$*" >>calls')
        self.fake("id", "echo 1000")

    def fake(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def run(self, tool, *arguments):
        command, path = [ROOT / "tools" / tool, *arguments], {"PATH": str(self.folder)}
        return subprocess.run(command, cwd=self.folder, env=path, capture_output=True, text=True)

    def need_packages(self):
        return self.run("need-packages", "swig", "gcc", "lua5.4")

    def calls(self):
        return (self.folder / "calls").read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_nothing_happens_when_nothing_is_missing(machine):
    done = machine.run("need-packages", "gcc")
    assert (done.returncode, done.stdout, done.stderr, machine.calls()) == (0, "", "", [])


def test_root_installs_only_what_is_missing(machine):
    machine.fake("id", "echo 0")
    assert machine.need_packages().returncode == 0
    assert machine.calls() == ["update -qq", INSTALL]


def test_passwordless_sudo_is_used(machine):
    machine.fake("sudo", '[ "$1" = -n ] && shift && echo sudo >>calls && "$@"')
    assert machine.need_packages().returncode == 0
    assert machine.calls()[-4:] == ["sudo", "update -qq", "sudo", INSTALL]


@pytest.mark.parametrize("has_sudo", [False, True])
def test_anyone_else_gets_the_command(machine, has_sudo):
    if has_sudo:
        machine.fake("sudo", "echo a password is required >&2; exit 1")
    done = machine.need_packages()
    assert (done.returncode, machine.calls()) == (1, [])
    assert done.stderr.endswith(ADVICE)


def test_a_failed_install_gives_the_command(machine):
    machine.fake("id", "echo 0")
    machine.fake("apt-get", "exit 100")
    done = machine.need_packages()
    assert done.returncode == 1
    assert done.stderr.endswith(ADVICE)


def test_another_system_gets_the_list_and_goes_on(machine):
    (machine.folder / "dpkg-query").unlink()
    done = machine.need_packages()
    assert (done.returncode, machine.calls()) == (0, [])
    assert "swig gcc lua5.4" in done.stderr


def test_kubernetes_is_installed_once(machine):
    machine.fake("micromamba", 'echo "$*" >>calls; mkdir kube')
    assert [machine.run("need-kube", "kube").returncode for _ in range(2)] == [0, 0]
    (call,) = machine.calls()
    assert call.endswith("conda-forge kubernetes-server=1.34 kubernetes-client=1.34 etcd")


def test_without_micromamba_the_choices_are_explained(machine):
    done = machine.run("need-kube", "kube")
    assert done.returncode == 1
    assert "micromamba" in done.stderr
    assert "KUBE_BIN" in done.stderr


def test_a_python_on_the_path_is_used(machine):
    machine.fake("python3.13", "echo /opt/python")
    assert machine.run("need-python", "3.13", "pythons").stdout == "/opt/python\n"


def test_a_python_that_does_not_run_is_installed(machine):
    machine.fake("python3.13", "exit 127")
    machine.fake("micromamba", 'echo "$*" >>calls; echo progress')
    done = machine.run("need-python", "3.13", "pythons")
    assert done.stdout == f"{machine.folder}/pythons/3.13/bin/python\n"
    (call,) = machine.calls()
    assert call.endswith("conda-forge python=3.13")


def test_without_python_or_micromamba_the_choices_are_explained(machine):
    done = machine.run("need-python", "3.13", "pythons")
    assert (done.returncode, done.stdout) == (1, "")
    assert "python3.13" in done.stderr
    assert "micromamba" in done.stderr


def test_without_micromamba_the_wheel_says_what_it_needs(machine):
    machine.fake("uname", "echo x86_64")
    done = machine.run("need-manylinux", "2.17", "manylinux")
    assert done.returncode == 1
    assert "glibc 2.17. Install micromamba" in done.stderr
