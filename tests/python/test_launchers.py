"""The pod that KubeVirt makes of a VM. The figures were worked out from KubeVirt's formulas."""

import pytest

import karl
from support.virt import DEVICES, amounts, kubevirt, node, vm

MI = 2**20
GI = 2**30
LOG = 35_000_000  # the console's sidecar
PINNED_LOG = 60_000_000
GPU = {"devices": {"gpus": [{"name": "gpu", "deviceName": "nvidia.com/A10"}]}}
GUEST = {"memory": {"guest": "4Gi"}}
ROOM = {"memory": "2Ti", "cpu": "256", "hugepages-2Mi": "1Ti", "hugepages-1Gi": "1Ti"}


def pods_of(source, *objects, **options):
    placed = karl.Cluster(node("n1", **ROOM), *objects).place(source, **options)
    return placed.cluster.to_dict()["pods"]


def requests_of(source, *objects, **options):
    (pod,) = pods_of(source, *objects, **options)
    return amounts(pod["requests"])


def size_of(source, *objects, **options):
    requests = requests_of(source, *objects, **options)
    return requests["cpu"], requests["memory"]


def decisive(report):
    return [note["code"] for note in report.to_dict()["notes"] if note["decisive"]]


def instancetype(kind="VirtualMachineClusterInstancetype", name="big", **spec):
    size = {"cpu": {"guest": 8}, "memory": {"guest": "64Gi"}}
    return {"kind": kind, "metadata": {"name": name}, "spec": size | spec}


@pytest.mark.parametrize(
    ("source", "cpu", "memory", "more"),
    [
        (vm(), 105, 4631957184, {}),
        (
            vm(
                size=None,
                domain={
                    "cpu": {"sockets": 2, "cores": 2},
                    "resources": {"requests": {"memory": "8Gi"}},
                },
            ),
            405,
            8968867520,
            {},
        ),
        (vm(size="cx1.large"), 3015, 475236096, {"hugepages-2Mi": 4 * GI}),
        (vm(size="o1.large", domain=GPU), 205, 5722476225, {"nvidia.com/A10": 1}),
    ],
)
def test_the_whole_pod(source, cpu, memory, more):
    usual = dict.fromkeys(DEVICES, 1) | {"ephemeral-storage": 50_000_000}
    assert requests_of(source) == {"cpu": cpu, "memory": memory} | usual | more


@pytest.mark.parametrize(
    ("name", "cpu", "memory", "pages"),
    [
        ("u1.nano", 105, (512 + 288) * MI + LOG, {}),
        ("u1.2xmedium", 205, (4096 + 296) * MI + LOG, {}),
        ("u1.8xlarge", 3205, 128 * GI + 536 * MI + LOG, {}),
        ("d1.large", 3015, 8 * GI + 396 * MI + PINNED_LOG, {}),
        ("m1.xlarge", 405, 312 * MI + LOG, {"hugepages-2Mi": 32 * GI}),
        ("cx1.medium1gi", 2015, 388 * MI + PINNED_LOG, {"hugepages-1Gi": 2 * GI}),
        ("rt1.small", 2015, 388 * MI + PINNED_LOG, {"hugepages-1Gi": 2 * GI}),
        ("n1.medium", 5015, 412 * MI + PINNED_LOG, {"hugepages-1Gi": 4 * GI}),
        ("n1.8xlarge", 65015, 892 * MI + PINNED_LOG, {"hugepages-1Gi": 128 * GI}),
    ],
)
def test_common_instancetypes(name, cpu, memory, pages):
    requests = requests_of(vm(size=name))
    assert size_of(vm(size=name)) == (cpu, memory)
    assert {key: value for key, value in requests.items() if "hugepages" in key} == pages


@pytest.mark.parametrize("name", ["u1", "u1.huge", "o1.2xmedium", "m1.small", "u1.large1gi", "x"])
def test_an_unknown_instancetype_leaves_the_answer_open(name):
    placed = karl.Cluster(node("n1")).place(vm(size=name))
    assert (placed.ok, decisive(placed)) == (False, ["virtual-machine"])


def test_a_known_size_gives_a_certain_yes():
    placed = karl.Cluster(node("n1")).place(vm())
    assert (placed.ok, placed.to_dict()["notes"]) == (True, [])


