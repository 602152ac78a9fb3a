"""Puts the same questions to a real kube-scheduler and to karl, and insists on the same answers."""

from __future__ import annotations

from itertools import count
from typing import Any

import karl

from .control_plane import ControlPlane, server_version
from .scheduler_log import SchedulerLog

Json = dict[str, Any]

_COLLECTIONS = {
    "Node": "/api/v1/nodes",
    "Pod": "/api/v1/namespaces/default/pods",
    "Service": "/api/v1/namespaces/default/services",
}


def node(name: str, labels: Json | None = None, taints: Any = None, **room: str) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, **(labels or {})}},
        "spec": {"taints": taints},
        "status": {"allocatable": {"cpu": "8", "memory": "16Gi", "pods": "110", **room}},
    }


def container(name: str = "main", **requests: str) -> Json:
    return {"name": name, "image": "none", "resources": {"requests": requests}}


def pod(name: str, rules: str = "", labels: Json | None = None, **spec: Any) -> Json:
    labels = labels or {"app": name}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": labels},
        "spec": {"containers": [container()], **karl.compile(rules, labels=labels), **spec},
    }


def service(app: str) -> Json:
    spec = {"selector": {"app": app}, "clusterIP": "None"}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": app}, "spec": spec}


class Twins:
    """One cluster in a control plane that has no other use, and the same in karl."""

    def __init__(self, kube: ControlPlane, objects: list[Json], defaults: Any = None) -> None:
        self._kube = kube
        self._serials = count()
        kube.stop_scheduler()
        for path in _COLLECTIONS.values():
            kube.expect("DELETE", f"{path}?gracePeriodSeconds=0")
        for each in objects:
            self._create(each)
        kube.wait_for_caches(_COLLECTIONS.values())
        arguments = {"defaultingType": "List", "defaultConstraints": defaults}
        plugins = [] if defaults is None else [{"name": "PodTopologySpread", "args": arguments}]
        self._log = SchedulerLog(kube, profiles=[{"pluginConfig": plugins}])
        self.cluster = karl.Cluster(
            objects, default_constraints=defaults, kubernetes=server_version()
        )

    def place(self, template: Json, replicas: int = 1, seed: int | None = 0) -> list[Json]:
        """Runs replicas until one is Pending, and gives the real decision on each.

        karl places them all in one call. Where the real scheduler breaks a tie otherwise, its pod
        is moved, so that each later replica meets the same cluster in both.
        """
        decisions = []
        for planned in self.cluster.place(template, replicas=replicas, seed=seed).pods:
            stored = self._create(self._renamed(template))
            decision = self._log.decision("default", stored["metadata"]["name"])
            real, chosen = decision.report, decision.node
            report = self.cluster.explain(template)
            assert planned["message"] == report.message == real["message"], template
            # After an error the log does not say which nodes had passed the filters.
            if not (real["message"] or "").startswith("running "):
                assert report.feasible == real["feasible"], template
            for name in {*real["scores"], *report.scores}:
                ours, theirs = report.scores.get(name), real["scores"].get(name)
                assert ours == theirs, f"on {name}, {ours} is not {theirs}: {template}"
            assert {planned["node"], chosen} <= set(report.best or [None])
            decisions.append(real)
            if chosen is None:
                self._delete(stored)
                break
            if chosen == planned["node"]:
                stored["spec"]["nodeName"] = chosen
            else:
                stored = self._move(stored, template, planned["node"])
            self.cluster = self.cluster.add(stored)
        return decisions

    def _renamed(self, template: Json, **spec: str) -> Json:
        metadata = {**template["metadata"], "name": f"pod-{next(self._serials)}"}
        return {**template, "metadata": metadata, "spec": {**template["spec"], **spec}}

    def _create(self, manifest: Json) -> Json:
        path = f"{_COLLECTIONS[manifest['kind']]}?fieldValidation=Strict"
        return self._kube.expect("POST", path, manifest)

    def _delete(self, stored: Json) -> None:
        name = stored["metadata"]["name"]
        self._kube.expect("DELETE", f"{_COLLECTIONS['Pod']}/{name}?gracePeriodSeconds=0")

    def _move(self, stored: Json, template: Json, node_name: str) -> Json:
        self._delete(stored)
        moved = self._create(self._renamed(template, nodeName=node_name))
        self._log.wait_for_pod_events()
        return moved
