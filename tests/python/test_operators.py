"""Operators' resources, and placement in other custom resources.

test_manifest_vectors.py runs the cases of reading and editing.
"""

import base64
import json

import jsonpatch
import pytest
import yaml

import karl
from support import ROOT
from support.manifests import as_in_lua, call_in_lua
from support.reviews import review

CASES = yaml.safe_load((ROOT / "tests/vectors/operators/simulation.yaml").read_text())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def objects_of(case):
    nodes = [
        {
            "kind": "Node",
            "metadata": {
                "name": name,
                "labels": {"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": zone},
            },
            "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110"}},
        }
        for name, zone in [("n1", "a"), ("n2", "a"), ("n3", "b")]
    ]
    lasting = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
    pods = [
        {
            "kind": "Pod",
            "metadata": {"name": f"old-{number}", "labels": pod["labels"]},
            "spec": {
                "nodeName": pod["node"],
                "containers": [{"name": "c", "resources": {"requests": {"cpu": pod["cpu"]}}}],
                "tolerations": [
                    {"key": f"node.kubernetes.io/{key}", **lasting}
                    for key in ("not-ready", "unreachable")
                ],
            },
        }
        for number, pod in enumerate(case.get("pods", []))
    ]
    return nodes + pods


def options_of(case):
    return {"assume": ["volumes"], **case.get("options", {})}


def check_deployment(case, report):
    assert {
        each["workload"]: [each["action"], each["ready"], each["pending"]]
        for each in report["workloads"]
    } == case["workloads"], case["name"]
    doubts = [note for note in report["notes"] if note["decisive"]]
    assert [note["code"] for note in doubts] == case.get("doubts", []), case["name"]
    assert "says" not in case or doubts[0]["message"].endswith(case["says"])
    all_run = all(pending == 0 for *_, pending in case["workloads"].values())
    assert (report["ok"], report["certain"]) == (all_run and not doubts, not doubts)


@each_case
def test_deploy(case):
    report = karl.Cluster(objects_of(case)).deploy(case["source"], **options_of(case))
    check_deployment(case, report.to_dict())
    if "requests" in case:
        pods = report.cluster.to_dict()["pods"]
        first = next(pod for pod in pods if pod["workload"] == next(iter(case["workloads"])))
        assert first["requests"] == case["requests"]


def test_deploy_in_lua(lua):
    calls = [[objects_of(case), "deploy", case["source"], options_of(case)] for case in CASES]
    stdin = "\n".join(map(json.dumps, calls))
    lines = lua.run(str(ROOT / "tests/support/call_whatif.lua"), stdin=stdin).splitlines()
    for case, line in zip(CASES, lines, strict=True):
        check_deployment(case, json.loads(line))


def faults(source, **options):
    return [each for each in karl.lint(source, **options) if each.severity != "note"]


@each_case
def test_lint_with_the_cluster(case):
    found = faults(case["source"], cluster=karl.Cluster(objects_of(case)))
    assert [[each.code, each.line] for each in found] == case.get("findings", [])


@each_case
def test_a_second_deployment_adds_no_pod(case):
    first = karl.Cluster(objects_of(case)).deploy(case["source"], **options_of(case))
    second = first.cluster.deploy(case["source"], **options_of(case))
    if "RayService" not in case["source"]:
        assert len(second.cluster.to_dict()["pods"]) == len(first.cluster.to_dict()["pods"])
    assert not second.ok


CEPH = """\
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: ceph, namespace: rook}
spec:
  labels: {mon: {team: a}}
  mgr: {count: 2}
  placement:
    all: {tolerations: [{key: storage, operator: Exists}]}
    cleanup: {}
"""


def test_workloads_have_their_counts_and_labels(lua):
    found = karl.workloads(CEPH)
    assert [(each.at.split("/")[-1], each.replicas) for each in found] == [
        ("all", None),
        ("mon", 3),
        ("mgr", 2),
        ("cleanup", None),
    ]
    assert found[1].labels == {"team": "a", "app": "rook-ceph-mon", "rook_cluster": "rook"}
    [in_lua] = call_in_lua(lua, "workloads", "text", [(CEPH.encode(),)])
    assert [each["labels"] for each in in_lua] == [as_in_lua(each.labels) for each in found]


