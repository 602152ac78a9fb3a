"""Recorded decisions of real control planes, and how karl's differ from them."""

import gzip
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import karl

from . import ROOT

Json = dict[str, Any]

FOLDER = ROOT / "tests/recordings"
RELEASES = tuple(f"1.{minor}" for minor in range(31, 38))
KEYS = ("feasible", "scores", "message", "preemption", "refused")


def size(release: str) -> int:
    """How many decisions the project keeps."""
    return 320 if release == "1.34" else 80


def read(path: Path) -> list[Json]:
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]


def write(path: Path, decisions: Iterable[Json]) -> None:
    text = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in decisions)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def differences(recorded: Json, report: Json) -> dict[str, tuple[Any, Any]]:
    """For each key on which they differ, karl's answer and the real one."""
    if recorded.get("refused") and report.get("refused"):
        # The server puts the pod's name before the reason.
        is_same = recorded["refused"].endswith(report["refused"])
        return {} if is_same else {"refused": (report["refused"], recorded["refused"])}
    pairs = {key: (report.get(key), recorded.get(key)) for key in KEYS}
    return {key: (ours, real) for key, (ours, real) in pairs.items() if ours != real}


def has_invalid_placement(recorded: Json) -> bool:
    fields = r"is invalid: \[?spec\.(affinity|tolerations|topologySpreadConstraints)"
    return bool(re.search(fields, recorded.get("refused") or ""))


def mismatches(decisions: Iterable[Json]) -> Json:
    """The differences, by the name of each decision that has any."""
    found: Json = {}
    for recorded in decisions:
        cluster = karl.Cluster(recorded["objects"], kubernetes=recorded["kubernetes"])
        try:
            wrong = differences(recorded, cluster.explain(recorded["pod"]).to_dict())
        except karl.KarlError as error:
            # karl takes rules that the server finds invalid for a mistake in the question.
            wrong = {} if has_invalid_placement(recorded) else {"error": (str(error), None)}
        if wrong:
            found[recorded["name"]] = wrong
    return found
