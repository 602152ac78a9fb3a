"""What a cluster answers to a what-if. `to_dict()` holds each property but `cluster`."""

from __future__ import annotations

from karl._reports import PodReport, Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from karl._cluster import Cluster


class _WhatIf(Report):
    __slots__ = ()

    @property
    def cluster(self) -> Cluster:
        """The cluster afterwards; or the one that was asked, if the what-if leaves it as it is."""
        return self._cluster


class _Replicas(_WhatIf):
    """A what-if that runs the pods of one workload."""

    __slots__ = ()

    @property
    def workload(self) -> str:
        """Such as "Deployment/web"."""
        return str(self._fields["workload"])

    @property
    def spread(self) -> dict[str, dict[str, int]]:
        """How many new pods run in each of the `nodes`, `racks`, `zones` and `regions`.

        Nodes without any are left out.
        """
        return dict(self._field("spread"))

    @property
    def message(self) -> str | None:
        """What the scheduler says of the pod that finds no node, if there is one."""
        return self._fields.get("message")

    @property
    def blockers(self) -> list[dict[str, Any]]:
        """What stops that pod, the most decisive first.

        Each rejects `nodes` nodes, and is the only obstacle on `alone` of them. It has the keys of
        an entry of `Explanation.rejected`, which are about the example `node`.
        """
        return list(self._field("blockers"))

    @property
    def refused(self) -> str | None:
        """Why admission refuses the next pod, if it does. Such a pod is never made."""
        return self._fields.get("refused")

    @property
    def preempted(self) -> list[dict[str, Any]]:
        """The pods that had to make room, as in `Placement.preempted`."""
        return list(self._field("preempted"))


class Capacity(_Replicas):
    """How many more replicas fit. Made by `Cluster.capacity()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def replicas(self) -> int:
        """How many fit, beside those that run already."""
        return int(self._fields["replicas"])

    @property
    def limited(self) -> bool:
        """Whether counting stopped at the limit, so that more may fit."""
        return bool(self._fields["limited"])

    def __repr__(self) -> str:
        return self._repr(f"{'at least ' * self.limited}{self.replicas} replicas")


class Rollout(_Replicas):
    """How a Deployment's update ends. Made by `Cluster.rollout()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def finished(self) -> bool:
        """Whether it is certain that all new pods run and all old ones are gone."""
        return bool(self._fields["finished"])

    @property
    def reason(self) -> str | None:
        """Why it can't go on, in a sentence."""
        return self._fields.get("reason")

    @property
    def strategy(self) -> str:
        """Either "RollingUpdate" or "Recreate"."""
        return str(self._fields["strategy"])

    @property
    def replicas(self) -> int:
        """How many pods the Deployment wants."""
        return int(self._fields["replicas"])

    @property
    def max_surge(self) -> int:
        """How many more than that it may have, in pods."""
        return int(self._fields["max_surge"])

    @property
    def max_unavailable(self) -> int:
        """How many fewer may be available, in pods."""
        return int(self._fields["max_unavailable"])

    @property
    def steps(self) -> list[dict[str, Any]]:
        """The counts of `old`, `new`, `available` and `pending` pods, from start to end."""
        return list(self._field("steps"))

    @property
    def pods(self) -> list[dict[str, Any]]:
        """Its pods at the end: `name`, `namespace`, `workload`, `node` and `revision`.

        The revision is "old" or "new".
        """
        return list(self._field("pods"))

    def __repr__(self) -> str:
        return self._repr("finishes" if self.reason is None else "deadlocks")


class Drain(_WhatIf):
    """What becomes of the pods of lost nodes. Made by `Cluster.drain()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def survives(self) -> bool:
        """Whether it is certain that every displaced pod runs again, in every outage."""
        return bool(self._fields["survives"])

    @property
    def outages(self) -> list[dict[str, Any]]:
        """Each loss: its `domain` (None without `each`), `nodes`, `survives`, and `pods`.

        A pod has `name`, `namespace`, `workload`, `former_node`, its new `node` or else a
        `message`, and an `outcome`: "moved", "pending", or "lost" if no controller makes it again.
        The outage's `moved`, `pending` and `lost` count them. It also has `certain`, and the pods
        that were `preempted` for these.
        """
        return list(self._field("outages"))

    def __repr__(self) -> str:
        outages = self._fields["outages"]
        survived = sum(outage["survives"] for outage in outages)
        return self._repr(f"survives {survived} of {len(outages)} outages")


class Violations(_WhatIf):
    """The running pods whose hard rules no longer hold. Made by `Cluster.violations()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def ok(self) -> bool:
        """Whether it is certain that there is none."""
        return bool(self._fields["ok"])

    @property
    def pods(self) -> list[dict[str, Any]]:
        """Each has `name`, `namespace`, `workload`, `node`, `evicted_after` and `reasons`.

        `evicted_after` is the seconds from a NoExecute taint's arrival to the eviction, or None if
        Kubernetes leaves the pod running. The `reasons` are as in `Explanation.rejected`.
        """
        return list(self._field("pods"))

    def __repr__(self) -> str:
        return self._repr(f"{len(self._fields['pods'])} pods")


class Suggestions(PodReport):
    """What would let a Pending pod run. Made by `Cluster.suggest()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def pod(self) -> dict[str, Any]:
        """The `name`, `namespace` and `workload` of the pod."""
        return dict(self._field("pod"))

    @property
    def message(self) -> str | None:
        """What the scheduler says of the pod, or None if it runs as it is or is `refused`."""
        return self._fields.get("message")

    @property
    def suggestions(self) -> list[dict[str, Any]]:
        """The mildest first. After its `changes`, `feasible` nodes fit and the pod goes to `node`.

        A change has an `action` ("tolerate", "relax", "add-node", "move", "uncordon", "reduce",
        "evict", "prioritize" or "strategy"), a `detail` in words, and the KARL to `remove` and to
        `add`, or None. With `recreate`, the workload's running pods must take the new rules too.
        """
        return list(self._field("suggestions"))

    def __repr__(self) -> str:
        return self._repr(str(len(self._fields["suggestions"])))
