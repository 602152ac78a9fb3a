"""Reads a real kube-scheduler's decisions from its log."""

import json
import re
import time
from typing import Any, NamedTuple

from .control_plane import ControlPlane

Json = dict[str, Any]

# A pod that waits for a volume is never bound here, so the attempt is its verdict.
_VERDICTS = "Successfully bound pod|BindPodVolumes|Unable to schedule pod|Error scheduling pod"
_PATIENCE_SECONDS = 120


class Decision(NamedTuple):
    # `feasible`, `scores` and `message`, as `explain` has them.
    report: Json
    node: str | None = None
    reserved_volumes: bool = False
    # For each node on which preemption would make room, the pods that would have to go.
    victims: dict[str, list[str]] = {}  # noqa: RUF012


class SchedulerLog:
    """Starts the scheduler afresh, and waits until it has read the cluster."""

    def __init__(self, kube: ControlPlane, **configuration: Any) -> None:
        # The scores need level 10, at which other files would print every request in full.
        kube.start_scheduler(5, vmodule="schedule_one=10,algorithm=10", **configuration)
        self._kube = kube
        self._offset = 0
        self.read_until("Handlers synced")

    def read_until(self, pattern: str) -> list[str]:
        """The new lines, up to the first that matches."""
        lines: list[str] = []
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with self._kube.log_path("kube-scheduler").open("rb") as log:
            while not (lines and re.search(pattern, lines[-1])):
                log.seek(self._offset)
                line = log.readline()
                if line.endswith(b"\n"):
                    self._offset += len(line)
                    lines.append(line.decode(errors="replace"))
                else:
                    assert time.monotonic() < deadline, f"no {pattern} after {lines[-5:]}"
                    time.sleep(0.01)
        return lines

    def wait_for_pod_events(self) -> None:
        """Until the scheduler has taken in every change to a bound pod so far.

        An event is logged before it is handled, so only a later one shows that it has been.
        """
        spec = {"nodeName": "nowhere", "containers": [{"name": "main", "image": "none"}]}
        marker = {"metadata": {"generateName": "marker-"}, "spec": spec}
        stored = self._kube.expect("POST", "/api/v1/namespaces/default/pods", marker)
        self.read_until(f'Add event for scheduled pod.*"default/{stored["metadata"]["name"]}"')

    def decision(self, namespace: str, name: str) -> Decision:
        """Waits for the scheduler's next attempt at a pod."""
        mention = f'pod="{namespace}/{name}"'
        self.read_until(f'"Attempting to schedule pod".*{mention}')
        lines = self.read_until(f'"({_VERDICTS}).*{mention}')
        *events, verdict = (_fields_of(line) for line in lines if mention in line)
        if "err" in verdict:
            # What follows the first sentence is about device claims and preemption.
            message = re.sub(r"(?<=\.) .*| preemption: .*", "", verdict["err"])
            report = {"feasible": [], "scores": {}, "message": message}
            return Decision(report, victims=_victims(lines))
        scores: dict[str, dict[str, int]] = {}
        for event in (each for each in events if "score" in each and "node" in each):
            scores.setdefault(event["node"], {})[event.get("plugin", "total")] = int(event["score"])
        feasible = sorted(scores or [verdict["node"]])
        assert len(feasible) == int(verdict.get("feasibleNodes", len(feasible))), lines
        report = {"feasible": feasible, "scores": dict(sorted(scores.items())), "message": None}
        return Decision(report, verdict["node"], "BindPodVolumes" in lines[-1])


def _victims(lines: list[str]) -> dict[str, list[str]]:
    victims: dict[str, list[str]] = {}
    for event in (_fields_of(line) for line in lines if "potential preemption victim" in line):
        found = victims.setdefault(event["node"], [])
        if "pods" in event:  # From 1.37 a victim may be a group, and `pod` is the preemptor.
            found += [f"{pod['namespace']}/{pod['name']}" for pod in json.loads(event["pods"])]
        else:
            found.append(event["pod"])
    return victims


def _fields_of(line: str) -> dict[str, str]:
    pairs = re.findall(r' (\w+)=("(?:[^"\\]|\\.)*"|\S+)', line)
    return {key: json.loads(value) if value[0] == '"' else value for key, value in pairs}
