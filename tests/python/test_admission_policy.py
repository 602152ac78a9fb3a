"""The webhook's answers under a policy, and what it denies. tests/real asks a real API server."""

import base64
import copy
import json
import random
import subprocess

import jsonpatch
import pytest

import karl
from support.reviews import LAST_APPLIED, cron_job, deployment, job, pod, review, workload

SCRIPT = """local json, webhook = require("dkjson"), require("karl.webhook")
for options in io.lines() do
  local is_set, err = pcall(webhook.configure, (json.decode(options)))
  local body = io.read()
  print(is_set and assert(webhook.review(body)) or json.encode({ response = err }))
  io.stdout:flush()
end"""

RECORD = "karl/policy-added"
SPOT, BLUE, GREEN = "TOLERATE taints(spot)", "SELECT nodes(pool=blue)", "SELECT nodes(pool=green)"
GPU, LINUX = "TOLERATE taints(gpu)", "REQUIRE nodes(kubernetes.io/os=linux)"
BALANCED = "BALANCE pods(app=web) on zone"
SEVERAL = "FOR workloads(@replicas > 1)\n  BALANCE pods(self) on zone"
IMPOSSIBLE = "SELECT nodes(disk=ssd); REQUIRE nodes(disk=hdd)"
UNTOUCHED = {"uid": "u-1", "allowed": True}
OWNERS = [{"kind": "Owner", "name": "o", "uid": "1", "controller": True}]


class Webhook:
    def __init__(self, process):
        self.process, self.options = process, {}

    def ask(self, *objects, **request):
        lines = [json.dumps(self.options), json.dumps(review(*objects, **request))]
        print(*lines, sep="\n", file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["response"]

    def admit(self, new, old=None, **request):
        """What is stored. The API server may call a webhook again, which must change nothing."""
        response = self.ask(new, old, **request)
        assert response["allowed"], response
        self.warnings = response.get("warnings", [])
        if "patch" not in response:
            return copy.deepcopy(new)
        stored = jsonpatch.apply_patch(new, json.loads(base64.b64decode(response["patch"])))
        assert "patch" not in self.ask(stored, old, **request)
        return stored


@pytest.fixture
def hook(lua):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    command = [lua.interpreter, "-e", SCRIPT]
    with subprocess.Popen(command, env=lua.environment(), **pipes) as process:
        yield Webhook(process)


def by_hand(rules, annotation=None, **fields):
    return deployment(annotation, **karl.compile(rules, labels={"app": "web"}), **fields)


def rules_of(manifest):
    return {str(rule) for rule in karl.decompile(manifest)}


def template(manifest):
    return manifest["spec"]["template"]


def with_image(manifest, tag):
    manifest = copy.deepcopy(manifest)
    template(manifest)["spec"]["containers"][0]["image"] = f"example.com/web:{tag}"
    return manifest


def with_metadata(manifest, **metadata):
    return copy.deepcopy(manifest) | {"metadata": manifest["metadata"] | metadata}


def scaled(manifest, replicas):
    return copy.deepcopy(manifest) | {"spec": manifest["spec"] | {"replicas": replicas}}


def plain_pod(**spec):
    manifest = pod("")
    del manifest["metadata"]["annotations"]
    manifest["spec"] |= spec
    return manifest


@pytest.mark.parametrize(
    "manifest",
    [*(workload(kind, None) for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")),
     job(None), cron_job(None), plain_pod()],
    ids=lambda manifest: manifest["kind"],
)  # fmt: skip
def test_a_workload_gets_the_policy_unless_it_has_an_owner(hook, manifest):
    hook.options = {"policy": f"{SPOT}; BALANCE pods(self) on zone"}
    assert rules_of(hook.admit(manifest)) == {SPOT, BALANCED}
    assert hook.ask(with_metadata(manifest, ownerReferences=OWNERS)) == UNTOUCHED


@pytest.mark.parametrize(
    "manifest",
    [
        plain_pod(nodeName="n1"),
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}},
        {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "spec": {"workloadRef": {}}},
        deployment(None) | {"apiVersion": "example.com/v1", "kind": "Cache"},
        {"kind": "Plan", "spec": {"vms": []}},
    ],
    ids=["bound pod", "no workload", "no template", "custom", "plan"],
)
def test_what_the_policy_leaves_alone(hook, manifest):
    hook.options = {"policy": BLUE, "deny": "errors"}
    assert hook.ask(manifest) == UNTOUCHED


