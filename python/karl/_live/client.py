"""Asks through a caller's own `ApiClient` of the official `kubernetes` package."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from karl._errors import invalid_argument
from karl._live.connection import Failure, Query, host_of, text_at

_TIMEOUTS = (10, 120)  # seconds to connect, and to wait for more of a reply
_STATUSES = {status.value: status for status in HTTPStatus}


class Client:
    def __init__(self, client: Any) -> None:
        try:
            import kubernetes  # type: ignore[import-untyped]
        except ImportError as cause:
            message = '"client" needs the package: pip install kubernetes'
            raise ImportError(message, name="kubernetes") from cause
        if not isinstance(client, kubernetes.client.ApiClient):
            raise invalid_argument(f'"client" must be an ApiClient, not {type(client).__name__}')
        self._apis = kubernetes.client
        self._client = client
        self.server = host_of(client.configuration.host)
        self.namespace: str | None = None

    def list(self, query: Query) -> bytes | Failure:
        kind = query.kind
        if kind.group:
            any_list = self._apis.CustomObjectsApi(self._client).list_cluster_custom_object
            method = partial(any_list, kind.group, kind.version, kind.resource)
        else:
            core = self._apis.CoreV1Api(self._client)
            name = "list" + re.sub("[A-Z]", r"_\g<0>", kind.kind).lower()
            method = getattr(core, f"{name}_for_all_namespaces", None) or getattr(core, name)
        asked = {
            "limit": query.limit,
            "_continue": query.token,
            "field_selector": query.field_selector,
        }
        return self._call(partial(method, **{k: v for k, v in asked.items() if v}))

    def version(self) -> bytes | Failure:
        return self._call(self._apis.VersionApi(self._client).get_code)

    def close(self) -> None:
        """The client is the caller's to close."""

    def _call(self, method: Callable[..., Any]) -> bytes | Failure:
        from urllib3.exceptions import HTTPError

        try:
            # Raw JSON is far quicker than the client's models.
            reply = method(_preload_content=False, _request_timeout=_TIMEOUTS)
            status, body = reply.status, bytes(reply.data)
        except self._apis.ApiException as error:
            status, body = error.status, error.body or b""
        except HTTPError as error:
            cause = getattr(error, "reason", None) or error
            if f"too many {HTTPStatus.TOO_MANY_REQUESTS.value} error" not in str(cause):
                return Failure(f"the connection failed ({type(cause).__name__})", ConnectionError)
            status, body = HTTPStatus.TOO_MANY_REQUESTS, b""
        except Exception as error:  # such as from a token that no header can hold
            return Failure(f"the client raised {type(error).__name__}; check its credentials")
        if status == HTTPStatus.OK:
            return body
        if status not in _STATUSES:
            return Failure("the connection failed", ConnectionError)
        return Failure.of_reply(_STATUSES[status], text_at(body, "message") or "")