def test_a_64_gi_instancetype_does_not_fit_a_32_gi_node():
    cluster = karl.Cluster.generate(nodes_per_zone=1, capacity={"cpu": 16, "memory": "32Gi"})
    assert cluster.capacity(vm(size="u1.4xlarge")).replicas == 0
    assert cluster.capacity([instancetype(), vm(size="big")]).replicas == 0
    assert cluster.capacity(vm(size="u1.large")).replicas == 3


def test_a_size_in_bytes_is_also_given_roughly():
    (why,) = karl.Cluster(node("n1", memory="4Gi")).explain(vm()).rejected["n1"]
    assert why["detail"] == "the pod requests 4631957184 (4.3Gi) memory, and 4Gi is free"


def test_a_smaller_request_is_said_to_include_the_overhead():
    report = karl.Cluster(node("n1", memory="4Gi")).suggest(vm()).to_dict()
    details = [change["detail"] for each in report["suggestions"] for change in each["changes"]]
    assert details == ["request at most 4Gi memory, KubeVirt's overhead included"]


def test_an_instancetype_of_the_cluster_beats_the_common_one():
    assert size_of(vm(), instancetype(name="u1.medium")) == (805, 64 * GI + 344 * MI + LOG)


def test_a_namespaced_instancetype_must_be_asked_for():
    own = instancetype("VirtualMachineInstancetype")
    matcher = {"instancetype": {"name": "big", "kind": "VirtualMachineInstancetype"}}
    assert size_of(vm(owner=matcher), own)[0] == 805
    assert decisive(karl.Cluster(node("n1"), own).place(vm(size="big"))) == ["virtual-machine"]


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"domain": {"cpu": {"cores": 2}}}, "domain.cpu"),
        ({"domain": GUEST}, "domain.memory"),
        ({"domain": {"resources": {"limits": {"cpu": 1}}}}, "domain.resources.limits"),
        ({"nodeSelector": {"other": "key"}}, "nodeSelector"),
    ],
)
def test_a_vm_that_sets_what_its_instancetype_sets_is_refused(spec, field):
    cluster = karl.Cluster(node("n1", **ROOM), instancetype(nodeSelector={"pool": "big"}))
    (refused,) = cluster.place(vm(size="big", **spec)).to_dict()["refused"]
    assert f"spec.template.spec.{field} conflicts" in refused["message"]


BASE = 4 * GI + 288 * MI + LOG
PAGE_TABLES = 8388609  # of a request for 4Gi
EXEC = {"exec": {"command": ["true"]}}
PASST = {"devices": {"interfaces": [{"name": "default", "passtBinding": {}}]}}
FIXED = {"cpu": 2, "memory": "4Gi"}


@pytest.mark.parametrize(
    ("domain", "spec", "cpu", "memory"),
    [
        ({}, {}, 105, BASE),
        ({"cpu": {"sockets": 2, "cores": 0, "threads": 3}}, {}, 605, BASE + 40 * MI),
        ({"resources": {"requests": {"cpu": "2500m"}}}, {}, 2505, BASE + 16 * MI),
        ({"resources": {"limits": {"memory": "4Gi"}}}, {}, 105, BASE + PAGE_TABLES),
        ({"resources": {"overcommitGuestOverhead": True}}, {}, 105, 4 * GI + LOG),
        (
            {"resources": {"requests": FIXED, "limits": FIXED}},
            {},
            2015,
            BASE + PAGE_TABLES + 108 * MI + PINNED_LOG - LOG,
        ),
        ({"ioThreads": {"supplementalPoolThreadCount": 2}}, {}, 305, BASE),
        ({"devices": {"autoattachGraphicsDevice": False}}, {}, 105, BASE - 32 * MI),
        ({"devices": {"autoattachSerialConsole": False}}, {}, 100, BASE - LOG),
        ({"devices": {"logSerialConsole": False}}, {}, 100, BASE - LOG),
        ({"devices": {"tpm": {}}}, {}, 105, BASE + 53 * MI),
        ({"devices": {"tpm": {"enabled": False}}}, {}, 105, BASE),
        ({"devices": {"filesystems": [{"name": "a"}, {"name": "b"}]}}, {}, 125, BASE + 2_000_000),
        ({"devices": {"interfaces": [{"name": "fast", "sriov": {}}]}}, {}, 105, BASE + GI),
        (PASST, {}, 105, BASE + 250 * MI),
        ({"launchSecurity": {"sev": {}}}, {}, 105, BASE + 256 * MI),
        ({"memory": {"guest": "4Gi", "reservedOverhead": {"addedOverhead": 7}}}, {}, 105, BASE + 7),
        ({}, {"architecture": "arm64"}, 105, BASE + 128 * MI),
        ({}, {"livenessProbe": EXEC, "readinessProbe": EXEC}, 105, BASE + 120 * MI),
        ({}, {"volumes": [{"name": "m", "downwardMetrics": {}}]}, 105, BASE + MI),
        ({}, {"volumes": [{"name": "d", "containerDisk": {"image": "x"}}]}, 105, BASE),
    ],
)
def test_each_part_of_a_request(domain, spec, cpu, memory):
    assert size_of(vm(size=None, domain=GUEST | domain, **spec)) == (cpu, memory)


