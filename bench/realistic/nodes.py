"""The pools and their nodes."""

import random
from dataclasses import dataclass
from typing import Any, NamedTuple

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
POOL = "example.com/pool"
DRIVER = "disk.csi.example.com"
ZONES = ("north-a", "north-b", "north-c")
PROGRAMS = (
    *("checkout", "catalog", "frontend", "mailer", "indexer", "proxy", "scheduler", "sessions"),
    *("reports", "uploads", "mysql", "rabbitmq"),
)
DAEMONS = ("cni", "kube-proxy", "metrics-agent", "log-shipper")


class Pool(NamedTuple):
    name: str
    share: int  # of the nodes
    machines: tuple[tuple[int, int], ...]  # CPUs and GiB
    is_tainted: bool = False
    arch: str = "amd64"


POOLS = (
    Pool("standard", 48, ((8, 32), (16, 64), (32, 128))),
    Pool("highcpu", 14, ((16, 32), (32, 64))),
    Pool("highmem", 10, ((8, 64), (16, 128))),
    Pool("arm", 8, ((16, 64),), arch="arm64"),
    Pool("preemptible", 15, ((16, 64), (32, 128)), is_tainted=True),
    Pool("gpu", 5, ((32, 128),), is_tainted=True),
)


@dataclass(eq=False)
class Node:
    name: str
    zone: str
    pool: Pool
    cpus: int
    gib: int
    free_cpu: int  # in thousandths
    free_memory: int  # in MiB
    free_pods: int = 110

    def has_room(self, cpu: int, memory: int) -> bool:
        return self.free_cpu >= cpu and self.free_memory >= memory and self.free_pods > 0

    def take(self, cpu: int, memory: int) -> None:
        self.free_cpu -= cpu
        self.free_memory -= memory
        self.free_pods -= 1


def make(pick: random.Random, index: int) -> Node:
    pool = pick.choices(POOLS, [pool.share for pool in POOLS])[0]
    cpus, gib = pick.choice(pool.machines)
    name = f"prod-{pool.name}-{pick.getrandbits(32):08x}-{index}"
    # The system keeps some of each.
    return Node(name, ZONES[index % len(ZONES)], pool, cpus, gib, cpus * 1000 - 90, gib * 950)


def image(program: str, tag: object) -> str:
    return f"images.example.com/{program}:{tag}"


def objects_of(pick: random.Random, node: Node) -> list[dict[str, Any]]:
    """The Node and its CSINode, before any pod is on it."""
    labels = {
        HOST: node.name,
        ZONE: node.zone,
        POOL: node.pool.name,
        "kubernetes.io/arch": node.pool.arch,
        "kubernetes.io/os": "linux",
        "node.kubernetes.io/instance-type": f"{node.pool.name}-{node.cpus}",
        "topology.kubernetes.io/region": "north",
    }
    devices = {"example.com/gpu": "4"} if node.pool.name == "gpu" else {}
    others = {"ephemeral-storage": "180Gi", "pods": str(node.free_pods), **devices}
    taints = [{"key": POOL, "value": node.pool.name, "effect": "NoSchedule"}]
    cached = [
        {"names": [image(program, pick.randrange(4))], "sizeBytes": pick.randrange(30, 800) << 20}
        for program in PROGRAMS + DAEMONS
    ]
    status = {
        "allocatable": {"cpu": f"{node.free_cpu}m", "memory": f"{node.free_memory}Mi", **others},
        "capacity": {"cpu": str(node.cpus), "memory": f"{node.gib}Gi", **others},
        "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}],
        "images": cached,
        "nodeInfo": {"architecture": node.pool.arch, "kubeletVersion": "v1.34.3"},
    }
    driver = {"name": DRIVER, "nodeID": node.name, "topologyKeys": [ZONE]}
    return [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": node.name, "labels": labels},
            "spec": {"taints": taints} if node.pool.is_tainted else {},
            "status": status,
        },
        {
            "apiVersion": "storage.k8s.io/v1",
            "kind": "CSINode",
            "metadata": {"name": node.name},
            "spec": {"drivers": [{**driver, "allocatable": {"count": 25}}]},
        },
    ]
