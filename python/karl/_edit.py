"""Changes the placement in a manifest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from karl import _core
from karl._bridge import next_items, to_plain
from karl._overload import overload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike
    from typing import IO, Any, Literal, TypeAlias, TypedDict

    from typing_extensions import Unpack

    from karl._types import Labels, Model, RulesLike, Source

    Mode: TypeAlias = Literal["add", "replace", "remove", "default"]

    class Options(TypedDict, total=False):
        mode: Mode
        name: str | None
        at: str | None
        labels: Labels | None
        match_labels: bool
        namespace: str | None


@overload
def apply(manifest: bytes, rules: RulesLike, **options: Unpack[Options]) -> bytes: ...
@overload
def apply(
    manifest: str | PathLike[str] | IO[str] | IO[bytes],
    rules: RulesLike,
    **options: Unpack[Options],
) -> str: ...
@overload
def apply(
    manifest: Mapping[str, Any] | Model, rules: RulesLike, **options: Unpack[Options]
) -> dict[str, Any]: ...
@overload
def apply(manifest: list[Any], rules: RulesLike, **options: Unpack[Options]) -> list[Any]: ...
def apply(
    manifest: Source,
    rules: RulesLike,
    *,
    mode: Mode = "add",
    name: str | None = None,
    at: str | None = None,
    labels: Labels | None = None,
    match_labels: bool = False,
    namespace: str | None = None,
) -> Any:
    """The manifest with the rules added, replaced or removed. The argument is never changed.

    Text gives text, in which every byte that the edit does not need stays as it is. So does a path
    or a file. A dict gives a dict, which shares its untouched parts; so does a model of the client.

    Plain rules edit one workload, and a policy each that matches. To a policy, an object that names
    no namespace is in `namespace`, or else in "default".
    """
    is_text = isinstance(manifest, (str, bytes, bytearray))
    plain = manifest if is_text else _without_models(manifest)
    options = {"mode": mode, "name": name, "at": at, "labels": labels, "match_labels": match_labels}
    edit = _core.apply(plain, rules, {**options, "namespace": namespace, "as_saved": is_text})
    if isinstance(edit, list):
        return _patched(plain, edit)
    return edit if isinstance(manifest, (bytes, bytearray)) else edit.decode()


def patch(
    manifest: Source,
    rules: RulesLike,
    *,
    mode: Mode = "add",
    format: Literal["json", "merge"] = "json",
    name: str | None = None,
    at: str | None = None,
    labels: Labels | None = None,
    match_labels: bool = False,
    namespace: str | None = None,
) -> Any:
    """The edit that `apply` makes, as a patch of the workload's object.

    A JSON Patch (RFC 6902, a list), or with `format="merge"` a merge patch (RFC 7386, a dict).
    """
    options = {"mode": mode, "name": name, "at": at, "labels": labels, "match_labels": match_labels}
    return _core.patch(manifest, rules, {**options, "namespace": namespace, "format": format})


def _without_models(manifest: object) -> object:
    """Reads an iterator or a file once, and turns the client's models into dicts."""
    if hasattr(type(manifest), "attribute_map"):
        return _as_json(manifest)
    plain = to_plain(manifest)
    if isinstance(plain, Iterator):
        plain = list(next_items(plain, _core.MAX_VALUES + 1))
    if not isinstance(plain, list):
        return plain
    return [_as_json(item) if hasattr(type(item), "to_dict") else item for item in plain]


def _as_json(value: Any) -> object:
    if hasattr(type(value), "isoformat"):
        return value.isoformat()
    if hasattr(type(value), "to_dict"):
        value = to_plain(value)
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    return [_as_json(item) for item in value] if isinstance(value, list) else value


def _patched(manifest: object, steps: list[dict[str, Any]]) -> object:
    """Carries out the core's steps on copies of the containers that they pass through."""
    top: Any = [to_plain(manifest)]
    copies = {id(top[0]): top[0]}
    for step in steps:
        container: Any = top
        path: list[str | int] = step["path"]
        *way, last = [0, *path]
        for key in way:
            if id(container[key]) not in copies:
                container[key] = to_plain(container[key])
                copies[id(container[key])] = container[key]
            container = container[key]
        if step["op"] == "remove":
            del container[last]
        elif step["op"] == "add" and isinstance(last, int):
            container.insert(last, step["value"])
        else:
            container[last] = step["value"]
    return top[0]
