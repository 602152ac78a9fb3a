"""karl decides as real control planes did: tests/recordings has the method and the format."""

import json

import pytest

import karl
from support import ROOT, recordings, scenarios
from support.recordings import FOLDER, RELEASES, differences, mismatches, read

SHARED = {
    "placement": "1.34.3",
    "placement-1.37": "1.37.2",
    "clusters-1.34": "1.34.3",
    "clusters-1.37": "1.37.2",
}


def ours(release):
    return read(FOLDER / f"{release}.jsonl.gz")


def assert_placed_as_explained(decision):
    cluster = karl.Cluster(decision["objects"], kubernetes=decision["kubernetes"])
    report = cluster.explain(decision["pod"]).to_dict()
    names = {node["name"] for node in cluster.to_dict()["nodes"]}
    assert set(report["rejected"]) == names - set(report["feasible"]), decision["name"]
    assert "unsound-pod" not in [note["code"] for note in report["notes"]], decision["name"]
    (pod,) = cluster.place(decision["pod"], seed=1).pods
    assert pod["node"] in (report["best"] or [None]), decision["name"]
    assert pod["message"] == decision["message"], decision["name"]


@pytest.mark.parametrize("release", RELEASES)
def test_a_recording_has_every_theme_and_outcome(release):
    decisions = ours(release)
    assert len(decisions) == recordings.size(release)
    (version,) = {each["kubernetes"] for each in decisions}
    assert f"| `{release}.jsonl.gz` | {version} |" in (FOLDER / "README.md").read_text("utf-8")
    assert {t for each in decisions for t in each["themes"]} == {"stateless", *scenarios.THEMES}
    assert all(any(each[key] for each in decisions) for key in recordings.KEYS)


@pytest.mark.parametrize("release", RELEASES)
def test_every_decision(release):
    assert mismatches(ours(release)) == {}


@pytest.mark.parametrize("release", RELEASES)
def test_place_agrees_with_stateless_decisions(release):
    for decision in ours(release):
        if decision["themes"] == ["stateless"]:
            assert_placed_as_explained(decision)


def test_a_sample_in_lua(lua):
    sample = [each for release in RELEASES for each in ours(release)[::7]]
    sample = [each for each in sample if not recordings.has_invalid_placement(each)]
    lines = (
        json.dumps(each | {key: json.dumps(each[key]) for key in ("objects", "pod")})
        for each in sample
    )
    output = lua.run(str(ROOT / "tests/support/explain_each.lua"), stdin="\n".join(lines))
    for decision, report in zip(sample, map(json.loads, output.splitlines()), strict=True):
        # Lua has one empty table, for lists and maps alike.
        report["scores"] = report["scores"] or {}
        assert differences(decision, report) == {}, decision["name"]


@pytest.mark.parametrize(("name", "version"), SHARED.items())
def test_every_shared_decision(shared, name, version):
    decisions = [each | {"kubernetes": version} for each in read(shared / f"kube/{name}.jsonl.gz")]
    assert decisions
    assert mismatches(decisions) == {}
    if name.startswith("placement"):
        for decision in decisions:
            assert_placed_as_explained(decision)
