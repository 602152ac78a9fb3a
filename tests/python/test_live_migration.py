"""What becomes of VMs when their nodes are drained or lost, and what lint foresees of that."""

import pytest

import karl
from support.virt import kubevirt, node, plan, vm, vsphere

MIGRATES = kubevirt(evictionStrategy="LiveMigrate")
ZONES = [node(f"{zone}{i}", zone) for zone in "abc" for i in (1, 2)]
APART = "AVOID pods(ha=x) on zone"
GPU = {"devices": {"gpus": [{"name": "gpu", "deviceName": "example.com/gpu"}]}}
BRIDGE = {"devices": {"interfaces": [{"name": "default", "bridge": {}}]}}
DISK = [{"name": "root", "persistentVolumeClaim": {"claimName": "root"}}]


def running(source, *objects, nodes=None, **options):
    nodes = nodes or [node(name, **{"example.com/gpu": "1"}) for name in ("n1", "n2")]
    placed = karl.Cluster(nodes, *objects).place(source, **options)
    assert not placed.pending
    return placed.cluster


def drained(cluster, name="n1", **options):
    """The report, and its first pod."""
    report = cluster.drain(name, **options).to_dict()
    return report, report["outages"][0]["pods"][0]


def verdict(cluster, name="n1", **options):
    report, pod = drained(cluster, name, **options)
    return pod["outcome"], report["survives"], report["certain"]


MOVED = ("moved", True, True)
BLOCKED = ("blocked", False, True)
LOST = ("lost", False, True)
UNSURE = ("moved", False, False)
FENCED = {"crash": True, "delete": True}


def disk(mode):
    spec = {"accessModes": [mode], "storageClassName": ""}
    return [
        {
            "kind": "PersistentVolume",
            "metadata": {"name": "pv"},
            "spec": spec | {"capacity": {"storage": "1Gi"}},
        },
        {
            "kind": "PersistentVolumeClaim",
            "metadata": {"name": "root"},
            "spec": spec | {"resources": {"requests": {"storage": "1Gi"}}},
        },
    ]


def group(count, **spec):
    return [vm(f"vm{i}", labels={"ha": "x"}, **spec) for i in range(count)]


@pytest.mark.parametrize(
    ("strategy", "movable", "unmovable"),
    [
        ("None", MOVED, MOVED),
        ("LiveMigrate", MOVED, BLOCKED),
        ("LiveMigrateIfPossible", MOVED, MOVED),
        ("External", BLOCKED, BLOCKED),
    ],
)
def test_eviction_strategies(strategy, movable, unmovable):
    assert verdict(running(vm(evictionStrategy=strategy))) == movable
    assert verdict(running(vm(domain=GPU), kubevirt(evictionStrategy=strategy))) == unmovable


def test_an_unknown_strategy_is_in_doubt_only_where_it_matters():
    assert verdict(running(vm())) == MOVED
    assert verdict(running(vm(domain=GPU))) == ("blocked", False, False)
    assert verdict(running(vm(domain=GPU), kubevirt())) == MOVED


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ({"domain": GPU}, "a GPU or a host device"),
        ({"domain": BRIDGE}, "not masquerade"),
        ({"domain": {"devices": {"interfaces": []}}, "networks": []}, "not masquerade"),
        ({"volumes": DISK}, "its claim root is not ReadWriteMany"),
        ({"volumes": [{"name": "d", "hostDisk": {"path": "/d"}}]}, "hostDisk"),
        ({"domain": {"features": {"hypervPassthrough": {"enabled": True}}}}, "Hyper-V"),
        ({"domain": {"launchSecurity": {}}}, "launchSecurity"),
    ],
)
def test_a_vm_that_cannot_migrate_blocks_the_drain(spec, reason):
    objects = [MIGRATES, *disk("ReadWriteOnce")]
    report, pod = drained(running(vm(**spec), *objects))
    assert (report["survives"], pod["outcome"]) == (False, "blocked")
    assert reason in pod["message"]
    cluster = karl.Cluster(node("n1", **{"example.com/gpu": "1"}), node("n2"), *objects)
    (finding,) = karl.lint(vm(**spec), cluster=cluster)
    assert (finding.code, reason in finding.message) == ("vm-cannot-migrate", True)


