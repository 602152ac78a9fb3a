"""The real API server takes what karl compiles, and stores it as it was sent."""

import copy
import json
import textwrap

import pytest

import karl
from support.programs import REVISION_KEYS, programs

FIELDS = ("nodeSelector", "affinity", "tolerations", "topologySpreadConstraints")
# The server checks and merges only those matchLabelKeys that the pod carries.
POD_LABELS = dict.fromkeys(REVISION_KEYS, "r1")
CONTAINERS = [{"name": "main", "image": "none"}]


def pod_around(fragment, form):
    """karl's text goes in untouched, so that the server is its first reader."""
    head = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"generateName": "pod-", "labels": POD_LABELS},
    }
    if form == "json":
        spec = f'{{"containers":{json.dumps(CONTAINERS)},{fragment[1:]}'
        return f'{json.dumps(head)[:-1]},"spec":{spec}}}'
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in head.items())
    return (
        f"{lines}spec:\n  containers: {json.dumps(CONTAINERS)}\n{textwrap.indent(fragment, '  ')}"
    )


@pytest.fixture
def create_pod(kube, namespace):
    path = f"/api/v1/namespaces/{namespace}/pods"

    def create(fragment, form="json"):
        body = pod_around(fragment, form)
        return kube.request("POST", f"{path}?fieldValidation=Strict", body, f"application/{form}")

    yield create
    # They would keep a later test's scheduler busy.
    kube.expect("DELETE", path)


def maps_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from maps_in(item)


def as_stored(placement):
    """The server merges label keys into their selector, drops a toleration's empty value, and adds
    its own for each taint of a failed node that none is about."""
    placement = copy.deepcopy(placement)
    for term in list(maps_in(placement)):
        for option, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")):
            for key in term.get(option, []):
                merged = {"key": key, "operator": operator, "values": [POD_LABELS[key]]}
                term["labelSelector"].setdefault("matchExpressions", []).append(merged)
    for toleration in placement.get("tolerations", []):
        if toleration.get("value") == "":
            del toleration["value"]
    tolerations = placement.setdefault("tolerations", [])
    keys = {each.get("key") for each in tolerations if each.get("effect") in (None, "NoExecute")}
    tolerations += [
        {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
        if not keys & {key, None}
    ]
    return placement


def placement_of(pod):
    return {field: pod["spec"][field] for field in FIELDS if field in pod["spec"]}


def test_the_server_is_the_version_that_karl_follows(kube):
    assert kube.expect("GET", "/version")["gitVersion"].startswith("v1.34.")


@pytest.mark.parametrize(("form", "write"), [("json", karl.to_json), ("yaml", karl.to_yaml)])
def test_generated_programs_are_accepted_and_stored(create_pod, form, write):
    for index, program in enumerate(programs(2000)):
        options = {"labels": program.labels, "match_labels": index % 2 == 1}
        status, reply = create_pod(write(program.text, **options), form)
        assert status == 201, (program.text, reply)
        assert placement_of(reply) == as_stored(karl.compile(program.text, **options)), program.text


@pytest.mark.parametrize(("form", "write"), [("json", karl.to_json), ("yaml", karl.to_yaml)])
@pytest.mark.parametrize(
    ("good", "bad", "status", "complaint"),
    [
        ("100", "101", 422, "1-100"),
        ("topologyKey", "topologykey", 400, "unknown field"),
    ],
)
def test_a_spoilt_placement_is_refused(create_pod, form, write, good, bad, status, complaint):
    reply = create_pod(write("PREFER pods(a=b) on zone").replace(good, bad), form)
    assert reply.status == status
    assert complaint in reply.body["message"]


@pytest.mark.parametrize("match_labels", [False, True])
def test_a_mismatch_key_may_be_in_the_selector(create_pod, match_labels):
    for selector in ("has tenant", "tenant=a"):
        rule = f"AVOID pods({selector}) on node mismatchLabelKeys=[tenant]"
        assert create_pod(karl.to_json(rule, match_labels=match_labels)).status == 201


@pytest.mark.parametrize("verb", ["AVOID", "SPREAD"])
@pytest.mark.parametrize(
    "rule",
    [
        pytest.param("pods(a=b) on node matchLabelKeys=[tenant,STAND-IN]", id="repeated"),
        pytest.param("pods(has STAND-IN) on node matchLabelKeys=[tenant]", id="in the selector"),
    ],
)
def test_karl_and_the_server_both_refuse_a_match_key_used_twice(create_pod, verb, rule):
    text = f"{verb} {rule}"
    with pytest.raises(karl.KarlError) as caught:
        karl.compile(text.replace("STAND-IN", "tenant"))
    assert caught.value.code == "conflict"
    reply = create_pod(karl.to_json(text).replace("STAND-IN", "tenant"))
    assert reply.status == 422
    assert "exists in both" in reply.body["message"]
