"""Secrets to plant in objects, and the questions on which a snapshot must agree with its dump."""

from __future__ import annotations

import copy
import json
import re
from types import SimpleNamespace
from typing import Any

import karl
from karl import _core
from karl._live import snapshot
from karl._live.connection import Kind

from . import ROOT

Json = dict[str, Any]

SECRET = "planted-secret"
KINDS = [Kind(**row) for essential in (True, False) for row in _core.cluster_kinds(essential)]


def pages_of(objects):
    """A list of each kind, as a server gives them."""
    for kind in KINDS:
        items = [each for each in objects if each["kind"] == kind.kind]
        yield kind, json.dumps({"kind": f"{kind.kind}List", "items": items})


def dump_of(objects):
    return "\n".join(page for _, page in pages_of(objects))


def snapshot_of(objects, server_version=None, unlisted_kinds=()):
    listing = SimpleNamespace(
        pages=lambda: pages_of(objects),
        server_version=server_version,
        listed_kinds=[kind.kind for kind in KINDS if kind.kind not in unlisted_kinds],
        unlisted_kinds=unlisted_kinds,
    )
    return b"".join(snapshot.pieces(listing)).decode()


def dump_commands() -> list[list[str]]:
    """kubectl's arguments in each line of the manual's dump. The last names the kinds."""
    manual = (ROOT / "docs/clusters.md").read_text().replace("\\\n", "")
    return [each.split() for each in re.findall(r"^kubectl (get -A -o json \S+)", manual, re.M)]


def with_secrets(original: Json) -> Json:
    """A copy that has the secret wherever people keep one, and is as valid as before."""
    planted = copy.deepcopy(original)
    _plant(planted)
    source = {"driver": "example.com", "volumeAttributes": {"password": SECRET}}
    if planted["kind"] == "PersistentVolume":
        planted["spec"]["mountOptions"] = [f"password={SECRET}"]
        if "csi" in planted["spec"]:
            planted["spec"]["csi"] = source | planted["spec"]["csi"]
    elif planted["kind"] == "StorageClass":
        planted.setdefault("parameters", {})["restuserkey"] = SECRET
    return planted


def _plant(value: Any) -> None:
    children = value.values() if isinstance(value, dict) else value
    for child in children:
        if isinstance(child, (dict, list)):
            _plant(child)
    if not isinstance(value, dict):
        return
    if isinstance(value.get("metadata"), dict):
        annotations = value["metadata"].get("annotations") or {}
        applied = {"kubectl.kubernetes.io/last-applied-configuration": SECRET}
        value["metadata"]["annotations"] = annotations | applied | {"example.com/key": SECRET}
    if isinstance(value.get("containers"), list):
        _plant_in_pod_spec(value)


def _plant_in_pod_spec(spec: Json) -> None:
    for container in spec["containers"] + (spec.get("initContainers") or []):
        container["env"] = [{"name": "PASSWORD", "value": SECRET}]
        container["command"] = container["args"] = [SECRET]
    header = {"name": "Authorization", "value": SECRET}
    spec["containers"][0]["livenessProbe"] = {"httpGet": {"port": 80, "httpHeaders": [header]}}
    spec["volumes"] = [
        *(spec.get("volumes") or []),
        {"name": "by-csi", "csi": {"driver": "example.com", "volumeAttributes": {"key": SECRET}}},
        {"name": "by-flex", "flexVolume": {"driver": "example.com/a", "options": {"key": SECRET}}},
        {"name": "by-secret", "secret": {"secretName": SECRET}},
    ]


def answers(cluster: karl.Cluster, manifests: list[Json]) -> list[Any]:
    """Each report as data, or the code of its error."""
    described = cluster.to_dict()
    questions = [cluster.violations, lambda: cluster.drain(each="node")]
    for manifest in manifests:
        for ask in (cluster.explain, cluster.place, cluster.suggest, cluster.rollout):
            questions.append(lambda ask=ask, manifest=manifest: ask(manifest))
    for pod in described["pods"][:2] + [pod for pod in described["pods"] if not pod["node"]][:2]:
        questions.append(lambda pod=pod: cluster.explain(f"{pod['namespace']}/{pod['name']}"))
    findings = (
        [each.to_dict() for each in karl.lint(manifests, cluster=cluster)] if manifests else []
    )
    return [described, findings, *map(_answer, questions)]


def _answer(question: Any) -> Any:
    try:
        return question().to_dict()
    except karl.KarlError as error:
        return error.code
