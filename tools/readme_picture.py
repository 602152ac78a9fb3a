"""Remakes the manual's pictures. Run: PYTHONPATH=tests python tools/readme_picture.py"""

import random

import karl
from support import ROOT
from support.browser import screenshot

RULES = "AVOID pods(app=web) on node; PREFER pods(app=cache) on zone"
ZONE = "topology.kubernetes.io/zone"


def explanation() -> karl.Explanation:
    cluster = karl.Cluster.generate(regions=["eu-west"], zones=3, nodes_per_zone=2)
    cluster = cluster.taint("node-6", "gpu:NoSchedule")
    web = {"cpu": "2", "memory": "4Gi"}
    workloads = {
        "cache": ([3, 4], {"cpu": "1", "memory": "10Gi"}),
        "db": ([2, 3, 5], {"cpu": "4500m", "memory": "16Gi"}),
        "web": ([1, 3], web),
    }
    for name, (nodes, requests) in workloads.items():
        for node in nodes:
            rule = f"REQUIRE nodes(@name=node-{node})"
            cluster = cluster.place(rule, name=name, requests=requests).cluster
    return cluster.explain(RULES, name="web", requests=web)


def drain() -> karl.Drain:
    cluster = karl.Cluster.generate(regions=["eu-west"], zones=3, nodes_per_zone=200)
    nodes = [node["name"] for node in cluster.to_dict()["nodes"]]
    chance = random.Random(1)
    pools = chance.choices(["general", "batch", "memory"], [5, 3, 2], k=len(nodes))
    for pool, sizes in ("general", [1, 3, 4]), ("batch", [1, 2, 3]), ("memory", [2, 3, 5]):
        members = [node for node, own in zip(nodes, pools, strict=True) if own == pool]
        cluster = cluster.label(members, f"pool={pool}")
        for size in sizes:
            requests = {"cpu": str(size), "memory": f"{3 * size}Gi"}
            replicas = len(members) * 3 // 5
            rules = f"SELECT nodes(pool={pool})"
            cluster = cluster.place(rules, replicas=replicas, requests=requests, seed=1).cluster
    return cluster.drain({"pool": "batch", ZONE: "zone-a"})


screenshot(explanation().picture().to_html(), ROOT / "docs/explain.png", size=(960, 578))
screenshot(drain().picture().to_html(), ROOT / "docs/heat-map.png", size=(1100, 724))
