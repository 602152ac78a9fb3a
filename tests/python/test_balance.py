"""The balance of a node's resources, as it changes from one workload to the next."""

import random

import karl


def workload(name, cpu, memory):
    requests = {"cpu": f"{cpu}m", "memory": f"{memory}Mi"}
    container = {"name": "main", "image": "example.com/app:1", "resources": {"requests": requests}}
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def node(name, cpu, memory):
    status = {"allocatable": {"cpu": str(cpu), "memory": f"{memory}Gi", "pods": "110"}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}


def test_workloads_go_together_where_they_go_one_by_one():
    pick = random.Random(1)
    nodes = [node(f"n{i}", pick.randint(16, 32), pick.randint(16, 64)) for i in range(6)]
    workloads = [
        workload(f"w{i}", pick.randint(10, 2000), pick.randint(10, 3000)) for i in range(25)
    ]
    cluster = karl.Cluster(nodes, kubernetes="1.37")
    together = [pod["node"] for pod in cluster.place(workloads).pods]
    one_by_one = []
    for each in workloads:
        placement = cluster.place(each)
        one_by_one += [pod["node"] for pod in placement.pods]
        cluster = placement.cluster
    assert together == one_by_one
    assert len(together) == 50
    assert None not in together
