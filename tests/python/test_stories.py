"""Deploys and drains end as recorded ones did. tests/real/test_stories.py plays others live."""

import json

import pytest

import karl
from support import ROOT
from support.objects import nodes, quota
from support.recordings import read
from support.releases import of_kind, running, with_image
from support.snapshots import snapshot_of

# Recorded as failures by a fault of the recorder: it evicted a StatefulSet's pod a second time,
# waited ten seconds for the refusal, and stopped before it had marked the replacement Running.
# Without the second eviction, the real controllers finish each.
MISRECORDED = {"21-7", "22-8", "22-23", "22-28", "22-56", "22-73", "23-72"}


@pytest.fixture
def stories(shared):
    recorded = read(shared / "kube/stories.jsonl.gz")
    for story in recorded:
        story["ok"] |= story["name"].removeprefix("story-") in MISRECORDED
    return recorded


def play(story, source):
    """The answer, and its report."""
    cluster = karl.Cluster(source)
    if story["deploy"]:
        report = cluster.deploy(story["deploy"])
        return report.ok, report
    report = cluster.drain(story["drain"])
    return report.survives, report


@pytest.mark.parametrize("source_of", [list, snapshot_of], ids=["dump", "snapshot"])
def test_every_shared_story(stories, source_of):
    successes = races = 0
    for story in stories:
        is_yes, report = play(story, source_of(story["objects"]))
        is_race = 0 < report.failed_runs < report.runs
        assert (is_yes or is_race) if story["ok"] else not is_yes, story["name"]
        successes += story["ok"]
        races += story["ok"] and is_race
    assert races < successes / 10


def test_a_sample_in_lua(stories, lua):
    sample = stories[::5]
    lines = (
        json.dumps(
            {key: json.dumps(each[key]) for key in ("objects", "deploy") if each[key]}
            | {"drain": each["drain"]}
        )
        for each in sample
    )
    output = lua.run(str(ROOT / "tests/support/play_each.lua"), stdin="\n".join(lines))
    for story, answer in zip(sample, map(json.loads, output.splitlines()), strict=True):
        is_yes, report = play(story, story["objects"])
        assert answer == [is_yes, report.failed_runs], story["name"]


def parallel_set(replicas, **own):
    return of_kind(
        "StatefulSet", "db", {"replicas": replicas, "podManagementPolicy": "Parallel", **own}
    )


@pytest.mark.parametrize(
    ("release", "partition", "ready", "old"),
    [
        ("1.34", 0, 3, 0),
        ("1.35.3", 0, 1, 3),
        ("1.35.4", 0, 3, 0),
        ("1.36", 0, 3, 0),
        ("1.37", 0, 3, 0),
        ("1.34", 1, 2, 1),
        ("1.37", 1, 2, 2),
    ],
)
def test_a_mended_template_replaces_a_parallel_sets_pending_pods(release, partition, ready, old):
    broken = parallel_set(3)
    broken["spec"]["template"]["spec"]["nodeSelector"] = {"absent": "yes"}
    objects = running(broken, "a1 a1 a1")
    for pod in objects[1:3]:
        pod |= {"spec": pod["spec"] | {"nodeName": None}, "status": {"phase": "Pending"}}
    mended = with_image(parallel_set(3, updateStrategy={"rollingUpdate": {"partition": partition}}))
    report = karl.Cluster([*nodes("a1"), *objects], kubernetes=release).deploy(mended)
    (workload,) = report.workloads
    assert (workload["ready"], workload["old"], report.ok) == (ready, old, ready == 3)


def test_a_parallel_set_deletes_no_pod_while_another_is_refused():
    objects = [*nodes("a1"), *running(parallel_set(2), "a1 a1"), quota({"pods": 2}, {"pods": 2})]
    report = karl.Cluster(objects).deploy(parallel_set(2, ordinals={"start": 1}))
    assert not report.ok
    assert [pod["name"] for pod in report.pods] == ["db-0", "db-1"]


INDEXED = {"completions": 2, "completionMode": "Indexed"}


def ignoring(**condition):
    rule = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"} | condition]}
    return {"podFailurePolicy": {"rules": [rule]}}


@pytest.mark.parametrize(
    ("before", "after", "ok"),
    [
        ({"completions": 1, "parallelism": 1}, {}, True),
        ({"completions": 2}, {"completions": 2, "parallelism": 2}, True),
        ({"completions": 2}, {"completions": 3}, False),
        ({"completions": 2}, {"completions": 2, "completionMode": "Indexed"}, False),
        (INDEXED, INDEXED | {"parallelism": 2}, True),
        (INDEXED, INDEXED | {"completions": 3, "parallelism": 3}, True),
        (INDEXED, INDEXED | {"completions": 3}, False),
        (INDEXED, INDEXED | {"backoffLimitPerIndex": 0}, False),
        (INDEXED, INDEXED | {"successPolicy": {"rules": [{"succeededCount": 1}]}}, False),
        ({}, {"managedBy": "example.com/queue"}, False),
        ({}, {"backoffLimit": 2}, True),
        ({}, ignoring(), False),
        (ignoring(status="True"), ignoring(), True),
    ],
)
def test_a_jobs_immutable_fields(before, after, ok):
    objects = [*nodes("a1"), *running(of_kind("Job", "once", before), "a1")]
    for source in (objects, snapshot_of(objects)):
        assert karl.Cluster(source).deploy(of_kind("Job", "once", after)).ok == ok


@pytest.mark.parametrize("field", ["labels", "annotations"])
def test_all_of_a_claim_template_is_immutable(field):
    def store(chart):
        claim = {"metadata": {"name": "data", field: {"chart": chart}}, "spec": {}}
        return of_kind("StatefulSet", "db", {"replicas": 0, "volumeClaimTemplates": [claim]})

    objects = [*nodes("a1"), store("v1")]
    for cluster in map(karl.Cluster, (objects, snapshot_of(objects))):
        assert [cluster.deploy(store(chart)).ok for chart in ("v1", "v2")] == [True, False]