def test_the_namespace_comes_from_the_request(hook):
    hook.options = {"policy": f"FOR workloads(@namespace=batch)\n{SPOT}"}
    assert rules_of(hook.admit(deployment(None), namespace="batch")) == {SPOT}
    assert hook.ask(deployment(None), namespace="shop") == UNTOUCHED


@pytest.mark.parametrize(("before", "after"), [(1, 3), (3, 1)])
def test_scaling_restarts_nothing_and_the_next_rollout_catches_up(hook, before, after):
    hook.options = {"policy": SEVERAL}
    stored = hook.admit(deployment(None, replicas=before))
    for sent in scaled(stored, after), deployment(None, replicas=after):
        assert template(hook.admit(sent, stored)) == template(stored)
        assert "rollout restart" in hook.warnings[0]
    stored = scaled(stored, after)
    rolled = hook.admit(with_image(stored, 2), stored)
    assert rules_of(rolled) == ({BALANCED} if after > 1 else set())
    assert (RECORD in template(rolled)["metadata"].get("annotations", {})) == (after > 1)


@pytest.mark.parametrize("later", [GREEN, "", None], ids=["other", "empty", "none"])
def test_a_changed_policy_waits_for_the_next_rollout(hook, later):
    hook.options = {"policy": f"{BLUE}; {SPOT}; {LINUX}; AVOID nodes(pool=gpu)"}
    manifest = by_hand(f"{GPU}; {LINUX}; SELECT nodes(pool=own)")
    stored = hook.admit(manifest)
    hook.options = {} if later is None else {"policy": later}
    reset = copy.deepcopy(stored)
    template(reset)["spec"] = template(manifest)["spec"]
    for sent in with_metadata(stored, labels={"team": "shop"}), manifest, reset:
        assert template(hook.admit(sent, stored)) == template(stored)
    for sent in stored, manifest, reset:
        rolled = hook.admit(with_image(sent, 2), stored)
        assert rules_of(rolled) == {GPU, LINUX, later or "SELECT nodes(pool=own)"}


def test_an_entry_that_the_manifest_has_gained_outlasts_the_policy(hook):
    hook.options = {"policy": f"{SPOT}; {BLUE}"}
    stored = hook.admit(deployment(None))
    hook.options = {"policy": ""}
    applied = {LAST_APPLIED: json.dumps(by_hand(SPOT))}
    sent = with_metadata(with_image(stored, 2), annotations=applied)
    assert rules_of(hook.admit(sent, stored)) == {SPOT}
    saved = {LAST_APPLIED: json.dumps(stored)}
    assert rules_of(hook.admit(with_metadata(sent, annotations=saved), stored)) == set()


@pytest.mark.parametrize(("mode", "winner"), [("add", BLUE), ("default", GREEN)])
@pytest.mark.parametrize("own", [by_hand(GREEN), deployment(GREEN)], ids=["by hand", "annotated"])
def test_the_mode_says_who_wins(hook, mode, winner, own):
    hook.options = {"policy": f"{BLUE}; {SPOT}", "mode": mode}
    stored = hook.admit(own)
    assert rules_of(stored) == {winner, SPOT}
    assert hook.admit(own, stored) == hook.admit(stored, stored) == stored
    assert karl.Cluster.generate(labels={"pool": winner[18:-1]}).place(stored).ok
    hook.options = {}
    assert rules_of(hook.admit(with_image(stored, 2), stored)) == {GREEN}


def test_a_default_gives_way_to_the_rules_on_a_template(hook):
    hook.options = {"policy": f"BALANCE pods(self) on zone; {SPOT}", "mode": "default"}
    manifest = deployment(None)
    template(manifest)["metadata"]["annotations"] = {"karl/rules": "SPREAD pods(self) on zone"}
    assert rules_of(hook.admit(manifest)) == {SPOT}


def test_a_rule_that_both_have_stays_until_neither_does(hook):
    hook.options = {"policy": SPOT}
    stored = hook.admit(deployment(SPOT))
    sent = copy.deepcopy(stored)
    sent["metadata"]["annotations"]["karl/rules"] = GPU
    stored = hook.admit(sent, stored)
    assert rules_of(stored) == {SPOT, GPU}
    hook.options = {}
    assert rules_of(hook.admit(with_image(stored, 2), stored)) == {GPU}


