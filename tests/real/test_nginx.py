"""The webhook and the other nginx examples, in a real nginx."""

import base64
import json

import jsonpatch
import pytest

import karl
from support import nginx
from support.lua import Lua
from support.reviews import deployment, pod, review

WEBHOOK = (nginx.EXAMPLES / "webhook.conf").read_text()
RULES = "REPEL pods(self) on node; SELECT nodes(disk=ssd)"
PLACED = "SELECT nodes(disk=ssd)\nREPEL pods(app=web) on node weight=100"
UNTOUCHED = {"uid": "u-1", "allowed": True}


@pytest.fixture(scope="module")
def server():
    with nginx.running(WEBHOOK) as running:
        workers = running.workers()
        yield running
        assert set(workers) <= set(running.workers()), running.log()


def ask(server, *objects, **request):
    status, body = server.request("POST", "/karl", json.dumps(review(*objects, **request)))
    assert status == 200, body
    answer = json.loads(body)
    assert (answer["apiVersion"], answer["kind"]) == ("admission.k8s.io/v1", "AdmissionReview")
    return answer["response"]


def admitted(server, new, old=None):
    response = ask(server, new, old)
    assert response["allowed"], response
    assert response["patchType"] == "JSONPatch"
    return jsonpatch.apply_patch(
        new, json.loads(base64.b64decode(response["patch"], validate=True))
    )


@pytest.mark.parametrize("make", [deployment, pod])
@pytest.mark.parametrize("value", ["a", "ab", "abc"], ids=lambda value: f"padding-{len(value)}")
def test_an_annotated_object_gets_its_placement(server, make, value):
    result = admitted(server, make(f"{RULES}; TOLERATE taints({value})"))
    assert str(karl.decompile(result)) == f"{PLACED}\nTOLERATE taints({value})"


def test_placement_that_was_written_by_hand_stays(server):
    result = admitted(server, deployment(RULES, tolerations=[{"key": "gpu", "operator": "Exists"}]))
    assert str(karl.decompile(result)) == f"{PLACED}\nTOLERATE taints(gpu)"


def test_reinvocation_changes_nothing(server):
    assert ask(server, admitted(server, deployment(RULES))) == UNTOUCHED


def test_a_changed_annotation_takes_its_old_rules_with_it(server):
    old = admitted(server, deployment(RULES))
    new = json.loads(json.dumps(old))
    new["metadata"]["annotations"]["karl/rules"] = (
        "REPEL pods(self) on node; REPEL pods(a=b) on node"
    )
    result = admitted(server, new, old)
    assert karl.equivalent(result, new["metadata"]["annotations"]["karl/rules"])
    assert ask(server, result, old) == UNTOUCHED


def test_old_rules_that_cannot_be_taken_out_give_a_warning(server):
    response = ask(server, deployment(RULES), deployment("not a rule"))
    assert "patch" in response
    assert response["warnings"] == [
        "karl: the rules of the previous karl/rules could not be taken out"
    ]


def test_a_bad_rule_is_denied_with_its_caret(server):
    response = ask(server, deployment("AVOID pods(self) on zoen"))
    assert response["allowed"] is False
    assert response["status"]["message"].splitlines() == [
        'karl/rules:1:21: unknown topology "zoen"',
        "    AVOID pods(self) on zoen",
        "                        ^^^^",
        'hint: did you mean "zone"?',
    ]


def test_findings_come_back_as_warnings(server):
    response = ask(server, deployment("REQUIRE nodes(a=1); AVOID nodes(a=1)"))
    assert response["allowed"]
    (warning,) = response["warnings"]
    assert warning.startswith("karl contradictory-selector: ")
    assert "\n" not in warning


def test_a_plan_needs_to_say_which_placement(server):
    annotations = {"karl/rules": "SELECT nodes(a=b)"}
    plan = {"kind": "Plan", "metadata": {"annotations": annotations}, "spec": {"vms": []}}
    assert "annotation karl/at" in ask(server, plan)["status"]["message"]
    annotations["karl/at"] = "convertor"
    assert admitted(server, plan)["spec"] == {"vms": [], "convertorNodeSelector": {"a": "b"}}


