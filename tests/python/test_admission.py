"""The webhook's answers, without nginx. tests/real asks a real one.

An old object that has no `karl/added` is one that the first release stored.
"""

import base64
import copy
import json
import random

import jsonpatch
import pytest

import karl
from support.programs import Generator
from support.reviews import (
    LAST_APPLIED,
    as_first_release,
    cron_job,
    deployment,
    job,
    pod,
    review,
    unrecorded,
    workload,
)

SCRIPT = """local answer, err = require("karl.webhook").review(io.read("*a"))
io.write(answer or ('{"response": "%s"}'):format(err.code))"""


@pytest.fixture
def ask(lua):
    def response_to(*objects, **request):
        body = json.dumps(review(*objects, **request))
        return json.loads(lua.run("-e", SCRIPT, stdin=body))["response"]

    return response_to


def patched(new, response):
    return jsonpatch.apply_patch(
        new, json.loads(base64.b64decode(response["patch"], validate=True))
    )


def annotated(manifest, rules):
    manifest["metadata"]["annotations"]["karl/rules"] = rules
    return manifest


def placed(rules, **pod_spec):
    return karl.apply(deployment(rules, **pod_spec), rules)


def test_a_field_that_only_the_old_rules_used_is_removed(ask):
    old = placed("SELECT nodes(disk=ssd)")
    new = annotated(placed("SELECT nodes(disk=ssd)"), "TOLERATE taints(spot)")
    assert unrecorded(patched(new, ask(new, old))) == placed("TOLERATE taints(spot)")


def test_rules_that_only_change_order_restart_no_pods(ask):
    rules = "TOLERATE taints(a); TOLERATE taints(b)"
    new = annotated(placed(rules), "TOLERATE taints(b); TOLERATE taints(a)")
    assert ask(new, placed(rules)) == {"uid": "u-1", "allowed": True}


APART = "AVOID pods(self) on node; SPREAD pods(self) on zone"


@pytest.mark.parametrize("rules", [APART, "REPEL pods(self) on node", ""])
def test_rules_about_the_old_labels_do_not_pile_up(ask, rules):
    old = karl.apply(cron_job(APART, version="1"), APART)
    new = karl.apply(cron_job(rules, version="2"), karl.decompile(old))
    result = patched(new, ask(new, old))
    assert unrecorded(result) == karl.apply(cron_job(rules, version="2"), rules)
    assert "patch" not in ask(result, old)


def test_an_update_of_a_job_gets_no_patch(ask):
    stored = karl.apply(job(APART), APART)
    stored["spec"]["selector"] = {"matchLabels": {"batch.kubernetes.io/controller-uid": "1"}}
    assert ask(stored, stored) == {"uid": "u-1", "allowed": True}


def test_a_custom_resources_affinity_is_replaced_in_place(ask):
    def resource(rules, written):
        annotations = {"karl/rules": rules, "karl/at": "/spec/affinity"}
        spec = {"affinity": karl.affinity(written), "ratio": 0.5, "enabled": True}
        return {"kind": "Cache", "metadata": {"annotations": annotations}, "spec": spec}

    before, after = "AVOID pods(a=b) on node", "PREFER nodes(disk=ssd)"
    new = resource(after, before)
    assert unrecorded(patched(new, ask(new, resource(before, before)))) == resource(after, after)


def test_a_warning_carries_the_finding_and_its_fix(ask):
    assert ask(pod("SELECT nodes(beta.kubernetes.io/os=linux)"))["warnings"] == [
        'karl deprecated-label: the node label "beta.kubernetes.io/os" is deprecated, and nodes '
        'may lack it; use "kubernetes.io/os": SELECT nodes(kubernetes.io/os=linux)'
    ]


@pytest.mark.parametrize(
    ("new", "old", "says", "is_patched"),
    [
        (deployment("TOLERATE taints(a)"), deployment("nonsense"), "not be taken out", True),
        (pod("TOLERATE taints(a)"), pod("TOLERATE taints(b)"), "has no effect", False),
        (job("TOLERATE taints(a)"), job("TOLERATE taints(b)"), "has no effect", False),
    ],
)
def test_an_update_that_cannot_do_all_is_allowed_with_a_warning(ask, new, old, says, is_patched):
    response = ask(new, old)
    assert (response["allowed"], "patch" in response) == (True, is_patched)
    assert [says in each for each in response["warnings"]] == [True]


