"""What a cluster answers to a what-if. `to_dict()` holds each property but `cluster`."""

from __future__ import annotations

from karl._reports import PlacingReport, PodReport, Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Race(Report):
    """A what-if that is played several times. It shows a run that failed, if there is one."""

    __slots__ = ()

    @property
    def runs(self) -> int:
        """How many times it was played."""
        return int(self._field("runs"))

    @property
    def failed_runs(self) -> int:
        """How many of them ended badly. A yes needs none to."""
        return int(self._field("failed_runs"))

    @property
    def seed(self) -> int:
        """The `seed` that replays the run that is shown."""
        return int(self._field("seed"))

    def _repr(self, answer: str) -> str:
        if 0 < self.failed_runs < self.runs:
            answer += f" ({self.failed_runs} of {self.runs} runs fail)"
        return super()._repr(answer)


class Deploy(PlacingReport, _Race):
    """What `kubectl apply` of a release does to what runs. Made by `Cluster.deploy()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def ok(self) -> bool:
        """Whether it is certain that every workload gets all its pods, in every run."""
        return bool(self._field("ok"))

    @property
    def workloads(self) -> list[dict[str, Any]]:
        """Each `workload` ("Deployment/web"), its `namespace`, `action`, `ok` and `failed_runs`.

        The action is "create", "update", "scale" or "unchanged". It wants `replicas` pods, and ends
        with `ready`, `pending` and `old` ones. If it is stuck, `reason`, `message`, `blockers` and
        `refused` say why, as in `Rollout`. `assumed` is true if the cluster lacks its template, so
        that an update is assumed. `elsewhere` is another namespace that has it while this one has
        not. Its `autoscaler` has `min`, `max`, and how many replicas up to that it `fits`.
        Its `fix` is as in `Rollout`.
        """
        return self._list("workloads")

    @property
    def pods(self) -> list[dict[str, Any]]:
        """The workloads' pods at the end, as in `Placement.pods`."""
        return self._list("pods")

    @property
    def freed(self) -> list[dict[str, Any]]:
        """Other pods that were Pending in the cluster before, and run now."""
        return self._list("freed")

    def __repr__(self) -> str:
        workloads = self._field("workloads")
        sound = sum(not each["failed_runs"] for each in workloads)
        return self._repr(f"{sound} of {len(workloads)} workloads deploy")


class _Replicas(PlacingReport):
    """A what-if that runs the pods of one workload."""

    __slots__ = ()

    @property
    def workload(self) -> str:
        """Such as "Deployment/web"."""
        return str(self._field("workload"))

    @property
    def spread(self) -> dict[str, dict[str, int]]:
        """How many new pods run in each of the `nodes`, `racks`, `zones` and `regions`.

        Nodes without any are left out.
        """
        return self._dict("spread")

    @property
    def message(self) -> str | None:
        """What the scheduler says of the pod that finds no node, if there is one."""
        return self._text("message")

    @property
    def blockers(self) -> list[dict[str, Any]]:
        """What stops that pod, the most decisive first.

        Each rejects `nodes` nodes, and is the only obstacle on `alone` of them. It has the keys of
        an entry of `Explanation.rejected`, which are about the example `node`.
        """
        return self._list("blockers")

    @property
    def refused(self) -> str | None:
        """Why admission refuses the next pod, if it does. Such a pod is never made."""
        return self._text("refused")


