"""Kustomize's patches, and the templates that a folder holds."""

import json
import textwrap
from pathlib import Path
from typing import Any

import pytest
import yaml

import karl
from support.lua import Lua

ZONE = {"topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "DoNotSchedule"}
OF_OTHERS = [{**ZONE, "maxSkew": 1, "labelSelector": {"matchLabels": {"team": "shop"}}}]
CONTAINERS = [{"name": "app", "image": "example.com/app"}]


def deployment(*, whole: bool = False, **pod: Any) -> dict[str, Any]:
    labels = {"app": "cart"}
    spec: dict[str, Any] = {"template": {"metadata": {"labels": labels}, "spec": pod}}
    if whole:
        spec["selector"] = {"matchLabels": dict(labels)}
        pod.setdefault("containers", CONTAINERS)
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": spec}


def codes(source: Any, **options: Any) -> list[str]:
    return [each.code for each in karl.lint(source, **options) if each.severity != "note"]


def write(folder: Path, files: dict[str, Any]) -> list[Path]:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else yaml.dump(content))
    return [folder / name for name in files]


SOUND_PATCHES = [
    deployment(topologySpreadConstraints=OF_OTHERS),
    deployment(whole=True, containers=[{"name": "app"}], topologySpreadConstraints=OF_OTHERS),
    deployment(topologySpreadConstraints=[{**ZONE, "matchLabelKeys": ["team"]}]),
    deployment(topologySpreadConstraints=[{"topologyKey": "rack", "maxSkew": 2}]),
    deployment(topologySpreadConstraints=[{**ZONE, "$patch": "delete"}, {"$patch": "replace"}]),
    deployment(whole=True, nodeSelector={"$patch": "replace", "disk": "ssd"}),
    deployment(affinity={"$patch": "delete"}, nodeSelector={"beta.kubernetes.io/os": None}),
    [{"op": "remove", "path": "/spec/template/spec/affinity"}],
    [{"op": "test", "path": "/spec/template/spec/nodeSelector/a", "value": True}],
    [{"op": "replace", "path": "/spec/template/spec/tolerations/0/effect", "value": "NoExecute"}],
]
FAULTY_PATCHES = [
    deployment(nodeSelector={"$patch": "replace", "gpu": True}),
    deployment(topologySpreadConstraints=[{**ZONE, "maxskew": 2}]),
    deployment(toleration=[]),
    deployment(containers=[{"name": "app", "resources": {"requests": {"cpu": "lots"}}}]),
    [{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": {"effect": "Never"}}],
    [{"op": "add", "path": "/spec/template/spec/nodeSelector/example.com~1gpu", "value": True}],
    [{"op": "add", "path": "/spec/topologySpreadConstraints", "value": [ZONE]}],
]


@pytest.mark.parametrize("patch", SOUND_PATCHES)
def test_what_a_patch_leaves_to_its_base_is_no_fault(patch: Any) -> None:
    assert codes(yaml.dump(patch)) == codes(patch) == []


@pytest.mark.parametrize("patch", FAULTY_PATCHES)
def test_a_real_fault_in_a_patch_is_found(patch: Any) -> None:
    (finding,) = karl.lint(yaml.dump(patch))
    assert finding.code == "invalid-placement"
    assert finding.line


def test_a_patch_is_not_tried_on_the_cluster() -> None:
    cluster = karl.Cluster.generate(zones=1).taint({"kubernetes.io/os": "linux"}, "a:NoSchedule")
    pod = {"nodeSelector": {"kubernetes.io/os": "linux"}}
    assert codes(deployment(whole=True, **pod), cluster=cluster) == ["no-matching-node"]
    assert codes(deployment(**pod), cluster=cluster) == []


@pytest.mark.parametrize(
    ("kustomization", "expected"),
    [
        ({"resources": ["../../parts/a.yaml"]}, ["self-selector-mismatch"]),
        ({"resources": ["../../parts/a.yaml"], "commonLabels": {"team": "shop"}}, []),
        ({"patches": [{"path": "./../../parts//a.yaml"}]}, []),
        ({"patchesStrategicMerge": ["../../parts/a.yaml"]}, []),
        ({"patches": [{"path": "parts/a.yaml"}]}, ["self-selector-mismatch"]),
    ],
)
def test_the_referrer_decides(tmp_path: Path, kustomization: Any, expected: list[str]) -> None:
    looks_whole = deployment(whole=True, topologySpreadConstraints=OF_OTHERS)
    files = {"parts/a.yaml": looks_whole, "overlays/prod/kustomization.yaml": kustomization}
    assert codes(write(tmp_path, files)) == expected


def test_a_directive_in_a_resource_is_a_fault(tmp_path: Path) -> None:
    resource = deployment(whole=True, nodeSelector={"$patch": "replace"})
    files = {"a.yaml": resource, "Kustomization": {"resources": ["a.yaml"]}}
    assert codes(write(tmp_path, files)) == ["invalid-placement"]


@pytest.mark.parametrize(
    "head",
    [
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches:\n- patch: |-\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
        "spec:\n  patches:\n  - patch: |\n",
    ],
)
def test_inline_patches_are_checked(head: str) -> None:
    def inline(patch: Any) -> str:
        return head + textwrap.indent(yaml.dump(patch), " " * 6)

    assert [codes(inline(patch)) for patch in SOUND_PATCHES] == [[]] * len(SOUND_PATCHES)
    text = inline(FAULTY_PATCHES[0])
    (finding,) = karl.lint(text)
    assert text.splitlines()[(finding.line or 0) - 1][(finding.column or 0) - 1 :] == "true"
    assert codes(head + "      a: [\n") == []


def test_lua_agrees(lua: Lua) -> None:
    texts = [json.dumps(patch) for patch in SOUND_PATCHES + FAULTY_PATCHES]
    found = lua.call_each("lint", [[text, {}] for text in texts])
    assert [len(each) for each in found] == [len(karl.lint(text)) for text in texts]