PLAN = {"kind": "Plan", "metadata": {"annotations": {"karl/rules": ""}}, "spec": {"vms": []}}


@pytest.mark.parametrize(
    ("new", "says"),
    [
        (deployment('SELECT nodes(a="b\\c")'), "karl/rules:1:16: "),
        (deployment(5), "karl/rules must be a string, not the number 5"),
        (
            PLAN | {"metadata": {"annotations": {"karl/rules": "", "karl/at": "/x"}}},
            'hint: "at" can',
        ),
        (PLAN, "choose one with the annotation karl/at"),
        (
            pod(APART) | {"metadata": {"annotations": {"karl/rules": APART}}},
            "give the pods a label",
        ),
    ],
)
def test_a_denial_says_why(ask, new, says):
    response = ask(new)
    assert (response["allowed"], response["status"]["code"]) == (False, 422)
    assert says in response["status"]["message"]


@pytest.mark.parametrize("kind", ["ReplicaSet", "ReplicationController", "ControllerRevision"])
def test_inherited_annotations_are_left_alone(ask, kind):
    owned = deployment("nonsense") | {"kind": kind}
    owned["metadata"]["ownerReferences"] = [{"kind": "Deployment"}]
    assert ask(owned) == {"uid": "u-1", "allowed": True}


def test_the_uid_comes_back_as_it_was(ask):
    uid = 'a"b\\c\n\x01é\U0001f600'
    assert ask(deployment(None), uid=uid)["uid"] == uid


def test_a_review_without_a_uid_is_an_error(ask):
    assert ask(deployment(None), uid=None) == "invalid-document"


BLUE, GREEN = "SELECT nodes(pool=blue)", "REQUIRE nodes(pool=green)"
ALLOWED = {"uid": "u-1", "allowed": True}


@pytest.fixture
def store(ask):
    """What the API server would store. It may call the webhook again, which must change nothing."""

    def stored(new, old=None, manager="kubectl-edit", **request):
        request["options"] = {"fieldManager": manager} if manager else {}
        response = ask(new, old, **request)
        assert response["allowed"], response
        result = patched(new, response) if "patch" in response else copy.deepcopy(new)
        assert "patch" not in ask(result, old, **request)
        result["metadata"]["uid"] = "1"
        return result

    return stored


def edited(stored, rules):
    return annotated(copy.deepcopy(stored), rules)


def template_of(stored):
    return stored["spec"]["template"]


def record_of(owner):
    return json.loads(owner["metadata"]["annotations"]["karl/added"])


def placement(stored):
    return str(karl.decompile(stored))


def test_the_record_has_its_documented_format(store):
    rules = "SELECT nodes(disk=ssd)  # fast\nAVOID pods(self) on node"
    assert record_of(template_of(store(deployment(rules, nodeSelector={"disk": "hdd"})))) == {
        "/spec/template/spec": {
            "rules": rules,
            "added": "SELECT nodes(disk=ssd)\nAVOID pods(app=web) on node",
            "replaced": "SELECT nodes(disk=hdd)",
        }
    }


