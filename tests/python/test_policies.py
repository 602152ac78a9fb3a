"""The policy language, and which rules each workload gets."""

import itertools
import json
import pickle
from random import Random

import pytest
import yaml

import karl
from karl import _core
from support.manifests import deployment, load, patched, pod
from support.programs import Generator
from support.styles import styled

MARK = "SELECT nodes(marked=yes)"


def workload(kind="Deployment", name="web", rules="", labels=None, namespace=None, **spec):
    made = deployment(karl.compile(rules, labels={"app": name}), name) | {"kind": kind}
    made["apiVersion"] = "batch/v1" if kind == "Job" else "apps/v1"
    made["metadata"] |= {"namespace": namespace} if namespace else {}
    made["spec"] |= spec
    made["spec"]["template"]["metadata"]["labels"] |= labels or {}
    return made


def autoscaler(name, least, **metadata):
    spec = {"scaleTargetRef": {"kind": "Deployment", "name": name}, "minReplicas": least}
    kind = {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler"}
    return kind | {"metadata": {"name": "scaler", **metadata}, "spec": spec}


def marked(source, tests="*", **options):
    edited = karl.apply(source, f"FOR workloads({tests})\n{MARK}", **options)
    return [each.name for each in karl.workloads(edited) if MARK in map(str, each.rules)]


def rules_of(source):
    return [str(rule) for rule in karl.decompile(source)]


def error_of(function, *arguments, **options):
    with pytest.raises(karl.KarlError) as caught:
        function(*arguments, **options)
    return caught.value


FLEET = [
    workload(name="web", replicas=3, namespace="shop", labels={"tier": "2"}),
    workload(name="one"),
    workload(name="off", replicas=0, labels={"tier": "x"}),
    workload("StatefulSet", "db", replicas=2, namespace="shop"),
    workload("DaemonSet", "agent", namespace="kube-system"),
    workload("Job", "work", parallelism=5, completions=4),
    {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}},
    pod({}, name="lone"),
]


@pytest.mark.parametrize(
    ("tests", "names"),
    [
        ("*", "web one off db agent work lone"),
        ("none", ""),
        ("@kind=Deployment", "web one off"),
        ("@KIND in [statefulset,JOB]", "db work"),
        ("@kind != Deployment, @name not in [db,lone]", "agent work"),
        ("@name=web", "web"),
        ("@namespace=shop", "web db"),
        ("@namespace=default", "one off work lone"),
        ("@replicas > 1", "web db work"),
        ("@replicas < 2", "one off lone"),
        ("@replicas in [04,0]", "off work"),
        ("@replicas != 1", "web off db agent work"),
        ("not has @replicas", "agent"),
        ("app=db", "db"),
        ("has tier", "web off"),
        ("tier > 1", "web"),
        ("tier != x, has app, @replicas > 0", "web one db work"),
    ],
)
def test_what_a_section_matches(tests, names):
    assert marked(FLEET, tests) == names.split()


def test_a_workload_has_replicas():
    vms = {"kind": "Plan", "spec": {"vms": [{}, {}]}}
    custom = workload("CloneSet", replicas=7)
    counts = [each.replicas for each in karl.workloads([*FLEET, vms, custom, {"tolerations": []}])]
    assert counts == [3, 1, 0, 2, None, 4, 1, 2, 2, 7, None]


def test_an_autoscaler_raises_the_count():
    scalers = [autoscaler(name, 3) for name in ("one", "off", "web")]
    assert marked(FLEET + scalers, "@replicas=3") == ["web", "one"]
    assert [each.replicas for each in karl.workloads(FLEET[:3] + scalers)] == [3, 3, 0]
    assert marked([FLEET[1], autoscaler("one", 3, namespace="other")], "@replicas > 1") == []


def test_the_namespace_of_objects_that_name_none():
    assert marked(FLEET[:2], "@namespace=shop", namespace="shop") == ["web", "one"]
    assert error_of(marked, FLEET, namespace="No").code == "invalid-name"


def test_a_count_that_is_no_number_is_an_error_only_where_it_decides():
    template = yaml.safe_dump(workload(replicas="${COUNT}"))
    assert marked(template, "@replicas > 1, @name=other") == []
    error = error_of(marked, template, "@replicas > 1")
    assert (error.code, error.path) == ("invalid-field", "spec.replicas")