def test_an_object_from_before_the_policy_keeps_its_pods(hook):
    recorded = hook.admit(deployment(GPU))
    first_release = karl.apply(deployment(GPU), GPU)
    hook.options = {"policy": SPOT}
    for stored in recorded, first_release:
        for sent in stored, deployment(GPU):
            assert template(hook.admit(sent, stored)) == template(stored)
        assert rules_of(hook.admit(deployment(BLUE), stored)) == {BLUE, SPOT}


def test_any_history_ends_as_a_new_workload_would(hook):
    choices = [SPOT, GPU, BLUE, GREEN, LINUX, "AVOID nodes(pool=gpu)", "BALANCE pods(self) on zone"]
    choices += ["REQUIRE nodes(a=1) or nodes(b=1)", "SPREAD pods(self) on zone maxSkew=2"]
    dice = random.Random(16)

    def some():
        chosen = dice.sample(choices, dice.randrange(4))
        return "; ".join(rule for rule in chosen if rule != GREEN or BLUE not in chosen)

    for _ in range(40):
        own, stored = some(), None
        for step in range(4):
            hook.options = {"policy": some(), "mode": dice.choice(["add", "default"])}
            manifest = with_image(by_hand(own, some()), step)
            sent = manifest
            if stored and dice.random() < 0.7:
                sent = with_image(stored, step)
                sent["metadata"]["annotations"] = manifest["metadata"]["annotations"]
            stored = hook.admit(sent, stored, options={"fieldManager": "kubectl"})
            assert karl.equivalent(stored, hook.admit(manifest))
            hook.options["policy"] = some()
            for again in manifest, stored:
                result = hook.admit(again, stored, options={"fieldManager": "kubectl"})
                assert template(result) == template(stored)


@pytest.mark.parametrize("make", [job, lambda _: plain_pod()], ids=["Job", "Pod"])
def test_what_is_immutable_keeps_the_policy_that_it_began_with(hook, make):
    manifest = karl.apply(make(None), GPU)
    plain = hook.admit(manifest)
    hook.options = {"policy": f"{SPOT}; REPEL pods(self) on node"}
    stored = hook.admit(manifest)
    assert hook.ask(plain, plain) == UNTOUCHED
    hook.options = {"policy": BLUE}
    assert hook.ask(stored, stored) == UNTOUCHED
    assert hook.admit(manifest, stored) == stored


def test_a_suspended_job_keeps_it_under_new_rules(hook):
    hook.options = {"policy": f"{SPOT}; REPEL pods(self) on node"}
    manifest = job(BLUE)
    manifest["spec"]["suspend"] = True
    stored = hook.admit(manifest)
    hook.options = {"policy": "AVOID pods(self) on node"}
    sent = with_metadata(stored, annotations={"karl/rules": GREEN})
    assert rules_of(hook.admit(sent, stored)) == rules_of(stored) - {BLUE} | {GREEN}


def test_an_orphan_keeps_the_record_that_it_inherited(hook):
    hook.options = {"policy": SPOT}
    made = job(None) | {"spec": hook.admit(cron_job(None))["spec"]["jobTemplate"]["spec"]}
    assert hook.ask(made, with_metadata(made, ownerReferences=OWNERS)) == UNTOUCHED


def test_a_damaged_record_stops_nothing(hook):
    hook.options = {"policy": SPOT, "deny": "errors"}
    stored = deployment(None)
    template(stored)["metadata"]["annotations"] = {RECORD: "{"}
    assert "patch" not in hook.ask(scaled(stored, 5), stored)
    assert hook.admit(with_image(stored, 2), stored) == hook.admit(with_image(deployment(None), 2))


def test_pods_without_labels_get_the_rules_that_need_none(hook):
    hook.options = {"policy": f"{SPOT}; BALANCE pods(self) on zone"}
    manifest = job(None)
    del template(manifest)["metadata"]
    assert rules_of(hook.admit(manifest)) == {SPOT}
    assert "no labels" in hook.warnings[0]


def test_a_policy_that_cannot_be_applied_warns_or_denies(hook):
    wide = " or ".join(f"nodes(k{i}=1)" for i in range(40))
    manifest = by_hand(f"REQUIRE {wide}")
    hook.options = {"policy": SPOT}
    stored = hook.admit(manifest)
    hook.options = {"policy": f"REQUIRE {wide.replace('k', 'j')}"}
    assert hook.admit(manifest) == manifest
    assert "policy could not be applied" in hook.warnings[0]
    hook.options["deny"] = "errors"
    assert "limit" in hook.ask(manifest)["status"]["message"]
    assert hook.admit(manifest, stored) == stored


