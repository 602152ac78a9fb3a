"""The real scheduler gives launcher and target pods the verdicts that karl gives their VMs.

KubeVirt does not run here. The pods are written out from its formulas, and the scheduler gets
those, while karl gets only the VMs.
"""

import pytest

import karl
from support.control_plane import ControlPlane
from support.scheduler import Twins, container
from support.virt import DEVICES, kubevirt, node, plan, vm, vsphere

MIGRATES = kubevirt(evictionStrategy="LiveMigrate")
GPU = "example.com/gpu"
PAGES = "hugepages-2Mi"
OBSOLETE = "node-labeller.kubevirt.io/obsolete-host-model"
SELECTOR = (
    "SELECT nodes(kubevirt.io/schedulable=true, kubernetes.io/arch=amd64,"
    f" machine-type.node.kubevirt.io/q35=true); REQUIRE nodes(not has {OBSOLETE})"
)


@pytest.fixture(scope="module")
def kube():
    """Of its own, since a scheduler sees all that other tests leave behind."""
    with ControlPlane() as kube:
        yield kube


def real_node(name, zone="a", labels=None, **room):
    return {"apiVersion": "v1", **node(name, zone, labels, **room)}


def launcher(name, rules="", *, cpu="100m", memory="4384Mi", log=("5m", "35M"), more=None):
    """By default that of a u1.medium."""
    compute = container("compute", cpu=cpu, memory=memory, **{"ephemeral-storage": "50M"})
    compute["resources"]["limits"] = dict.fromkeys(DEVICES, "1") | (more or {})
    sidecar = container("guest-console-log", cpu=log[0], memory=log[1])
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"ha": "x", "kubevirt.io/created-by": name}},
        "spec": {
            "containers": [compute],
            "initContainers": [sidecar | {"restartPolicy": "Always"}],
            **karl.compile([SELECTOR, rules]),
        },
    }


SIZES = {
    "instancetype": (vm(), launcher("vm"), 105, 4631957184),
    "requests": (
        vm(
            size=None,
            domain={
                "cpu": {"sockets": 2, "cores": 2},
                "resources": {"requests": {"memory": "8Gi"}},
            },
        ),
        launcher("vm", cpu="400m", memory="8520Mi"),
        405,
        8968867520,
    ),
    "dedicated": (
        vm(size="cx1.large"),
        launcher(
            "vm",
            "SELECT nodes(kubevirt.io/cpumanager=true)",
            cpu="3",
            memory="396Mi",
            log=("15m", "60M"),
            more={PAGES: "4Gi"},
        ),
        3015,
        475236096,
    ),
    "overcommitted": (
        vm(size="o1.large", domain={"devices": {"gpus": [{"name": "gpu", "deviceName": GPU}]}}),
        launcher("vm", cpu="200m", memory="5687476225", more={GPU: "1"}),
        205,
        5722476225,
    ),
    "plan": (
        plan("SQL_01", targetNamespace="default"),
        launcher("vm", cpu="400m", memory="8504Mi"),
        405,
        8952090304,
    ),
}


@pytest.mark.parametrize(("source", "pod", "cpu", "memory"), SIZES.values(), ids=list(SIZES))
def test_a_launcher_fits_the_same_nodes(kube, source, pod, cpu, memory):
    exact = {"cpu": f"{cpu}m", "memory": str(memory), PAGES: "4Gi", GPU: "1"}
    exact["ephemeral-storage"] = "50M"
    shortages = {
        "cpu": f"{cpu - 1}m",
        "memory": str(memory - 1),
        "ephemeral-storage": "49999999",
        PAGES: "4094Mi",
        GPU: "0",
        **dict.fromkeys(DEVICES, "0"),
    }
    labels = {
        "kubevirt.io/schedulable": "false",
        "kubevirt.io/cpumanager": "false",
        "kubernetes.io/arch": "arm64",
        "machine-type.node.kubevirt.io/q35": None,
        OBSOLETE: "true",
    }
    nodes = [
        real_node("exact", **exact),
        real_node("roomy", **{PAGES: "8Gi", GPU: "2"}),
        *(
            real_node(f"short-{i}", **exact | dict([each]))
            for i, each in enumerate(shortages.items())
        ),
        *(
            real_node(f"other-{i}", "a", dict([each]), **exact)
            for i, each in enumerate(labels.items())
        ),
    ]
    both = Twins(kube, nodes)
    options = {"inventory": [vsphere("SQL_01", 4, 8192)]}
    ours = both.cluster.explain(source, **options)
    room = both.cluster.capacity(source, **options)
    decisions = both.place(pod, room.replicas + 1)
    assert (ours.feasible, ours.scores) == (decisions[0]["feasible"], decisions[0]["scores"])
    assert "exact" in ours.feasible
    assert not {"short-0", "short-1"} & set(ours.feasible)
    assert [each["message"] for each in decisions] == [None] * room.replicas + [room.message]