def test_dedicated_cpus_with_an_even_total_and_a_hook():
    cpu = {"cores": 2, "dedicatedCpuPlacement": True, "isolateEmulatorThread": True}
    annotations = {
        "alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity": "",
        "hooks.kubevirt.io/hookSidecars": '[{"image": "hook"}]',
    }
    source = vm(size=None, domain=GUEST | {"cpu": cpu}, annotations=annotations)
    assert size_of(source) == (4215, 4 * GI + 396 * MI + PINNED_LOG + 64_000_000)


CONSOLE = {"type": "guest-console-log", "resources": {"requests": {"cpu": "12m"}}}


@pytest.mark.parametrize(
    ("config", "cpu", "memory"),
    [
        (kubevirt(), 105, BASE),
        (kubevirt(developerConfiguration={"cpuAllocationRatio": 4}), 255, BASE),
        (kubevirt(developerConfiguration={"memoryOvercommit": 200}), 105, BASE - 2 * GI),
        (kubevirt(cpuRequest="300m"), 305, BASE),
        (kubevirt(additionalGuestMemoryOverheadRatio="1.5"), 105, BASE + 150_995_000),
        (kubevirt(virtualMachineOptions={"disableSerialConsoleLog": {}}), 100, BASE - LOG),
        (kubevirt(supportContainerResources=[CONSOLE]), 112, BASE),
        (kubevirt("v1.9.0"), 105, BASE - 20 * MI),
        (kubevirt("v1.6.2"), 105, BASE - 20 * MI + PAGE_TABLES),
        (kubevirt("v1.4.0"), 105, BASE - 46 * MI + PAGE_TABLES),
    ],
)
def test_the_kubevirt_object(config, cpu, memory):
    assert size_of(vm(), config) == size_of([config, vm()]) == (cpu, memory)


@pytest.mark.parametrize(
    ("hard", "count"), [({"limits.memory": "18Gi"}, 2), ({"limits.cpu": "3045m"}, 3)]
)
def test_a_quota_on_limits_makes_kubevirt_set_them(hard, count):
    quota = {"kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": hard}}
    assert karl.Cluster(node("n1"), quota).capacity(vm()).replicas == count


def test_a_container_disk_without_image_volumes():
    config = kubevirt(developerConfiguration={"disabledFeatureGates": ["ImageVolume"]})
    source = vm(volumes=[{"name": "d", "containerDisk": {"image": "x"}}])
    assert size_of(source, config) == (106, BASE + 1_000_000)
    assert requests_of(source, config)["ephemeral-storage"] == 100_000_000


def test_a_binding_plugin_counts_once():
    plugin = {"computeResourceOverhead": {"requests": {"memory": "500Mi"}}, "sidecarImage": "x"}
    interfaces = [{"name": name, "binding": {"name": "p"}} for name in ("default", "second")]
    source = vm(domain={"devices": {"interfaces": interfaces}})
    assert size_of(source, kubevirt(network={"binding": {"p": plugin}})) == (105, BASE + 500 * MI)