def test_a_bad_annotation_is_denied_under_a_policy_too(hook):
    hook.options = {"policy": SPOT}
    message = hook.ask(deployment("AVOID pods(self) on zoen"))["status"]["message"]
    assert message.startswith('karl/rules:1:21: unknown topology "zoen"')


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"policy": "FOR workloads(*)\nAVOID pods(self) on zoen"},
            "line 2, column 21: unknown top",
        ),
        ({"policy": "SELECT nodes(a=1); SELECT nodes(a=2)"}, "line 1"),
        ({"policy": ["TOLERATE taints(a)"]}, '"policy" must be text'),
        ({"policy_file": "absent.karl"}, "absent.karl: No such file"),
        ({"policy_file": "docs"}, "docs: Is a directory"),
        ({"policy_file": ""}, "policy_file is empty"),
        ({"policy_file": "a", "policy": ""}, "not both"),
        ({"mode": "remove"}, '"mode" must be'),
        ({"deny": "yes"}, '"deny" must be'),
        ({"polcy": ""}, 'unknown option "polcy"'),
        ({"key_file": "a"}, "go together"),
    ],
)
def test_bad_settings_are_refused(hook, options, message):
    hook.options = options
    assert message in hook.ask(deployment(None))


@pytest.mark.parametrize(
    ("manifest", "policy"),
    [
        (by_hand(IMPOSSIBLE), ""),
        (deployment(IMPOSSIBLE), ""),
        (by_hand("REQUIRE nodes(disk=hdd)"), "SELECT nodes(disk=ssd)"),
        (karl.apply(plain_pod(), IMPOSSIBLE), ""),
    ],
    ids=["by hand", "annotated", "with the policy", "pod"],
)
def test_errors_are_denied_only_on_request(hook, manifest, policy):
    hook.options = {"policy": policy}
    assert hook.ask(manifest)["allowed"]
    hook.options["deny"] = "errors"
    response = hook.ask(manifest)
    assert (response["allowed"], "patch" in response) == (False, False)
    assert response["status"]["message"].startswith("karl contradictory-selector: ")
    ignoring = manifest["metadata"].get("annotations", {}) | {
        "karl/ignore": "contradictory-selector"
    }
    assert hook.ask(with_metadata(manifest, annotations=ignoring))["allowed"]


def test_a_placement_that_cannot_be_read_is_an_error(hook):
    hook.options = {"deny": "errors"}
    message = hook.ask(deployment(None, nodeSelector={"gpu": True}))["status"]["message"]
    assert message.startswith("karl invalid-placement: ")


def test_a_lesser_finding_is_only_a_warning(hook):
    hook.options = {"deny": "errors"}
    hook.admit(by_hand("SELECT nodes(beta.kubernetes.io/arch=arm64)"))
    assert [warning.split(":")[0] for warning in hook.warnings] == ["karl deprecated-label"]


def test_what_is_admitted_already_is_not_denied(hook):
    hook.options = {"deny": "errors"}
    faulty, faulty_pod = by_hand(IMPOSSIBLE), karl.apply(plain_pod(), IMPOSSIBLE)
    capped = by_hand("SELECT nodes(kubernetes.io/hostname=a); AVOID pods(self) on node", replicas=1)
    going = with_metadata(faulty, deletionTimestamp="2030-01-01T00:00:00Z")
    for new, old in [
        (with_metadata(faulty_pod, ownerReferences=OWNERS), None),
        (with_metadata(faulty, ownerReferences=OWNERS) | {"kind": "ReplicaSet"}, None),
        (faulty_pod, with_metadata(faulty_pod, finalizers=["a"])),
        (karl.apply(job(None), IMPOSSIBLE), job(None)),
        (going, with_metadata(deployment(None), finalizers=["a"])),
        (scaled(capped, 5), capped),
        (with_image(faulty, 2), faulty),
    ]:
        assert hook.ask(new, old)["allowed"]


def test_an_update_is_denied_for_its_new_errors_alone(hook):
    hook.options = {"deny": "errors"}
    worse = by_hand(f"{IMPOSSIBLE}; SPREAD pods(*) on zone")
    response = hook.ask(worse, by_hand(IMPOSSIBLE))
    (line,) = response["status"]["message"].splitlines()
    assert line.startswith("karl spread-counts-nothing: ")
    assert response["warnings"][0].startswith("karl contradictory-selector: ")
    assert hook.ask(by_hand(IMPOSSIBLE), worse)["allowed"]