class Capacity(_Replicas):
    """How many more replicas fit. Made by `Cluster.capacity()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def replicas(self) -> int:
        """How many fit, beside those that run already."""
        return int(self._field("replicas"))

    @property
    def limited(self) -> bool:
        """Whether counting stopped at the limit, so that more may fit."""
        return bool(self._field("limited"))

    def __repr__(self) -> str:
        return self._repr(f"{'at least ' * self.limited}{self.replicas} replicas")


class Rollout(_Replicas, _Race):
    """How a workload's update ends. Made by `Cluster.rollout()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def finished(self) -> bool:
        """Whether it is certain that all new pods run and all old ones are gone."""
        return bool(self._field("finished"))

    @property
    def reason(self) -> str | None:
        """Why it can't go on, in a sentence."""
        return self._text("reason")

    @property
    def restarted(self) -> bool:
        """Whether the template is unchanged, so that `kubectl rollout restart` was played."""
        return bool(self._field("restarted"))

    @property
    def assumed(self) -> bool:
        """Whether the old pods were assumed, as `old` was given or the cluster has none."""
        return bool(self._field("assumed"))

    @property
    def strategy(self) -> str:
        """One of "RollingUpdate", "Recreate" and "OnDelete"."""
        return str(self._field("strategy"))

    @property
    def replicas(self) -> int:
        """How many pods the workload wants."""
        return int(self._field("replicas"))

    @property
    def max_surge(self) -> int:
        """How many more than that it may have, in pods."""
        return int(self._field("max_surge"))

    @property
    def max_unavailable(self) -> int:
        """How many fewer may be available, in pods."""
        return int(self._field("max_unavailable"))

    @property
    def fix(self) -> list[dict[str, Any]] | None:
        """If it is stuck, changes with which it was seen to finish, as those of `Suggestions`."""
        changes: list[dict[str, Any]] | None = self._field("fix")
        return changes

    @property
    def steps(self) -> list[dict[str, Any]]:
        """The counts of `old`, `new`, `available` and `pending` pods, from start to end."""
        return self._list("steps")

    @property
    def pods(self) -> list[dict[str, Any]]:
        """Its pods at the end: `name`, `namespace`, `workload`, `node` and `revision`.

        The revision is "old" or "new".
        """
        return self._list("pods")

    def __repr__(self) -> str:
        return self._repr("finishes" if self.reason is None else "deadlocks")


class Drain(_Race):
    """What becomes of the pods of lost nodes. Made by `Cluster.drain()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def survives(self) -> bool:
        """Whether it is certain that every displaced pod runs again, in every outage."""
        return bool(self._field("survives"))

    @property
    def crash(self) -> bool:
        """Whether the nodes died, and were not drained."""
        return bool(self._field("crash"))

    @property
    def rolling(self) -> bool:
        """Whether the outages followed one another."""
        return bool(self._field("rolling"))

    @property
    def outages(self) -> list[dict[str, Any]]:
        """Each loss: its `domain` (None without `each`), `nodes`, `survives`, and `pods`.

        A pod has `name`, `namespace`, `workload`, `former_node`, its new `node` or else a
        `message`, and an `outcome`: "moved", "pending", "lost" if no controller makes it again, or
        "blocked" if its `budget` never lets it go. The outage has a count of each outcome, its own
        `certain`, `failed_runs` and `seed`, and the pods that were `preempted` for these.
        A Pending pod has `blockers`, as in `Rollout`, on the nodes that are left. They are empty
        but for the first pod of each of the first few workloads.
        """
        return self._list("outages")

    def __repr__(self) -> str:
        outages = self._field("outages")
        survived = sum(outage["survives"] for outage in outages)
        return self._repr(f"survives {survived} of {len(outages)} outages")


class Violations(Report):
    """The running pods whose hard rules no longer hold. Made by `Cluster.violations()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def ok(self) -> bool:
        """Whether it is certain that there is none."""
        return bool(self._field("ok"))

    @property
    def pods(self) -> list[dict[str, Any]]:
        """Each has `name`, `namespace`, `workload`, `node`, `evicted_after` and `reasons`.

        `evicted_after` is the seconds from a NoExecute taint's arrival to the eviction, or None if
        Kubernetes leaves the pod running. The `reasons` are as in `Explanation.rejected`.
        """
        return self._list("pods")

    def __repr__(self) -> str:
        return self._repr(f"{len(self._field('pods'))} pods")


class Suggestions(PodReport):
    """What would let a Pending pod run. Made by `Cluster.suggest()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def pod(self) -> dict[str, Any]:
        """The `name`, `namespace` and `workload` of the pod."""
        return self._dict("pod")

    @property
    def message(self) -> str | None:
        """What the scheduler says of the pod, or None if it runs as it is or is `refused`."""
        return self._text("message")

    @property
    def suggestions(self) -> list[dict[str, Any]]:
        """The mildest first. After its `changes`, `feasible` nodes fit and the pod goes to `node`.

        A change has an `action` ("tolerate", "relax", "add-node", "move", "uncordon", "reduce",
        "evict", "prioritize" or "strategy"), a `detail` in words, and the KARL to `remove` and to
        `add`, or None. With `recreate`, the workload's running pods must take the new rules too.
        """
        return self._list("suggestions")

    def __repr__(self) -> str:
        return self._repr(str(len(self._field("suggestions"))))
