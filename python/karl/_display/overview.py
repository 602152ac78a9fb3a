"""A cluster as the wording and the layouts see it. Its pods are read only for who asks."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import karl
from karl import _core

RESOURCES = {"cpu": "CPU", "memory": "memory", "gpus": "GPUs", "pods": "pods"}


class Overview:
    """Each list has an item for each node, so a node is an index. See csrc/whatif/overview.h."""

    def __init__(
        self, cluster: karl.Cluster, color_by: str | None = None, before: Overview | None = None
    ) -> None:
        self._cluster, self.color_by, self.before = cluster, color_by, before
        fields = _core.cluster_overview(cluster._handle, color_by)
        self.nodes: list[str] = fields["nodes"]
        self.regions: list[str | None] = fields["regions"]
        self.zones: list[str | None] = fields["zones"]
        self.pools: list[str | None] = fields["pools"]
        self.cordoned: list[bool] = fields["cordoned"]
        self.taints: list[str] = fields["taints"]
        self.requested: Mapping[str, list[int]] = fields["requested"]
        self.allocatable: Mapping[str, list[int]] = fields["allocatable"]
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
        return dict(zip(self.nodes, self.zones, strict=True))

    @cached_property
    def loads(self) -> dict[str, tuple[int, ...]]:
        """By name, all that a node's pods request, to tell whether that has changed."""
        return dict(zip(self.nodes, zip(*self.requested.values(), strict=True), strict=True))

    @cached_property
    def percents(self) -> dict[str, list[int]]:
        """By resource, the share that is requested: rounded down as by kubectl, or -1 if none."""
        return {
            resource: [
                100 * requested // room if room else -1
                for requested, room in zip(self.requested[resource], rooms, strict=True)
            ]
            for resource, rooms in self.allocatable.items()
        }

    @cached_property
    def resources(self) -> list[str]:
        """Those of CPU, memory and GPUs that some node is known to have."""
        return [each for each in RESOURCES if each != "pods" and any(self.allocatable[each])]

    def percent(self, resource: str, nodes: Sequence[int]) -> int | None:
        """Of the nodes together, leaving out those that are not known to have the resource."""
        rooms = self.allocatable[resource]
        own = list(map(rooms.__getitem__, nodes))
        room = sum(own)
        return 100 * _sum(self.requested[resource], compress(nodes, own)) // room if room else None

    def pods_on(self, nodes: Iterable[int]) -> int:
        return _sum(self.requested["pods"], nodes)

    def has_pod(self, full_name: str) -> bool:
        return _core.cluster_has_pod(self._cluster._handle, full_name)


def _sum(column: Sequence[int], nodes: Iterable[int]) -> int:
    return sum(map(column.__getitem__, nodes))
