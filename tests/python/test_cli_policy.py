"""`karl apply` of a policy to streams, files and folders."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

import karl
from support.command_line import run
from support.manifests import deployment, saved

POLICY = "FOR workloads(@replicas > 1)\n  TOLERATE taints(spot)\n"


def manifest(name, replicas=2):
    made = deployment({}, name)
    made["spec"] |= {"replicas": replicas} if replicas else {}
    return f"# {name}\n" + yaml.safe_dump(made)


def edited(text):
    return karl.apply(text, "TOLERATE taints(spot)")


AUTOSCALER = """\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec: {minReplicas: 2, scaleTargetRef: {kind: Deployment, name: api}}
"""
CHANGING = {
    "apps/a.yaml": manifest("a").encode(),
    "apps/api/deployment.yml": manifest("api", None).encode(),
    "apps/windows.yaml": saved(manifest("b"), "utf-16-le", "\r\n"),
}
STAYING = {
    "policy.karl": POLICY,
    "apps/api/hpa.yaml": AUTOSCALER,
    "apps/other/api.yaml": manifest("api", None),
    "overlay/kustomization.yaml": "patches: [{path: more.yaml}]\n",
    "overlay/more.yaml": manifest("a"),
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\n",
    "chart/values.yaml": "kind: Deployment\nreplicas: 3\ntolerations: []\n",
    "chart/templates/a.yaml": manifest("a"),
    "roles/a.yaml": "{% if a %}\n" + manifest("a"),
    "roles/b.yaml": "{% if a %}\napiVersion: v1\nkind: Service\n",
    "tsconfig.json": "{// a comment\n",
    "latin-1.yaml": "a: \udce9\n",
    ".hidden/a.yaml": manifest("a"),
}
BEFORE = CHANGING | {path: text.encode(errors="surrogateescape") for path, text in STAYING.items()}
AFTER = BEFORE | {path: edited(content) for path, content in CHANGING.items()}


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, content in BEFORE.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content)


def on_disk():
    return {path: Path(path).read_bytes() for path in BEFORE}


def test_check_then_edit_then_check():
    status, out, _ = run("apply", "policy.karl", ".", "--check")
    assert (status, sorted(out.split()), on_disk()) == (1, list(CHANGING), BEFORE)
    said = "the policy matches 3 of 4 workloads and changes {}; "
    said += "passed over 1 Kustomize patch, 1 template and 1 Helm chart\n"
    assert run("apply", "policy.karl", ".", "-i") == (0, "", said.format("3 files"))
    assert on_disk() == AFTER
    assert run("apply", "policy.karl", ".", "--check") == (0, "", said.format("0 files"))


def test_git_applies_the_diff_of_overlapping_operands():
    Path("apps/link.yaml").symlink_to("a.yaml")
    status, out, _ = run("apply", "--diff", "policy.karl", "apps", "apps/a.yaml", "./apps/api")
    assert (status, out.count("+++ ")) == (0, 3)
    command = ["git", "apply", "-p0", "--exclude=*windows*"]
    subprocess.run(command, input=out.encode(), check=True)
    assert on_disk() == AFTER | {"apps/windows.yaml": BEFORE["apps/windows.yaml"]}


def test_plain_rules_are_for_every_workload_of_a_folder():
    status, out, _ = run("apply", "SELECT nodes(a=b)", "apps", "--check")
    assert (status, len(out.split())) == (1, 4)
    assert (
        run("apply", "SELECT nodes(a=b)", "apps", "--check", "--name=b").out
        == "apps/windows.yaml\n"
    )
    assert "found no workload for z" in run("apply", "policy.karl", "apps", "-i", "--name=z").err


def test_after_any_error_all_are_reported_and_nothing_changes():
    Path("apps/y.yaml").write_text(manifest("y") + "  a: [\n")
    Path("apps/z.yaml").write_text(
        manifest("z").replace("containers:", "tolerations: 5\n      containers:")
    )
    status, out, err = run("apply", "policy.karl", ".", "-i", "--diff")
    assert (status, out, on_disk()) == (1, "", BEFORE)
    assert "error[invalid-document]: apps/y.yaml" in err
    assert "error[invalid-field]: apps/z.yaml" in err


def test_a_named_file_must_be_readable_and_may_be_a_patch():
    assert run("apply", "policy.karl", "roles/a.yaml").status == 1
    patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {replicas: 3}\n"
    Path("patch.yaml").write_text(patch)
    status, out, err = run("apply", "policy.karl", "patch.yaml")
    assert (status, out) == (0, patch)
    assert "passed over 1 Kustomize patch" in err


def test_a_file_in_which_nothing_matches_does_not_pass_in_silence():
    said = "the policy matches 0 of {} and changes 0 files"
    result = run("apply", "policy.karl", "apps/other/api.yaml", "--check")
    assert result == (0, "", said.format("1 workload") + "\n")
    Path("flux.yaml").write_text("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n")
    result = run("apply", "policy.karl", "flux.yaml", "--check")
    assert result.err == said.format("0 workloads") + "; passed over 1 Helm chart\n"


def test_an_edit_never_breaks_the_checksum_of_sops():
    seal = "sops:\n  mac: ENC[AES256_GCM,data:x]\n"
    Path("apps/sealed.yaml").write_text(manifest("s") + seal)
    status, _, err = run("apply", "policy.karl", "apps", "-i")
    assert (status, on_disk()) == (1, BEFORE)
    assert "error[cannot-edit]: apps/sealed.yaml" in err
    assert karl.apply(edited(manifest("s")) + seal, POLICY).endswith(seal)
    assert "spot" in edited(manifest("s") + seal + "  mac_only_encrypted: true\n")
    assert "spot" in edited(f"kind: Secret\n{seal}---\n{manifest('s')}")


def test_a_stream():
    parts = [manifest("a"), manifest("one", 1), manifest("b")]
    result = run("apply", "policy.karl", input="---\n".join(parts).encode())
    assert result == (0, "---\n".join([edited(parts[0]), parts[1], edited(parts[2])]), "")
    assert run("apply", "policy.karl", input=parts[1].encode()) == (0, parts[1], "")
    assert "standard input is empty" in run("apply", "policy.karl").err
    assert run("apply", "policy.karl", "--patch=json", input=parts[1].encode()).out == "[]\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["policy.karl"],
        ["policy.karl", "--patch=json"],
        ["-i", "--target-affinity=AVOID nodes(a=b)"],
    ],
)
def test_what_a_folder_cannot_take(arguments):
    status, _, err = run("apply", *arguments, "apps")
    assert status == 2
    assert "folder" in err


def test_lint_tries_the_policy_on_the_workloads_that_apply_edits():
    Path("apps/fragment.yaml").write_text("tolerations: []\n")
    policy = "FOR workloads(@replicas != 1); SELECT nodes(a=1); AVOID nodes(a=1)"
    findings = json.loads(run("lint", "apps", "--rules", policy, "-o", "json").out)
    assert sorted(each["file"] for each in findings) == list(CHANGING)