def test_what_does_not_prevent_it():
    allowed = {"kubevirt.io/allow-pod-bridge-network-live-migration": ""}
    plugin = {"devices": {"interfaces": [{"name": "default", "binding": {"name": "p"}}]}}
    network = {"defaultNetworkInterface": "masquerade", "binding": {"p": {"migration": {}}}}
    config = kubevirt(evictionStrategy="LiveMigrate", network=network)
    for source in (
        vm(volumes=DISK),
        vm(domain=BRIDGE, annotations=allowed),
        vm(domain=plugin),
        vm(domain={"devices": {"interfaces": []}}, networks=[]),
    ):
        assert verdict(running(source, config, *disk("ReadWriteMany"))) == MOVED


@pytest.mark.parametrize(("count", "expected"), [(2, MOVED), (3, BLOCKED)])
def test_one_vm_in_each_zone_blocks_its_own_move(count, expected):
    cluster = running(group(count), MIGRATES, nodes=ZONES, rules=APART)
    assert verdict(cluster, "a1") == expected


def test_the_same_vms_can_be_restarted():
    cluster = running(group(3), kubevirt(), nodes=ZONES, rules=APART)
    assert drained(cluster, "a1")[1]["node"] == "a2"


def test_a_pair_that_require_each_other_never_move():
    cluster = running(group(2), MIGRATES, rules="REQUIRE pods(ha=x) on node")
    report, pod = drained(cluster)
    assert (report["survives"], pod["outcome"]) == (False, "blocked")
    assert "didn't match pod affinity rules" in pod["message"]


def test_if_possible_still_blocks_for_want_of_a_node():
    source = vm(evictionStrategy="LiveMigrateIfPossible")
    assert verdict(running(source, nodes=[node("n1"), node("n2", memory="1Gi")])) == BLOCKED


def test_a_quota_counts_both_pods():
    quota = {"kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": {"pods": "1"}}}
    report, pod = drained(running(vm(), MIGRATES, quota))
    assert (report["survives"], "exceeded quota" in pod["message"]) == (False, True)


def test_a_vm_that_tolerates_a_cordon_still_leaves_its_node():
    nodes = [node("n1", memory="256Gi"), node("n2", memory="5Gi")]
    cluster = running(vm(tolerations=[{"operator": "Exists"}]), MIGRATES, nodes=nodes)
    assert drained(cluster)[1]["node"] == "n2"


SOURCE = {
    "cpu-vendor.node.kubevirt.io/Intel": "true",
    "host-model-cpu.node.kubevirt.io/Icelake": "true",
    "host-model-required-features.node.kubevirt.io/ss": "true",
}
TARGET = {
    "cpu-vendor.node.kubevirt.io/Intel": "true",
    "cpu-model-migration.node.kubevirt.io/Icelake": "true",
    "cpu-feature.node.kubevirt.io/ss": "true",
}


@pytest.mark.parametrize("missing", [None, *TARGET])
def test_the_target_needs_a_cpu_like_the_sources(missing):
    nodes = [node("n1", labels=SOURCE), node("n2", labels=TARGET | {missing: None})]
    assert verdict(running(vm(), MIGRATES, nodes=nodes)) == (BLOCKED if missing else MOVED)


@pytest.mark.parametrize(
    ("strategy", "crashed", "shut_down"),
    [
        ("Always", MOVED, MOVED),
        ("RerunOnFailure", MOVED, ("moved", False, False)),
        ("Once", LOST, LOST),
        ("Manual", LOST, LOST),
    ],
)
def test_run_strategies(strategy, crashed, shut_down):
    source = vm(owner={"runStrategy": strategy})
    assert verdict(running(source, MIGRATES), **FENCED) == crashed
    assert verdict(running(source, MIGRATES)) == MOVED
    assert verdict(running(source, kubevirt())) == shut_down


def test_a_vm_on_a_dead_node_waits_until_the_node_is_fenced():
    cluster = running(vm(), MIGRATES)
    assert verdict(cluster, crash=True) == ("pending", False, True)
    assert "fenced" in drained(cluster, crash=True)[1]["message"]
    back = cluster.drain(each="node", crash=True, rolling=True).cluster
    assert [pod["node"] is None for pod in back.to_dict()["pods"]] == [False]


