"""Placement in Helm values: alone, in the objects that carry them, and in strings of YAML."""

import json
import textwrap
from pathlib import Path
from typing import Any

import pytest
import yaml

import karl
from support.lua import Lua

FAULTY = "web:\n  replicaCount: 2\n  nodeSelector:\n    gpu: true\n"
SOUND = "# Front.\nweb:\n  tolerations: []  # none yet\n\n  nodeSelector:\n    pool: web\nx: a\n"
ARGO = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\n"
# The text above the values, their indentation, and the pointer to them.
CARRIERS = {
    "alone": ("", 0, ""),
    "HelmRelease": (
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  values:\n",
        4,
        "/spec/values",
    ),
    "valuesObject": (
        ARGO + "spec:\n  source:\n    helm:\n      valuesObject:\n",
        8,
        "/spec/source/helm/valuesObject",
    ),
    "a string": (
        ARGO + "spec:\n  sources:\n  - ref: other\n  - helm:\n      values: |  # kept\n",
        8,
        "/spec/sources/1/helm/values",
    ),
    "ApplicationSet": (
        ARGO.replace("Application", "ApplicationSet")
        + "spec:\n  template:\n    spec:\n      source:\n        helm:\n          values: |-\n",
        13,
        "/spec/template/spec/source/helm/values",
    ),
    "valuesInline": (
        "kind: Kustomization\nhelmCharts:\n- name: shop\n  valuesInline:\n",
        4,
        "/helmCharts/0/valuesInline",
    ),
    "k3s": (
        "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nspec:\n  valuesContent: &v |+\n",
        4,
        "/spec/valuesContent",
    ),
    "ConfigMap": (
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  values.yaml: |\n",
        4,
        "/data/values.yaml",
    ),
}
TERMS = "requiredDuringSchedulingIgnoredDuringExecution"
SPREAD = "maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule"


def carried(carrier: str, values: str) -> str:
    head, indentation, _ = CARRIERS[carrier]
    return head + textwrap.indent(values, " " * indentation)


def application(**helm: Any) -> dict[str, Any]:
    return {**yaml.safe_load(ARGO), "spec": {"source": {"helm": helm}}}


def codes(source: Any, **options: Any) -> list[str]:
    return [each.code for each in karl.lint(source, **options)]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_fault_is_found_where_it_stands(carrier: str, ending: str) -> None:
    text = carried(carrier, FAULTY).replace("\n", ending)
    (finding,) = karl.lint(text)
    lines = text.splitlines()
    assert (finding.code, finding.at) == ("invalid-placement", CARRIERS[carrier][2] + "/web")
    assert (finding.line, finding.column) == (len(lines), lines[-1].index("true") + 1)
    assert finding.end_column == len(lines[-1]) + 1
    assert str(finding.path).endswith("web.nodeSelector.gpu")


@pytest.mark.parametrize("tail", ["\n", "", "\r\n"])
@pytest.mark.parametrize("carrier", CARRIERS)
def test_an_edit_changes_only_its_lines(carrier: str, tail: str) -> None:
    def saved(values: str) -> str:
        return carried(carrier, values).rstrip("\n").replace("\n", tail or "\n") + tail

    rules = "TOLERATE taints(spot); SELECT nodes(pool=front)"
    wanted = SOUND.replace(" []  # none yet", "  # none yet\n  - key: spot\n    operator: Exists")
    edited = karl.apply(saved(SOUND), rules)
    assert edited == saved(wanted.replace("pool: web", "pool: front"))
    assert karl.apply(edited, rules) == edited
    assert karl.equivalent(karl.decompile(edited), rules)


@pytest.mark.parametrize("tail", ["\n", ""])
@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_pointer_reaches_a_mapping_without_placement(carrier: str, tail: str) -> None:
    text = carried(carrier, "db:\n  size: 1" + tail)
    edited = karl.apply(text, "SELECT nodes(a=b)", at=CARRIERS[carrier][2] + "/db")
    assert edited == carried(carrier, "db:\n  size: 1\n  nodeSelector:\n    a: b" + tail)


@pytest.mark.parametrize("carrier", CARRIERS)
def test_added_rules_are_checked(carrier: str) -> None:
    rules = "REQUIRE nodes(pool=db)"
    assert codes(carried(carrier, SOUND), rules=rules) == ["contradictory-selector"]


def test_added_rules_leave_a_string_its_places() -> None:
    text = carried("a string", "web:\n  nodeSelector: {beta.kubernetes.io/os: linux}\n")
    (finding,) = karl.lint(text, rules="TOLERATE taints(a)")
    assert (finding.line, finding.at) == (len(text.splitlines()), "/spec/sources/1/helm/values/web")


