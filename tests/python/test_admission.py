"""The webhook's answers, without nginx. tests/real asks a real one."""

import base64
import json

import jsonpatch
import pytest

import karl
from support.reviews import cron_job, deployment, job, pod, review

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
    assert patched(new, ask(new, old)) == placed("TOLERATE taints(spot)")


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
    assert result == karl.apply(cron_job(rules, version="2"), rules)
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
    assert patched(new, ask(new, resource(before, before))) == resource(after, after)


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
        (deployment(5), "must be a string, not the number 5"),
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
