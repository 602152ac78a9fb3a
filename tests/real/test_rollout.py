"""A real Deployment controller and scheduler end each rollout as karl predicts."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pytest

import karl
from support.control_plane import ControlPlane
from support.kubelets import kubelets
from support.lint_cases import deployment
from support.lint_clusters import node
from support.whatifs import APART, EVEN

BY_REVISION = " matchLabelKeys=[pod-template-hash]"
NOWHERE = "SELECT nodes(absent=yes)"
# The looks in a row at which nothing may change, before a rollout counts as stuck.
QUIET_LOOKS = 20

# The old and new rules, the replicas, the rollingUpdate, and whether it finishes on three nodes.
CASES = [
    (APART, APART, 3, {}, False),
    (APART, "REPEL pods(app=web) on node", 3, {}, False),
    ("", NOWHERE, 10, {}, False),
    ("", NOWHERE, 3, {"maxSurge": "0%", "maxUnavailable": "10%"}, False),
    (APART, APART, 3, {"maxUnavailable": 1}, True),
    (APART + BY_REVISION, APART + BY_REVISION, 3, {}, True),
    (EVEN, EVEN + BY_REVISION, 9, {"maxSurge": 2, "maxUnavailable": 0}, True),
]


@pytest.fixture(scope="module")
def plane() -> Iterator[ControlPlane]:
    """One of its own, so that no other test's nodes or pods take part."""
    with ControlPlane() as own, kubelets(own):
        for zone in "abc":
            own.expect("POST", "/api/v1/nodes", node(f"node-{zone}", zone))
        own.start_controller_manager(("deployment", "replicaset"))
        own.start_scheduler()
        yield own


class Web:
    """The Deployment in a namespace of its own."""

    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.namespace = plane, plane.create_namespace()
        self.pods_path = f"/api/v1/namespaces/{self.namespace}/pods"
        self.path = f"/apis/apps/v1/namespaces/{self.namespace}/deployments"
        self.looks: list[Any] = []

    def pods(self) -> list[Any]:
        return self.plane.expect("GET", self.pods_path)["items"]

    def has_finished(self) -> bool:
        live = self.plane.expect("GET", f"{self.path}/web")
        fields = ("replicas", "updatedReplicas", "availableReplicas")
        counts = {len(self.pods()), *(live["status"].get(field) for field in fields)}
        is_seen = live["status"].get("observedGeneration") == live["metadata"]["generation"]
        return is_seen and counts == {live["spec"]["replicas"]}

    def census(self) -> Counter[tuple[str, bool]]:
        """By revision, and whether they have a node."""
        return Counter((revision(pod), "nodeName" in pod["spec"]) for pod in self.pods())

    def rests_with(self, census: Counter[tuple[str, bool]]) -> bool:
        self.looks.append(self.census() == census and self.messages())
        return len(self.looks) >= QUIET_LOOKS and all(self.looks[-QUIET_LOOKS:])

    def messages(self) -> list[str]:
        conditions = [each for pod in self.pods() for each in pod["status"].get("conditions", [])]
        return [each["message"] for each in conditions if each.get("reason") == "Unschedulable"]


def revision(pod: Any) -> str:
    return pod["spec"]["containers"][0]["image"]


def manifest(image: str, rules: str, replicas: int, update: Any, namespace: str) -> Any:
    spec = {"containers": [{"name": "main", "image": image}]}
    web = deployment(replicas, namespace=namespace, pod=spec, strategy={"rollingUpdate": update})
    return karl.apply(web, rules)


@pytest.mark.parametrize(("old_rules", "new_rules", "replicas", "update", "finishes"), CASES)
def test_the_prediction_comes_true(plane, old_rules, new_rules, replicas, update, finishes):
    web = Web(plane)
    old = manifest("old", old_rules, replicas, update, web.namespace)
    new = manifest("new", new_rules, replicas, update, web.namespace)
    plane.expect("POST", web.path, old)
    plane.wait_for(web.has_finished, "the old pods")

    dumps = (plane.expect("GET", path) for path in ("/api/v1/nodes", web.pods_path))
    predicted = karl.Cluster(*dumps).rollout(new)
    assert predicted.finished == finishes
    census = Counter((pod["revision"], pod["node"] is not None) for pod in predicted.pods)

    plane.expect("PUT", f"{web.path}/web", new)
    if finishes:
        plane.wait_for(web.has_finished, "the rollout to finish")
        assert web.census() == census
        assert Counter(pod["spec"]["nodeName"] for pod in web.pods()) == predicted.spread["nodes"]
    else:
        plane.wait_for(lambda: web.rests_with(census), f"a deadlock with {census}")
        assert not web.has_finished()
        assert all(message.startswith(predicted.message) for message in web.messages())
