"""What the themes share."""

from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from ..kinds import manifest

Json = dict[str, Any]
T = TypeVar("T")

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
GPU = "example.com/gpu"


@dataclass
class Scenario:
    name: str
    dice: Random
    minor: int
    themes: list[str]
    namespaces: list[Json] = field(default_factory=list)
    nodes: list[Json] = field(default_factory=list)
    # Made before `objects`, so that no quota or limit there refuses them.
    residents: list[Json] = field(default_factory=list)
    objects: list[Json] = field(default_factory=list)
    # The fields of a KubeSchedulerConfiguration.
    configuration: Json = field(default_factory=dict)
    # Each is tried alone.
    pods: list[Json] = field(default_factory=list)

    @property
    def home(self) -> str:
        """The namespace of `pods`. None is used twice, since admission caches what it holds."""
        return f"shop-{self.name}"

    @property
    def away(self) -> str:
        return f"ops-{self.name}"

    @property
    def running(self) -> list[Json]:
        return [
            pod
            for pod in self.residents
            if "nodeName" in pod["spec"]
            and pod.get("status", {}).get("phase", "Running") == "Running"
        ]

    def chance(self, odds: float) -> bool:
        return self.dice.random() < odds

    def pick(self, *choices: T) -> T:
        return self.dice.choice(choices)

    def some(self, odds: float, **fields: T) -> dict[str, T]:
        """Each of the fields, with these odds."""
        return {name: value for name, value in fields.items() if self.chance(odds)}

    def node_name(self) -> str:
        return name_of(self.pick(*self.nodes))

    def add(self, kind: str, name: str, namespace: str | None = None, **fields: Any) -> Json:
        self.objects.append(manifest(kind, name, namespace, **fields))
        return self.objects[-1]


def name_of(item: Json) -> str:
    return item["metadata"]["name"]


def terminate(item: Json) -> None:
    """The recorder deletes such an object, which no kubelet or controller then lets go."""
    item["metadata"]["deletionTimestamp"] = "2025-03-01T09:00:00Z"
