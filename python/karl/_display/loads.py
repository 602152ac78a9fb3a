"""How full some nodes are, and were before. Both layouts show these figures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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


class Load:
    """Of the nodes that have these names. Those that are `out` of service count only before."""

    def __init__(self, cluster: Overview, names: Sequence[str], out: Iterable[str] = ()) -> None:
        self._cluster, self._before = cluster, cluster.before or cluster
        gone = set(out)
        self._nodes = _indexes(cluster, [n for n in names if n not in gone] if gone else names)
        self._former = _indexes(self._before, names) if cluster.before else self._nodes

    @property
    def nodes(self) -> Figure:
        return Figure("nodes", len(self._former), len(self._nodes))

    @property
    def pods(self) -> Figure:
        before, after = self._before.pods_on(self._former), self._cluster.pods_on(self._nodes)
        return Figure("pods", before, after)

    def share(self, resource: str) -> Figure:
        before = after = self._cluster.percent(resource, self._nodes)
        if self._cluster.before:
            before = self._before.percent(resource, self._former)
        return Figure(RESOURCES[resource], before, after, "%")

    def shares(self) -> list[Figure]:
        """The same resources for any nodes of one cluster, as a table needs."""
        return list(map(self.share, self._before.resources or self._cluster.resources))

    def known_shares(self) -> list[Figure]:
        return [each for each in self.shares() if (each.before, each.after) != (None, None)]


def all_nodes(cluster: Overview) -> dict[str, tuple[Overview, int]]:
    """Where to look up each node, those that were removed too."""
    overviews = filter(None, (cluster.before, cluster))
    return {name: (each, node) for each in overviews for node, name in enumerate(each.nodes)}


def changed_nodes(cluster: Overview) -> list[str]:
    if cluster.before is None:
        return []
    before, after = cluster.before.loads, cluster.loads
    return [name for name in before | after if before.get(name) != after.get(name)]


def out_of_service(view: NodeMap) -> list[str]:
    return [name for name, verdict in view.verdicts.items() if verdict.style == "out"]


def _indexes(cluster: Overview, names: Sequence[str]) -> list[int]:
    return [node for node in map(cluster.index.get, names) if node is not None]
