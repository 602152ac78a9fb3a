"""A newcomer's slips, and a repository's other files, get an answer that helps."""

import json
from pathlib import Path

import pytest
import yaml

import karl
from support import ROOT
from support.command_line import run
from support.lint_cases import deployment

APART = "AVOID pods(self) on node"
JOB = {"kind": "Job", "metadata": {"name": "once"}, "spec": {"template": {"spec": {}}}}
ZONES = ("--zones", "3")
WITH_COMMENTS = '{\n  // why\n  "options": {"strict": true}\n}'


@pytest.fixture(autouse=True)
def files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("both.yaml").write_text(yaml.safe_dump_all([deployment(), JOB], explicit_start=True))
    Path("web.yaml").write_text(yaml.safe_dump(deployment()))
    Path("web.json").write_text(json.dumps(deployment()))
    Path("values.yaml").write_text("controller: {image: a}\n")
    Path("job.json").write_text(json.dumps(JOB))
    Path("old.json").write_text(json.dumps({**JOB, "metadata": deployment()["metadata"]}))
    Path("web.karl").write_text(f"{APART}  # apart\nSELECT nodes(a=b)\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["apply", APART, "both.yaml"], "choose one with --name\n"),
        (["apply", APART, ROOT / "examples/plan.yaml"], "choose one with --at\n"),
        (["explain", "both.yaml", *ZONES], "choose one with --name or --at\n"),
        (["decompile", "web.yaml", "--name", "name"], 'named "name"\nhint: --name and --at can'),
        (["decompile", "job.json", "--at", "/x"], "hint: --at can choose"),
        (["lint", "web.yaml", "--name", "db"], "--name and --at can choose"),
        (
            ["decompile", ROOT / "examples/values.yaml", "--at", "/controller/nodeSelector"],
            "--at leads into",
        ),
        (["explain", "db-0", "--rules", APART, *ZONES], "--rules can't change a pod"),
        (["whatif", "rollout", "job.json", *ZONES], "add to it with --rules"),
        (["whatif", "rollout", "web.yaml", "--old", "old.json", *ZONES], "--old has no Deployment"),
        (["compile", APART], "give them with --labels\n"),
        (["TOLERATE taints(a)"], "use compile without --bare"),
        (["place", APART, "--max-pods", "-1"], "--max-pods must be a whole number"),
        (
            ["place", APART, "--racks-per-zone", "4"],
            "--racks-per-zone is more than --nodes-per-zone",
        ),
        (["decompile", "web.yaml", "--name", "\x0ea_b\x0f"], r'named "\x0ea_b\x0f"'),
        (["decompile", "web.yaml", "--name", 'choose one with "at"'], 'choose one with "at"'),
        (["drain", "node-1", *ZONES], 'did you mean "karl whatif drain"?'),
        (["explain", "db-1", "web.yaml"], "give a dump as --cluster FILE"),
        (["apply", "TOLERATE taints(a)", "values.yaml"], 'such as "tolerations: []"'),
        (["compile", "web.yaml"], "looks like a manifest"),
        (["fmt", "both.yaml"], "looks like a manifest"),
        (["relax", "web.json"], "looks like a manifest"),
        (["decompile", "web.karl"], "look like rules"),
        (["decompile", "."], "only apply, diff, lint and --cluster take a folder"),
        (["whatif", "drain", "zone-a", *ZONES], "topology.kubernetes.io/zone"),
        (["whatif", "drain", "zone=zone-a", *ZONES], "topology.kubernetes.io/zone"),
        (["whatif", "drain", "web.yaml", *ZONES], "not a manifest"),
        (["place", "both.yaml", "--rules", APART, *ZONES], "the pods of Job/once"),
    ],
)
def test_the_error_says_what_to_do(arguments: list[str | Path], said: str) -> None:
    result = run(*arguments)
    assert result.status != 0
    assert said in result.err


def test_names_of_nodes_may_have_commas_between_them() -> None:
    listed = run("whatif", "drain", "node-1,node-2", *ZONES)
    assert listed == run("whatif", "drain", "node-1", "node-2", *ZONES)
    assert listed.status == 0


def test_slips_in_python() -> None:
    with pytest.raises(karl.KarlError, match=r'^"max_pods" must be a whole number'):
        karl.Cluster.generate(max_pods=-1)
    with pytest.raises(karl.KarlError, match="pass a path object"):
        karl.compile("rules/web.karl")
    with pytest.raises(karl.KarlError, match="look like rules"):
        karl.decompile(APART)
    with pytest.raises(karl.KarlError, match="looks like a manifest"):
        karl.apply(APART, Path("web.yaml"))


def test_a_rollout_is_not_failed_by_the_other_workloads_of_its_file() -> None:
    cluster = karl.Cluster.generate(zones=3)
    broken = {"kind": "Pod", "spec": {"nodeSelector": {"gpu": True}}}
    expected = cluster.rollout(deployment(), rules=APART).to_dict()
    assert cluster.rollout([JOB, deployment(), broken], rules=APART).to_dict() == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"nodeSelector": {"$patch": "delete"}},
        {"affinity": {"$retainKeys": ["nodeAffinity"]}},
        {"tolerations": [{"$patch": "replace"}]},
    ],
)
def test_a_patch_is_not_taken_for_a_template(fields: dict[str, object]) -> None:
    with pytest.raises(karl.KarlError, match="belongs in a patch") as caught:
        karl.decompile(deployment(pod=fields))
    assert caught.value.code == "unknown-field"


def test_a_drain_of_no_pods_claims_no_success() -> None:
    result = run("whatif", "drain", "--each", "zone", *ZONES, "--html", "page.html")
    assert result.out.startswith("The cluster has no pod")
    assert "The cluster has no pod" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lint_skips_a_folders_json_with_comments_but_no_broken_manifest(encoding: str) -> None:
    Path("tsconfig.json").write_text(WITH_COMMENTS, encoding=encoding)
    Path("cut.json").write_text(json.dumps(deployment())[:-1], encoding=encoding)
    found = json.loads(run("lint", "-o", "json", ".").out)
    assert [each["file"] for each in found if each["severity"] == "error"] == ["cut.json"]
    assert run("lint", "tsconfig.json").status == 1


def test_lint_can_ignore_files_that_are_no_manifests() -> None:
    texts = {"a.yaml": "a: [", "b.yaml": "- word", "c.yaml": "{% if a %}\nb: c\n{% endif %}"}
    for name, text in texts.items():
        Path(name).write_text(text)
    codes = [each["code"] for each in json.loads(run("lint", "-o", "json", *texts).out)]
    assert codes == ["invalid-document", "not-a-manifest", "unrendered-template"]
    assert run("lint", "--ignore", ",".join(codes), *texts)[:2] == (0, "")
    assert run("lint", "--ignore", codes[0], *texts).status == 1


def test_the_pre_commit_hook_passes_other_yaml() -> None:
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    Path("words.yml").write_text("- a\n- b\n")
    assert run(*hook["entry"].split()[1:], "words.yml")[:2] == (0, "")
