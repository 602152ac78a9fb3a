"""`karl.diff`: which rules differ, and which workload became which."""

import json

import pytest

import karl

SSD, HDD = "SELECT nodes(disk=ssd)", "SELECT nodes(disk=hdd)"
NEAR = "PREFER nodes(a=b) weight=5"
FIVE, ANY = "TOLERATE taints(a:NoExecute) seconds=5", "TOLERATE taints(*:NoExecute) seconds=9"


def pod(rules="", name="web", **metadata):
    spec = karl.compile(rules) if isinstance(rules, str) else rules
    return {"kind": "Pod", "metadata": {"name": name, **metadata}, "spec": spec}


def brief(changes):
    return [
        (
            each.action,
            each.workload,
            *(f"-{r}" for r in each.removed),
            *(f"+{r}" for r in each.added),
        )
        for each in changes
    ]


RULES = [
    (f"{SSD}; SELECT nodes(a=b)", f"SELECT nodes(a=b); {HDD}", [SSD], [HDD]),
    ("REQUIRE nodes(a in [1,2]) or nodes(b=1)", "REQUIRE nodes(b=1) or nodes(a in [2,1])", [], []),
    (
        "REQUIRE nodes(a=1) or nodes(b=1)",
        "REQUIRE nodes(a=1)",
        ["REQUIRE nodes(a=1) or nodes(b=1)"],
        ["REQUIRE nodes(a=1)"],
    ),
    (NEAR, f"{NEAR}; {NEAR}", [], [NEAR]),
    (NEAR, NEAR.replace("5", "6"), [NEAR], [NEAR.replace("5", "6")]),
    ("TOLERATE taints(a, b)", "TOLERATE taints(b, c, a)", [], ["TOLERATE taints(c)"]),
    # The first that matches decides when the pod is evicted.
    (f"{FIVE}; {ANY}", f"{ANY}; {FIVE}", [FIVE], [FIVE]),
    (
        "AVOID pods(a=b) on node; SPREAD pods(a=b) on zone",
        "REPEL pods(a=b) on node; SPREAD pods(a=b) on zone nodeTaintsPolicy=Ignore",
        ["AVOID pods(a=b) on node"],
        ["REPEL pods(a=b) on node weight=100"],
    ),
]


@pytest.mark.parametrize(("old", "new", "removed", "added"), RULES)
def test_only_the_rules_that_differ_are_listed(old, new, removed, added):
    changes = [(each.removed, each.added) for each in karl.diff(pod(old), pod(new))]
    assert changes == ([(karl.Rules(removed), karl.Rules(added))] if removed or added else [])


def test_a_change_is_listed_exactly_when_the_placements_are_not_equivalent():
    pods = [pod(rules) for case in RULES for rules in case[:2]]
    for old in pods:
        for new in pods:
            assert (karl.diff(old, new) == []) == karl.equivalent(old, new)


def test_spelling_and_other_fields_are_no_change():
    rule = "AVOID pods(app=web) on node"
    respelt = karl.compile(rule, match_labels=True) | {"tolerations": [], "containers": [{}]}
    assert karl.diff(pod(rule), json.dumps(pod(respelt, labels={"affinity": "x"}))) == []


def test_the_rules_of_an_annotation_count():
    annotated = pod(annotations={"karl/rules": SSD})
    assert brief(karl.diff(pod(), annotated)) == [("update", "Pod/web", f"+{SSD}")]
    assert karl.diff(pod(SSD), annotated) == []


def test_workloads_come_and_go_with_their_rules():
    old = [pod(SSD, "a"), pod("", "plain"), pod(SSD, "kept")]
    new = [pod(SSD, "kept"), pod(HDD, "b"), pod("", "other")]
    assert brief(karl.diff(old, new)) == [
        ("create", "Pod/b", f"+{HDD}"),
        ("delete", "Pod/a", f"-{SSD}"),
    ]


def test_a_namespace_tells_workloads_apart_unless_it_is_left_out():
    assert karl.diff(pod(SSD), pod(SSD, namespace="a")) == []
    assert brief(karl.diff(pod(SSD, namespace="a"), pod(SSD, namespace="b"))) == [
        ("create", "b/Pod/web", f"+{SSD}"),
        ("delete", "a/Pod/web", f"-{SSD}"),
    ]


