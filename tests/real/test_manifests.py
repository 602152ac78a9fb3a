"""The real API server agrees with karl's verdicts, and its patches do what `apply` does."""

import json
import re
from collections import Counter

import pytest
import yaml

import karl
from support.manifests import deployment, placement_in, pod
from support.placements import Placements
from support.programs import REVISION_KEYS, Generator, programs

CHECK_ONLY = "dryRun=All&fieldValidation=Strict"
MEDIA_TYPES = {"json": "application/json-patch+json", "merge": "application/merge-patch+json"}
# Where the server stores what the scheduler can't evaluate.
UNSOUND = {
    "invalid-number": r"nodeAffinity\..*\.values\[0\]",
    "invalid-value": r"\.preference\.matchExpressions\[\d+\]\.values\[\d+\]",
    "invalid-key": r"topologySpreadConstraints\[\d+\]\.topologyKey",
}


def is_unsound(error):
    return error.code in UNSOUND and re.search(UNSOUND[error.code] + "$", error.path)


@pytest.mark.parametrize("labels", [{}, {"revision": "r1", "tenant": "t1"}], ids=["bare", "labels"])
def test_verdicts_agree(kube, namespace, labels):
    placements, counts = Placements(seed=len(labels)), Counter()
    for index in range(4000):
        placement = placements.placement()
        manifest = pod(placements.spoilt(placement) if index % 8 else placement, labels=labels)
        reply = kube.request("POST", f"/api/v1/namespaces/{namespace}/pods?{CHECK_ONLY}", manifest)
        assert reply.status in (201, 400, 422), reply
        [workload] = karl.workloads(json.dumps(manifest))
        error = workload.error
        if error and reply.status == 201:
            assert is_unsound(error), str(error)
        else:
            assert (error is None) == (reply.status == 201), (
                manifest["spec"],
                reply.body["message"],
            )
        counts[error is None] += 1
    assert min(counts.values()) > 1000


def test_a_stored_pod_reads_as_the_rules_that_made_it(kube, namespace):
    path = f"/api/v1/namespaces/{namespace}/pods?{CHECK_ONLY}"
    for program in programs(500, seed=9):
        placement = karl.compile(program.text, labels=program.labels)
        stored = kube.expect("POST", path, pod(placement, labels=dict.fromkeys(REVISION_KEYS, "r")))
        # The server's own tolerations come last.
        del stored["spec"]["tolerations"][len(placement.get("tolerations", [])) :]
        assert karl.decompile(stored) == karl.decompile(placement), program.text


@pytest.fixture
def deployments(kube, namespace):
    path = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    yield path
    kube.expect("DELETE", path)


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_a_patch_gives_the_object_that_apply_gives(kube, deployments, format):
    words = ("a", "b"), ("1", "x")
    placements, generator, changed = Placements(1, *words), Generator(1, *words), Counter()
    for index in range(300):
        stored = kube.expect("POST", deployments, deployment(placements.placement(), f"w{index}"))
        mode = ("add", "replace", "remove")[index % 3]
        rules = karl.decompile(stored)[::2] if mode == "remove" else generator.program().text
        path = f"{deployments}/w{index}?{CHECK_ONLY}"
        patch = karl.patch(stored, rules, mode=mode, format=format)
        by_patch = kube.expect("PATCH", path, patch, MEDIA_TYPES[format])
        edited = karl.apply(stored, rules, mode=mode)
        assert by_patch["spec"] == kube.expect("PUT", path, edited)["spec"], (stored, rules)
        assert karl.equivalent(by_patch, edited)
        changed[mode] += by_patch["spec"] != stored["spec"]
    assert min(changed.values()) > 50


def test_kubectl_takes_an_edited_text(kube, namespace):
    rules = 'SELECT nodes(on=no, v=1.10); AVOID pods(self) on node; TOLERATE taints(y="")'
    text = karl.apply(yaml.dump(deployment({})), rules)
    done = kube.kubectl("create", "-n", namespace, "--dry-run=server", "-ojson", "-f-", stdin=text)
    assert done.returncode == 0, done.stderr
    stored = placement_in(json.loads(done.stdout)["spec"]["template"]["spec"])
    assert karl.equivalent(stored, rules, labels={"app": "web"})