@pytest.mark.parametrize(
    ("by_hand", "rules"),
    [
        (BLUE, BLUE),
        (BLUE, "SELECT nodes(pool=red, disk=ssd)"),
        ("REQUIRE nodes(a=1)", "REQUIRE nodes(a=1, b=2)"),
        ("REQUIRE nodes(a=1) OR nodes(c=1)", "REQUIRE nodes(a=1) OR nodes(b=1)"),
        ("REQUIRE nodes(@name=n1)", "AVOID nodes(a=1)"),
        ("PREFER nodes(a=1) weight=5", "PREFER nodes(a=1) weight=50"),
        ("REPEL pods(a=b) on node weight=5", "REPEL pods(a=b) on node; AVOID pods(self) on zone"),
        ("TOLERATE taints(a:NoExecute) seconds=5", "TOLERATE taints(a:NoExecute, b)"),
        (
            "TOLERATE taints(a:NoExecute) seconds=5; TOLERATE taints(*)",
            "TOLERATE taints(a:NoExecute) seconds=9",
        ),
        ("SPREAD pods(a=b) on zone maxSkew=3", "SPREAD pods(self) on zone"),
    ],
)
def test_what_was_written_by_hand_is_there_after_the_rules(store, by_hand, rules):
    first = store(deployment(rules, **karl.compile(by_hand)))
    assert karl.equivalent(first, karl.apply(deployment(None, **karl.compile(by_hand)), rules))
    assert karl.equivalent(store(edited(first, ""), first), by_hand)


def test_rules_come_out_of_node_terms_that_were_edited_around_them(store):
    first = store(deployment(GREEN, **karl.compile("REQUIRE nodes(a=1)")))
    new = karl.apply(edited(first, BLUE), "REQUIRE nodes(a=2, pool=green)", mode="replace")
    assert placement(store(new, first)) == f"{BLUE}\nREQUIRE nodes(a=2)"


def test_rules_come_out_of_node_terms_that_no_rule_can_say(store):
    affinity = json.loads(json.dumps(karl.affinity("REQUIRE nodes(a>7)")).replace("7", "x"))
    first = store(deployment(GREEN, affinity=affinity))
    assert template_of(store(edited(first, ""), first))["spec"]["affinity"] == affinity


def test_a_rule_that_the_applied_manifest_has_gained_stays(store):
    first = store(deployment(BLUE))
    new = edited(first, GREEN)
    manifest = deployment(GREEN, nodeSelector={"pool": "blue"})
    new["metadata"]["annotations"][LAST_APPLIED] = json.dumps(manifest)
    assert placement(store(new, first)) == f"{BLUE}\n{GREEN}"


@pytest.mark.parametrize("manifest", ["saved", "not JSON"])
def test_a_manifest_that_was_saved_from_the_cluster_is_not_by_hand(store, manifest):
    first = store(deployment(BLUE))
    new = edited(first, GREEN)
    new["metadata"]["annotations"][LAST_APPLIED] = json.dumps(new) if manifest == "saved" else "{"
    second = store(new, first)
    assert placement(second) == GREEN
    assert template_of(store(new, second)) == template_of(second)
    assert placement(store(new)) == GREEN


def test_a_first_release_object_that_is_saved_edited_and_replaced(store):
    first = as_first_release(deployment(BLUE))
    first["metadata"]["uid"] = "1"
    new = edited(first, GREEN)
    new["metadata"]["annotations"][LAST_APPLIED] = json.dumps(new)
    assert placement(store(new, first)) == GREEN


@pytest.mark.parametrize(("manager", "kept"), [("ci", 2), ("another", 0)])
def test_what_a_server_side_apply_has_just_set_stays(store, manager, kept):
    rules = ["TOLERATE taints(a)", "SPREAD pods(app=web) on zone", "SPREAD pods(app=web) on node"]
    first = store(deployment("; ".join(rules)))
    zone = 'k:{"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"DoNotSchedule"}'
    owned = {"f:affinity": {}, "f:tolerations": {}, "f:topologySpreadConstraints": {zone: {}}}
    fields = {"f:spec": {"f:template": {"f:spec": owned}}}
    new = edited(first, "")
    new["metadata"]["managedFields"] = [{"manager": "ci", "operation": "Apply", "fieldsV1": fields}]
    assert placement(store(new, first, manager)).splitlines() == rules[:kept]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_the_same_placement_leaves_the_template_alone(store, is_recorded):
    manifest = deployment("TOLERATE taints(a); TOLERATE taints(b)")
    first = store(manifest) if is_recorded else as_first_release(manifest)
    reworded = "# why\nTOLERATE taints(b, a)"
    for new in first, manifest, edited(first, reworded), deployment(reworded):
        assert template_of(store(new, first)) == template_of(first)