@pytest.mark.parametrize(
    ("devices", "objects", "expected"),
    [
        ({"interfaces": [{"name": "default", "model": "e1000"}]}, [], {"kvm", "tun"}),
        ({"interfaces": [], "autoattachPodInterface": False}, [], {"kvm"}),
        ({"interfaces": []}, [], {"kvm", "tun", "vhost-net"}),
        ({}, [kubevirt(developerConfiguration={"useEmulation": True})], {"tun"}),
    ],
)
def test_devices(devices, objects, expected):
    requests = requests_of(vm(domain={"devices": devices}), *objects)
    assert {key.split("/")[1] for key in requests if key in DEVICES} == expected


def feature(policy):
    return {"domain": {"cpu": {"features": [{"name": "avx2", "policy": policy}]}}}


AVX2 = "cpu-feature.node.kubevirt.io/avx2"
OBSOLETE = "node-labeller.kubevirt.io/obsolete-host-model"
SKYLAKE = {"domain": {"cpu": {"model": "Skylake"}}}


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        (vm(), {}, {"kubevirt.io/schedulable": "false"}),
        (vm(), {}, {"kubevirt.io/schedulable": None}),
        (vm(), {}, {"kubernetes.io/arch": "arm64"}),
        (vm(), {}, {"machine-type.node.kubevirt.io/q35": None}),
        (vm(), {}, {OBSOLETE: "true"}),
        (vm(size="d1.small"), {}, {"kubevirt.io/cpumanager": "false"}),
        (vm(**SKYLAKE), {"cpu-model.node.kubevirt.io/Skylake": "true", OBSOLETE: "true"}, {}),
        (vm(**feature("require")), {AVX2: "true"}, {}),
        (vm(**feature("forbid")), {}, {AVX2: "true"}),
        (vm(domain={"machine": {"type": "pc"}}), {"machine-type.node.kubevirt.io/pc": "true"}, {}),
        ([kubevirt(machineType="pc"), vm()], {"machine-type.node.kubevirt.io/pc": "true"}, {}),
        ([kubevirt(cpuModel="EPYC"), vm()], {"cpu-model.node.kubevirt.io/EPYC": "true"}, {}),
        ([kubevirt(developerConfiguration={"nodeSelectors": {"a": "b"}}), vm()], {"a": "b"}, {}),
        ([kubevirt("v1.7.0"), vm(size="d1.small")], {"cpumanager": "true"}, {}),
    ],
)
def test_node_selectors(source, good, bad):
    cluster = karl.Cluster(node("good", labels=good), node("bad", labels=bad))
    assert cluster.explain(source).to_dict()["feasible"] == ["good"]


def test_suggest_does_not_offer_to_drop_what_kubevirt_adds():
    cluster = karl.Cluster(node("n1", labels={"kubevirt.io/schedulable": "false"}))
    assert "kubevirt.io/schedulable" in str(cluster.explain(vm()).to_dict()["rejected"])
    offers = cluster.suggest(vm()).to_dict()["suggestions"]
    assert "kubevirt.io" not in str(offers)


def test_each_of_its_own_node_terms_gains_the_test():
    nodes = [node("n1", "a", {OBSOLETE: "true"}), node("n2", "b"), node("n3", "c")]
    rules = "REQUIRE nodes(@name=n1) OR nodes(@name=n2)"
    assert karl.Cluster(nodes).explain(vm(), rules=rules).to_dict()["feasible"] == ["n2"]


def test_a_release_without_machine_type_labels_is_told_from_the_nodes():
    old = node("n1", labels={"machine-type.node.kubevirt.io/q35": None})
    assert karl.Cluster(old).place(vm()).ok


def test_a_cluster_with_no_trace_of_kubevirt_has_it_everywhere():
    cluster = karl.Cluster.generate(nodes_per_zone=2, capacity={"cpu": 8, "memory": "32Gi"})
    assert cluster.place(vm(size="d1.small", **SKYLAKE)).ok
    assert not cluster.place(vm(domain=GPU)).ok
    assert len(cluster.add(node("virt")).explain(vm()).to_dict()["feasible"]) == 1


@pytest.mark.parametrize(
    ("owner", "count"),
    [
        ({"runStrategy": "Halted"}, 0),
        ({"runStrategy": None}, 0),
        ({"runStrategy": None, "running": False}, 0),
        ({"runStrategy": None, "running": True}, 1),
        ({"runStrategy": "Manual"}, 1),
    ],
)
def test_halted_vms_have_no_pod(owner, count):
    assert len(pods_of(vm(owner=owner))) == count
    assert karl.Cluster(node("n1")).explain(vm(owner=owner)).to_dict()["feasible"] == ["n1"]


