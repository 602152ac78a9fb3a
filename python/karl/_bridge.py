"""What the extension calls when it meets an object that it can't read, or has an error to raise."""

from __future__ import annotations

import os

from karl import _core
from karl._errors import KarlError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PIECE_SIZE = 1 << 18


class Convertible:
    """One of karl's own objects, which knows its form as an argument of the core."""

    __slots__ = ()

    def _to_plain(self) -> object:
        raise NotImplementedError


def file_input(name: str, content: str | bytes) -> dict[str, object]:
    """Text whose errors name a file."""
    return {"$file": name, "$content": content}


def to_plain(value: Any) -> object:
    """The value as a built-in type, one level deep; or else itself, as for an iterator."""
    if isinstance(value, Convertible):
        return value._to_plain()
    import collections.abc as abc  # only now, since `karl compile` starts sooner without it

    # Subclasses go through their own protocol: Ansible's render templates as they are read.
    if isinstance(value, abc.Mapping):
        return dict(value.items())
    if isinstance(value, os.PathLike):
        with open(value, "rb") as file:
            return file_input(os.fsdecode(value), _content(file))
    if hasattr(type(value), "attribute_map"):
        return _fields_of_model(value)
    if hasattr(type(value), "to_dict"):  # such as what the client's dynamic API returns
        return value.to_dict()
    if callable(getattr(value, "read", None)):
        name = getattr(value, "name", None)
        return file_input(name if isinstance(name, str) else "", _content(value))
    if isinstance(value, (bytearray, memoryview)):
        return bytes(value)
    if isinstance(value, abc.Set):
        return sorted(value, key=str)
    if isinstance(value, abc.Iterable) and not isinstance(value, abc.Iterator):
        return list(next_items(iter(value), _core.MAX_VALUES + 1))
    return value.__index__() if hasattr(type(value), "__index__") else value


def next_items(iterator: Any, most: int = 256) -> tuple[object, ...]:
    from itertools import islice

    return tuple(islice(iterator, most))


def _content(file: Any) -> bytes:
    """All of it, or enough for the core to refuse."""
    content = bytearray()
    while len(content) <= _core.MAX_TEXT_BYTES and (piece := read_piece(file)):
        content += piece
    return bytes(content)


def read_piece(file: Any) -> bytes:
    piece = file.read(PIECE_SIZE)
    return to_bytes(piece) if isinstance(piece, str) else bytes(piece)


def _fields_of_model(model: Any) -> dict[str, object]:
    """A model of the official `kubernetes` client, under the API's own field names."""
    fields = {key: getattr(model, name) for name, key in model.attribute_map.items()}
    # The items of a list, and models made by hand, leave out what their class already says.
    if "apiVersion" in fields and fields.get("kind", "") is None:
        fields["kind"] = type(model).__name__.removeprefix("V1")
    return {key: value for key, value in fields.items() if value is not None}


def to_bytes(text: str) -> bytes:
    """Text with lone surrogates, as the bytes that it was decoded from if there are such."""
    try:
        return str.encode(text, "utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return str.encode(text, "utf-8", "surrogatepass")


def to_error(report: dict[str, Any]) -> KarlError:
    error = KarlError(report["text"])
    vars(error).update((key, value) for key, value in report.items() if key != "text")
    return error