def test_only_some_nodes_may_have_an_sr_iov_nic():
    source = vm(domain={"devices": {"interfaces": [{"name": "fast", "sriov": {}}]}})
    cluster = karl.Cluster(node("n1"))
    assert (cluster.place(source).ok, cluster.place(source, assume="device-claims").ok) == (
        False,
        True,
    )


def test_a_bare_instance_does_not_return():
    spec = {"domain": {"memory": {"guest": "1Gi"}}}
    source = {"kind": "VirtualMachineInstance", "metadata": {"name": "bare"}, "spec": spec}
    assert verdict(running(source), crash=True) == LOST


LAUNCHER = {
    "kind": "Pod",
    "metadata": {
        "name": "virt-launcher-db-x7k2p",
        "labels": {"kubevirt.io": "virt-launcher", "kubevirt.io/created-by": "6f1c"},
        "ownerReferences": [{"kind": "VirtualMachineInstance", "name": "db", "controller": True}],
    },
    "spec": {"nodeName": "n1", "containers": [{"name": "compute"}]},
}


def instance(owner="VirtualMachine", **condition):
    return {
        "kind": "VirtualMachineInstance",
        "metadata": {"name": "db", "ownerReferences": [{"kind": owner}] if owner else []},
        "spec": {"evictionStrategy": "LiveMigrate"},
        "status": {"conditions": [{"type": "Ready"}, {"type": "LiveMigratable"} | condition]},
    }


def dump(*objects):
    return karl.Cluster(node("n1"), node("n2"), LAUNCHER, *objects)


def test_a_dump_says_whether_a_vm_can_migrate():
    assert verdict(dump(instance(status="True"))) == MOVED
    _, pod = drained(dump(instance(status="False", reason="DisksNotLiveMigratable")))
    assert (pod["outcome"], "DisksNotLiveMigratable" in pod["message"]) == ("blocked", True)
    assert verdict(dump()) == ("moved", False, False)


def test_a_dump_says_whether_a_vm_returns():
    assert verdict(dump(instance(), vm("db")), **FENCED) == MOVED
    assert verdict(dump(instance(), vm("db", owner={"runStrategy": "Once"})), crash=True) == LOST
    assert verdict(dump(instance(None)), crash=True) == LOST
    assert verdict(dump(instance("VirtualMachineInstanceReplicaSet")), **FENCED) == MOVED
    assert verdict(dump(instance()), **FENCED) == UNSURE


INVENTORY = [vsphere(name) for name in "xyz"] + [vsphere("off", state="poweredOff")]


def migration_findings(source, *objects, **options):
    findings = karl.lint(source, cluster=karl.Cluster(ZONES, *objects), **options)
    return [each for each in findings if each.code == "vm-cannot-migrate"]


@pytest.mark.parametrize(("names", "survives"), [("xyz", False), (["x", "y", "off"], True)])
def test_a_plan(names, survives):
    source = plan(*names, targetLabels={"ha": "x"}, map={"storage": {"name": "disks"}})
    options = {"rules": APART, "at": "target", "inventory": INVENTORY}
    cluster = running(source, MIGRATES, storage_map("ReadWriteMany"), nodes=ZONES, **options)
    assert cluster.drain(each="node").survives is survives
    assert len(migration_findings(source, **options)) == (not survives)


def storage_map(*modes, **metadata):
    pairs = [{"destination": {"storageClass": "c", "accessMode": mode}} for mode in modes]
    return {"kind": "StorageMap", "metadata": {"name": "disks"} | metadata, "spec": {"map": pairs}}


def mapped_plan(**reference):
    source = plan("x", map={"storage": {"name": "disks"} | reference})
    return source | {"metadata": {"name": "wave", "namespace": "mtv"}}