def test_only_real_workloads_are_edited():
    template = workload()["spec"]
    kyverno = {"apiVersion": "kyverno.io/v1", "kind": "Policy", "spec": {"pattern": template}}
    pattern = {"apiVersion": "a.io/v1", "kind": "Check", "spec": {"containers": [{"name": "*"}]}}
    partial = workload("Override") | {"spec": {"template": {"spec": {"containers": [{}]}}}}
    for each, name in zip([kyverno, pattern, partial], "abc", strict=True):
        each["metadata"] = {"name": name}
    objects = [kyverno, pattern, partial, {"tolerations": []}, {}, workload("CloneSet", "clone")]
    assert marked(objects) == ["clone"]
    assert marked(objects, "@kind=Check") == ["b"]
    assert marked({"tolerations": []}) == [None]


@pytest.mark.parametrize(
    ("tests", "hint"),
    [
        ("kind=Deployment", "write @kind;"),
        ("app=web, replicas > 1", "write @replicas;"),
        ("Namespace not in [kube-system]", "write @namespace;"),
        ("@kind=Deployments", '"Deployment"'),
        ("@kind in [Job,DeamonSet]", '"DaemonSet"'),
        ("@kind != statefullset", '"StatefulSet"'),
        ("@kind=sts", '"StatefulSet"'),
        ("@kind=pods", '"Pod"'),
    ],
)
def test_a_slip_that_would_match_nothing_is_an_error(tests, hint):
    with pytest.raises(karl.KarlError) as caught:
        marked(FLEET, tests)
    assert hint in caught.value.hint


def test_what_only_resembles_a_slip_is_none():
    assert marked(FLEET, "name=x, @kind in [XDeployment,TFJob,CronTab,DeploymentConfig]") == []
    pod = {"kind": "Pod", "metadata": {"name": "a", "labels": {"kind": "x"}}, "spec": {}}
    policy = karl.parse(f"FOR workloads('kind'=x); {MARK}")
    assert str(policy[0]) == 'FOR workloads("kind"=x)'
    assert rules_of(karl.apply(pod, policy)) == [MARK]


def test_name_and_at_narrow_a_policy():
    assert marked(FLEET, name="db") == ["db"]
    values = {"a": {"tolerations": []}}
    edited = karl.apply(values, f"FOR workloads(*); {MARK}", at="/a")
    assert edited["a"]["nodeSelector"] == {"marked": "yes"}


def test_nothing_to_edit_is_no_error():
    for text in ("", "# nothing\n", "kind: Service\n"):
        assert karl.apply(text, f"FOR workloads(*); {MARK}") == text


OVERLAPPING = """
TOLERATE taints(a:NoExecute) seconds=5; PREFER nodes(b=1) weight=5; REQUIRE nodes(has c)
FOR workloads(*)
  BALANCE pods(self) on zone; SELECT nodes(z=1, pool=a); REPEL pods(self) on node
FOR workloads(@name=web)
  BALANCE pods(self) on zone maxSkew=2; SELECT nodes(pool=b); REPEL pods(app=web) on node weight=7
  TOLERATE taints(a:NoExecute) seconds=9; PREFER nodes(b=1) weight=5; REQUIRE nodes(has d)
"""


@pytest.mark.parametrize("mode", ["add", "default", "replace"])
def test_a_later_section_wins(mode):
    edited = karl.apply(workload(), OVERLAPPING, mode=mode)
    assert rules_of(edited) == [
        "SELECT nodes(pool=b, z=1)",
        "REQUIRE nodes(has c, has d)",
        "PREFER nodes(b=1) weight=5",
        "REPEL pods(app=web) on node weight=7",
        "TOLERATE taints(a:NoExecute) seconds=9",
        "BALANCE pods(app=web) on zone maxSkew=2",
    ]
    assert karl.patch(edited, OVERLAPPING, mode=mode) == []
    assert karl.apply(edited, OVERLAPPING, mode="remove") == workload()


def test_remove_takes_out_what_any_section_has():
    earlier = workload(rules="BALANCE pods(self) on zone; SELECT nodes(pool=a)")
    assert karl.apply(earlier, OVERLAPPING, mode="remove") == workload()


def test_sections_that_multiply_past_the_limit_name_the_workload():
    policy = "".join(
        f"FOR workloads(*); REQUIRE nodes(a{n}=1) or nodes(b{n}=1)\n" for n in range(11)
    )
    error = error_of(karl.apply, workload(), policy)
    assert (error.code, error.line) == ("limit-exceeded", 11)
    assert "Deployment/web" in error.hint


