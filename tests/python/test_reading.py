"""Every kind of workload, and every kind of Python object that may hold one."""

import io
import json
import pickle
from types import MappingProxyType

import pytest
import yaml
from kubernetes import client

import karl
from support.manifests import deployment, pod

RULES = karl.parse("""
    SELECT nodes(node_pool=web)
    AVOID pods(my_app=web) on node
    TOLERATE taints(spot:NoExecute) seconds=5
    SPREAD pods(my_app=web) on zone maxSkew=2
""")
WEB = deployment(karl.compile(RULES, match_labels=True))
TEMPLATE = "spec/template/spec"
KINDS = [
    ("v1", "Pod", "spec"),
    ("v1", "PodTemplate", "template/spec"),
    ("v1", "ReplicationController", TEMPLATE),
    *(("apps/v1", kind, TEMPLATE) for kind in ("Deployment", "StatefulSet", "ReplicaSet")),
    ("apps/v1", "DaemonSet", TEMPLATE),
    ("batch/v1", "Job", TEMPLATE),
    ("batch/v1", "CronJob", f"spec/jobTemplate/{TEMPLATE}"),
    ("apps.openshift.io/v1", "DeploymentConfig", TEMPLATE),
    ("argoproj.io/v1alpha1", "Rollout", TEMPLATE),
    ("kubevirt.io/v1", "VirtualMachine", TEMPLATE),
    ("kubevirt.io/v1", "VirtualMachineInstance", "spec"),
    ("kubevirt.io/v1", "VirtualMachineInstanceReplicaSet", TEMPLATE),
    ("pool.kubevirt.io/v1alpha1", "VirtualMachinePool", f"spec/virtualMachineTemplate/{TEMPLATE}"),
]


def manifest_of(version, kind, path):
    value = {"metadata": {"labels": {"app": "own"}}, "spec": {"nodeSelector": {"a": "b"}}}
    for key in reversed(path.split("/")[:-1]):
        value = {key: value}
    metadata = {**value.get("metadata", {}), "name": "web", "namespace": "prod"}
    return {"apiVersion": version, "kind": kind, **value, "metadata": metadata}


def model_of(manifest, type_name):
    class Response:
        data = json.dumps(manifest)

    return client.ApiClient().deserialize(Response, type_name)


@pytest.mark.parametrize(("version", "kind", "path"), KINDS)
def test_each_kind_is_read(version, kind, path):
    [found] = karl.workloads(manifest_of(version, kind, path))
    assert (found.kind, found.namespace, found.name, found.at) == (kind, "prod", "web", f"/{path}")
    assert (found.labels, str(found.rules)) == ({"app": "own"}, "SELECT nodes(a=b)")


@pytest.mark.parametrize(("version", "kind", "path"), KINDS)
def test_each_kind_is_edited(version, kind, path):
    [step] = karl.patch(manifest_of(version, kind, path), "AVOID pods(self) on node")
    affinity = karl.affinity("AVOID pods(app=own) on node")
    assert step == {"op": "add", "path": f"/{path}/affinity", "value": affinity}


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(lambda: WEB, id="dict"),
        pytest.param(lambda: MappingProxyType(WEB), id="mapping"),
        pytest.param(lambda: [{"kind": "Service"}, None, WEB], id="list"),
        pytest.param(lambda: yaml.safe_load_all(yaml.dump(WEB)), id="generator"),
        pytest.param(lambda: io.StringIO(yaml.dump(WEB)), id="text file"),
        pytest.param(lambda: io.BytesIO(json.dumps(WEB).encode()), id="binary file"),
        pytest.param(lambda: json.dumps({"kind": "Service"}) + json.dumps(WEB), id="JSON stream"),
        pytest.param(lambda: model_of(WEB, "V1Deployment"), id="model"),
        pytest.param(lambda: model_of(WEB, "V1Deployment").to_dict(), id="to_dict"),
        pytest.param(lambda: model_of({"items": [WEB]}, "V1DeploymentList"), id="list model"),
        pytest.param(lambda: model_of({"items": [WEB]}, "V1DeploymentList").to_dict(), id="list"),
        pytest.param(lambda: model_of(WEB, "V1Deployment").spec.template, id="template model"),
        pytest.param(lambda: model_of(WEB, "V1Deployment").spec.template.spec, id="spec model"),
        pytest.param(
            lambda: model_of(WEB, "V1Deployment").spec.template.spec.to_dict(), id="spec to_dict"
        ),
    ],
)
def test_each_form_of_source(source):
    assert karl.decompile(source()) == RULES


def test_a_model_of_an_affinity():
    affinity = model_of(WEB, "V1Deployment").spec.template.spec.affinity
    for source in affinity, affinity.to_dict():
        assert str(karl.decompile(source)) == "AVOID pods(my_app=web) on node"


def test_editing_a_model_gives_a_dict_for_the_api():
    rule = "SELECT nodes(disk=ssd)"
    assert karl.apply(model_of(WEB, "V1Deployment"), rule) == karl.apply(WEB, rule) != WEB