VENDOR = "cpu-vendor.node.kubevirt.io/Intel"
MODEL = "cpu-model-migration.node.kubevirt.io/Icelake"
FEATURE = "cpu-feature.node.kubevirt.io/ss"
CPU = {
    VENDOR: "true",
    MODEL: "true",
    FEATURE: "true",
    "host-model-cpu.node.kubevirt.io/Icelake": "true",
    "host-model-required-features.node.kubevirt.io/ss": "true",
}
TARGET = (
    "AVOID pods(kubevirt.io/created-by=vm0) on node;"
    f" SELECT nodes({VENDOR}=true, {MODEL}=true, {FEATURE}=true)"
)


def zones(letters):
    return [real_node(f"n{i}", zone, CPU) for i, zone in enumerate(letters)]


@pytest.mark.parametrize(
    ("nodes", "rules", "count", "moves"),
    [
        (zones("aabbcc"), "AVOID pods(ha=x) on zone", 2, True),
        (zones("aabbcc"), "AVOID pods(ha=x) on zone", 3, False),
        (zones("aaa"), "AVOID pods(ha=x) on node", 2, True),
        (zones("aaa"), "AVOID pods(ha=x) on node", 3, False),
        (zones("aa"), "REQUIRE pods(ha=x) on node", 2, False),
        (zones("aab"), "REQUIRE pods(ha=x) on zone; AVOID pods(ha=x) on node", 1, True),
        (zones("aab"), "SPREAD pods(ha=x) on zone", 2, True),
        ([*zones("a"), real_node("n1", "a", CPU, memory="4631957183")], "", 1, False),
        ([*zones("a"), real_node("n1", "a", CPU | {VENDOR: None})], "", 1, False),
        ([*zones("a"), real_node("n1", "a", CPU | {MODEL: None})], "", 1, False),
        ([*zones("a"), real_node("n1", "a", CPU | {FEATURE: None})], "", 1, False),
    ],
)
def test_a_target_meets_its_running_source(kube, nodes, rules, count, moves):
    vms = [vm(f"vm{i}", labels={"ha": "x"}) for i in range(count)]
    placed = karl.Cluster(nodes, MIGRATES).place(vms, rules=rules or None)
    assert placed.ok
    source_node = placed.pods[0]["node"]
    (outage,) = placed.cluster.drain(source_node).to_dict()["outages"]
    (ours,) = (pod for pod in outage["pods"] if pod["name"] == "vm0")

    sources = [launcher(pod["name"], rules) for pod in placed.pods]
    for source, pod in zip(sources, placed.pods, strict=True):
        source["spec"]["nodeName"] = pod["node"]
    cordoned = [
        each | {"spec": {"unschedulable": each["metadata"]["name"] == source_node}}
        for each in nodes
    ]
    target = launcher("vm0", f"{rules}\n{TARGET}")
    target["metadata"]["name"] = "target"
    (real,) = Twins(kube, cordoned + sources).place(target)

    assert (real["message"] is None) == moves
    if moves:
        assert (ours["outcome"], ours["node"] in real["feasible"]) == ("moved", True)
    else:
        assert ours["outcome"] == "blocked"
        assert ours["message"] == f"the VM has nowhere to live-migrate to: {real['message']}"
