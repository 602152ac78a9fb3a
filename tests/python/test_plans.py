"""The VMs and convertor pods of a Forklift Plan."""

import json
from operator import itemgetter

import pytest

import karl
from support.command_line import run
from support.virt import amounts, node, plan, vsphere

MI = 2**20
LOG = 35_000_000


def launcher(cpus, mebibytes):
    return 100 * cpus + 5, (mebibytes + 280 + 8 * cpus) * MI + LOG


def pods_of(source, *objects, **options):
    placed = karl.Cluster(node("n1"), node("n2"), *objects).place(source, **options)
    return {pod["name"]: pod for pod in placed.cluster.to_dict()["pods"]}


def sizes_of(source, *objects, **options):
    return {
        name: itemgetter("cpu", "memory")(amounts(pod["requests"]))
        for name, pod in pods_of(source, *objects, **options).items()
    }


def codes(source, **options):
    return [finding.code for finding in karl.lint(source, **options)]


INVENTORY = [
    vsphere("web"),
    vsphere("SQL_01", 8, 16384, path="/dc/vm/SQL_01"),
    vsphere("old", state="poweredOff"),
    vsphere("win", tpmEnabled=True),
]
OVIRT = {"cpuSockets": 2, "cpuCores": 2, "cpuThreads": 1, "memory": 2**33, "status": "up"}


def test_each_vm_has_its_own_size_and_power_state():
    assert sizes_of(plan("web", {"id": "vm-SQL_01"}, "old", "win"), inventory=INVENTORY) == {
        "web": launcher(2, 4096),
        "sql-01": launcher(8, 16384),
        "win": launcher(2, 4096 + 53),
    }


def test_an_inventory_is_read_like_any_source(tmp_path):
    path = tmp_path / "inventory.json"
    path.write_text(json.dumps(INVENTORY))
    for inventory in (path, path.read_text()):
        sizes = sizes_of(plan("/dc/vm/SQL_01"), inventory=inventory)
        assert sizes == {"sql-01": launcher(8, 16384)}


def test_ovirt():
    inventory = [
        OVIRT | {"id": "1", "name": "a"},
        OVIRT | {"id": "2", "name": "b", "status": "down"},
    ]
    assert sizes_of(plan("a", "b"), inventory=inventory) == {"a": launcher(4, 8192)}
    assert pods_of(plan("a", "b"), inventory=inventory, at="convertor") == {}


def test_only_the_vms_that_need_a_kind_of_node_ask_for_it():
    inventory = [
        OVIRT | {"name": "a"},
        OVIRT | {"name": "pinned", "cpuPinningPolicy": "dedicated"},
        OVIRT | {"name": "modelled", "customCpuModel": "EPYC"},
        OVIRT | {"name": "b"},
    ]
    cluster = karl.Cluster(node("n1", labels={"kubevirt.io/cpumanager": "false"}))
    placed = cluster.place(plan("a", "pinned", "modelled", "b"), inventory=inventory)
    assert [pod["node"] for pod in placed.pods] == ["n1", None, None, "n1"]


@pytest.mark.parametrize(
    ("own", "of_plan", "running"),
    [
        (None, "on", ["old", "web"]),
        (None, "off", []),
        (None, "auto", ["web"]),
        ("auto", "off", ["web"]),
        ("on", "off", ["old", "web"]),
    ],
)
def test_target_power_state(own, of_plan, running):
    items = [{"name": name, "targetPowerState": own} for name in ("web", "old")]
    assert sorted(pods_of(plan(*items, targetPowerState=of_plan), inventory=INVENTORY)) == running


def test_an_instancetype_replaces_the_size():
    own = {
        "kind": "VirtualMachineInstancetype",
        "metadata": {"name": "u1.small", "namespace": "vms"},
        "spec": {"cpu": {"guest": 3}, "memory": {"guest": "1Gi"}},
    }
    source = plan(
        {"name": "web", "instanceType": "u1.large"}, {"name": "SQL_01", "instanceType": "u1.small"}
    )
    expected = {"web": launcher(2, 8192), "sql-01": launcher(3, 1024)}
    assert sizes_of(source, own, inventory=INVENTORY) == expected


def test_sixty_vms_do_not_fit_one_small_node():
    inventory = [vsphere(f"app-{i}") for i in range(60)]
    placed = karl.Cluster.generate(nodes_per_zone=1, capacity={"cpu": 8, "memory": "32Gi"}).place(
        plan(*(each["name"] for each in inventory)), inventory=inventory
    )
    assert (len(placed.running), placed.certain) == (7, True)


@pytest.mark.parametrize(
    ("options", "certain"),
    [
        ({}, False),
        ({"inventory": {"message": "no VMs"}}, False),
        ({"inventory": [vsphere("web")]}, False),
        ({"inventory": [vsphere("web")], "requests": {"memory": "1Gi"}}, True),
        ({"inventory": INVENTORY}, True),
    ],
)
def test_without_a_size_the_answer_is_not_certain(options, certain):
    placed = karl.Cluster(node("n1")).place(plan("web", "win"), **options)
    assert (placed.ok, placed.certain) == (certain, certain)


@pytest.mark.parametrize(
    ("name", "cleaned"),
    [
        ("SQL_01", "sql-01"),
        ("Web_01 (Prod)", "web-01-prod"),
        ("a--b.c", "a--b.c"),
        ("A--b", "a-b"),
        ("-a_.._b+/c\\d*-", "a.b-c-d"),
        ("Zürich", "zrich"),
        ("A" * 62 + "_b", "a" * 62),
        ("A" * 70, "a" * 63),
        ("(!)", "vm-xxxx"),
    ],
)
def test_names_are_cleaned(name, cleaned):
    assert pods_of(plan(name))[cleaned]["labels"]["app"] == cleaned