def test_namesakes_in_a_stream_pair_off_in_order():
    assert brief(karl.diff([pod(SSD), pod(HDD)], [pod(SSD), pod(SSD)])) == [
        ("update", "Pod/web", f"-{HDD}", f"+{SSD}")
    ]


def test_each_placement_of_an_object_is_compared_with_itself():
    old = {"kind": "Plan", "spec": {"targetNodeSelector": {"disk": "ssd"}}}
    new = {"kind": "Plan", "spec": {"convertorNodeSelector": {"disk": "ssd"}}}
    assert brief(karl.diff(old, new)) == [
        ("update", "Plan at target", f"-{SSD}"),
        ("update", "Plan at convertor", f"+{SSD}"),
    ]


def test_an_item_of_a_list_is_known_by_its_name():
    def grid(*groups):
        items = [{"name": n, "pod": karl.compile(r) | {"containers": []}} for n, r in groups]
        return {"kind": "Grid", "groups": items}

    old = grid(("hot", SSD), ("cold", HDD))
    assert karl.diff(old, grid(("cold", HDD), ("hot", SSD))) == []
    assert len(karl.diff(old, grid(("cold", SSD), ("hot", HDD)))) == 2


def test_a_faulty_placement_is_a_change_only_if_it_is_written_differently():
    faulty = pod({"nodeSelector": {"gpu": True}})
    assert karl.diff(faulty, faulty | {"status": {}}) == []
    (other,) = karl.diff(faulty, pod({"nodeSelector": {"gpu": False}}))
    assert (other.action, other.old_error.code) == ("unreadable", other.error.code)
    (broken,) = karl.diff(pod(SSD), faulty)
    assert brief([broken]) == [("unreadable", "Pod/web", f"-{SSD}")]
    assert (broken.old_error, broken.error.path) == (None, "spec.nodeSelector.gpu")
    (mended,) = karl.diff(faulty, pod(SSD))
    assert (str(mended.added), mended.error, mended.old_error.code) == (SSD, None, "invalid-field")


@pytest.mark.parametrize(
    ("template", "at"),
    [
        ("db: {podAntiAffinityPreset: X}", "/db/podAntiAffinityPreset"),
        ("kind: Pod\nspec: {nodeName: X}", "/spec/nodeName"),
        ("kind: ConfigMap\ndata:\n  v: |\n    nodeSelector: {a: X}\n", "/data/v/nodeSelector"),
        ("kind: ConfigMap\ndata:\n  v: |\n    a: b\n    ---\n    tolerations: X\n", "/data/v"),
        ("db:\n  affinity: |\n    {{ X }}\n", "/db/affinity"),
        (
            "kind: Kustomization\nspec: {patches: [{patch: 'affinity: {}', target: X}]}",
            "/spec/patches/0",
        ),
        ("- {op: add, path: /spec/template/spec/nodeSelector/a, value: X}", ""),
        ("kind: App\nparameters: [{name: db.nodeSelector.a, value: X}]", "/parameters/0"),
        ("apiVersion: kustomize.config.k8s.io/v1beta1\npatches: [{path: X}]", "/patches"),
        (
            "kind: Namespace\nmetadata: {annotations: {openshift.io/node-selector: a=X}}",
            "/metadata/annotations/openshift.io~1node-selector",
        ),
    ],
)
def test_what_is_no_rule_but_bears_on_placement_is_not_passed_over(template, at):
    old, new = template.replace("X", "soft"), template.replace("X", "hard")
    assert karl.diff(old, f"# the same\n{old}") == []
    for sides in [(old, new), (old, ""), ("", new)]:
        (change,) = karl.diff(*sides)
        assert (change.action, change.at) == ("unreadable", at)
        assert (change.error or change.old_error).line


@pytest.mark.parametrize(
    "manifest",
    [
        "kind: Service\nspec: {sessionAffinity: ClientIP}",
        "kind: Ingress\nmetadata: {annotations: {nginx.ingress.kubernetes.io/affinity: cookie}}",
        "kind: PersistentVolume\nspec: {nodeAffinity: {required: {}}}",
        "kind: CustomResourceDefinition\nspec: {properties: {affinity: {type: object}}}",
        "kind: Pod\nmetadata: {name: with-affinity}\nspec: {}\nstatus: {nodeName: a}",
        "kind: Kustomization\npatches: [{patch: 'replicas: 2'}]",
        "db: {podAffinityPreset: '', affinity: {}, tolerations: []}",
    ],
)
def test_other_affinities_and_blanks_are_no_placement(manifest):
    assert karl.diff("", manifest) == []