def test_annotating_what_holds_by_hand_leaves_the_template_alone(store):
    plain = deployment(None, nodeSelector={"pool": "blue"})
    first = store(deployment(BLUE, nodeSelector={"pool": "blue"}), plain)
    assert template_of(first) == template_of(plain)
    second = store(edited(first, GREEN), first)
    assert placement(second) == f"{BLUE}\n{GREEN}"
    assert "karl/added" not in second["metadata"]["annotations"]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_deleted_annotation_is_remembered(store, is_recorded):
    first = store(deployment(BLUE)) if is_recorded else as_first_release(deployment(BLUE))
    bare = copy.deepcopy(first)
    del bare["metadata"]["annotations"]["karl/rules"]
    bare = store(bare, first)
    assert template_of(bare) == template_of(first)
    assert placement(store(edited(bare, GREEN), bare)) == GREEN


def undone(stored, revision, by=None):
    new = copy.deepcopy(stored)
    new["spec"]["template"] = template_of(revision)
    new["metadata"]["managedFields"] = [{"manager": by, "operation": "Update"}]
    return new


@pytest.mark.parametrize("recorded", [0, 1, 2], ids=["neither", "the later", "both"])
def test_an_undo_takes_the_annotation_back_too(store, recorded):
    blue, green = (workload("DaemonSet", rules, nodeSelector={"a": "b"}) for rules in (BLUE, GREEN))
    first = store(blue) if recorded == 2 else as_first_release(blue)
    second = store(edited(first, GREEN), first) if recorded else as_first_release(green)
    second["metadata"]["uid"] = "1"
    third = store(undone(second, first, by="kubectl"), second, manager=None)
    assert template_of(third) == template_of(first)
    assert third["metadata"]["annotations"]["karl/rules"] == BLUE
    assert placement(store(edited(third, GREEN), third)) == f"SELECT nodes(a=b)\n{GREEN}"


@pytest.mark.parametrize(
    ("was_plain", "user", "expected"),
    [(True, "ann", ""), (True, "system:serviceaccount:ops:operator", BLUE), (False, "ann", BLUE)],
)
def test_a_bare_template_is_an_undo_only_where_it_can_be(store, was_plain, user, expected):
    plain = workload("DaemonSet", None)
    first = store(workload("DaemonSet", BLUE), plain if was_plain else None)
    second = store(undone(first, plain), first, manager=None, userInfo={"username": user})
    assert placement(second) == expected


def test_each_placement_of_a_plan_has_its_own_record(store):
    stored = None
    for at, rules in ("target", BLUE), ("convertor", BLUE), ("target", GREEN):
        new = copy.deepcopy(stored or PLAN)
        new["metadata"]["annotations"] |= {"karl/at": at, "karl/rules": rules}
        stored = store(new, stored)
    assert set(record_of(stored)) == {"target", "convertor"}
    assert [str(each.rules) for each in karl.workloads(stored)] == [GREEN, BLUE]


def plan_with(stored=None, **annotations):
    """None takes an annotation away."""
    new = copy.deepcopy(stored or PLAN | {"metadata": {"annotations": {}}})
    given = {"karl/" + key.replace("_", "-"): text for key, text in annotations.items()}
    merged = new["metadata"]["annotations"] | given
    new["metadata"]["annotations"] = {key: text for key, text in merged.items() if text is not None}
    return new


def both_of(plan):
    bare = plan | {"metadata": {}}
    return [str(each.rules) for each in karl.workloads(bare)]


def test_annotations_set_both_placements_of_a_plan(store):
    first = store(plan_with(target_rules=BLUE, convertor_rules=GREEN))
    assert both_of(first) == [BLUE, GREEN]
    second = store(plan_with(first, target_rules=GREEN, convertor_rules=BLUE), first)
    assert both_of(second) == [GREEN, BLUE]
    third = store(plan_with(second, target_rules=""), second)
    assert both_of(third) == ["", BLUE]
    fourth = store(plan_with(third, convertor_rules=None), third)
    assert both_of(fourth) == ["", BLUE]
    assert both_of(store(plan_with(fourth, convertor_rules=GREEN), fourth)) == ["", GREEN]
    replaced = store(plan_with(target_rules=BLUE, convertor_rules=BLUE), second)
    assert both_of(store(plan_with(replaced, convertor_rules=""), replaced)) == [BLUE, ""]


