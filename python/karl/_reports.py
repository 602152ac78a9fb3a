"""What a cluster answers."""

from __future__ import annotations

from karl import _core
from karl._notebook import Pictured
from karl._opaque import Opaque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from karl._cluster import Cluster


class Report(Opaque, Pictured):
    """Plain data that never changes: the core keeps it, and what is read from it is a copy."""

    __slots__ = ("_asked", "_cluster", "_handle")
    _asked: Cluster
    _cluster: Cluster | None
    _handle: object

    @classmethod
    def _of(cls, handle: object, asked: Cluster) -> Self:
        report = cls.__new__(cls)
        report._handle, report._asked, report._cluster = handle, asked, None
        return report

    def _field(self, key: str) -> Any:
        return _core.report_read(self._handle, key)

    def _text(self, key: str) -> str | None:
        text: str | None = _core.report_read(self._handle, key)
        return text

    def _list(self, key: str) -> list[Any]:
        items: list[Any] = _core.report_read(self._handle, key)
        return items

    def _dict(self, key: str) -> dict[str, Any]:
        members: dict[str, Any] = _core.report_read(self._handle, key)
        return members

    def to_dict(self) -> dict[str, Any]:
        """The whole report, fit for JSON."""
        fields: dict[str, Any] = _core.report_read(self._handle, None)
        fields.pop("cluster", None)
        return fields

    @property
    def cluster(self) -> Cluster:
        """The cluster afterwards, with any Pending pods; the one asked, if nothing changes it."""
        if self._cluster is None:
            handle = self._field("cluster")
            self._cluster = self._asked if handle is None else self._asked._of(handle)
        return self._cluster

    @property
    def certain(self) -> bool:
        """False if something that karl can't see or doesn't model could change the answer."""
        return bool(self._field("certain"))

    @property
    def notes(self) -> list[dict[str, Any]]:
        """The `code` and `message` of each thing in the input that is not modelled or not known.

        One that is `decisive` makes the report uncertain, unless `assume` accepts its code.
        """
        return self._list("notes")

    def _repr(self, answer: str) -> str:
        doubt = "" if self.certain else ", but can't tell"
        return f"<karl.{type(self).__name__}: {answer}{doubt}>"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self.to_dict() == other.to_dict()


class PlacingReport(Report):
    """A report on pods that are scheduled, and so may preempt others."""

    __slots__ = ()

    @property
    def preempted(self) -> list[dict[str, Any]]:
        """The pods that had to make room, as in `Drain.outages`, each with `by` for whom."""
        return self._list("preempted")


class PodReport(Report):
    """A report on one pod, which leaves the cluster as it is."""

    __slots__ = ()

    @property
    def preemption(self) -> dict[str, Any] | None:
        """If it runs by preempting: the `node`, and the `victims` as "namespace/name"."""
        preemption: dict[str, Any] | None = self._field("preemption")
        return preemption

    @property
    def refused(self) -> str | None:
        """Why admission refuses the pod, if it does. Such a pod is never made."""
        return self._text("refused")

    @property
    def recorded(self) -> str | None:
        """What the cluster's own scheduler said of a Pending pod, if its status shows that."""
        return self._text("recorded")


class Explanation(PodReport):
    """The scheduler's decision on one pod. Made by `Cluster.explain()`.

    `to_dict()` holds each property but `cluster`.
    """

    __module__ = "karl"
    __slots__ = ()

    @property
    def pod(self) -> dict[str, Any]:
        """The `name`, `namespace`, `workload` and `labels` of the pod."""
        return self._dict("pod")

    @property
    def feasible(self) -> list[str]:
        """The nodes that pass every filter, in order of name."""
        return self._list("feasible")

    @property
    def best(self) -> list[str]:
        """The feasible nodes with the top score. The real scheduler picks one at random."""
        return self._list("best")

    @property
    def scores(self) -> dict[str, dict[str, int]]:
        """By feasible node: each plugin's weighted score, and `total`. Empty below two nodes."""
        return self._dict("scores")

    @property
    def rejected(self) -> dict[str, list[dict[str, Any]]]:
        """By rejected node: all that it fails, of which the scheduler reports only the first.

        Each has the scheduler's `plugin` and `reason`, and a sentence as `detail`. The `rule` in
        KARL, the blocking `pod` ("namespace/name") and the `taint` are None if they don't apply.
        """
        return self._dict("rejected")

    @property
    def message(self) -> str | None:
        """The scheduler's "0/6 nodes are available: ...", before any `preemption`, or None."""
        return self._text("message")

    def __repr__(self) -> str:
        feasible, rejected = len(self._field("feasible")), len(self._field("rejected"))
        counts = f"{feasible} feasible, {rejected} rejected"
        return self._repr("refused" if self.refused else counts)


class Placement(PlacingReport):
    """Where pods went. Made by `Cluster.place()`.

    `to_dict()` holds each property but `cluster`, `running` and `pending`.
    """

    __module__ = "karl"
    __slots__ = ()

    @property
    def ok(self) -> bool:
        """Whether it is certain that every pod is made and runs, and so does each it preempts."""
        return bool(self._field("ok"))

    @property
    def pods(self) -> list[dict[str, Any]]:
        """The workloads' pods: `name`, `namespace`, `workload`, `node`, `message` and `kept`.

        A Pending pod has None as `node`, and the scheduler's `message`; others have None as that.
        One that is `kept` was in the cluster before.
        """
        return self._list("pods")

    @property
    def workloads(self) -> list[dict[str, Any]]:
        """What became of each, as in `Deploy.workloads`."""
        return self._list("workloads")

    @property
    def running(self) -> list[dict[str, Any]]:
        """Those of `pods` that have a node."""
        return [pod for pod in self.pods if pod["node"] is not None]

    @property
    def pending(self) -> list[dict[str, Any]]:
        """Those of `pods` that have none."""
        return [pod for pod in self.pods if pod["node"] is None]

    @property
    def freed(self) -> list[dict[str, Any]]:
        """Pods that were Pending in the cluster before, and run now."""
        return self._list("freed")

    @property
    def refused(self) -> list[dict[str, Any]]:
        """Each `workload` whose pods admission refuses, with its `namespace` and the `message`.

        `count` of its pods are never made, so they are not among `pods`.
        """
        return self._list("refused")

    def __repr__(self) -> str:
        pods = self._field("pods")
        pending = sum(pod["node"] is None for pod in pods)
        counts = f"{len(pods) - pending} running, {pending} pending"
        if refused := sum(each["count"] for each in self._field("refused")):
            counts += f", {refused} refused"
        return self._repr(counts)
