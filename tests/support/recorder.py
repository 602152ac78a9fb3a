"""Records what a real control plane does with the pods of seeded scenarios."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from . import recordings, scenarios
from .control_plane import MERGE_PATCH, ControlPlane, server_version
from .kinds import KINDS, collection_of, collection_path, manifest, path_of
from .scenarios import Scenario, priority
from .scheduler_log import Decision, SchedulerLog

Json = dict[str, Any]

_NO_DECISION = {"feasible": [], "scores": {}, "message": None, "preemption": None, "refused": None}
# What differs from run to run, and defaults that have no bearing on placement.
_NOISE = {
    *("managedFields", "resourceVersion", "creationTimestamp", "lastTransitionTime"),
    *("lastProbeTime", "lastPhaseTransitionTime", "nodeInfo", "daemonEndpoints", "dnsPolicy"),
    *("terminationMessagePath", "terminationMessagePolicy", "imagePullPolicy", "securityContext"),
    "enableServiceLinks",
}


@contextmanager
def record(seed: int) -> Iterator[Iterator[Json]]:
    """Decisions without end, from a control plane that lasts as long as the `with` block."""
    # The two that are off cost a request for each node, and give each pod a token's volume.
    admission = {
        "enable_admission_plugins": "PodNodeSelector",
        "disable_admission_plugins": "ServiceAccount,TaintNodesByCondition",
    }
    with ControlPlane(**admission) as kube:
        kube.start_controller_manager(("resourcequota",))
        for each in priority.CLASSES:
            kube.expect("POST", collection_of(each), each)
        version = server_version()
        drawn = scenarios.draw(seed, int(version.split(".")[1]))
        yield (line for scenario in drawn for line in _Stage(kube, scenario).play(version))


class _Stage:
    """One scenario in the control plane.

    Only a scheduler that has just started is sure to have seen every object. It starts again
    when a decision has left more behind than a pod: victims, reserved volumes, a quota's usage.
    The next pod then meets the cluster as that decision left it.
    """

    def __init__(self, kube: ControlPlane, scenario: Scenario) -> None:
        self._kube = kube
        self._scenario = scenario
        self._quotas = [each for each in scenario.objects if each["kind"] == "ResourceQuota"]
        self._kinds = {"Node", "Pod", *(each["kind"] for each in scenario.objects)}
        self._log: SchedulerLog | None = None
        self._objects: list[Json] = []

    def play(self, version: str) -> Iterator[Json]:
        scenario = self._scenario
        self._build()
        for index, pod in enumerate(scenario.pods):
            outcome = self._try(pod)
            about = {"kubernetes": version, "themes": scenario.themes}
            question = {"objects": self._objects, "pod": pod}
            yield {"name": f"{scenario.name}-{index}"} | about | question | _NO_DECISION | outcome
        self._clear()

    def _build(self) -> None:
        scenario = self._scenario
        # A namespace gets its node selector last, which would refuse some of its residents.
        for each in scenario.namespaces:
            self._create(manifest("Namespace", each["metadata"]["name"]))
        for each in *scenario.nodes, *scenario.residents, *scenario.objects:
            if each not in self._quotas:
                self._create(each)
        for each in scenario.namespaces:
            self._kube.expect("PATCH", path_of(each), each, MERGE_PATCH)

    def _create(self, item: Json) -> None:
        self._kube.expect("POST", collection_of(item), item)
        if "status" in item and item["kind"] != "Node":
            self._set_status(item)
        if "deletionTimestamp" in item["metadata"]:
            self._kube.expect("DELETE", f"{path_of(item)}?gracePeriodSeconds=3600")

    def _set_status(self, item: Json) -> None:
        self._kube.expect(
            "PATCH", f"{path_of(item)}/status", {"status": item["status"]}, MERGE_PATCH
        )

    def _delete(self, item: Json) -> None:
        if item["kind"].startswith("PersistentVolume"):
            self._kube.expect(
                "PATCH", path_of(item), {"metadata": {"finalizers": None}}, MERGE_PATCH
            )
        reply = self._kube.request("DELETE", f"{path_of(item)}?gracePeriodSeconds=0")
        assert reply.status in (200, 404), reply.body

    def _clear(self) -> None:
        self._kube.stop_scheduler()
        for each in self._scenario.objects:
            self._delete(each)
        for namespace in self._scenario.home, self._scenario.away, "default":
            self._kube.expect("DELETE", f"{collection_path('Pod', namespace)}?gracePeriodSeconds=0")
        self._kube.expect("DELETE", collection_path("Node"))

    def _start_scheduler(self) -> None:
        kube = self._kube
        # Admission adds each pod to a quota's usage. A new quota is counted afresh.
        for quota in self._quotas:
            self._delete(quota)
            self._create(quota)
            kube.wait_for(lambda q=quota: "used" in self._status(q), "a quota's usage")
        kube.wait_for_caches(map(collection_path, self._kinds))
        self._log = SchedulerLog(kube, **self._scenario.configuration)
        for each in self._pending():
            kube.wait_for(lambda p=each: self._status(p).get("conditions"), "a verdict")
        self._objects = self._dump()

    def _pending(self) -> list[Json]:
        return [each for each in self._scenario.residents if "nodeName" not in each["spec"]]

    def _status(self, item: Json) -> Json:
        return self._kube.expect("GET", path_of(item))["status"]

    def _dump(self) -> list[Json]:
        scenario = self._scenario
        items = [self._kube.expect("GET", path_of(each)) for each in scenario.namespaces]
        kinds = set(self._kinds)
        if any("priorityClassName" in each["spec"] for each in scenario.pods + scenario.residents):
            kinds.add("PriorityClass")
        for kind in (each for each in KINDS if each in kinds):
            for item in self._kube.expect("GET", collection_path(kind))["items"]:
                name, namespace = item["metadata"]["name"], item["metadata"].get("namespace")
                # The built-in classes are left out, since karl must know them.
                if namespace != "default" and not name.startswith("system-"):
                    items.append(manifest(kind, name) | item)
        dump = [_cut_down(item) for item in items]
        if scenario.configuration:
            kind = {"apiVersion": "kubescheduler.config.k8s.io/v1"}
            dump.append(kind | {"kind": "KubeSchedulerConfiguration"} | scenario.configuration)
        return dump

    def _try(self, pod: Json) -> Json:
        kube = self._kube
        if self._log is None:
            self._start_scheduler()
        # What can only follow a pod's creation is done while a gate holds it.
        is_held = "status" in pod or bool(_ephemeral_volumes(pod))
        gates = {"schedulingGates": [{"name": "example.com/recorder"}]} if is_held else {}
        reply = kube.request("POST", collection_of(pod), pod | {"spec": pod["spec"] | gates})
        if reply.status in (403, 422):
            return {"refused": reply.body["message"]}
        assert reply.status == 201, reply.body
        claims = [_claim_for(reply.body, volume) for volume in _ephemeral_volumes(pod)]
        if is_held:
            self._prepare_and_release(pod, claims)
        decision = self._log.decision(pod["metadata"]["namespace"], pod["metadata"]["name"])
        preemption = self._preemption(pod, decision)
        if is_held or preemption or decision.reserved_volumes or self._quotas:
            kube.stop_scheduler()
            self._log = None
        for each in pod, *claims:
            self._delete(each)
        if preemption:
            self._drop_pending_residents()
        if self._log and decision.node:
            self._log.wait_for_pod_events()
        return decision.report | {"preemption": preemption}

    def _prepare_and_release(self, pod: Json, claims: list[Json]) -> None:
        for claim in claims:
            self._create(claim)
        if "status" in pod:
            self._set_status(pod)
        if claims:
            self._kube.wait_for_caches([collection_path("PersistentVolumeClaim")])
            self._log = SchedulerLog(self._kube, **self._scenario.configuration)
        self._kube.expect("PATCH", path_of(pod), {"spec": {"schedulingGates": None}}, MERGE_PATCH)

    def _preemption(self, pod: Json, decision: Decision) -> Json | None:
        def nominated_node() -> str | None:
            status = self._status(pod)
            reasons = [each.get("reason") for each in status.get("conditions", [])]
            return status.get("nominatedNodeName", "") if "Unschedulable" in reasons else None

        def is_terminating(victim: str) -> bool:
            namespace, name = victim.split("/")
            stored = self._kube.expect("GET", path_of(manifest("Pod", name, namespace)))
            return "deletionTimestamp" in stored["metadata"]

        if not decision.victims:
            # The log is the only witness of a victim that was terminating already, so check it.
            if decision.node is None and "status" not in pod:
                self._kube.wait_for(lambda: self._status(pod).get("conditions"), "a condition")
                assert "nominatedNodeName" not in self._status(pod), "the log names no victims"
            return None
        node = self._kube.wait_for(nominated_node, "a nomination")
        victims = sorted(decision.victims[node])
        self._kube.wait_for(lambda: all(map(is_terminating, victims)), "the victims' deletion")
        return {"node": node, "victims": victims}

    def _drop_pending_residents(self) -> None:
        """One that has lost its nomination would preempt while the next pod is tried."""
        for each in self._pending():
            self._delete(each)
            self._scenario.residents.remove(each)


def _ephemeral_volumes(pod: Json) -> list[Json]:
    return [volume for volume in pod["spec"].get("volumes", []) if "ephemeral" in volume]


def _claim_for(pod: Json, volume: Json) -> Json:
    """As the controller of ephemeral volumes makes it."""
    name, namespace, uid = (pod["metadata"][key] for key in ("name", "namespace", "uid"))
    spec = volume["ephemeral"]["volumeClaimTemplate"]["spec"]
    claim = manifest("PersistentVolumeClaim", f"{name}-{volume['name']}", namespace, spec=spec)
    owner = {"apiVersion": "v1", "kind": "Pod", "name": name, "uid": uid, "controller": True}
    claim["metadata"]["ownerReferences"] = [owner]
    return claim


def _cut_down(item: Json) -> Json:
    def without_noise(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_noise(value[key]) for key in value if key not in _NOISE}
        return list(map(without_noise, value)) if isinstance(value, list) else value

    short = without_noise(item)
    # A reference by uid needs it, and the newest of several default classes counts.
    if item["kind"] != "PersistentVolumeClaim":
        del short["metadata"]["uid"]
    if item["kind"] == "StorageClass" and "annotations" in item["metadata"]:
        short["metadata"]["creationTimestamp"] = item["metadata"]["creationTimestamp"]
    return short


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="by default the release's minor number")
    parser.add_argument("--count", type=int, help="by default as many as the project keeps")
    parser.add_argument("--folder", type=Path, default=recordings.FOLDER)
    options = parser.parse_args()
    release = server_version().rpartition(".")[0]
    seed = int(release.partition(".")[2]) if options.seed is None else options.seed
    with record(seed) as decisions:
        lines = list(islice(decisions, options.count or recordings.size(release)))
    recordings.write(options.folder / f"{release}.jsonl.gz", lines)


if __name__ == "__main__":
    main()