@pytest.mark.parametrize("has_record", [True, False])
def test_a_plan_goes_over_from_karl_at(store, has_record):
    old = store(plan_with(rules=BLUE, at="target"))
    old = old if has_record else unrecorded(old)
    beside = store(plan_with(old, rules=GREEN, convertor_rules=BLUE), old)
    assert both_of(beside) == [GREEN, BLUE]
    instead = store(plan_with(old, rules=None, at=None, target_rules=GREEN), old)
    assert both_of(instead) == [GREEN, ""]


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ({"convertor_rules": "AVOID pods(a=b) on zoen"}, "karl/convertor-rules:1:20: unknown"),
        ({"convertor_rules": 1}, "karl/convertor-rules must be a string"),
        ({"rules": GREEN, "at": "target"}, "karl/rules and karl/target-rules are both"),
    ],
)
def test_a_plans_bad_annotation_is_named(ask, annotations, message):
    plan = plan_with(target_rules=BLUE, **annotations)
    assert message in ask(plan)["status"]["message"]
    assert [finding.severity for finding in karl.lint(plan)] == ["error"]


def test_both_placements_of_a_plan_are_linted(ask):
    never = "SELECT nodes(a=b); REQUIRE nodes(a=c)"
    assert len(ask(plan_with(target_rules=never, convertor_rules=never))["warnings"]) == 2


def test_the_simulator_reads_both_annotations_of_a_plan():
    plan = plan_with(
        target_rules="REQUIRE nodes(@name=node-2)", convertor_rules="REQUIRE nodes(@name=node-3)"
    )
    plan["spec"]["vms"] = [{"name": "db"}]
    placed = [karl.Cluster.generate().place(plan, at=at) for at in ("target", "convertor")]
    assert [each.pods[0]["node"] for each in placed] == ["node-2", "node-3"]


def test_an_inherited_record_is_not_ones_own(store):
    made = store(cron_job(BLUE))["spec"]["jobTemplate"]["spec"]
    assert placement(store(job(GREEN) | {"spec": made})) == f"{BLUE}\n{GREEN}"
    template = template_of(store(deployment(BLUE)))
    new = annotated({"kind": "Pod", **template}, GREEN)
    assert placement(store(new)) == f"{BLUE}\n{GREEN}"


@pytest.mark.parametrize(
    "record",
    [
        "",
        "[]",
        "{} {}",
        '{"/spec/template/spec": {}}',
        '{"/spec/template/spec": {"rules": "", "added": "x"}}',
    ],
)
def test_a_damaged_record_is_denied(ask, record):
    new = deployment(BLUE)
    template_of(new)["metadata"]["annotations"] = {"karl/added": record}
    assert "karl/added is not as the webhook wrote it" in ask(new)["status"]["message"]


def test_a_template_that_cannot_hold_a_record_is_denied(ask):
    new = deployment(BLUE)
    template_of(new)["metadata"]["annotations"] = ["a"]
    assert "annotations must be a mapping" in ask(new)["status"]["message"]


def on_template(rules, manifest=None, **more):
    manifest = manifest or deployment(None)
    template_of(manifest)["metadata"]["annotations"] = {"karl/rules": rules, **more}
    return manifest


def test_rules_on_a_template_are_checked_and_left_for_its_pods(ask):
    assert ask(on_template(BLUE)) == ALLOWED
    assert ask(on_template(BLUE, **{"karl/at": "/spec"})) == ALLOWED
    assert "needs no karl/at" in ask(on_template(BLUE, **{"karl/at": "x"}))["status"]["message"]
    message = ask(on_template("AVOID pods(self) on zoen"))["status"]["message"]
    assert message.startswith('karl/rules:1:21: unknown topology "zoen"')
    assert "spec.template.metadata.annotations" in message
    (warning,) = ask(on_template("REQUIRE nodes(pool=green)", deployment(BLUE)))["warnings"]
    assert warning.startswith("karl contradictory-")


