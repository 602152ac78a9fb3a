"""Pods on which the releases differ, beyond what the other themes meet anyway."""

import karl

from ..scheduler import container
from .scenario import ZONE, Json, Scenario
from .stateless import resize_to

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def add(s: Scenario) -> None:
    differences = [
        *(_sidecar_port, _no_requests, _pod_level_resources, _named_nodes, _images),
        *(_namespace_selector, _copied_zone_label),
        # Of two faults in a pod, the server and karl need not name the same.
        *[_invalid_somewhere] * ("admission" not in s.themes),
        *[_declared_feature] * (s.minor >= 36),
    ]
    for pod, difference in zip(s.pods, s.dice.sample(differences, len(s.pods)), strict=True):
        difference(s, pod)


def _sidecar_port(s: Scenario, pod: Json) -> None:
    ports = [{"containerPort": 9100, "hostPort": 9100}]
    sidecar = container("metrics") | {"restartPolicy": "Always", "ports": ports}
    for each in pod, s.pick(*s.residents):
        each["spec"].setdefault("initContainers", []).append(sidecar)


def _no_requests(_: Scenario, pod: Json) -> None:
    resize_to(pod)


def _pod_level_resources(s: Scenario, pod: Json) -> None:
    resize_to(pod, **s.some(0.5, cpu="200m", memory="100Mi"))
    pod["spec"]["resources"] = s.pick(
        {"requests": {"cpu": "2500m"}},
        {"limits": {"cpu": "3", "memory": "4Gi"}},
        {"requests": {"memory": "4Gi"}, "limits": {"cpu": "1"}},
    )


def _require_nodes(pod: Json, *terms: Json) -> None:
    pod["spec"]["affinity"] = {"nodeAffinity": {_REQUIRED: {"nodeSelectorTerms": list(terms)}}}


def _named_nodes(s: Scenario, pod: Json) -> None:
    names = [s.pick(s.node_name(), s.node_name(), "gone") for _ in range(s.pick(1, 2))]
    tests = [{"key": "metadata.name", "operator": "In", "values": [name]} for name in names]
    _require_nodes(pod, *({"matchFields": [test]} for test in tests))
    resize_to(pod, cpu=s.pick("1", "20", "20"))
    # No scheduler nominates a node that the pod rules out by name.
    pod.pop("status", None)


def _images(s: Scenario, pod: Json) -> None:
    sizes = {"example.com/app:1": 700 << 20, "example.com/model:latest": 1900 << 20}
    for each in s.nodes:
        held = s.some(0.5, **sizes)
        each["status"]["images"] = [{"names": [name], "sizeBytes": held[name]} for name in held]
    pod["spec"]["containers"][0]["image"] = "example.com/app:1"
    if s.minor >= 35:
        volume = {"name": "model", "image": {"reference": "example.com/model"}}
        pod["spec"].setdefault("volumes", []).append(volume)
    else:
        pod["spec"]["containers"].append(container("model") | {"image": "example.com/model"})


def _namespace_selector(s: Scenario, pod: Json) -> None:
    verb = s.pick("AVOID", "REQUIRE", "PREFER")
    pod["spec"] |= karl.compile(f"{verb} pods(has app) on node namespaceSelector=(not has team)")


def _copied_zone_label(s: Scenario, pod: Json) -> None:
    pod["spec"] |= karl.compile(f"{s.pick('AVOID', 'REQUIRE')} pods(has {ZONE}) on node")


def _invalid_somewhere(s: Scenario, pod: Json) -> None:
    if s.chance(0.5):
        bounds = [{"key": "gen", "operator": "Gt", "values": [bound]} for bound in ("-5", "2")]
        _require_nodes(pod, *({"matchExpressions": [bound]} for bound in bounds))
    else:
        spread = {"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        twice = {"labelSelector": {"matchLabels": {"track": "a"}}, "matchLabelKeys": ["track"]}
        pod["spec"]["topologySpreadConstraints"] = [spread | twice]


def _declared_feature(s: Scenario, pod: Json) -> None:
    for each in s.nodes:
        each["status"] |= s.some(0.4, declaredFeatures=["RestartAllContainersOnContainerExits"])
    rule = {"action": "RestartAllContainers", "exitCodes": {"operator": "In", "values": [42]}}
    pod["spec"]["containers"][0] |= {"restartPolicy": "Never", "restartPolicyRules": [rule]}
