"""The workloads, and their manifests."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bench.realistic.nodes import DAEMONS, HOST, POOL, POOLS, PROGRAMS, ZONE, Pool, image

Json = dict[str, Any]

# Each of these gives how often a choice is made.
REPLICAS = {1: 21, 2: 26, 3: 24, 4: 6, 6: 7, 12: 8, 25: 5, 90: 2.5, 300: 0.5}
REQUESTS = {
    (25, 64): 2,
    (100, 128): 4,
    (100, 512): 3,
    (250, 512): 4,
    (500, 2048): 3,
    (1500, 4096): 1,
}
CLASSES = {"": 75, "critical": 10, "batch": 15}
SPREADS = {(): 2, (ZONE,): 1, (ZONE, HOST): 1}

PRIORITIES = {"": 0, "batch": 10, "critical": 100_000, "system-node-critical": 2_000_001_000}
CLAIM = {
    "accessModes": ["ReadWriteOnce"],
    "resources": {"requests": {"storage": "50Gi"}},
    "storageClassName": "zonal",
}


@dataclass
class App:
    kind: str
    namespace: str
    name: str
    program: str
    version: int
    settings: int  # how many variables its environment has
    cpu: int  # in thousandths
    memory: int  # in MiB
    priority_class: str
    replicas: int = 0
    pool: Pool | None = None
    keeps_apart: bool = False
    prefers_apart: bool = False
    spreads: tuple[str, ...] = ()
    has_budget: bool = False

    @property
    def selector(self) -> dict[str, str]:
        return {"app.kubernetes.io/name": self.program, "app.kubernetes.io/instance": self.name}

    def manifest(self, tag: str | None = None) -> Json:
        chart = {"app.kubernetes.io/managed-by": "Helm", "helm.sh/chart": f"{self.program}-4.1.0"}
        pod = {"containers": [self._container(tag)], **self._placement()}
        pod["volumes"] = [{"name": "settings", "configMap": {"name": self.name}}]
        if self.priority_class:
            pod["priorityClassName"] = self.priority_class
        spec: Json = {
            "selector": {"matchLabels": self.selector},
            "template": {"metadata": {"labels": self.selector | chart}, "spec": pod},
        }
        if self.kind != "DaemonSet":
            spec["replicas"] = self.replicas
        if self.kind == "StatefulSet":
            spec["serviceName"] = self.name
            spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": CLAIM}]
        metadata = {"name": self.name, "namespace": self.namespace}
        return {"apiVersion": "apps/v1", "kind": self.kind, "metadata": metadata, "spec": spec}

    def _container(self, tag: str | None) -> Json:
        mounts = ["settings", "data"] if self.kind == "StatefulSet" else ["settings"]
        return {
            "name": self.program,
            "image": image(self.program, tag or self.version),
            "env": [
                {"name": f"OPTION_{number}", "value": f"{self.name}.{self.namespace}/{number}"}
                for number in range(self.settings)
            ],
            "ports": [{"name": "web", "containerPort": 8000, "protocol": "TCP"}],
            "livenessProbe": {"httpGet": {"path": "/live", "port": "web"}, "timeoutSeconds": 2},
            "resources": {
                "requests": {"cpu": f"{self.cpu}m", "memory": f"{self.memory}Mi"},
                "limits": {"memory": f"{self.memory * 3 // 2}Mi"},
            },
            "volumeMounts": [{"name": name, "mountPath": f"/srv/{name}"} for name in mounts],
        }

    def _placement(self) -> Json:
        own = {"labelSelector": {"matchLabels": self.selector}}
        term = {**own, "topologyKey": HOST}
        fields: Json = {}
        if self.keeps_apart:
            required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
            fields["affinity"] = {"podAntiAffinity": required}
        elif self.prefers_apart:
            weighed = [{"weight": 1, "podAffinityTerm": term}]
            preferred = {"preferredDuringSchedulingIgnoredDuringExecution": weighed}
            fields["affinity"] = {"podAntiAffinity": preferred}
        if self.spreads:
            fields["topologySpreadConstraints"] = [
                {**own, "topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}
                for key in self.spreads
            ]
        if self.pool:
            fields["nodeSelector"] = {POOL: self.pool.name}
        if self.pool and self.pool.is_tainted:
            fields["tolerations"] = [{"key": POOL, "value": self.pool.name, "effect": "NoSchedule"}]
        if self.kind == "DaemonSet":
            fields["tolerations"] = [{"operator": "Exists"}]
        return fields


def daemons(pick: random.Random) -> list[App]:
    return [
        App(
            "DaemonSet",
            "kube-system",
            name,
            name,
            pick.randrange(4),
            5,
            60,
            96,
            "system-node-critical",
        )
        for name in DAEMONS
    ]


def tenants(pick: random.Random, namespaces: list[str], pod_count: int) -> Iterator[App]:
    """Apps whose replicas add up to that count."""

    def draw(odds: dict[Any, Any]) -> Any:
        return pick.choices(list(odds), list(odds.values()))[0]

    pools: dict[Pool | None, int] = {None: 70, **{pool: pool.share for pool in POOLS}}
    number = 0
    while pod_count > 0:
        program, replicas = pick.choice(PROGRAMS), min(draw(REPLICAS), pod_count)
        cpu, memory = draw(REQUESTS)
        has_state = program in ("mysql", "rabbitmq") and replicas <= 12
        yield App(
            "StatefulSet" if has_state else "Deployment",
            pick.choice(namespaces),
            f"{program}-{number}",
            program,
            version=pick.randrange(4),
            settings=pick.randint(2, 12),
            cpu=cpu,
            memory=memory,
            priority_class=draw(CLASSES),
            replicas=replicas,
            pool=draw(pools),
            keeps_apart=replicas <= 6 and pick.random() < 0.08,
            prefers_apart=pick.random() < 0.95,
            spreads=draw(SPREADS),
            has_budget=replicas > 1 and pick.random() < 0.4,
        )
        number += 1
        pod_count -= replicas