def test_a_bad_rule_that_is_stored_on_a_template_does_not_stop_scaling(ask):
    old = on_template("nonsense")
    assert ask(on_template("nonsense", deployment(None, replicas=0)), old) == ALLOWED
    assert not ask(on_template("nonsense", deployment(None, hostname="new")), old)["allowed"]


@pytest.mark.parametrize("kind", ["Job", "Custom"])
def test_self_on_a_template_may_rest_on_labels_that_a_controller_adds(ask, kind):
    new = on_template("REPEL pods(self) on node", job(None) | {"kind": kind})
    del template_of(new)["metadata"]["labels"]
    assert ask(new)["allowed"]


def suspended(rules):
    manifest = job(rules)
    manifest["spec"]["suspend"] = True
    return manifest


def test_a_suspended_job_changes_what_kubernetes_lets_it(store, ask):
    first = store(suspended(f"{APART}; {BLUE}"))
    first["spec"]["selector"] = {"matchLabels": {"batch.kubernetes.io/controller-uid": "1"}}
    template_of(first)["metadata"]["labels"] |= {"job-name": "web", "controller-uid": "1"}
    second = store(edited(first, f"{APART}; {GREEN}"), first)
    assert karl.equivalent(second, f"{APART}; {GREEN}", labels={"app": "web"})
    assert "lets no Job change" in ask(edited(first, BLUE), first)["status"]["message"]
    first["status"] = {"startTime": "2030-01-01T00:00:00Z"}
    assert "has no effect" in ask(edited(first, GREEN), first)["warnings"][0]


def test_a_started_job_can_be_applied_again(store):
    by_hand = karl.compile("TOLERATE taints(a)")
    first = store(karl.apply(job("TOLERATE taints(b)"), "TOLERATE taints(a)"))
    new = copy.deepcopy(first)
    template_of(new)["spec"] |= by_hand
    assert store(new, first) == first


NOT_READY, UNREACHABLE = (
    f"TOLERATE taints(node.kubernetes.io/{key}:NoExecute) seconds=300"
    for key in ("not-ready", "unreachable")
)


@pytest.mark.parametrize(
    ("rules", "defaults"),
    [
        ("TOLERATE taints(*)", []),
        ("TOLERATE taints(node.kubernetes.io/unreachable)", [NOT_READY]),
        ("TOLERATE taints(node.kubernetes.io/not-ready:NoExecute) seconds=5", [UNREACHABLE]),
        ("TOLERATE taints(spot)", [NOT_READY, UNREACHABLE]),
    ],
)
def test_the_api_servers_tolerations_hide_no_rule(store, rules, defaults):
    sent = karl.apply(pod(rules), [NOT_READY, UNREACHABLE])
    assert placement(store(sent)).splitlines() == [rules, *defaults]


def test_no_history_leaves_a_trace(store):
    """Whatever came before, a workload has what is written by hand and its annotation's rules."""
    words = ("a", "b"), ("1", "x")
    generator, chance = Generator(3, *words), random.Random(3)
    for _ in range(20):
        plain = karl.apply(workload("DaemonSet", None), generator.program().text)
        history = [store(plain)]
        for _ in range(5):
            last = history[-1]
            if len(history) > 2 and chance.random() < 0.4:
                revision = chance.choice(history[1:])
                stored = store(undone(last, revision, by="kubectl"), last, manager=None)
                assert karl.equivalent(stored, revision)
            else:
                new = copy.deepcopy(last)
                rules = generator.program().text
                new["metadata"].setdefault("annotations", {})["karl/rules"] = rules
                stored = store(new, last)
            fresh = copy.deepcopy(plain)
            rules = stored["metadata"]["annotations"]["karl/rules"]
            fresh["metadata"]["annotations"] = {"karl/rules": rules}
            assert karl.equivalent(stored, store(fresh))
            assert karl.patch(stored, rules) == []
            history.append(stored)