@pytest.mark.parametrize(
    ("other", "rule", "code", "hint"),
    [
        (pod({}, name="bare"), "AVOID pods(self) on node", "unresolved-self", "@name != bare"),
        (
            {"apiVersion": "forklift.konveyor.io/v1beta1", "kind": "Plan", "spec": {}},
            "TOLERATE taints(a)",
            "unsupported-rule",
            "@kind != Plan",
        ),
    ],
)
def test_a_workload_that_cannot_take_a_rule_fails_all(other, rule, code, hint):
    error = error_of(karl.apply, [workload(), other], f"FOR workloads(*)\n  {rule}")
    assert (error.code, error.line) == (code, 2)
    assert hint in error.hint
    assert karl.apply([workload(), other], f"FOR workloads({hint})\n  {rule}")[1] == other


def test_a_bad_placement_matters_only_if_it_matches():
    bad = workload(name="bad")
    bad["spec"]["template"]["spec"]["tolerations"] = 5
    assert karl.apply([bad, workload()], f"FOR workloads(@name=web); {MARK}")[0] == bad
    assert error_of(marked, [bad, workload()]).code == "invalid-field"


def test_a_patch_is_for_one_object():
    policy = f"FOR workloads(@name != db); {MARK}"
    assert patched(FLEET[0], karl.patch(FLEET, policy, name="Deployment/web")) == karl.apply(
        FLEET[0], MARK
    )
    assert karl.patch(FLEET, policy, name="db", format="merge") == {}
    assert error_of(karl.patch, FLEET, policy).code == "ambiguous"
    assert error_of(karl.patch, FLEET[-2], policy).code == "not-found"
    assert [step["path"] for step in karl.patch({"kind": "Plan", "spec": {"vms": []}}, policy)] == [
        "/spec/targetNodeSelector",
        "/spec/convertorNodeSelector",
    ]


def test_each_document_keeps_its_own_style():
    head = "apiVersion: v1\nkind: Pod\nspec:\n"
    documents = [
        (
            head + "  containers:\n  - name: a\n",
            "  tolerations:\n  - key: k\n    operator: Exists\n",
        ),
        ("# a comment\nkind: Service  # stays\n", ""),
        (
            head + "    containers:\n        - name: a\n",
            "    tolerations:\n        - key: k\n          operator: Exists\n",
        ),
    ]
    before = "---\n".join(old for old, _ in documents)
    after = "---\n".join(map("".join, documents))
    assert karl.apply(before, "FOR workloads(*); TOLERATE taints(k)") == after


def test_text_gets_the_edit_of_data_and_twice_is_once():
    generator, random = Generator(5, ("a", "b"), ("1", "8", "x")), Random(5)
    changed = 0
    for mode in ["add", "default", "replace"] * 60:
        shared = generator.program().text
        items = [workload(name=name, rules=shared) for name in "abc"]
        data = json.loads(json.dumps({"kind": "List", "items": items}))
        sections = (
            f"FOR workloads(@name != {name})\n{generator.program().text}\n" for name in "ab"
        )
        policy, text = "".join(sections), styled(data, random)
        edited = karl.apply(text, policy, mode=mode)
        assert load(edited) == karl.apply(data, policy, mode=mode), (text, policy)
        assert karl.apply(edited, policy, mode=mode) == edited, (text, policy, mode)
        changed += edited != text
    assert changed > 120


UNTIDY = """\
tolerate taints(a)
# large ones
for Workloads(@Kind in (Deployment, Job), # why
   @replicas>1, !b) ; spread pods(self) on zone
# also
balance pods(app=x) on zone
    # avoid pods(self) on node

# the rest
FOR workloads(*)  # all
balance pods(self) on zone
"""
TIDY = """\
TOLERATE taints(a)
# large ones
# why
FOR workloads(@kind in [Deployment,Job], @replicas > 1, not has b)
  SPREAD pods(self) on zone
  # also
  BALANCE pods(app=x) on zone
  # avoid pods(self) on node

# the rest
FOR workloads(*)  # all
  BALANCE pods(self) on zone
"""


def test_formatting():
    assert _core.format(UNTIDY, False, False) == _core.format(TIDY, False, False) == TIDY.encode()


def test_a_parsed_policy_is_still_one():
    policy = karl.parse(UNTIDY)
    assert [str(each).split()[0] for each in policy.relax()] == [
        *("TOLERATE", "FOR", "BALANCE", "FOR", "BALANCE")
    ]
    assert pickle.loads(pickle.dumps(policy)) == policy == karl.parse(str(policy))
    assert karl.apply(FLEET[:3], policy) == karl.apply(FLEET[:3], TIDY)
    assert "workloads(*)" in policy._repr_html_()


