"""Reads a live cluster through the official `kubernetes` client. It only ever lists."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from karl._errors import invalid_argument

PAGE_SIZE = 500
_TIMEOUTS = (10, 120)  # seconds to connect, and to wait for more of a reply
_UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed"
# The server puts a list's own metadata first, so its items need not be parsed to find it.
_LIST_HEAD = re.compile(rb'\{"kind":"\w+","apiVersion":"[\w/]+","metadata":(\{[^{}]*\}),"items"')


@contextmanager
def stream(
    kubeconfig: str | os.PathLike[str] | None, context: str | None, client: Any
) -> Iterator[Any]:
    """The cluster's lists as one source, so that only one page is in memory at a time."""
    with ExitStack() as cleanup:
        if client is None:
            client = cleanup.enter_context(_connect(kubeconfig, context))
        elif kubeconfig is not None or context is not None:
            raise invalid_argument('give either "client", or "kubeconfig" and "context"')
        elif not isinstance(client, _kubernetes().client.ApiClient):
            raise invalid_argument(f'"client" must be an ApiClient, not {type(client).__name__}')
        yield {"$file": "<live>", "$read": partial(next, _pages(client), b"")}


def _kubernetes() -> Any:
    try:
        import kubernetes  # type: ignore[import-untyped]
    except ImportError as cause:
        message = "a live cluster needs the client: pip install kubernetes"
        raise ImportError(message, name="kubernetes") from cause
    return kubernetes


def _connect(kubeconfig: str | os.PathLike[str] | None, context: str | None) -> Any:
    config = _kubernetes().config
    path = None if kubeconfig is None else os.fsdecode(kubeconfig)
    try:
        # By default the client writes refreshed tokens back to the file.
        return config.new_client_from_config(path, context, persist_config=False)
    except Exception as cause:  # a malformed file raises whatever it happens to trip
        # A YAML error quotes the file, which holds secrets.
        is_safe = isinstance(cause, (config.ConfigException, OSError))
        reason = str(cause) if is_safe else "it is malformed"
        raise OSError(f"can't use {path or 'the kubeconfig'}: {reason}") from None


def _pages(client: Any) -> Iterator[bytes]:
    core, apps = _kubernetes().client.CoreV1Api(client), _kubernetes().client.AppsV1Api(client)
    listers = {
        "nodes": core.list_node,
        "namespaces": core.list_namespace,
        "pods": partial(core.list_pod_for_all_namespaces, field_selector=_UNFINISHED),
        "services": core.list_service_for_all_namespaces,
        "replicationcontrollers": core.list_replication_controller_for_all_namespaces,
        "replicasets": apps.list_replica_set_for_all_namespaces,
        "statefulsets": apps.list_stateful_set_for_all_namespaces,
    }
    for resource, lister in listers.items():
        token = None
        while token != "":
            failure = f"can't list {resource} at {client.configuration.host}"
            page, token = _fetch(lister, token, failure)
            yield page


def _fetch(lister: Any, token: str | None, failure: str) -> tuple[bytes, str]:
    """A page as raw JSON, which is far quicker than the client's models, and the next token."""
    from urllib3.exceptions import HTTPError

    try:
        reply = lister(
            limit=PAGE_SIZE, _continue=token, _preload_content=False, _request_timeout=_TIMEOUTS
        )
        page = bytes(reply.data)
    except _kubernetes().client.ApiException as cause:
        kind = PermissionError if cause.status in (401, 403) else OSError
        raise kind(f"{failure}: {_refusal(cause)}") from cause
    except HTTPError as cause:
        raise ConnectionError(f"{failure}: {getattr(cause, 'reason', cause)}") from cause
    head = _LIST_HEAD.match(page)
    try:
        metadata = json.loads(head[1]) if head else json.loads(page)["metadata"]
        return page, metadata.get("continue") or ""
    except (ValueError, LookupError, TypeError, AttributeError) as cause:
        raise OSError(f"{failure}: the reply is not a Kubernetes list") from cause


def _refusal(error: Any) -> str:
    if error.status == 410:
        return "the list expired before it was read to the end; try again"
    try:
        return str(json.loads(error.body)["message"])
    except (ValueError, LookupError, TypeError):
        return f"{error.status} {error.reason}"
