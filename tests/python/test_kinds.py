"""What the kinds of storage and policy refuse, and that no value in any place does harm."""

import json

import pytest
import yaml

import karl
from support import ROOT
from support.objects import claim, node, stateful_set
from support.strangers import outcome, with_one_stranger

DB = stateful_set("db", 2, claim("data", "1Gi", of=None), cpu="500m")


def seed(name):
    objects = yaml.safe_load((ROOT / f"tests/fuzz/seeds/clusters/{name}.yaml").read_text())
    return [
        pytest.param(karl.Cluster(objects), each, id=f"{each['kind']}-{index}")
        for index, each in enumerate(objects)
        if each["kind"] != "Node"
    ]


@pytest.mark.parametrize(("cluster", "whole"), [*seed("storage"), *seed("policies")])
def test_each_value_in_each_place(cluster, whole):
    def ask(source):
        changed = cluster.add(source)
        return changed.place(DB).to_dict(), changed.drain("a").to_dict()

    assert not isinstance(outcome(ask, whole), str)
    for changed in with_one_stranger(whole):
        assert outcome(ask, changed) == outcome(ask, json.dumps(changed)), changed


def fit(args):
    return f"profiles: [{{pluginConfig: [{{name: NodeResourcesFit, args: {args}}}]}}]"


def spread(args):
    return f"profiles: [{{pluginConfig: [{{name: PodTopologySpread, args: {args}}}]}}]"


# A kind, its fields with a caret before the fault, and what the error says.
FAULTS = [
    (
        "StorageClass",
        "provisioner: d\nvolumeBindingMode: ^Wait",
        "Immediate or WaitForFirstConsumer",
    ),
    ("StorageClass", "provisioner: ^5", "provisioner must be a string"),
    (
        "StorageClass",
        "provisioner: d\nallowedTopologies: [^zone]",
        "a mapping with matchLabelExpressions",
    ),
    ("PersistentVolume", "spec: {capacity: ^10Gi}", "a mapping with storage"),
    ("PersistentVolume", "spec: {capacity: {storage: ^10GB}}", "10GB"),
    ("PersistentVolume", "spec: {nodeAffinity: ^[]}", "nodeAffinity must be a mapping"),
    ("PersistentVolume", "spec: {nodeAffinity: {required: ^5}}", "must be a mapping"),
    (
        "PersistentVolumeClaim",
        "spec: {accessModes: [^RWO]}",
        "an access mode must be ReadWriteOnce,",
    ),
    ("PersistentVolumeClaim", "spec: {accessModes: ^ReadWriteOnce}", "accessModes must be a list"),
    ("PersistentVolumeClaim", "spec: {resources: ^10Gi}", "resources must be a mapping"),
    ("PersistentVolumeClaim", "spec: {volumeMode: ^block}", "Filesystem or Block"),
    (
        "CSINode",
        "spec: {drivers: [{allocatable: {count: ^-1}}]}",
        "count must be a whole number from 0",
    ),
    ("CSINode", "spec: {drivers: [{allocatable: ^25}]}", "a mapping with count"),
    ("CSIDriver", 'spec: {storageCapacity: ^"true"}', "true or false"),
    ("CSIStorageCapacity", "capacity: ^lots", "lots"),
    ("VolumeAttachment", "spec: {source: ^pv}", "a mapping with persistentVolumeName"),
    ("PriorityClass", "value: ^3000000000", "value must be a whole number"),
    ("PriorityClass", "preemptionPolicy: ^never", "PreemptLowerPriority or Never"),
    ("RuntimeClass", "overhead: ^250m", "a mapping with podFixed"),
    ("DeviceClass", "spec: {extendedResourceName: ^[]}", "must be a string"),
    (
        "LimitRange",
        "spec: {limits: [{type: ^container}]}",
        "Container, Pod or PersistentVolumeClaim",
    ),
    ("LimitRange", "spec: {limits: [^{max: {cpu: 1}}]}", "needs a type"),
    ("ResourceQuota", "spec: {hard: {cpu: ^many}}", "many"),
    ("ResourceQuota", "spec: {scopes: [^Best]}", "a scope must be Terminating,"),
    ("ResourceQuota", "spec: ^[]", "expected a mapping"),
    ("KubeSchedulerConfiguration", "profiles: [^default]", "a profile must be a mapping"),
    (
        "KubeSchedulerConfiguration",
        "profiles: [{plugins: {score: {enabled: [^{weight: 1}]}}}]",
        "needs a name",
    ),
    ("KubeSchedulerConfiguration", fit("{scoringStrategy: {type: ^Most}}"), "MostAllocated"),
    (
        "KubeSchedulerConfiguration",
        fit("{scoringStrategy: ^{type: RequestedToCapacityRatio}}"),
        "needs requestedToCapacityRatio.shape",
    ),
    (
        "KubeSchedulerConfiguration",
        fit("{scoringStrategy: {requestedToCapacityRatio: {shape: [{}, ^{}]}}}"),
        "must rise",
    ),
    ("KubeSchedulerConfiguration", spread("{defaultConstraints: ^[{}]}"), "defaultingType: List"),
]


@pytest.mark.parametrize(("kind", "fields", "why"), FAULTS)
def test_an_error_says_where_and_why(kind, fields, why):
    text = f"kind: {kind}\nmetadata: {{name: x}}\n{fields}\n"
    lines = text[: text.index("^")].split("\n")
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(node("a1"), text.replace("^", ""))
    assert why in caught.value.message
    assert (caught.value.line, caught.value.column) == (len(lines), len(lines[-1]) + 1)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("{kind: StorageClass, metadata: {name: x}}", "needs a provisioner"),
        ("{kind: PriorityClass, value: 1}", "needs a metadata.name"),
        (
            "{kind: StorageClass, provisioner: d, metadata: {name: x, annotations: "
            "{storageclass.kubernetes.io/is-default-class: true}}}",
            "is-default-class must be a string",
        ),
        (
            "{kind: Namespace, metadata: {name: x, annotations: "
            "{openshift.io/node-selector: {a: b}}}}",
            "node-selector must be a string",
        ),
    ],
)
def test_what_the_api_server_would_refuse_is_not_misread(text, why):
    with pytest.raises(karl.KarlError, match=why):
        karl.Cluster(node("a1"), text)