def test_a_policy_passes_over_self_where_there_are_no_pods():
    policy = "FOR workloads(@kind=CephCluster)\nBALANCE pods(self) on zone\nTOLERATE taints(spot)"
    edited = karl.apply(CEPH, policy)
    rules = {each.at.split("/")[-1]: str(each.rules) for each in karl.workloads(edited)}
    assert rules["all"] == rules["cleanup"].replace("TOL", "TOLERATE taints(storage)\nTOL")
    assert "BALANCE pods(app=rook-ceph-mgr, rook_cluster=rook) on zone" in rules["mgr"]
    assert karl.apply(edited, policy) == edited
    assert faults(CEPH, rules="BALANCE pods(self) on zone") == []


def test_the_mode_default_counts_what_is_inherited():
    spread = karl.apply(CEPH, "SPREAD pods(a=b) on zone", at="/spec/placement/all")
    options = {"at": "/spec/placement/mon", "mode": "default"}
    assert karl.apply(spread, "BALANCE pods(self) on zone", **options) == spread


def test_a_fault_that_several_workloads_inherit_is_reported_once():
    [finding] = karl.lint(CEPH.replace("Exists", "Exist"))
    assert (finding.code, finding.line) == ("invalid-placement", 8)


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("{instances: many}", "spec.instances"),
        ("{storage: {size: big}}", "spec.storage.size"),
        ("{resources: {requests: {cpu: lots}}}", "spec.resources.requests.cpu"),
        ("{resources: [1]}", "spec.resources"),
        ("{inheritedMetadata: {labels: {a: 1}}}", "spec.inheritedMetadata.labels.a"),
        ("{affinity: {topologyKey: a b}}", "spec.affinity.topologyKey"),
    ],
)
def test_a_fault_beside_the_rules_has_its_place(spec, path):
    head = "apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}"
    source = f"{{{head}, spec: {spec}}}"
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster.generate().place(source)
    assert caught.value.path == path
    assert [each.path for each in faults(source)] == [path]


def test_what_has_no_count_is_tried_only_when_it_is_chosen():
    kafka = "{apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: k}, spec: {kafka: {}}}"
    cluster, at = karl.Cluster.generate(), "/spec/kafka/template/pod"
    with pytest.raises(karl.KarlError, match=f"left out.*Kafka/k at {at}"):
        cluster.place(kafka)
    assert not cluster.place(kafka, at=at).certain
    assert cluster.place(kafka, at=at, replicas=3).ok


def test_explain_says_how_to_choose_a_workload():
    with pytest.raises(karl.KarlError, match="CephCluster/ceph-mgr at /spec/placement/mgr"):
        karl.Cluster.generate().explain(CEPH)
    assert karl.Cluster.generate().explain(CEPH, at="/spec/placement/mgr").feasible


def test_one_object_has_a_limit_of_placements():
    groups = [{"groupName": f"g{number}"} for number in range(1001)]
    ray = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "spec": {"workerGroupSpecs": groups}}
    with pytest.raises(karl.KarlError, match="limit of 1,000 placements"):
        karl.workloads(ray)


