"""What each way to reach an API server offers."""

from __future__ import annotations

import json
import re
from http import HTTPStatus
from typing import NamedTuple, Protocol

# The words of RBAC's refusal. Other messages may come from a gateway that repeats the request.
_REFUSAL = re.compile(r'User "[\w.:@/#|+= -]{1,253}" cannot \w+ resource "[\w./]+"', re.ASCII)


class Kind(NamedTuple):
    """A row of the core's table of kinds."""

    kind: str
    group: str
    version: str
    resource: str
    is_custom: bool  # few servers have it


class Query(NamedTuple):
    """One page of a list, in all namespaces."""

    kind: Kind
    limit: int
    token: str = ""

    @property
    def field_selector(self) -> str:
        return "status.phase!=Succeeded,status.phase!=Failed" if self.kind.kind == "Pod" else ""


class Failure(NamedTuple):
    """Why a request failed, in karl's own words.

    What a kubeconfig's reader, a credential plugin, an HTTP library or a server says may quote a
    credential, so none of it is passed on. A failure is returned and not raised for the same
    reason: an exception would keep its cause, and the frames that hold their text.
    """

    reason: str
    error_type: type[OSError] = OSError
    status: int | None = None

    @classmethod
    def of_reply(cls, status: HTTPStatus, message: str) -> Failure:
        refusal = _REFUSAL.search(message)
        is_refused = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        reason = refusal[0] if refusal else f"{status.value} {status.phrase}"
        return cls(reason, PermissionError if is_refused else OSError, status)


class Connection(Protocol):
    """Replies are raw JSON. Threads may share a connection."""

    server: str  # safe to print
    namespace: str | None

    def list(self, query: Query) -> bytes | Failure: ...

    def version(self) -> bytes | Failure: ...

    def close(self) -> None:
        """Gives up the requests that other threads still wait for, where that can be done."""


def host_of(url: str) -> str:
    """The host and port alone, even if a password holds a "/" that should have been escaped."""
    return re.split("[/?#]", url.rpartition("@")[2].split("://")[-1])[0]


def path_of(url: str) -> str:
    return re.sub(r"^(\w+://)?[^/]*|[?#].*", "", url).rstrip("/")


def text_at(reply: bytes, *keys: str | int) -> str | None:
    """The string at a path of a JSON text, if it is such a text and has one there."""
    try:
        value = json.loads(reply)
        for key in keys:
            value = value[key]
    except (ValueError, LookupError, TypeError):
        return None
    return value if isinstance(value, str) else None