def test_a_section_goes_on_through_texts_but_ends_with_its_file(tmp_path):
    opening = "FOR workloads(@name=db)"
    (tmp_path / "a.karl").write_text(opening)
    (tmp_path / "b.karl").write_text(MARK)
    assert str(karl.parse([opening, "", MARK])) == f"{opening}\n{MARK}"
    for first, second in itertools.product(
        [opening, tmp_path / "a.karl"], [MARK, tmp_path / "b.karl"]
    ):
        if (first, second) != (opening, MARK):
            assert str(karl.parse([first, "", second])) == f"{opening}\nFOR workloads(*)\n{MARK}"


@pytest.mark.parametrize(
    ("text", "code", "column", "said"),
    [
        ("FOR pods(a=b)", "invalid-target", 5, "workloads(...) after FOR"),
        ("FRO workloads(*)", "unknown-verb", 1, '"FOR"'),
        ("FOR workloads()", "empty-value", 15, "write *"),
        ("FOR workloads(*) SELECT nodes(a=b)", "syntax", 18, "lines below"),
        ("FOR workloads(a=b) or workloads(c=d)", "syntax", 20, "a section for each"),
        ("SELECT nodes(a=b) FOR workloads(*)", "syntax", 19, "line of its own"),
        ("FOR workloads(@replica > 1)", "invalid-selector", 15, '"@replicas"'),
        ("FOR workloads(@image=a)", "invalid-selector", 15, "@kind, @namespace"),
        ("FOR workloads(@replicas >= 2)", "syntax", 25, '"> 7"'),
        ("FOR workloads(@replicas > -1)", "invalid-number", 27, "whole number"),
        ("FOR workloads(@replicas=many)", "invalid-number", 25, "whole number"),
        ("FOR workloads(@name > 1)", "invalid-selector", 15, "no number"),
        ("FOR workloads(@kind=apps/Deployment)", "invalid-name", 21, "without its group"),
        ("FOR workloads(@namespace=Shop)", "invalid-name", 26, "namespace"),
        ("FOR workloads(@name=a_b)", "invalid-name", 21, "name"),
        ("FOR workloads(self)", "invalid-selector", 15, "workloads(*)"),
        ("FOR workloads('@kind'=Job)", "invalid-key", 15, "label key"),
        ("FOR workloads(a='b c')", "invalid-value", 17, "label value"),
        ("FOR workloads(*); SELECT nodes(a=1, a=2)", "conflict", 39, "already"),
        ("REQUIRE nodes(@kind=a)", "invalid-selector", 15, "@name"),
    ],
)
def test_errors(text, code, column, said):
    error = error_of(karl.parse, text)
    assert (error.code, error.column) == (code, column)
    assert said in str(error)


@pytest.mark.parametrize(
    "function",
    [
        *(karl.compile, karl.affinity, karl.to_json, karl.to_yaml),
        lambda policy: karl.equivalent(policy, ""),
        lambda policy: karl.Cluster.generate().place(policy),
    ],
)
def test_what_is_about_one_placement_refuses_a_policy(function):
    error = error_of(function, "AVOID nodes(a=b)\nFOR workloads(*)")
    assert (error.code, error.line) == ("unexpected-policy", 2)


def test_lint_takes_each_section_by_itself():
    policy = (
        "FOR workloads(a=1); SELECT nodes(a=1)\n"
        "FOR workloads(a=2); "
        "AVOID nodes(a=1); REQUIRE nodes(a=1) # karl: ignore contradictory-selector\n"
        "FOR workloads(a=3); AVOID nodes(a=1); REQUIRE nodes(a=1)\n"
    )
    assert [(each.code, each.line) for each in karl.lint(policy)] == [("contradictory-selector", 3)]


def test_lint_place_and_deploy_try_a_policy():
    policy = "FOR workloads(@replicas > 2, @namespace=shop); SELECT nodes(a=1); AVOID nodes(a=1)"
    fleet, cluster = FLEET[:2], karl.Cluster.generate()
    assert [each.name for each in karl.lint(fleet, rules=policy)] == ["web"]
    assert len(karl.lint(fleet, rules=policy, namespace="shop", replicas=3)) == 2
    pods = cluster.place(fleet, rules=policy).to_dict()["pods"]
    assert sorted(each["node"] is None for each in pods) == [False, True, True, True]
    outcomes = cluster.deploy(fleet, rules=policy).to_dict()["workloads"]
    assert [each["ok"] for each in outcomes] == [False, True]