def test_a_snake_case_dict_can_be_patched_but_not_edited():
    snake_case, rule = model_of(WEB, "V1Deployment").to_dict(), "SELECT nodes(disk=ssd)"
    assert karl.patch(snake_case, rule) == karl.patch(WEB, rule) != []
    with pytest.raises(karl.KarlError, match="snake"):
        karl.apply(snake_case, rule)


def test_editing_a_path_gives_text_and_leaves_the_file(tmp_path):
    path = tmp_path / "pod.yaml"
    path.write_text("nodeSelector:\n  a: b\n")
    assert karl.apply(path, "SELECT nodes(c=d)") == "nodeSelector:\n  a: b\n  c: d\n"
    assert path.read_text() == "nodeSelector:\n  a: b\n"


def test_an_edit_does_not_leak_through_a_shared_dict():
    shared = {"nodeSelector": {"a": "b"}}
    pods = [{**pod({}, name=name), "spec": shared} for name in ("one", "two")]
    one, two = karl.apply(pods, "SELECT nodes(c=d)", name="one")
    assert one["spec"] == {"nodeSelector": {"a": "b", "c": "d"}}
    assert two["spec"] == shared == {"nodeSelector": {"a": "b"}}


def test_a_patch_is_relative_to_the_item_of_a_list():
    both = {"kind": "List", "items": [pod({}, name="one"), pod({}, name="two")]}
    patch = karl.patch(both, "SELECT nodes(a=b)", name="two", format="merge")
    assert patch == {"spec": {"nodeSelector": {"a": "b"}}}


def test_a_bad_workload_does_not_hide_the_others(tmp_path):
    path = tmp_path / "pods.yaml"
    selectors = {"one": {"a": "b"}, "bad": {"a": 1}, "two": {"c": "d"}}
    path.write_text(yaml.dump_all(pod({"nodeSelector": v}, name=k) for k, v in selectors.items()))
    one, bad, two = karl.workloads(path)
    assert (str(one.rules), one.error) == ("SELECT nodes(a=b)", None)
    assert str(two.rules) == "SELECT nodes(c=d)"
    line = path.read_text().splitlines().index("    a: 1") + 1
    assert (bad.name, bad.error.file, bad.error.line) == ("bad", str(path), line)
    assert bad.error.path == "spec.nodeSelector.a"
    with pytest.raises(karl.KarlError, match="Pod/bad"):
        _ = bad.rules
    assert pickle.loads(pickle.dumps([one, bad])) == [one, bad]


@pytest.mark.parametrize(
    ("selector", "labels", "expected"),
    [
        ({"matchLabels": {"app": "web"}}, None, "app=web"),
        ({"matchExpressions": [{"key": "app", "operator": "Exists"}]}, None, "has app"),
        (None, None, "app=web, tier=front"),
        ({"matchLabels": {"app": "web"}}, {"given": "x"}, "given=x"),
    ],
)
def test_what_self_means(selector, labels, expected):
    manifest = deployment({})
    manifest["spec"]["selector"] = selector
    manifest["spec"]["template"]["metadata"]["labels"] |= {
        "tier": "front",
        "pod-template-hash": "h",
    }
    edited = karl.apply(manifest, "AVOID pods(self) on node", labels=labels)
    assert str(karl.decompile(edited)) == f"AVOID pods({expected}) on node"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("SELECT nodes(a=1); TOLERATE taints(k)", "TOLERATE taints(k); SELECT nodes(a=1)", True),
        ("AVOID pods(a=1, b in [2,3]) on node", "AVOID pods(b in [3,2], a in [1]) on node", True),
        ("SPREAD pods(*) on zone", "SPREAD pods(*) on zone nodeTaintsPolicy=Ignore", True),
        ("SPREAD pods(*) on zone", "SPREAD pods(*) on zone nodeAffinityPolicy=Honor", True),
        ("SPREAD pods(*) on zone", "SPREAD pods(*) on zone minDomains=1", True),
        ("SPREAD pods(*) on zone", "SPREAD pods(*) on zone nodeTaintsPolicy=Honor", False),
        ("SPREAD pods(*) on zone", "BALANCE pods(*) on zone", False),
        ("AVOID pods(a=1) on node", "AVOID pods(a=1) on node;" * 2, True),
        ("REQUIRE nodes(a=1)", "REQUIRE nodes(a=1);" * 2, True),
        ("REQUIRE nodes(a=1) or nodes(b=2)", "REQUIRE nodes(a=1) or nodes(b=2);" * 2, True),
        ("REQUIRE nodes(a=1) or nodes(b=2)", "REQUIRE nodes(b=2) or nodes(a=1)", True),
        ("REQUIRE pods(a=1) on node", "REQUIRE pods(a=1) on node;" * 2, False),
        ("PREFER nodes(a=1)", "PREFER nodes(a=1);" * 2, False),
        ("PREFER nodes(a=1)", "PREFER nodes(a=1) weight=99", False),
        ("AVOID nodes(a=1)", "REQUIRE nodes(a not in [1])", True),
        ("AVOID pods(*) on node", "AVOID pods(none) on node", False),
        ("AVOID pods(*) on node", "AVOID pods(*) on node namespaceSelector=(*)", False),
        ("TOLERATE taints(a)", "TOLERATE taints(a, a)", True),
        ("TOLERATE taints(a)", 'TOLERATE taints(a="")', False),
        (
            "TOLERATE taints(a:NoExecute, b:NoExecute)",
            "TOLERATE taints(b:NoExecute, a:NoExecute)",
            True,
        ),
        (
            "TOLERATE taints(a:NoExecute) seconds=5; TOLERATE taints(*)",
            "TOLERATE taints(*); TOLERATE taints(a:NoExecute) seconds=5",
            False,
        ),
        ("", {"affinity": {"podAffinity": {}}, "tolerations": []}, True),
        ("SELECT nodes(a=b)", "nodeSelector: {a: b}", True),
        ("SELECT nodes(a=b)", "nodeSelector: {a: c}", False),
        ("AVOID pods(self) on node", deployment(karl.compile("AVOID pods(app=web) on node")), True),
        (RULES, WEB, True),
    ],
)
def test_equivalence(first, second, expected):
    assert karl.equivalent(first, second) is expected
    assert karl.equivalent(second, first) is expected


