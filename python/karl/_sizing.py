"""How many nodes a cluster needs. `to_dict()` holds each property but `cluster`."""

from __future__ import annotations

from karl._reports import PlacingReport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Growth(PlacingReport):
    """The new nodes with which every pod runs. Made by `Cluster.grow()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def ok(self) -> bool:
        """Whether it is certain that every pod runs, once the `nodes` are there."""
        return bool(self._field("ok"))

    @property
    def nodes(self) -> list[dict[str, Any]]:
        """Each new node: its `name`, `pool` and `zone`, and the node that it is `like`."""
        return self._list("nodes")

    @property
    def fewest(self) -> bool:
        """Whether every choice of one node less was tried. In a large search it may not be."""
        return bool(self._field("fewest"))

    @property
    def pods(self) -> list[dict[str, Any]]:
        """The pods that are new or were Pending, as in `Placement.pods`."""
        return self._list("pods")

    @property
    def stuck(self) -> list[dict[str, Any]]:
        """What no number of nodes would help: for each workload, one pod and the `count` of them.

        It has `name`, `namespace`, `workload` and `reasons`: what an empty copy of each node holds
        against it, with `pool`, `zone`, `like` and the keys of `Explanation.rejected`.
        """
        return self._list("stuck")

    @property
    def refused(self) -> list[dict[str, Any]]:
        """The workloads whose pods admission refuses, as in `Placement.refused`."""
        return self._list("refused")

    def __repr__(self) -> str:
        falls_short = self.refused or any(pod["node"] is None for pod in self._field("pods"))
        rest = ", and not every pod runs" if falls_short and not self.ok else ""
        return self._repr(f"{len(self._field('nodes'))} more nodes{rest}")


class Shrinkage(PlacingReport):
    """The nodes that can be drained and removed together. Made by `Cluster.shrink()`."""

    __module__ = "karl"
    __slots__ = ()

    @property
    def nodes(self) -> list[str]:
        """Their names, in order."""
        return self._list("nodes")

    @property
    def pods(self) -> list[dict[str, Any]]:
        """Where their pods go, as in `Drain.outages`."""
        return self._list("pods")

    @property
    def kept(self) -> list[dict[str, Any]]:
        """Each `node` that was tried and must stay, and some `pods` that would not run without it.

        It has none if the node stays because karl can't tell.
        """
        return self._list("kept")

    def __repr__(self) -> str:
        return self._repr(f"{len(self._field('nodes'))} fewer nodes")