@pytest.mark.parametrize(
    ("modes", "expected"),
    [
        (["ReadWriteMany", "ReadWriteMany"], MOVED),
        (["ReadWriteMany", None], UNSURE),
        ([], UNSURE),
        (["ReadWriteOnce"], BLOCKED),
        (["ReadWriteOnce", "ReadWriteMany"], ("moved", False, False)),
        (["ReadWriteOnce", None], ("moved", False, False)),
    ],
)
def test_a_plans_storage_map_decides_whether_its_vms_migrate(modes, expected):
    disks = storage_map(*modes)
    assert verdict(running([mapped_plan(), disks], MIGRATES, inventory=INVENTORY)) == expected
    cluster = running(mapped_plan(), MIGRATES, disks, inventory=INVENTORY)
    assert (verdict(cluster), verdict(cluster, **FENCED)) == (expected, MOVED)
    findings = migration_findings([mapped_plan(), disks], MIGRATES, inventory=INVENTORY)
    assert ["StorageMap" in each.message for each in findings] == [True] * (expected == BLOCKED)


@pytest.mark.parametrize(
    ("reference", "namespace", "expected"),
    [({}, "mtv", BLOCKED), ({}, "other", UNSURE), ({"namespace": "other"}, "other", BLOCKED)],
)
def test_a_storage_map_is_found_in_its_namespace(reference, namespace, expected):
    disks = storage_map("ReadWriteOnce", namespace=namespace)
    cluster = running(mapped_plan(**reference), MIGRATES, disks, inventory=INVENTORY)
    assert verdict(cluster) == expected


@pytest.mark.parametrize(
    ("strategy", "nodes", "expected"),
    [
        ("LiveMigrate", ["n1", "n2"], UNSURE),
        ("LiveMigrate", ["n1"], BLOCKED),
        ("LiveMigrateIfPossible", ["n1", "n2"], MOVED),
        ("LiveMigrateIfPossible", ["n1"], ("blocked", False, False)),
        ("None", ["n1", "n2"], MOVED),
    ],
)
def test_unknown_disks_are_a_doubt_only_where_they_decide(strategy, nodes, expected):
    config, nodes = kubevirt(evictionStrategy=strategy), [*map(node, nodes)]
    assert karl.Cluster(nodes, config).place(plan("x"), inventory=INVENTORY).ok
    assert verdict(running(plan("x"), config, nodes=nodes, inventory=INVENTORY)) == expected


def test_an_unknown_access_mode_is_refused():
    with pytest.raises(karl.KarlError, match="accessMode"):
        karl.Cluster(node("n1"), storage_map("RWO"))


def test_lint_runs_separate_vms_together():
    assert migration_findings(group(2), rules=APART) == []
    assert migration_findings(group(3), kubevirt(), rules=APART) == []
    assert migration_findings(group(3), rules="AVOID pods(ha=x) on node") == []
    findings = migration_findings(group(3), rules=APART)
    assert [each.name for each in findings] == ["vm0", "vm1", "vm2"]
    assert f"{APART} leaves vm0 no node" in findings[0].message


def test_lint_blames_no_rule_for_a_lack_of_room():
    cluster = karl.Cluster(node("n1"), node("n2", memory="1Gi"))
    assert karl.lint(group(1), cluster=cluster, rules="AVOID pods(ha=x) on node") == []


def test_lint_sees_a_cpu_that_no_other_node_has():
    cluster = karl.Cluster(node("n1", labels=SOURCE), node("n2"))
    (finding,) = karl.lint(vm(), cluster=cluster, rules="REQUIRE nodes(@name in [n1,n2])")
    assert "vm would block a drain" in finding.message


def test_lint_needs_no_cluster_to_see_vms_tied_to_a_node():
    (finding,) = karl.lint(group(1), rules="REQUIRE pods(ha=x) on node")
    assert finding.code == "vm-cannot-migrate"
    assert karl.lint(group(1, evictionStrategy="None"), rules="REQUIRE pods(ha=x) on node") == []


def test_lint_runs_a_plan_of_many_vms():
    inventory = [vsphere(f"v{i}", mebibytes=64) for i in range(1000)]
    source = plan(*(each["name"] for each in inventory))
    cluster = karl.Cluster.generate(nodes_per_zone=20)
    assert karl.lint(source, cluster=cluster, inventory=inventory) == []