@pytest.mark.parametrize(
    ("partial", "at"),
    [({"spec": {}}, "/spec"), ({"spec": {"template": {"spec": {}}}}, "/spec/template/spec")],
)
def test_part_of_an_object_without_its_kind(partial, at):
    assert karl.patch(partial, "SELECT nodes(a=b)") == [
        {"op": "add", "path": at, "value": {"nodeSelector": {"a": "b"}}}
    ]


def test_the_snake_case_of_a_deployment_spec():
    pod_spec = client.V1PodSpec(containers=[], node_selector={"a_b": "c"})
    spec = client.V1DeploymentSpec(selector={}, template=client.V1PodTemplateSpec(spec=pod_spec))
    assert str(karl.decompile(spec.to_dict())) == "SELECT nodes(a_b=c)"


def test_a_byte_order_mark_between_documents_is_named():
    with pytest.raises(karl.KarlError, match="byte order mark"):
        karl.workloads("kind: Pod\n---\n\ufeffkind: Pod\nspec: {}\n")


def test_the_kind_of_a_hand_made_model_shows_in_its_dict():
    template = client.V1PodTemplateSpec(spec=client.V1PodSpec(containers=[]))
    parts = {"selector": client.V1LabelSelector(), "template": template}
    job = client.V1JobSpec(template=template)
    models = [
        client.V1Pod(spec=template.spec),
        client.V1Deployment(spec=client.V1DeploymentSpec(**parts)),
        client.V1StatefulSet(spec=client.V1StatefulSetSpec(**parts)),
        client.V1DaemonSet(spec=client.V1DaemonSetSpec(**parts)),
        client.V1ReplicaSet(spec=client.V1ReplicaSetSpec(**parts)),
        client.V1ReplicationController(spec=client.V1ReplicationControllerSpec(template=template)),
        client.V1Job(spec=job),
        client.V1CronJob(
            spec=client.V1CronJobSpec(schedule="", job_template=client.V1JobTemplateSpec(spec=job))
        ),
    ]
    found = karl.workloads([model.to_dict() for model in models])
    assert [f"V1{each.kind}" for each in found] == [type(model).__name__ for model in models]


@pytest.mark.parametrize("at", ["/c/nodeSelector", "/c/affinity/podAntiAffinity"])
def test_at_may_not_lead_into_a_field(at):
    values = {"c": karl.compile("SELECT nodes(a=b); AVOID pods(a=b) on node")}
    with pytest.raises(karl.KarlError, match="point at the mapping that holds"):
        karl.apply(values, "SELECT nodes(c=d)", at=at)


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("Pod", {"containers": [], "nodeSelectorTerms": []}),
        ("Pod", {"containers": [], "antiAffinity": {}}),
        ("Pod", {"containers": [], "securityContext": {"nodeSelector": {}}}),
        ("Pod", {"containers": [{"resources": {"tolerations": []}}]}),
        ("Plan", {"targetTolerations": []}),
    ],
)
def test_placement_that_would_have_no_effect_is_refused(kind, spec):
    assert karl.workloads({"kind": kind, "spec": spec})[0].error.code == "unknown-field"


def test_a_mistyped_rule_is_not_taken_for_a_manifest():
    with pytest.raises(karl.KarlError, match=r'expected "\("'):
        karl.equivalent("AVOID pods[app=web] on node", "")


def test_replacing_a_block_scalar_leaves_the_next_line():
    edited = karl.apply("nodeSelector:\n  a: |-\n    c\n  # why\n", "SELECT nodes(a=b)")
    assert edited == "nodeSelector:\n  a: b\n  # why\n"
