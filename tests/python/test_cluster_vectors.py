"""The cluster cases that both bindings run. tests/vectors/README.md gives their format."""

import json
from collections import Counter

import pytest

import karl
from support import ROOT

CASES = json.loads((ROOT / "tests/vectors/clusters.json").read_text(encoding="utf-8"))


def run(steps):
    result = None
    for step in steps:
        owner = karl if step["call"] == "Cluster" else getattr(result, "cluster", result)
        function = getattr(owner or karl.Cluster, step["call"])
        result = function(*step.get("args", ()), **step.get("options", {}))
    return result if isinstance(result, dict) else result.to_dict()


def parts_like(expected, actual):
    if isinstance(expected, dict):
        is_list = isinstance(actual, list)
        return {
            key: parts_like(part, actual[int(key) - 1 if is_list else key])
            for key, part in expected.items()
        }
    if isinstance(expected, list) and len(expected) == len(actual):
        return list(map(parts_like, expected, actual))
    return actual


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case):
    if "code" in case:
        with pytest.raises(karl.KarlError) as caught:
            run(case["steps"])
        assert caught.value.code == case["code"]
        return
    result = run(case["steps"])
    assert parts_like(case.get("expected", {}), result) == case.get("expected", {})
    if "pending" in case:
        loads = Counter(pod["node"] for pod in result["pods"])
        assert loads.pop(None, 0) == case["pending"]
        assert "loads" not in case or sorted(loads.values(), reverse=True) == case["loads"]