def test_the_rules_of_an_annotation_reach_a_string() -> None:
    data = application(values=SOUND)
    data["metadata"]["annotations"] = {"karl/rules": "REQUIRE nodes(pool=db)"}
    assert codes(data) == ["contradictory-selector"]


def test_a_cluster_is_asked_only_about_nodes() -> None:
    cluster = karl.Cluster.generate(zones=1)
    together = {"web": karl.compile("REQUIRE pods(app=web) on zone")}
    assert codes(together, cluster=cluster) == []
    assert codes(together, cluster=cluster, labels={"app": "api"}) == ["no-matching-pod"]
    assert codes(SOUND, cluster=cluster) == ["no-matching-node"]


def test_a_simulation_takes_values_only_where_it_is_pointed() -> None:
    cluster = karl.Cluster.generate(zones=1)
    with pytest.raises(karl.KarlError, match="at /web"):
        cluster.place(SOUND)
    assert not cluster.place(SOUND, at="/web").ok


def test_a_string_in_data_or_json_is_read_and_edited() -> None:
    data = application(values=SOUND)
    wanted = application(values=SOUND.replace("pool: web", "pool: db"))
    assert karl.apply(data, "SELECT nodes(pool=db)") == wanted
    assert json.loads(karl.apply(json.dumps(data), "SELECT nodes(pool=db)")) == wanted
    assert karl.patch(data, "SELECT nodes(pool=db)", format="merge") == {"spec": wanted["spec"]}
    assert karl.patch(data, "SELECT nodes(pool=web)") == []
    text = json.dumps(application(values=FAULTY))
    (finding,) = karl.lint(text)
    assert finding.column == text.index('"web:') + 1


def test_lines_that_yaml_alone_breaks_leave_the_place_of_the_string() -> None:
    text = carried("ConfigMap", "a: b\n").rstrip() + "\u2028    web: {nodeSelector: {gpu: true}}\n"
    assert codes(text) == ["invalid-placement"]


def test_values_object_overrules_the_string() -> None:
    assert codes(application(values=FAULTY, valuesObject={"image": "a"})) == []


def test_a_string_that_is_no_yaml_is_a_fault_unless_it_is_a_template() -> None:
    text = carried("a string", "web:\n  a: b\n c: d\n") + "---\n" + FAULTY
    broken, other = karl.lint(text)
    assert "invalid YAML" in broken.message
    assert text.splitlines()[(broken.line or 0) - 1].endswith("c: d")
    assert other.at == "/web"
    assert codes(carried("ApplicationSet", "{{- if .big }}\nsize: 2\n{{- end }}\n")) == []
    assert codes(carried("a string", "# nothing\n")) == []


OWN_SHAPES = [
    "affinity: |\n    podAntiAffinity: {{ include 'terms' . }}",
    "affinity: {podAntiAffinity: hard, nodeAffinity: {type: soft, matchExpressions: []}}",
    "affinity: {enablePodAntiAffinity: true, topologyKey: rack}",
    "affinity: [{type: hard}]",
    f"affinity: {{podAffinity: {{{TERMS}: [{{topologyKey: '{{{{ .Values.key }}}}'}}]}}}}",
    "nodeAffinity: {required: {nodeSelectorTerms: []}}",
    "nodeSelector: {matchLabels: {a: b}}",
    "nodeSelector: {enabled: false}",
    "nodeSelector: [{key: a, value: b}]",
    "nodeSelector: {site: '${SITE}'}",
    "nodeSelector: {site: {{ site }}}",
    "topologySpreadConstraints: {enabled: true, maxSkew: 1, whenUnsatisfiable: ''}",
    "topologySpreadConstraints: [zone]",
    f"topologySpreadConstraints: [{{{SPREAD}, matchLabelKeys: [pod-template-hash]}}]",
]
HARMLESS = [
    "nodeSelector: []",
    "affinity: ''",
    "podAntiAffinity: soft",
    "affinity: []",
    "topologySpreadConstraints: {}",
    f"topologySpreadConstraints: [{{{SPREAD}}}]",
    "nodeSelectors: [a]",
    "affinity: {}\n  podAntiAffinity: {preset: soft}",
    "containers: [{resources: {requests: {cpu: small}}}]",
]


@pytest.mark.parametrize("field", OWN_SHAPES + HARMLESS)
def test_a_charts_own_shape_is_left_alone(field: str) -> None:
    text = f"web:\n  {field}\n  tolerations: {{}}\n"
    assert codes(text) == []
    edited = karl.apply(text, "TOLERATE taints(a)", at="/web")
    assert edited == text.removesuffix(" {}\n") + "\n  - key: a\n    operator: Exists\n"


