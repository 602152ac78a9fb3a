"""What controllers need of kubelets: a pod with a node becomes Ready, and a deleted one goes."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from .control_plane import MERGE_PATCH, ControlPlane

READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def _tend(plane: ControlPlane, pod: Any) -> None:
    metadata = pod["metadata"]
    path = f"/api/v1/namespaces/{metadata['namespace']}/pods/{metadata['name']}"
    # A StatefulSet may have given the name to another pod by now.
    same = {"uid": metadata["uid"]}
    if "deletionTimestamp" in metadata:
        plane.request("DELETE", path, {"gracePeriodSeconds": 0, "preconditions": same})
    elif "nodeName" in pod["spec"] and pod["status"]["phase"] == "Pending":
        plane.request("PATCH", f"{path}/status", {"metadata": same, "status": READY}, MERGE_PATCH)


@contextmanager
def kubelets(plane: ControlPlane) -> Iterator[None]:
    """Tends every pod, from a thread of its own."""
    stopped = threading.Event()

    def tend_all() -> None:
        while not stopped.wait(0.05):
            for pod in plane.expect("GET", "/api/v1/pods")["items"]:
                _tend(plane, pod)

    with ThreadPoolExecutor(1) as pool:
        tending = pool.submit(tend_all)
        try:
            yield
        finally:
            stopped.set()
            tending.result()
