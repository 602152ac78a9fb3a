"""Decisions that the real kube-scheduler made."""

import gzip
import json
from pathlib import Path
from typing import Any

import karl
from support.recordings import FOLDER, differences, read


def test_our_stateless_decisions() -> None:
    decisions = [each for each in read(FOLDER / "1.34.jsonl.gz") if each["themes"] == ["stateless"]]
    assert decisions
    for each in decisions:
        report = karl.Cluster(each["objects"]).explain(each["pod"]).to_dict()
        assert differences(each, report) == {}, each["name"]


KEYS = ("feasible", "scores", "message")


def recordings(shared: Path) -> list[dict[str, Any]]:
    with gzip.open(shared / "kube/placement.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def test_every_recorded_decision(shared: Path) -> None:
    scenarios = recordings(shared)
    assert len(scenarios) == 600
    for scenario in scenarios:
        cluster = karl.Cluster(scenario["objects"])
        report = cluster.explain(scenario["pod"]).to_dict()
        assert {k: report[k] for k in KEYS} == {k: scenario[k] for k in KEYS}, scenario["name"]
        names = {node["name"] for node in cluster.to_dict()["nodes"]}
        assert set(report["rejected"]) == names - set(report["feasible"]), scenario["name"]
        assert "unsound-pod" not in [note["code"] for note in report["notes"]], scenario["name"]
        (pod,) = cluster.place(scenario["pod"], seed=1).pods
        assert pod["node"] in (report["best"] or [None]), scenario["name"]
        assert pod["message"] == scenario["message"], scenario["name"]
