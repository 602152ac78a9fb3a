"""Pods that the API server refuses in some releases, or for what their RuntimeClass lacks."""

import pytest

import karl
from support.kinds import manifest
from support.scheduler import node, pod

NODES = [node("old", {"gen": "1"}), node("new", {"gen": "9"})]


def test_overhead_needs_a_runtime_class_that_defines_it():
    cluster = karl.Cluster(NODES, manifest("RuntimeClass", "plain", handler="plain"))
    report = cluster.explain(pod("web", runtimeClassName="plain", overhead={"memory": "1Mi"}))
    assert report.to_dict()["refused"] == (
        "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"
    )


def test_a_conflict_with_the_runtime_class_is_found_before_its_lack_of_overhead():
    scheduling = {"nodeSelector": {"gen": "9"}}
    plain = manifest("RuntimeClass", "plain", handler="plain", scheduling=scheduling)
    web = pod("web", runtimeClassName="plain", overhead={"cpu": "1m"}, nodeSelector={"gen": "1"})
    assert karl.Cluster(NODES, plain).explain(web).to_dict()["refused"].startswith("conflict: ")


@pytest.mark.parametrize(("release", "is_refused"), [("1.33", True), ("1.34", False)])
def test_a_spread_key_in_the_selector_too(release, is_refused):
    spread = {
        "topologyKey": "gen",
        "maxSkew": 1,
        "whenUnsatisfiable": "ScheduleAnyway",
        "labelSelector": {"matchExpressions": [{"key": "canary", "operator": "DoesNotExist"}]},
        "matchLabelKeys": ["app", "canary"],
    }
    web = pod("web", topologySpreadConstraints=[spread])
    refusal = karl.Cluster(NODES, kubernetes=release).explain(web).to_dict()["refused"]
    assert ('matchLabelKeys[1]: Invalid value: "canary"' in (refusal or "")) == is_refused


def with_bounds(*bounds, **spec):
    tests = [{"key": "gen", "operator": "Gt", "values": [bound]} for bound in bounds]
    terms = {"nodeSelectorTerms": [{"matchExpressions": [test]} for test in tests]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": terms}
    return pod("web", affinity={"nodeAffinity": required}, **spec)


def test_a_negative_bound_matched_nothing_until_it_became_invalid():
    web = with_bounds("-1", "4")
    assert karl.Cluster(NODES, kubernetes="1.32").explain(web).feasible == ["new"]
    with pytest.raises(karl.KarlError, match='invalid label value "-1"'):
        karl.Cluster(NODES, kubernetes="1.33").explain(web)


@pytest.mark.parametrize("release", ["1.32", "1.37"])
def test_a_pod_that_was_stored_with_a_negative_bound_loads(release):
    cluster = karl.Cluster(NODES, with_bounds("-1", "4", nodeName="new"), kubernetes=release)
    assert "unsound-pod" not in [note["code"] for note in cluster.to_dict()["notes"]]
