"""A workload that `place` refuses does not pass lint."""

import copy
from typing import Any

import pytest

import karl
from support.lint_cases import deployment, levels
from support.lint_clusters import three_zones

CLUSTER = karl.Cluster(three_zones())


def with_container(kind: str = "Deployment", **fields: Any) -> dict[str, Any]:
    return deployment(kind=kind, pod={"containers": [{"name": "main", **fields}]})


def requesting(cpu: Any, kind: str = "Deployment") -> dict[str, Any]:
    return with_container(kind, resources={"requests": {"cpu": cpu}})


def job(**spec: Any) -> dict[str, Any]:
    return {"kind": "Job", "spec": {"template": deployment()["spec"]["template"], **spec}}


def machine(memory: str) -> dict[str, Any]:
    return {"kind": "VirtualMachineInstance", "spec": {"domain": {"memory": {"guest": memory}}}}


REFUSED = [
    *((deployment(count), "spec.replicas") for count in ("4", -2, 1.5, True, [], 10**7)),
    (job(parallelism="2"), "spec.parallelism"),
    *((requesting(cpu), "requests.cpu") for cpu in ("lots", "1 Gi", -1, "${CPU}")),
    (requesting("lots", kind="Custom"), "requests.cpu"),
    (machine("2GB"), ""),
    (with_container(resources=[]), "resources"),
    (with_container(ports=[{"hostPort": "80"}]), "hostPort"),
    (with_container(ports=[{"hostPort": 70000}]), "hostPort"),
    (deployment(pod={"containers": {"name": "main"}}), "containers"),
    (deployment(labels={"app": "web", "version": 2}), "labels.version"),
    (deployment(selector={"matchExpressions": [{"key": "a", "operator": "Is"}]}), "operator"),
]


@pytest.mark.parametrize(("workload", "path"), REFUSED)
@pytest.mark.parametrize("cluster", [None, CLUSTER])
def test_lint_says_what_place_says(workload, path, cluster):
    with pytest.raises(karl.KarlError) as refusal:
        CLUSTER.place(workload)
    (finding,) = karl.lint([workload, deployment(name="sound")], cluster=cluster)
    assert (finding.severity, finding.code) == ("error", "invalid-placement")
    assert finding.message == refusal.value.message
    assert (finding.path or "").endswith(path)


def paths_in(value: Any, path: tuple[Any, ...] = ()) -> list[tuple[Any, ...]]:
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else []
    )
    return [path, *(each for key, child in children for each in paths_in(child, (*path, key)))]


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"])
def test_no_damaged_field_that_place_refuses_passes_lint(kind):
    container = {
        "name": "main",
        "ports": [{"containerPort": 80, "hostPort": 80}],
        "resources": {"requests": {"cpu": 1}, "limits": {"memory": "1Gi"}},
    }
    pod = {
        "containers": [container],
        "initContainers": [copy.deepcopy(container)],
        "overhead": {"cpu": "1m"},
        "resources": {"requests": {"cpu": 2}},
        "priority": 1,
        "priorityClassName": "high",
        "runtimeClassName": "sandbox",
        "schedulerName": "default-scheduler",
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
    }
    claim = {"metadata": {"name": "log"}, "spec": {"resources": {"requests": {"storage": "1Gi"}}}}
    sound = deployment(kind=kind, pod=pod, volumeClaimTemplates=[claim], ordinals={"start": 1})
    refusals = 0
    for *way, last in paths_in(sound["spec"], ("spec",)):
        for wrong in ("some text", -1, 1.5, True, [7], {"a": [7]}):
            holder = damaged = copy.deepcopy(sound)
            for key in way:
                holder = holder[key]
            holder[last] = wrong
            try:
                CLUSTER.place(damaged)
            except karl.KarlError:
                refusals += 1
                assert "error invalid-placement" in levels(karl.lint(damaged)), (way, last, wrong)
    assert refusals > 100


def test_its_rules_are_still_checked():
    workload = deployment("4", pod=karl.compile("REQUIRE nodes(a=1, a=2)"))
    assert levels(karl.lint(workload)) == [
        "error contradictory-selector",
        "error invalid-placement",
    ]


@pytest.mark.parametrize(
    "source",
    [
        # A Helm chart gives its values their meaning.
        {"nodeSelector": {"a": "b"}, "replicas": "2", "resources": {"limits": {"cpu": ""}}},
        {"nodeSelector": {"a": "b"}, "initContainers": "{{ include 'wait' . }}"},
        # Kustomize patches.
        with_container(resources={"limits": {"$patch": "replace", "cpu": 1}}),
        with_container(resources={"limits": {"cpu": None}}, ports=[{"$patch": "delete"}]),
        {"kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": 2}},
        # A template's parameters.
        requesting("${CPU_LIMIT}", kind="Custom"),
        requesting("{{ .cpu }}", kind="Custom"),
    ],
)
@pytest.mark.parametrize("cluster", [None, karl.Cluster.generate(zones=1, nodes_per_zone=1)])
def test_what_another_tool_fills_in_is_no_fault(source, cluster):
    assert karl.lint(source, cluster=cluster, ignore="no-matching-node") == []
