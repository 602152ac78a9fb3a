"""What the tests of reading and editing share. Nothing here asks karl."""

import codecs
import copy
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

import json_merge_patch
import jsonpatch
import yaml

from . import ROOT
from .lua import Lua

FIELDS = ("nodeSelector", "affinity", "tolerations", "topologySpreadConstraints")
ENCODINGS = {
    "utf-8": b"",
    "utf-8-sig": b"",
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


class Trickle(io.BytesIO):
    """A file that gives only `size` bytes at a time."""

    def __init__(self, content: bytes, size: int) -> None:
        super().__init__(content)
        self.size = size

    def read(self, _size: int | None = -1) -> bytes:
        return super().read(self.size)


def saved(text: str, encoding: str = "utf-8", line_end: str = "\n") -> bytes:
    return ENCODINGS[encoding] + text.replace("\n", line_end).encode(encoding)


def load(text: str | bytes) -> Any:
    """The one document, or a list of several. Aliases become copies."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    documents = json.loads(json.dumps(list(yaml.load_all(text, loader)), default=str))
    return documents[0] if len(documents) == 1 else documents


def pod(spec: dict[str, Any], **metadata: Any) -> dict[str, Any]:
    containers = [{"name": "main", "image": "none"}]
    metadata = {"name": "web", **metadata}
    spec = {"containers": containers, **spec}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def deployment(spec: dict[str, Any], name: str = "web") -> dict[str, Any]:
    template = {"metadata": {"labels": {"app": name}}, "spec": pod(spec)["spec"]}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": template},
    }


def placement_in(spec: dict[str, Any]) -> dict[str, Any]:
    return {field: spec[field] for field in FIELDS if field in spec}


def patched(value: Any, patch: Any) -> Any:
    """A list is a JSON Patch, and a dict a merge patch."""
    if isinstance(patch, list):
        return jsonpatch.apply_patch(value, patch)
    return json_merge_patch.merge(copy.deepcopy(value), copy.deepcopy(patch))


def call_in_lua(lua: Lua, function: str, form: str, calls: Iterable[Sequence[Any]]) -> list[Any]:
    """Each call is a manifest's bytes and more arguments. See call_on_manifests.lua."""
    lines = "".join(json.dumps([first.hex(), *rest]) + "\n" for first, *rest in calls)
    output = lua.run(str(ROOT / "tests/support/call_on_manifests.lua"), function, form, stdin=lines)
    return [json.loads(line) for line in output.split("\n")[:-1]]


def as_in_lua(value: Any) -> Any:
    """Lua has one kind of empty table."""
    if isinstance(value, dict):
        return {key: as_in_lua(item) for key, item in value.items()} or []
    return list(map(as_in_lua, value)) if isinstance(value, list) else value