@pytest.mark.parametrize(
    "shared",
    [
        lambda count: {"placement": {"all": {"tolerations": [{"key": "a"}] * (count // 2)}}},
        lambda count: {"labels": {"all": {f"a{number}": "b" for number in range(count)}}},
    ],
)
def test_what_workloads_share_has_a_limit(shared):
    ceph = {"apiVersion": "ceph.rook.io/v1", "kind": "CephCluster", "metadata": {"name": "c"}}
    assert karl.Cluster.generate(nodes_per_zone=3).place({**ceph, "spec": shared(998)}).ok
    with pytest.raises(karl.KarlError, match="limit of 1,000 values"):
        karl.Cluster.generate().place({**ceph, "spec": shared(1002)})


@pytest.mark.parametrize("rules", ["TOLERATE taints(a)", "FOR workloads(*)\nTOLERATE taints(a)"])
def test_an_edit_does_not_cut_a_node_pool_off_from_a_kafka_out_of_sight(rules):
    pool = (
        "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\n"
        "metadata: {name: p, labels: {strimzi.io/cluster: bus}}\nspec:\n  replicas: 3\n"
    )
    with pytest.raises(karl.KarlError, match='the Kafka "bus"') as caught:
        karl.apply(pool, rules)
    assert (caught.value.code, caught.value.line) == ("cannot-edit", 2)
    assert "tolerations" in karl.apply(pool + "  template: {pod: {}}\n", rules)


def test_a_change_of_the_operators_setting_is_a_change_of_rules():
    old = (ROOT / "examples/operators/postgres.yaml").read_text()
    [change] = karl.diff(old, old.replace("required", "preferred"))
    assert str(change.removed).startswith("AVOID pods(cnpg.io/cluster=orders")
    assert str(change.added).startswith("REPEL pods(cnpg.io/cluster=orders")


@pytest.mark.parametrize(
    ("group", "kind", "rules", "settings"),
    [
        ("acid.zalan.do", "postgresql", "REQUIRE nodes(has a)", {"numberOfInstances": 5}),
        ("postgresql.cnpg.io", "Cluster", "SELECT nodes(a=b)", {"affinity": {"topologyKey": "a"}}),
        ("postgresql.cnpg.io", "Pooler", "SELECT nodes(a=b)", {"instances": 2}),
        ("rabbitmq.com", "RabbitmqCluster", "SELECT nodes(a=b)", {"replicas": 3}),
    ],
)
def test_the_webhook_places_a_resource_and_leaves_its_settings(lua, group, kind, rules, settings):
    def admitted(new, old=None):
        script = 'io.write((require("karl.webhook").review(io.read("*a"))))'
        response = json.loads(lua.run("-e", script, stdin=json.dumps(review(new, old))))["response"]
        return jsonpatch.apply_patch(new, json.loads(base64.b64decode(response["patch"])))

    metadata = {"name": "db", "annotations": {"karl/rules": rules}}
    manifest = {"apiVersion": f"{group}/v1", "kind": kind, "metadata": metadata, "spec": {}}
    stored = admitted(manifest)
    assert stored["spec"] == karl.apply(manifest, rules)["spec"]
    changed = {**manifest, "spec": settings}
    assert admitted(changed, stored)["spec"] == karl.apply(changed, rules)["spec"]


def custom(spec, group="example.com"):
    return f"{{apiVersion: {group}/v1, kind: Thing, metadata: {{name: t}}, spec: {spec}}}"


TERMS = "{requiredDuringSchedulingIgnoredDuringExecution: [{topologykey: a}]}"


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("{nodeSelector: {gpu: true}}", "spec.nodeSelector.gpu"),
        ("{a: [{tolerations: [{key: a, effect: Never}]}]}", "spec.a[0].tolerations[0].effect"),
        (f"{{affinity: {{podAffinity: {TERMS}}}, nodeSelector: all()}}", "topologykey"),
        (f"{{affinity: {{key: a, advanced: {{podAntiAffinity: {TERMS}}}}}}}", "topologykey"),
        (
            "{topologySpreadConstraints: [{labelSelector: {}, whenUnsatisfiable: No}]}",
            "spec.topologySpreadConstraints[0]",
        ),
    ],
)
def test_lint_checks_what_has_the_shape_of_placement(spec, path):
    [finding] = karl.lint(custom(spec))
    assert finding.code == "invalid-placement"
    assert finding.path.endswith(path)
    assert karl.workloads(custom(spec)) == []
    assert karl.lint(custom(spec, "kyverno.io")) == []


@pytest.mark.parametrize(
    "spec",
    [
        "{nodeSelector: {matchLabels: {bgp: 'on'}}}",
        "{nodeSelector: {matchExpressions: [{key: a, operator: Exists}]}}",
        "{nodeSelector: {nodeSelectorTerms: []}}",
        "{nodeSelector: all()}",
        "{nodeSelector: [ssd]}",
        "{nodeSelector: {pool: '{{ pool }}'}}",
        "{nodeSelector: {pool: {{ pool }}}}",
        "{affinity: cookie}",
        "{affinity: {antiAffinityTopologyKey: none}}",
        "{affinity: {podAntiAffinity: soft}}",
        "{tolerations: [dedicated]}",
        "{tolerations: [{key: $(params.key)}]}",
        "{topologySpreadConstraints: [{maxSkew: 1, topologyKey: a}]}",
        "{volume: {accessModes: [], nodeAffinity: {required: {}}}}",
        "{nodeSelector: {a: b}, toleration: 5}",
    ],
)
def test_lint_leaves_lookalikes_alone(spec):
    assert karl.lint(custom(spec)) == []
    assert karl.lint(custom(spec), rules="AVOID pods(self) on node") == []
