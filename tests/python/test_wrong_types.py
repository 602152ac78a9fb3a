"""Any value may stand anywhere. karl then answers or refuses, and alike for data and for text."""

import json

import pytest

import karl
from support.reviews import deployment
from support.strangers import outcome, with_one_stranger

RULES = """
SELECT nodes(disk=ssd); REQUIRE nodes(has a) or nodes(@name=n); PREFER nodes(b > 1)
AVOID pods(self) on node namespaceSelector=(has team); REPEL pods(a in [b]) on zone
SPREAD pods(self) on zone matchLabelKeys=[rev]; TOLERATE taints(k:NoExecute) seconds=5
"""
CONTAINER = {"image": "i", "ports": [{"hostPort": 80}], "resources": {"requests": {"cpu": 1}}}
WEB = karl.apply(deployment(None, containers=[CONTAINER], initContainers=[CONTAINER]), RULES)
WEB["spec"]["strategy"] = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "50%"}}
OWNER = {"kind": "ReplicaSet", "name": "web-1", "controller": True}
POD = {
    "kind": "Pod",
    "metadata": {"name": "p", "uid": "1", "labels": {"rev": "1"}, "ownerReferences": [OWNER]},
    "spec": WEB["spec"]["template"]["spec"] | {"nodeName": "n"},
    "status": {"phase": "Running"},
}
NODE = {
    "kind": "Node",
    "metadata": {"name": "n", "labels": {"disk": "ssd"}},
    "spec": {"unschedulable": False, "taints": [{"key": "k", "effect": "NoExecute"}]},
    "status": {"allocatable": {"cpu": "2"}, "images": [{"names": ["i"], "sizeBytes": 1}]},
}
DUMP = {"kind": "List", "items": [NODE, POD]}
CLUSTER = karl.Cluster.generate()
EDIT = "SELECT nodes(disk=ssd); REQUIRE nodes(has a); SPREAD pods(self) on zone maxSkew=2"

ON_A_MANIFEST = {
    "decompile": lambda source: karl.decompile(source),
    "diff": lambda source: karl.diff(source, source),
    "add": lambda source: karl.patch(source, EDIT),
    "replace": lambda source: karl.patch(source, EDIT, mode="replace", format="merge"),
    "remove": lambda source: karl.patch(source, RULES, mode="remove"),
    "lint": lambda source: sorted(each.code for each in karl.lint(source, cluster=CLUSTER)),
    "rollout": lambda source: CLUSTER.rollout(source, old=WEB).to_dict(),
}
ON_A_DUMP = {
    "violations": lambda source: karl.Cluster(source).violations().to_dict(),
    "drain": lambda source: karl.Cluster(source).drain(each="node").to_dict(),
    "explain": lambda source: karl.Cluster(source).explain(WEB).to_dict(),
}


@pytest.mark.parametrize(
    ("whole", "function"),
    [
        *(pytest.param(WEB, each, id=name) for name, each in ON_A_MANIFEST.items()),
        *(pytest.param(DUMP, each, id=name) for name, each in ON_A_DUMP.items()),
    ],
)
def test_each_value_in_each_place(whole, function):
    assert not isinstance(outcome(function, whole), str)
    for changed in with_one_stranger(whole):
        assert outcome(function, changed) == outcome(function, json.dumps(changed)), changed