def test_labels():
    (pod,) = pods_of(vm("db.prod", labels={"tier": "db"}))
    assert pod["labels"] == {
        "tier": "db",
        "kubevirt.io": "virt-launcher",
        "kubevirt.io/created-by": "db.prod",
        "vm.kubevirt.io/name": "db",
        "vmi.kubevirt.io/id": "db.prod",
    }
    assert pods_of(vm(hostname="other"))[0]["labels"]["vm.kubevirt.io/name"] == "other"


def zonal_class(zone):
    terms = [{"matchLabelExpressions": [{"key": "topology.kubernetes.io/zone", "values": [zone]}]}]
    return {
        "kind": "StorageClass",
        "metadata": {"name": "zonal"},
        "provisioner": "example.com/disk",
        "volumeBindingMode": "WaitForFirstConsumer",
        "allowedTopologies": terms,
    }


def test_a_data_volume_becomes_a_claim():
    storage = {"storageClassName": "zonal", "resources": {"requests": {"storage": "1Gi"}}}
    source = vm(
        owner={"dataVolumeTemplates": [{"metadata": {"name": "root"}, "spec": {"pvc": storage}}]},
        volumes=[{"name": "disk", "dataVolume": {"name": "root"}}],
    )
    cluster = karl.Cluster(node("n1", "a"), node("n2", "b"), zonal_class("b"))
    placed = cluster.place(source)
    assert (placed.ok, [pod["node"] for pod in placed.pods]) == (True, ["n2"])
    pool = {
        "kind": "VirtualMachinePool",
        "metadata": {"name": "pool"},
        "spec": {"replicas": 2, "virtualMachineTemplate": source},
    }
    placed = cluster.add(node("n3", "b")).place(pool)
    assert (placed.ok, sorted(pod["node"] for pod in placed.pods)) == (True, ["n2", "n3"])


def test_a_vm_that_runs_already_is_not_counted_twice():
    owner = {"kind": "VirtualMachineInstance", "name": "vm", "controller": True}
    running = {
        "kind": "Pod",
        "metadata": {"name": "virt-launcher-vm-x7k2p", "ownerReferences": [owner]},
        "spec": {"nodeName": "n1", "containers": [{"resources": {"requests": {"memory": "17Gi"}}}]},
    }
    assert karl.Cluster(node("n1"), running).place(vm(size="u1.xlarge")).ok


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (vm(owner={"running": True}), "mutually exclusive"),
        (vm(owner={"runStrategy": "always"}), "runStrategy must be Always, "),
        (vm(owner={"instancetype": "u1.medium"}), "instancetype must be a mapping"),
        (vm(evictionStrategy="Migrate"), "evictionStrategy must be None, "),
        (vm(size=None, domain={"cpu": {"cores": -1}}), "cores must be a whole number"),
        (vm(size=None, domain={"cpu": 2}), "cpu must be a mapping"),
        (vm(size=None, domain={"memory": {"guest": "4GB"}}), "a quantity must be"),
        (vm(domain={"devices": {"gpus": [{}] * 257}}), "limit of 256 devices"),
        (vm(annotations={"hooks.kubevirt.io/hookSidecars": "[{"}), "a list in JSON"),
        (vm(networks="default"), "networks must be a list"),
        (vm(volumes=[{"dataVolume": {"name": 1}}]), "name must be a string"),
        ([kubevirt(developerConfiguration={"cpuAllocationRatio": "x"}), vm()], "a whole number"),
    ],
)
def test_bad_input(source, message):
    with pytest.raises(karl.KarlError, match=message):
        karl.Cluster(node("n1")).place(source)


def test_an_absurd_size_is_pending_and_does_not_overflow():
    domain = {
        "cpu": dict.fromkeys(("sockets", "cores", "threads"), 65536),
        "resources": {"requests": {"memory": "8Ei"}},
    }
    config = kubevirt(additionalGuestMemoryOverheadRatio="1e9")
    (pod,) = karl.Cluster(node("n1"), config).place(vm(size=None, domain=domain)).pods
    assert "Insufficient memory" in pod["message"]
