"""Reads a running cluster. It only ever lists."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from karl._errors import invalid_argument
from karl._live.client import Client
from karl._live.connection import Connection
from karl._live.kubectl import Kubectl
from karl._live.listing import REQUESTS_AT_ONCE, ExpiredError, Listing

__all__ = ["Listing", "connect", "read"]

T = TypeVar("T")
ATTEMPTS = 3


def connect(
    kubeconfig: str | os.PathLike[str] | None, context: str | None, client: object = None
) -> Connection:
    if client is None:
        return Kubectl(kubeconfig, context)
    if kubeconfig is not None or context is not None:
        raise invalid_argument('give either "client", or "kubeconfig" and "context"')
    return Client(client)


def read(connection: Connection, consume: Callable[[Listing], T]) -> T:
    """What `consume` makes of the cluster. The connection is then closed.

    When a list expires, `consume` is called afresh. To go on instead would mix two states, and
    count both a pod and its replacement.
    """
    pool = ThreadPoolExecutor(REQUESTS_AT_ONCE)
    try:
        for _ in range(ATTEMPTS - 1):
            with suppress(ExpiredError):
                return consume(Listing(connection, pool))
        return consume(Listing(connection, pool))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        connection.close()