def test_names_that_clash_are_told_apart():
    labels = [pod["labels"]["app"] for pod in pods_of(plan("A_1", "a 1")).values()]
    assert labels == ["a-1", "a-1-0"]


def test_forklift_overwrites_only_app():
    source = plan({"id": "vm-1", "targetName": "new"}, targetLabels={"app": "x", "plan": "mine"})
    labels = pods_of(source)["new"]["labels"]
    assert {key: labels[key] for key in labels if "kubevirt" not in key} == {
        "app": "new",
        "plan": "mine",
    }


@pytest.mark.parametrize(
    ("source", "inventory", "message"),
    [
        (plan({"name": "a", "targetName": "A"}), None, "targetName must be lower-case"),
        (plan("a", {"name": "b", "targetName": "a"}), None, 'another VM of the Plan is named "a"'),
        (plan(5), None, "a VM of a Plan must be a mapping"),
        (plan("a", targetPowerState="up"), None, "targetPowerState must be auto, on or off"),
        (plan("a"), [vsphere("a"), vsphere("a", id="2")], 'several VMs named "a"'),
        (plan("a"), [vsphere("a"), vsphere("a")], 'has the VM "vm-a" twice'),
        (plan("a"), [vsphere("a", "two")], "cpuCount must be a whole number"),
        (plan("a"), [OVIRT | {"id": "1", "cpuCores": -1}], "cpuCores must be a whole number"),
        (plan("a"), [node("n1")], "needs an id or a name"),
    ],
)
def test_bad_input(source, inventory, message):
    with pytest.raises(karl.KarlError, match=message):
        karl.Cluster(node("n1")).place(source, inventory=inventory)


def test_convertors():
    source = plan("web", "old", convertorLabels={"plan": "mine", "forklift.app": "x"})
    pods = pods_of(source, inventory=INVENTORY, at="convertor")
    assert {name: pod["node"] for name, pod in pods.items()} == {
        "web-convertor": "n1",
        "old-convertor": "n2",
    }
    pod = pods["web-convertor"]
    assert pod["requests"] == {"cpu": "1", "memory": "1Gi", "devices.kubevirt.io/kvm": "1"}
    assert (
        pod["labels"].items()
        >= {
            "forklift.app": "virt-v2v",
            "plan": "mine",
            "plan-name": "wave",
            "vmID": "vm-web",
        }.items()
    )
    assert pods_of(plan("web", skipGuestConversion=True), at="convertor") == {}


@pytest.mark.parametrize(
    ("spec", "nodes"), [({}, ["big", "small"]), ({"convertorAffinity": {}}, ["big", "big"])]
)
def test_any_convertor_affinity_replaces_the_default(spec, nodes):
    cluster = karl.Cluster(node("big", cpu="64", memory="256Gi"), node("small", cpu="4"))
    placed = cluster.place(plan("a", "b", **spec), at="convertor")
    assert (placed.ok, [pod["node"] for pod in placed.pods]) == (True, nodes)


def test_convertors_take_no_room_from_the_vms():
    converted = karl.Cluster(node("n1", memory="5Gi")).place(plan("web"), at="convertor")
    assert converted.ok
    assert converted.cluster.place(plan("web"), inventory=INVENTORY).ok


@pytest.mark.parametrize(
    ("source", "rule", "expected"),
    [
        (plan("SQL_01"), "app=SQL_01", ["forklift-renamed-vm"]),
        (plan("SQL_01"), "vm.kubevirt.io/name in [x,SQL_01]", ["forklift-renamed-vm"]),
        (plan({"name": "a", "targetName": "b"}), "app=a", ["forklift-renamed-vm"]),
        (plan({"name": "a", "targetName": "b"}, {"name": "c", "targetName": "a"}), "app=a", []),
        (plan("SQL_01"), "app=sql-01", []),
        (plan("a", targetLabels={"app": "erp"}), "app=erp", ["forklift-reserved-label"]),
        (plan("a", targetLabels={"plan": "erp"}), "plan=erp", []),
        (plan("a"), "plan-name=wave", ["forklift-reserved-label"]),
        (plan("a"), "plan-name=wave, forklift.app=virt-v2v", []),
    ],
)
def test_lint(source, rule, expected):
    assert codes(source, rules=f"AVOID pods({rule}) on node", at="target") == expected


def test_lint_learns_old_names_from_the_inventory():
    options = {"rules": "AVOID pods(app=SQL_01) on node", "at": "target"}
    assert codes(plan({"id": "vm-SQL_01"}), **options) == []
    (finding,) = karl.lint(plan({"id": "vm-SQL_01"}), inventory=INVENTORY, **options)
    assert finding.hint == "select app=sql-01"


def test_the_command_takes_an_inventory(tmp_path):
    files = {"cluster": node("n1"), "plan": plan({"id": "vm-SQL_01"}), "inventory": INVENTORY}
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    given = ["plan.json", "--inventory", "inventory.json", "--cluster", "cluster.json"]
    report = json.loads(run("place", *given, "-o", "json", cwd=tmp_path).out)
    assert (report["ok"], report["pods"][0]["name"]) == (True, "sql-01")
    linted = run("lint", *given, "--rules", "AVOID pods(app=SQL_01) on node", cwd=tmp_path)
    assert "forklift-renamed-vm" in linted.out
