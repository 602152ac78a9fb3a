"""Lint and the simulator read `karl/rules` and `karl/at` as the webhook would."""

import json

import pytest
import yaml

import karl
from support.reviews import cron_job, deployment, job, pod
from support.scheduler import node

BLUE, GREEN = "SELECT nodes(pool=blue)", "REQUIRE nodes(pool=green)"
CLUSTER = karl.Cluster([node(pool, {"pool": pool}) for pool in ("blue", "green", "red")])
TYPO = "REPEL pods(a=zoen) on node\nAVOID pods(self) on zoen\n"


def nodes_of(manifest, **options):
    return [each["node"] for each in CLUSTER.place(manifest, **options).pods]


def on_template(manifest, rules):
    manifest["spec"]["template"]["metadata"]["annotations"] = {"karl/rules": rules}
    return manifest


def on_job_template(rules):
    manifest = cron_job(None)
    manifest["spec"]["jobTemplate"]["metadata"] = {"annotations": {"karl/rules": rules}}
    return manifest


@pytest.mark.parametrize(
    "make",
    [deployment, pod, job, cron_job, on_job_template, lambda r: on_template(deployment(None), r)],
)
def test_place_obeys_the_annotation_and_lint_checks_it(make):
    assert set(nodes_of(make(GREEN))) == {"green"}
    (finding,) = karl.lint(make("AVOID pods(self) on zoen"))
    assert (finding.severity, finding.message) == ("error", 'unknown topology "zoen"')
    assert finding.path.endswith("annotations[karl/rules]")
    with pytest.raises(karl.KarlError, match="zoen"):
        nodes_of(make("AVOID pods(self) on zoen"))


def test_rules_from_every_side_hold_together():
    manifest = on_template(deployment("AVOID nodes(pool=blue)"), "AVOID nodes(pool=red)")
    assert nodes_of(manifest, rules="AVOID pods(self) on node") == ["green", None]


def test_self_on_a_template_is_all_labels_of_the_pod():
    manifest = on_template(deployment(None, replicas=1), "REQUIRE pods(self) on node")
    manifest["spec"]["template"]["metadata"]["labels"] = {"app": "web", "version": "2"}
    older = deployment(BLUE, replicas=1)
    explained = CLUSTER.place(older).cluster.explain(manifest)
    assert sorted(explained.feasible) == ["blue", "green", "red"]


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        yaml.dump,
        lambda value: yaml.dump(value, default_style="|"),
        lambda value: yaml.dump(value, default_style='"'),
    ],
)
def test_an_error_is_located_in_the_file(tmp_path, write):
    path = tmp_path / "web.yaml"
    path.write_text(write(deployment(TYPO, replicas=None)).replace("!!null |-\n    null", "null"))
    (finding,) = karl.lint(path)
    line = path.read_text().splitlines()[finding.line - 1]
    assert finding.file == str(path)
    assert line[: finding.column - 1].endswith(" on ")
    assert line[finding.column - 1 :].startswith("zoen")


@pytest.mark.parametrize("rules", ["AVOID pods(", "SELECT nodes(beta.kubernetes.io/os=linux)"])
def test_what_has_no_word_of_its_own_is_located_at_the_annotation(rules):
    text = yaml.dump(deployment(rules))
    (finding,) = karl.lint(text)
    assert "karl/rules" in text.splitlines()[finding.line - 1]


@pytest.mark.parametrize("make", [deployment, job, pod])
def test_a_stored_object_does_not_get_its_rules_twice(make):
    rules = "PREFER nodes(pool=red) weight=10; REPEL pods(self) on node"
    stored = karl.apply(make(rules), rules)
    stored["metadata"]["uid"] = "1"
    if make is job:
        generated = {"batch.kubernetes.io/controller-uid": "1"}
        stored["spec"]["selector"] = {"matchLabels": generated}
        stored["spec"]["template"]["metadata"]["labels"] = {
            "app": "web",
            "job-name": "web",
            **generated,
        }
    plain = stored | {"metadata": {"name": "web", "uid": "1"}}
    cluster = CLUSTER.place(deployment("SELECT nodes(pool=red)", replicas=1)).cluster
    assert cluster.explain(stored).scores == cluster.explain(plain).scores
    assert karl.lint(stored) == []


def test_a_stored_pod_is_placed_already():
    stored = pod("nonsense")
    stored["metadata"]["uid"] = "1"
    assert karl.lint(stored) == []


def test_the_recorded_rules_make_way_for_the_annotations():
    saved = karl.apply(deployment(GREEN), BLUE)
    record = json.dumps({"/spec/template/spec": {"rules": BLUE, "added": BLUE}})
    saved["spec"]["template"]["metadata"]["annotations"] = {"karl/added": record}
    assert nodes_of(saved) == ["green", "green"]
    assert karl.lint(saved) == []


def custom(kind, spec, **annotations):
    names = {f"karl/{key}": value for key, value in annotations.items()}
    return {"kind": kind, "metadata": {"name": "x", "annotations": names}, "spec": spec}


NEVER = "REQUIRE nodes(a=1); AVOID nodes(a=1)"


def test_karl_at_picks_the_placement():
    (finding,) = karl.lint(custom("Plan", {"vms": []}, rules=NEVER, at="convertor"))
    assert (finding.code, finding.at) == ("contradictory-selector", "convertor")
    (finding,) = karl.lint(custom("Cache", {"affinity": {}}, rules=NEVER, at="/spec/affinity"))
    assert (finding.code, finding.at) == ("contradictory-selector", "/spec/affinity")


@pytest.mark.parametrize(
    ("manifest", "says"),
    [
        (custom("Plan", {"vms": []}, rules=BLUE), "choose one with the annotation karl/at"),
        (custom("Cache", {}, rules=BLUE), "found no workload"),
        (custom("Cache", {}, rules=BLUE, at=5), "karl/at must be a string"),
        (deployment(["a list"]), "karl/rules must be a string"),
    ],
)
def test_what_the_webhook_denies_fails_lint(manifest, says):
    (finding,) = karl.lint(yaml.dump(manifest))
    assert (finding.severity, says in str(finding), finding.line > 0) == ("error", True, True)


@pytest.mark.parametrize("kind", ["ReplicaSet", "Service"])
def test_an_inherited_annotation_is_passed_over(kind):
    owned = deployment("nonsense") | {"kind": kind} | ({"spec": {}} if kind == "Service" else {})
    owned["metadata"]["ownerReferences"] = [{"kind": "Deployment"}]
    assert karl.lint([owned, deployment(None)]) == []
