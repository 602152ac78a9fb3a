"""A cluster as the wording and the layouts see it. Its pods are read only for who asks."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from operator import itemgetter
from typing import Any, NamedTuple

import karl
from karl import _core

RESOURCES = {"cpu": "CPU", "memory": "memory", "gpus": "GPUs", "pods": "pods"}


class Place(NamedTuple):
    region: str | None
    zone: str | None
    pool: str | None


class Overview:
    """Most lists have an item for each node, so a node is an index. See csrc/whatif/overview.h."""

    def __init__(
        self, cluster: karl.Cluster, color_by: str | None = None, before: Overview | None = None
    ) -> None:
        self._cluster, self.color_by, self.before = cluster, color_by, before
        fields = _core.cluster_overview(cluster._handle, color_by)
        self.nodes: list[str] = fields["nodes"]
        self.places = [Place(**each) for each in fields["places"]]
        self.place_ids: list[int] = fields["place_ids"]
        self.cordoned: list[bool] = fields["cordoned"]
        self.taints: list[str] = fields["taints"]
        self.requested: Mapping[str, list[int]] = fields["requested"]
        self.allocatable: Mapping[str, list[int]] = fields["allocatable"]
        self.percents: Mapping[str, list[int]] = fields["percents"]
        self.fullest: list[int] = fields["fullest"]
        self.groups: list[dict[str, int]] | None = fields.get("groups")
        self.pod_count: int = fields["pods"]
        self.pending_count: int = fields["pending"]
        self.notes: list[dict[str, Any]] = fields["notes"]

    def without_past(self) -> Overview:
        alone = copy.copy(self)
        alone.before = None
        return alone

    @cached_property
    def in_full(self) -> Mapping[str, Any]:
        """`Cluster.to_dict()`, which is slow for many pods."""
        return self._cluster.to_dict()

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.nodes, range(len(self.nodes)), strict=True))

    @cached_property
    def zone_of(self) -> dict[str, str | None]:
        zones = [place.zone for place in self.places]
        return dict(zip(self.nodes, map(zones.__getitem__, self.place_ids), strict=True))

    @cached_property
    def loads(self) -> dict[str, tuple[int, ...]]:
        """By name, all that a node's pods request, to tell whether that has changed."""
        return dict(zip(self.nodes, zip(*self.requested.values(), strict=True), strict=True))

    @cached_property
    def resources(self) -> list[str]:
        """Those of CPU, memory and GPUs that some node is known to have."""
        return [each for each in RESOURCES if each != "pods" and any(self.allocatable[each])]

    def sums(self, names: Iterable[str]) -> Counter[str]:
        """Of those that it has: how many "nodes" and "running" pods, each resource, and its room.

        A node that is not known to have a resource adds nothing to it.
        """
        nodes = [node for node in map(self.index.get, names) if node is not None]
        sums = Counter(nodes=len(nodes), running=sum(_pick(self.requested["pods"], nodes)))
        for resource in RESOURCES:
            rooms = _pick(self.allocatable[resource], nodes)
            sums[f"room for {resource}"] = sum(rooms)
            sums[resource] = sum(compress(_pick(self.requested[resource], nodes), rooms))
        return sums

    def has_pod(self, full_name: str) -> bool:
        return _core.cluster_has_pod(self._cluster._handle, full_name)


def _pick(column: Sequence[int], nodes: Sequence[int]) -> Sequence[int]:
    # An itemgetter is the quickest, but gives a tuple only of two or more.
    return itemgetter(*nodes)(column) if len(nodes) > 1 else [column[node] for node in nodes]
