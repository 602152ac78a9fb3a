"""One pass over a cluster: every kind that the core loads, page by page."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from karl import _core
from karl._live.connection import Connection, Failure, Kind, Query, text_at

# Most kinds fit in one short page, and those are fetched side by side. The others are then listed
# in turn, in long pages, since each request costs a process and perhaps a credential plugin's run.
SHORT_PAGE = 500
LONG_PAGE = 2000
REQUESTS_AT_ONCE = 6
# Seconds to wait after each "429 Too Many Requests". kubectl has by then obeyed any Retry-After.
PAUSES = (0.5, 1, 2, 4, 8)

_UNAVAILABLE = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
# The server puts a list's own metadata first, so its items need not be parsed to find it.
_LIST_HEAD = re.compile(rb'\{"kind":"\w+","apiVersion":"[\w./]+","metadata":(\{[^{}]*\}),"items"')


class ExpiredError(OSError):
    """The server has dropped the state that a list began with."""


class Page(NamedTuple):
    content: bytes
    token: str  # for the next page; empty on the last


class Listing:
    """What is known of a cluster before its objects are read, and `pages()`, which holds those."""

    def __init__(self, connection: Connection, pool: ThreadPoolExecutor) -> None:
        self._connection = connection
        self._pool = pool
        self._unlisted: list[Kind] = []
        self._short_lists: dict[Kind, bytes | None] = {}  # None for a kind that has more
        self._essential = [Kind(**row) for row in _core.cluster_kinds(True)]
        minor = [Kind(**row) for row in _core.cluster_kinds(False)]

        # The first request goes alone, so that the user logs in once, or is refused once.
        first, *rest = sorted(self._essential) + minor
        self._add(first, self._fetch(Query(first, SHORT_PAGE)))
        version = pool.submit(_patiently, connection.version)
        queries = [Query(kind, SHORT_PAGE) for kind in rest]
        for kind, page in zip(rest, pool.map(self._fetch, queries), strict=True):
            self._add(kind, page)
        self.server_version = self._read_version(version.result())

    @property
    def listed_kinds(self) -> list[str]:
        return [kind.kind for kind in self._short_lists]

    @property
    def unlisted_kinds(self) -> list[str]:
        return [kind.kind for kind in self._unlisted]

    @property
    def missed_kinds(self) -> list[str]:
        """Those unlisted ones that a server can be expected to have."""
        return [kind.kind for kind in self._unlisted if not kind.is_custom]

    def source(self) -> dict[str, object]:
        """The objects as a stream for the core, so that few pages are in memory at a time."""
        contents = (content for _, content in self.pages())
        return {"$file": "<live>", "$read": partial(next, contents, b"")}

    def pages(self) -> Iterator[tuple[Kind, bytes]]:
        for kind, short_list in self._short_lists.items():
            for content in self._long_list(kind) if short_list is None else [short_list]:
                yield kind, content

    def _add(self, kind: Kind, page: Page | Failure) -> None:
        if isinstance(page, Page):
            self._short_lists[kind] = None if page.token else page.content
        elif page.status in _UNAVAILABLE and kind not in self._essential:
            self._unlisted.append(kind)
        else:
            raise self._error(f"list {kind.resource}", page)

    def _read_version(self, reply: bytes | Failure) -> str | None:
        if not isinstance(reply, Failure):
            return text_at(reply, "gitVersion")
        if reply.status in _UNAVAILABLE:  # the core then goes by the kubelets
            return None
        raise self._error("read the version", reply)

    def _long_list(self, kind: Kind) -> Iterator[bytes]:
        page = self._fetch(Query(kind, LONG_PAGE))
        while isinstance(page, Page) and page.token:
            coming = self._pool.submit(self._fetch, Query(kind, LONG_PAGE, page.token))
            yield page.content
            page = coming.result()
        if isinstance(page, Failure):
            raise self._error(f"list {kind.resource}", page)
        yield page.content

    def _fetch(self, query: Query) -> Page | Failure:
        reply = _patiently(partial(self._connection.list, query))
        return reply if isinstance(reply, Failure) else _read_page(reply)

    def _error(self, action: str, failure: Failure) -> OSError:
        start = f"can't {action} at {self._connection.server}"
        if failure.status == HTTPStatus.GONE:
            return ExpiredError(f"{start}: the list keeps expiring before it is read to the end")
        return failure.error_type(f"{start}: {failure.reason}")


def _patiently(request: Callable[[], bytes | Failure]) -> bytes | Failure:
    for pause in PAUSES:
        reply = request()
        if not isinstance(reply, Failure) or reply.status != HTTPStatus.TOO_MANY_REQUESTS:
            return reply
        time.sleep(pause)
    return request()


def _read_page(content: bytes) -> Page | Failure:
    head = _LIST_HEAD.match(content)
    try:
        if head:
            return Page(content, json.loads(head[1]).get("continue", ""))
        whole = json.loads(content)
        if "items" in whole:
            return Page(content, whole["metadata"].get("continue", ""))
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    return Failure("the reply is not a Kubernetes list")
