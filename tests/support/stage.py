"""A namespace under the real controllers, where kubectl does what karl was asked about."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import karl

from .control_plane import MERGE_PATCH, ControlPlane, server_version
from .objects import Json

# How long a state must last to count as the end.
QUIET_SECONDS = 1.5
# Owners come before what they own, which is the order to delete them in.
GROUPS = {
    "deployments": "apis/apps",
    "statefulsets": "apis/apps",
    "daemonsets": "apis/apps",
    "replicasets": "apis/apps",
    "controllerrevisions": "apis/apps",
    "jobs": "apis/batch",
    "poddisruptionbudgets": "apis/policy",
    "resourcequotas": "api",
    "pods": "api",
}


class Census(NamedTuple):
    ready: int
    pending: int = 0
    old: int = 0


def image_of(pod_or_template: Json) -> str:
    return pod_or_template["spec"]["containers"][0]["image"]


class Stage:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.namespace = plane, plane.create_namespace()

    def path(self, plural: str) -> str:
        return f"/{GROUPS[plural]}/v1/namespaces/{self.namespace}/{plural}"

    def items(self, plural: str) -> list[Json]:
        return self.plane.expect("GET", self.path(plural))["items"]

    def stored(self, manifest: Json) -> Json | None:
        collection = self.path(manifest["kind"].lower() + "s")
        reply = self.plane.request("GET", f"{collection}/{manifest['metadata']['name']}")
        return None if reply.status == 404 else reply.body

    def cluster(self) -> karl.Cluster:
        paths = ("/api/v1/nodes", *map(self.path, GROUPS))
        lists = (self.plane.expect("GET", path) for path in paths)
        return karl.Cluster(*lists, kubernetes=server_version())

    def kubectl(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return self.plane.kubectl(f"--namespace={self.namespace}", *arguments, stdin=stdin)

    def try_to_apply(self, *manifests: Json) -> subprocess.CompletedProcess[str]:
        return self.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, manifests)))

    def apply(self, *manifests: Json) -> None:
        applied = self.try_to_apply(*manifests)
        assert applied.returncode == 0, applied.stderr

    def open_only(self, names: str) -> None:
        """Cordons the other nodes."""
        for node in self.plane.expect("GET", "/api/v1/nodes")["items"]:
            name = node["metadata"]["name"]
            patch = {"spec": {"unschedulable": name not in names.split()}}
            self.plane.expect("PATCH", f"/api/v1/nodes/{name}", patch, MERGE_PATCH)

    def census(self, manifest: Json) -> Census | None:
        """None while a pod starts or stops. An old pod is one with another image."""
        pods = self.items("pods")
        ready = sum(pod["status"]["phase"] == "Running" for pod in pods)
        pending = sum("nodeName" not in pod["spec"] for pod in pods)
        if ready + pending < len(pods) or any("deletionTimestamp" in p["metadata"] for p in pods):
            return None
        image = image_of(manifest["spec"]["template"])
        return Census(ready, pending, sum(image_of(pod) != image for pod in pods))

    def has_rolled_out(self, manifest: Json) -> bool:
        name = f"{manifest['kind']}/{manifest['metadata']['name']}"
        status = self.kubectl("rollout", "status", "--watch=false", name)
        assert status.returncode == 0, status.stderr
        return "Waiting" not in status.stdout

    def reach(self, look: Callable[[], Any], expected: Any, seconds: float = 0) -> None:
        """Waits until `look` has given `expected` for that long."""
        since = time.monotonic()

        def has_lasted() -> bool:
            nonlocal since
            if look() != expected:
                since = time.monotonic()
                return False
            return time.monotonic() - since >= seconds

        try:
            self.plane.wait_for(has_lasted, str(expected), seconds=60)
        except TimeoutError as error:
            raise AssertionError(f"it came to {look()}, not {expected}") from error

    def end_with(self, manifest: Json, census: Census) -> None:
        self.reach(lambda: self.census(manifest), census, QUIET_SECONDS)

    def clear(self) -> None:
        # A controller may make one more before it learns that its workload is gone.
        def delete_all() -> list[Json]:
            replies = (self.plane.expect("DELETE", self.path(plural)) for plural in GROUPS)
            return [item for reply in replies for item in reply["items"] or []]

        for job in self.items("jobs"):  # which would else wait for the garbage collector
            path = f"{self.path('jobs')}/{job['metadata']['name']}?propagationPolicy=Background"
            self.plane.expect("DELETE", path)
        self.reach(delete_all, [], 0.2)