@pytest.mark.parametrize(
    "template",
    [
        "image: TAG\ndb: {nodeSelector: {disk: DISK}, affinity: null}",
        "kind: HelmRelease\nspec: {values: {image: TAG, db: {nodeSelector: {disk: DISK}}}}",
        "kind: Application\nspec:\n  source:\n    helm:\n      values: |\n"
        "        image: TAG\n        nodeSelector: {disk: DISK}\n",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a, labels: {b: TAG}}\n"
        "spec: {template: {spec: {nodeSelector: {disk: DISK}}}}",
    ],
)
def test_values_and_patches_are_read_as_rules(template):
    old = template.replace("DISK", "ssd")
    assert karl.diff(old, old.replace("TAG", "other")) == []
    (change,) = karl.diff(old, template.replace("DISK", "hdd"))
    assert (change.action, str(change.removed), str(change.added)) == ("update", SSD, HDD)
    assert change.error is None


def operated(group, kind, spec):
    return {"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": "db"}, "spec": spec}


def test_the_rules_that_an_operator_makes_count():
    def cluster(**affinity):
        return operated("postgresql.cnpg.io", "Cluster", {"affinity": affinity})

    assert karl.diff(cluster(), cluster(podAntiAffinityType="preferred")) == []
    (change,) = karl.diff(cluster(), cluster(podAntiAffinityType="required"))
    assert [str(rules).split()[0] for rules in (change.removed, change.added)] == ["REPEL", "AVOID"]


def test_an_operators_override_is_one_change():
    def cluster(rules):
        override = {"statefulSet": {"spec": {"template": {"spec": karl.compile(rules)}}}}
        return operated("rabbitmq.com", "RabbitmqCluster", {"override": override})

    assert [each[2:] for each in brief(karl.diff(cluster(SSD), cluster(HDD)))] == [
        (f"-{SSD}", f"+{HDD}")
    ]


def test_an_operators_setting_that_karl_does_not_model_is_not_passed_over():
    def cluster(zone):
        return operated("ceph.rook.io", "CephCluster", {"mon": {"zones": [{"name": zone}]}})

    assert karl.diff(cluster("a"), cluster("a")) == []
    changes = karl.diff(cluster("a"), cluster("b"))
    assert {(each.action, each.error.path) for each in changes} == {
        ("unreadable", "spec.mon.zones")
    }


PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {template: {spec: {%s}}}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PATCH % "", PATCH % "tolerations: []"),
        (PATCH % "nodeSelector: {a: ''}", PATCH % "nodeSelector: {a: null}"),
        (PATCH % "nodeSelector: {a: b}", PATCH % "nodeSelector: {a: b, $patch: replace}"),
        (PATCH % "", PATCH % "topologySpreadConstraints: [{topologyKey: a, maxSkew: 2}]"),
        ("db: {nodeSelector: {a: b}}", "db: {nodeSelector: {a: b, c: null}}"),
    ],
)
def test_what_takes_from_a_base_is_a_change_and_no_fault(old, new):
    assert karl.diff(new, new) == []
    (change,) = karl.diff(old, new)
    assert (change.action, change.error.code) == ("unreadable", "unsupported-rule")
    assert len(change.added) == 0


def test_files_are_compared_from_the_folder_that_they_share(tmp_path):
    def write(side, **overlays):
        for name, rules in overlays.items():
            path = tmp_path / side / name / "web.json"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(pod(rules)))
            yield path

    old, new = list(write("old", a=SSD, b=HDD)), list(write("new", b=SSD, a=HDD))
    assert [(each.old_file, each.file) for each in karl.diff(old, new)] == [
        (str(old[1]), str(new[0])),
        (str(old[0]), str(new[1])),
    ]


def test_a_source_that_cannot_be_parsed_is_an_error():
    with pytest.raises(karl.KarlError) as caught:
        karl.diff(pod(), "kind: [")
    assert caught.value.code == "invalid-document"


def test_changes_are_values():
    first, second = (karl.diff(pod(SSD), pod(HDD))[0] for _ in range(2))
    assert len({first, second}) == 1
    assert repr(first) == "<karl.Change update 'Pod/web': -1 +1>"