def changed(original, **metadata):
    return {**original, "metadata": {**original["metadata"], **metadata}}


@pytest.mark.parametrize(
    ("objects", "fields"),
    [
        ([deployment(None, nodeSelector={"not": ["even", "valid"]})], {}),
        ([None, deployment(RULES)], {}),
        ([pod(RULES), pod(RULES)], {}),
        ([pod("bad"), pod("bad")], {}),
        ([deployment(RULES), deployment(RULES)], {"subResource": "status"}),
        ([changed(deployment("bad"), deletionTimestamp="2030-01-01T00:00:00Z")], {}),
        ([changed({**deployment(RULES), "kind": "ReplicaSet"}, ownerReferences=[{}])], {}),
    ],
    ids=["plain", "delete", "existing pod", "bad pod", "status", "terminating", "owned"],
)
def test_what_is_left_alone(server, objects, fields):
    assert ask(server, *objects, **fields) == UNTOUCHED


def test_annotating_an_existing_pod_only_warns(server):
    response = ask(server, pod(RULES), pod(""))
    assert "patch" not in response
    assert "has no effect" in response["warnings"][0]


def test_a_body_that_nginx_keeps_in_a_file(server):
    large = changed(deployment(RULES), padding="x" * 1_000_000)
    assert str(karl.decompile(admitted(server, large))) == PLACED


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        json.dumps(review(deployment(RULES)))[:-5],
        json.dumps(review(deployment(RULES))) + "{}",
        json.dumps(review(deployment(RULES), uid=None)),
        json.dumps(review("an object")),
        json.dumps({**review(deployment(RULES)), "apiVersion": "admission.k8s.io/v1beta1"}),
    ],
    ids=["empty", "list", "binary", "deep", "cut", "two", "no uid", "no object", "version"],
)
def test_a_malformed_review_is_a_bad_request(server, body):
    status, reason = server.request("POST", "/karl", body)
    assert status == 400
    assert b"expected" in reason or b"limit" in reason


def test_only_post_is_allowed(server):
    assert server.request("GET", "/karl")[0] == 405


def test_a_body_past_the_limit_is_too_large():
    body = json.dumps(review(deployment(RULES))).encode()
    configuration = WEBHOOK.replace("handle()", f"handle({{ max_bytes = {len(body)} }})")
    with nginx.running(configuration) as server:
        assert server.request("POST", "/karl", body)[0] == 200
        assert server.request("POST", "/karl", body + b" ")[0] == 413
        assert server.request("POST", "/karl", iter([body, b" " * 100_000]))[0] == 413


def test_a_bad_rule_stops_a_reload():
    configuration = (nginx.EXAMPLES / "startup.conf").read_text()
    with nginx.running(configuration, {"rules.karl": "SELECT nodes(a=1)"}) as server:

        def served():
            return json.loads(server.request("GET", "/placement")[1])["nodeSelector"]

        (server.folder / "rules.karl").write_text("SELCT nodes(a=2)")
        server.reload()
        server.wait_for(
            lambda: 'rules.karl: line 1, column 1: unknown verb "SELCT"' in server.log()
        )
        assert served() == {"a": "1"}

        (server.folder / "rules.karl").write_text("SELECT nodes(a=3)")
        server.reload()
        server.wait_for(lambda: served() == {"a": "3"})


def test_the_rendered_services_are_accepted(kube, namespace):
    manifests = Lua("luajit").run(str(nginx.EXAMPLES / "render.lua"))
    assert {each.name: str(each.rules) for each in karl.workloads(manifests)} == {
        "web": "REPEL pods(app=web) on node weight=100\nSPREAD pods(app=web) on zone",
        "cache": "PREFER pods(app=web) on node weight=100",
        "db": "SELECT nodes(disk=ssd)\nTOLERATE taints(dedicated=db:NoSchedule)",
    }
    result = kube.kubectl("apply", "-n", namespace, "--dry-run=server", "-f-", stdin=manifests)
    assert result.returncode == 0, result.stderr
