"""What a snapshot keeps of a cluster. tests/real/test_snapshot.py runs the command."""

import json

import pytest

import karl
from karl import _core
from support.recordings import FOLDER, read
from support.scheduler import node, pod
from support.snapshots import (
    KINDS,
    SECRET,
    answers,
    dump_commands,
    dump_of,
    snapshot_of,
    with_secrets,
)
from support.virt import kubevirt, plan, vm


def check_same_answers(path):
    scenarios = read(path)
    assert scenarios
    for scenario in scenarios:
        objects = [with_secrets(each) for each in scenario["objects"]]
        cut = snapshot_of(objects)
        assert SECRET not in cut, scenario["name"]
        profiles = [each for each in objects if each["kind"] == "KubeSchedulerConfiguration"]
        manifests = [scenario["pod"]] if "pod" in scenario else scenario["deploy"] or []
        full = answers(karl.Cluster(profiles, dump_of(objects)), manifests)
        assert answers(karl.Cluster(profiles, cut), manifests) == full, scenario["name"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.jsonl.gz")), ids=lambda path: path.name)
def test_it_gives_the_same_answers_and_holds_no_secret(path):
    check_same_answers(path)


def test_so_it_does_for_the_shared_recordings(shared):
    for path in sorted(shared.glob("kube/*.jsonl.gz")):
        check_same_answers(path)


def test_it_is_a_plain_list_of_what_is_read():
    web = with_secrets(pod("web", "AVOID pods(self) on node", nodeName="n1"))
    web["metadata"]["managedFields"] = [{"manager": "kubectl"}]
    whole = json.loads(snapshot_of([node("n1"), web]))
    assert sorted(each["kind"] for each in whole["items"]) == ["ConfigMap", "Node", "Pod"]
    [kept] = [each for each in whole["items"] if each["kind"] == "Pod"]
    assert (whole["kind"], kept["apiVersion"]) == ("List", "v1")
    assert kept["spec"]["affinity"] == web["spec"]["affinity"]
    assert not kept["metadata"].get("annotations")
    assert "managedFields" not in kept["metadata"]
    assert kept["spec"]["containers"][0].keys() <= {"name", "image", "resources"}


@pytest.mark.parametrize(
    "spec",
    [
        {"schedulingGates": [{"name": "example.com/later"}]},
        {"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]},
        {"schedulerName": "other"},
        {
            "volumes": [
                {"name": "disk", "rbd": {"monitors": ["m"], "image": "i", "keyring": SECRET}}
            ]
        },
    ],
)
def test_what_the_recordings_lack_counts_too(spec):
    objects = [pod("web", **spec), node("n1")]
    cut = snapshot_of(objects)
    assert SECRET not in cut
    assert answers(karl.Cluster(cut), []) == answers(karl.Cluster(dump_of(objects)), [])


def test_of_a_pods_messages_only_the_schedulers_is_kept():
    conditions = [
        {"type": "example.com/healthy", "status": "False", "message": SECRET},
        {"message": "no room", "type": "PodScheduled", "status": "False"},
        {"message": SECRET},
    ]
    cut = snapshot_of([node("n1"), pod("web") | {"status": {"conditions": conditions}}])
    assert SECRET not in cut
    assert karl.Cluster(cut).explain("web").recorded == "no room"


def test_text_where_a_mapping_belongs_is_redacted():
    items = _core.cluster_snapshot("Pod", json.dumps({"items": [{"spec": [SECRET, "", 1]}]}))
    assert json.loads(items[1:])["spec"] == ["redacted", "", 1]


def test_it_remembers_the_kinds_that_were_not_listed():
    cut = snapshot_of([node("n1")], unlisted_kinds=["Service", "ReplicaSet"])
    for source in (cut, json.loads(cut)):
        notes = karl.Cluster(source).to_dict()["notes"]
        assert {(note["code"], note["message"].split()[0]) for note in notes} == {
            ("unlisted-kind", "services"),
            ("unlisted-kind", "replicasets"),
        }


def test_a_first_item_that_was_edited_badly_is_refused():
    whole = json.loads(snapshot_of([node("n1")]))
    whole["items"][0]["data"]["unlistedKinds"] = ["Service"]
    with pytest.raises(karl.KarlError, match="unlistedKinds must be a string"):
        karl.Cluster(whole)


def test_one_that_is_cut_short_is_refused():
    cut = snapshot_of([node("n1"), node("n2")])
    with pytest.raises(karl.KarlError):
        karl.Cluster(cut[: cut.rindex(",\n")])


@pytest.mark.parametrize(
    "page",
    ["", "[]", "{", '{"a" 1}', '{"a": ?}', '{"items": [{} {}]}', '{"items": [?]}', '{"items": []'],
)
def test_a_damaged_page_is_refused_and_not_quoted(page):
    with pytest.raises(karl.KarlError) as raised:
        _core.cluster_snapshot("Pod", f'{page}"{SECRET}"')
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(("kind", "page"), [("Secret", "{}"), (1, "{}"), ("Pod", 1)])
def test_bad_arguments(kind, page):
    with pytest.raises(karl.KarlError) as raised:
        _core.cluster_snapshot(kind, page)
    assert raised.value.code == "invalid-argument"


def test_the_manuals_dump_names_every_kind():
    names = [name for command in dump_commands() for name in command[-1].split(",")]
    assert sorted(name.partition(".")[0] for name in names) == sorted(k.resource for k in KINDS)


def test_it_keeps_a_storage_maps_shared_destinations():
    modes = [{"storageClass": "a"}, {"storageClass": "b", "accessMode": "ReadWriteOnce"}]
    spec = {"map": [{"destination": each} for each in modes]}
    disks = {"kind": "StorageMap", "metadata": {"name": "disks"}, "spec": spec}
    kept = snapshot_of([node("n1"), node("n2"), kubevirt(evictionStrategy="LiveMigrate"), disks])
    source = plan({"name": "db", "instanceType": "u1.nano"}, map={"storage": {"name": "disks"}})
    report = karl.Cluster(kept).place(source).cluster.drain(each="node")
    assert [note["code"] for note in report.notes if note["decisive"]] == ["virtual-machine"]


def test_it_keeps_what_vms_depend_on():
    config = kubevirt("v1.5.0", developerConfiguration={"cpuAllocationRatio": 2})
    size = {"cpu": {"guest": 4}, "memory": {"guest": "1Gi"}, "gpus": [{"deviceName": "a.b/gpu"}]}
    big = {"kind": "VirtualMachineClusterInstancetype", "metadata": {"name": "big"}, "spec": size}
    stored = vm("db", volumes=[{"cloudInitNoCloud": {"userData": SECRET}}])
    objects = [node("n1"), config, big, stored]
    kept = snapshot_of(objects)
    full, cut = (karl.Cluster(each).place(vm(size="big")) for each in (dump_of(objects), kept))
    assert cut.cluster.to_dict()["pods"] == full.cluster.to_dict()["pods"]
    assert cut.cluster.to_dict()["pods"][0]["requests"]["cpu"] == "2005m"
    assert SECRET not in kept