@pytest.mark.parametrize("field", OWN_SHAPES)
def test_a_charts_own_shape_is_not_overwritten(field: str) -> None:
    rules = "SELECT nodes(a=b); REQUIRE nodes(c=d); SPREAD pods(app=web) on node"
    with pytest.raises(karl.KarlError) as caught:
        karl.apply(f"web:\n  {field}\n", rules, at="/web")
    assert caught.value.code == "cannot-edit"


def test_an_empty_of_the_wrong_type_gives_way_to_a_rule() -> None:
    rules = "SELECT nodes(a=b); REQUIRE nodes(c=d); SPREAD pods(app=web) on node"
    text = "web:\n  nodeSelector: []\n  affinity: ''\n  topologySpreadConstraints: {}\n"
    assert yaml.safe_load(karl.apply(text, rules)) == {"web": karl.compile(rules)}


@pytest.mark.parametrize(
    ("field", "code"),
    [
        ("nodeSelector: [{disk: ssd}]", "invalid-placement"),
        ("tolerations: {key: a, operator: Exists}", "invalid-placement"),
        ("tolerations: [{key: a, effect: NoSchedul}]", "invalid-placement"),
        ("tolerations: []\n  tolerations: []", "invalid-placement"),
        (f"affinity: {{{TERMS}: []}}", "invalid-placement"),
        (f"affinity: [{{podAffinity: {{{TERMS}: []}}}}]", "invalid-placement"),
        (f"affinity: {{podAntiAfinity: {{{TERMS}: []}}}}", "invalid-placement"),
        (f"podAffinity: {{{TERMS}: [{{topologykey: a}}]}}", "invalid-placement"),
        ("affinity: {topologyKey: rack, nodeSelector: {a: 1}}", "invalid-placement"),
        (f"topologySpreadConstraints: {{{SPREAD}}}", "invalid-placement"),
        (f"topologySpreadConstraints: [{{{SPREAD.replace('topology.', '')}}}]", "misspelt-label"),
        ("affinity: a b\n  nodeSelector: {kubernetes.io/arch: x64}", "impossible-label-value"),
    ],
)
def test_a_slip_in_kubernetes_shape_is_a_fault(field: str, code: str) -> None:
    assert codes(f"web:\n  {field}\n") == [code]


def test_a_null_label_only_deletes_the_charts_default() -> None:
    rules = karl.decompile("web: {nodeSelector: {a: null, b: c}}")
    assert list(map(str, rules)) == ["SELECT nodes(b=c)"]


def test_what_only_shares_a_name_is_no_placement() -> None:
    schema = {"type": "object", "properties": {"nodeSelector": {"description": "Node labels"}}}
    assert karl.workloads([schema, {"service": {"affinity": "ClientIP"}}]) == []


def test_a_kind_without_an_object_is_a_switch_of_the_chart() -> None:
    (workload,) = karl.workloads("kind: DaemonSet\nnodeSelector: {a: b}\n")
    assert (workload.kind, workload.at) == (None, "")


def test_a_part_of_a_pod_spec_stays_strict_unless_its_file_says_values(tmp_path: Path) -> None:
    for name, expected in (("part.yaml", ["invalid-placement"]), ("values-prod.yaml", [])):
        (tmp_path / name).write_text("nodeSelector: []\npriorityClassName: high\n")
        assert codes(tmp_path / name) == expected


def test_what_is_deep_in_values_makes_no_other_choice_ambiguous() -> None:
    text = "nodeSelector: {a: b}\n" + SOUND
    assert [each.at for each in karl.workloads(text)] == ["", "/web"]
    assert list(map(str, karl.decompile(text))) == ["SELECT nodes(a=b)"]


def test_too_many_placements_are_refused() -> None:
    with pytest.raises(karl.KarlError, match="1,000 placements"):
        karl.lint({f"c{index}": {"tolerations": []} for index in range(1001)})


def test_a_finding_names_the_template_that_it_was_rendered_from() -> None:
    pod = "apiVersion: v1\nkind: Pod\nspec: {nodeSelector: {gpu: true}}\n"
    text = f"---\n# Source: shop/templates/a.yaml\r\n\n# A note.\n{pod}---\n{pod}"
    named, unnamed = karl.lint(text)
    assert (named.template, unnamed.template) == ("shop/templates/a.yaml", None)
    assert "\ntemplate: shop/templates/a.yaml\n" in str(named)


def test_lua_agrees(lua: Lua) -> None:
    texts = [carried(carrier, FAULTY) for carrier in CARRIERS]
    found = lua.call_each("lint", [[text, {}] for text in texts])
    for text, (got,) in zip(texts, found, strict=True):
        assert got == {k: v for k, v in karl.lint(text)[0].to_dict().items() if v is not None}
    calls = [[carried(carrier, SOUND), "TOLERATE taints(a)"] for carrier in CARRIERS]
    assert list(lua.call_each("apply", calls)) == [karl.apply(*call) for call in calls]
