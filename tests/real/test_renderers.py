"""A policy under the real Helm and Kustomize."""

import json
import shutil
import subprocess
import sysconfig

import pytest
import yaml

import karl
from support import ROOT
from support.command_line import TIMEOUT, environment

WEB = (ROOT / "examples/kustomize/web.yaml").read_text()
LONE = WEB.replace("web", "lone").replace("replicas: 3", "replicas: 1")
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n"
POLICY = """\
FOR workloads(@replicas > 1)
  BALANCE pods(self) on zone
FOR workloads(@namespace=batch)
  TOLERATE taints(spot)
"""
BALANCE, SPOT = "BALANCE pods(app=web) on zone", "TOLERATE taints(spot)"
MISTAKE = "FOR workloads(*)\n  AVOID pods(self)\n"


@pytest.fixture
def run(tmp_path):
    """Runs one of the tools in a folder that is also its home."""

    def run_tool(name, *arguments):
        return subprocess.run(
            [ROOT / "build/renderers/bin" / name, *arguments],
            cwd=tmp_path,
            env={
                "HOME": str(tmp_path),
                "PATH": sysconfig.get_path("scripts"),
                "PYTHONPATH": environment()["PYTHONPATH"],
            },
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )

    (tmp_path / "policy.karl").write_text(POLICY)
    (tmp_path / "mistake.karl").write_text(MISTAKE)
    return run_tool


def rules_in(done):
    assert done.returncode == 0, done.stderr
    return {each.name: list(map(str, each.rules)) for each in karl.workloads(done.stdout)}


@pytest.fixture
def helm(run, tmp_path):
    templates = tmp_path / "chart/templates"
    templates.mkdir(parents=True)
    (tmp_path / "chart/Chart.yaml").write_text("apiVersion: v2\nname: shop\nversion: 1.0.0\n")
    for name, text in {"web": WEB, "lone": LONE, "service": SERVICE}.items():
        (templates / f"{name}.yaml").write_text(text)
    assert run("helm", "plugin", "install", ROOT / "helm-plugin").returncode == 0

    def render(*arguments, command=("template",)):
        passed = [f"--post-renderer-args={each}" for each in arguments]
        return run("helm", *command, "shop", "chart", "--post-renderer", "karl", *passed)

    return render


def test_helm_applies_a_policy(helm):
    done = helm("policy.karl", "--namespace=batch")
    assert rules_in(done) == {"web": [SPOT, BALANCE], "lone": [SPOT]}
    assert "# Source: shop/templates/service.yaml" in done.stdout
    assert "postrender" not in done.stdout


def test_helm_gives_plain_rules_to_every_workload_if_there_is_any(helm, tmp_path):
    assert rules_in(helm("TOLERATE taints(spot)")) == {"web": [SPOT], "lone": [SPOT]}
    for name in ("web", "lone"):
        (tmp_path / f"chart/templates/{name}.yaml").unlink()
    assert rules_in(helm(SPOT)) == {}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["mistake.karl"], "karl: error[missing-topology]: mistake.karl:2:"),
        (["mistake.karl"], "\n      AVOID pods(self)\n"),
        (["policy.karl"], "--post-renderer-args=--namespace=NAME"),
        (["absent.karl"], "karl: error[cannot-read]: absent.karl: No such file"),
        ([], "karl: error[usage]: no policy given"),
        ([SPOT, '--é"🙂'], 'unknown option "--é"🙂"'),
    ],
)
def test_helm_fails_and_shows_karls_error(helm, arguments, said):
    done = helm(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr


def test_a_mistake_leaves_an_installed_release_alone(helm, kube, namespace, run):
    target = ("--kubeconfig", kube.kubeconfig, "--namespace", namespace)
    upgrade = ("upgrade", "--install", *target)
    assert helm(SPOT, command=upgrade).returncode == 0
    failed = helm("mistake.karl", command=upgrade)
    assert failed.returncode == 1
    assert "karl: error[missing-topology]" in failed.stderr
    history = json.loads(run("helm", "history", "shop", "-o", "json", *target).stdout)
    assert [each["status"] for each in history] == ["deployed"]
    stored = kube.expect("GET", f"/apis/apps/v1/namespaces/{namespace}/deployments/web")
    assert str(karl.decompile(stored)) == SPOT


def test_the_plugin_has_the_version_of_the_core():
    plugin = yaml.safe_load((ROOT / "helm-plugin/plugin.yaml").read_text())
    assert plugin["version"] == karl.__version__


@pytest.fixture
def kustomize(run, tmp_path):
    """Builds the example with one more workload, and other settings if they are given."""
    shutil.copytree(ROOT / "examples/kustomize", tmp_path, dirs_exist_ok=True)
    (tmp_path / "web.yaml").write_text(f"{WEB}---\n{LONE}---\n{SERVICE}")

    def build(**settings):
        if settings:
            config = yaml.safe_load((tmp_path / "placement.yaml").read_text())
            (tmp_path / "placement.yaml").write_text(yaml.safe_dump(config | {"spec": settings}))
        return run("kustomize", "build", "--enable-alpha-plugins", "--enable-exec", ".")

    return build


def test_kustomize_builds_the_example(kustomize):
    done = kustomize()
    assert rules_in(done) == {"web": [BALANCE], "lone": []}
    assert "config.k" not in done.stdout


def test_kustomize_sets_the_namespace_before_karl_reads_a_policy_file(kustomize, tmp_path):
    (tmp_path / "policy.karl").write_text(POLICY.replace("batch", "shop"))
    assert rules_in(kustomize(file="policy.karl")) == {"web": [SPOT, BALANCE], "lone": [SPOT]}


def test_kustomize_fails_and_shows_karls_error(kustomize):
    done = kustomize(policy=MISTAKE)
    assert (done.returncode, done.stdout) == (1, "")
    assert "error[missing-topology]: spec.policy:2:" in done.stderr
