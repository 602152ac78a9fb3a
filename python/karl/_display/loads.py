"""How full some nodes are, and were before. Both layouts show these figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from karl._display.document import NodeMap
from karl._display.overview import RESOURCES, Overview


class Figure(NamedTuple):
    """A count or a percentage. It is None where there is no node that it is known of."""

    name: str
    before: int | None
    after: int | None
    unit: str = ""

    def __str__(self) -> str:
        before, after = ("-" if n is None else f"{n:,}{self.unit}" for n in self[1:3])
        if self.before in (None, self.after):
            return after
        return f"{before} → {'gone' if self.after is None else after}"


class Load(NamedTuple):
    """The `Overview.sums` of some nodes."""

    before: Counter[str]
    after: Counter[str]
    resources: Sequence[str]

    @classmethod
    def of(cls, cluster: Overview, names: Sequence[str], out: Collection[str] = ()) -> Load:
        """Nodes that are `out` of service count only before."""
        after = cluster.sums([name for name in names if name not in out] if out else names)
        if cluster.before is None:
            return cls(after, after, cluster.resources)
        return cls(cluster.before.sums(names), after, cluster.before.resources or cluster.resources)

    def plus(self, other: Load) -> Load:
        return Load(self.before + other.before, self.after + other.after, self.resources)

    @property
    def nodes(self) -> Figure:
        return Figure("nodes", self.before["nodes"], self.after["nodes"])

    @property
    def pods(self) -> Figure:
        return Figure("pods", self.before["running"], self.after["running"])

    def share(self, resource: str) -> Figure:
        room = f"room for {resource}"
        before, after = (
            100 * sums[resource] // sums[room] if sums[room] else None
            for sums in (self.before, self.after)
        )
        return Figure(RESOURCES[resource], before, after, "%")

    def shares(self) -> list[Figure]:
        """The same resources for any nodes of one cluster, as a table needs."""
        return list(map(self.share, self.resources))

    def known_shares(self) -> list[Figure]:
        return [each for each in self.shares() if (each.before, each.after) != (None, None)]


def changed_nodes(cluster: Overview) -> list[str]:
    if cluster.before is None:
        return []
    before, after = cluster.before.loads, cluster.loads
    return [name for name in before | after if before.get(name) != after.get(name)]


def out_of_service(view: NodeMap) -> set[str]:
    if view.cluster.before is None:
        return set()
    return {name for name, verdict in view.verdicts.items() if verdict.style == "out"}
