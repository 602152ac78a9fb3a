"""What makes large clusters quick changes no answer: classes of nodes, and what a Cluster keeps."""

import random
import subprocess
import sys

import pytest

import karl
from support import ROOT
from support.objects import ZONE, deployment, doubts, homes, moves, node, nodes, replica, thing

FLAGS = [f"flag{number}" for number in range(8)]
SOFT = "REPEL pods(self) on node; BALANCE pods(self) on zone; BALANCE pods(self) on node"


def mixed_cluster():
    """Several chunks of nodes, which differ in all that is scored."""
    pick = random.Random(1)
    made = []
    for number in range(330):
        labels = {flag: "yes" for flag in FLAGS if pick.random() < 0.5}
        labels |= {"example.com/rack": f"r{number % 90}"} if number % 11 else {}
        taints = [{"key": key, "effect": "PreferNoSchedule"} for key in "xy" if pick.random() < 0.2]
        each = node(
            f"{'abc'[number % 3]}{number:03}", pick.choice([2, 4, 9]), labels, taints=taints
        )
        each["status"]["images"] = [{"names": ["app:latest"], "sizeBytes": 9 << 26}] * (number % 2)
        made.append(each)
    return karl.Cluster(made)


def placed_one_by_one(cluster, manifests):
    """`explain` scores every node anew, on a cluster that has kept nothing."""
    for manifest in manifests:
        for count in range(1, manifest["spec"]["replicas"] + 1):
            yield cluster.explain(manifest).best[0]
            cluster = cluster.place(manifest, replicas=count).cluster


@pytest.mark.parametrize(
    "rules",
    [
        SOFT,
        "",
        "PREFER pods(self) on zone weight=3; BALANCE pods(self) on example.com/rack",
        "; ".join(f"PREFER nodes({flag}=yes) weight={at + 1}" for at, flag in enumerate(FLAGS)),
    ],
    ids=["soft", "default", "racks", "more classes than are sorted"],
)
def test_place_takes_the_node_that_explain_ranks_first(rules):
    web = karl.apply(deployment("web", 40, cpu="700m"), rules)
    cluster = mixed_cluster()
    assert homes(cluster.place(web)) == list(placed_one_by_one(cluster, [web]))


def test_more_sets_of_requests_than_are_kept():
    release = [deployment(f"app{at}", cpu=f"{300 + at * 7 % 490}m") for at in range(160)]
    cluster = mixed_cluster()
    assert homes(cluster.place(release)) == list(placed_one_by_one(cluster, release))


def test_a_question_leaves_nothing_for_the_next():
    def service(app):
        return thing("Service", "front", apiVersion="v1", spec={"selector": {"app": app}})

    def make():
        pods = [replica("old", "a1", cpu=1), replica("late", None, cpu=3)]
        return karl.Cluster(nodes("a1 a2 b1"), pods, service("old"))

    lone = thing("Pod", "lone", {"labels": {"app": "web"}}, spec={"containers": [{"name": "a"}]})
    questions = [
        lambda cluster: cluster.deploy([service("web"), deployment("web", 3, cpu=1), lone]),
        lambda cluster: cluster.explain(lone),
        lambda cluster: cluster.drain(each="node"),
        lambda cluster: cluster.place(deployment("web", 4, cpu=2)),
        lambda cluster: cluster.explain("default/late"),
    ]
    used = make()
    for ask in questions * 2:
        assert ask(used) == ask(make())
    assert used.to_dict() == make().to_dict()


def test_a_service_of_the_release_replaces_the_clusters():
    def service(app):
        return thing("Service", "front", apiVersion="v1", spec={"selector": {"app": app}})

    lone = thing("Pod", "lone", {"labels": {"app": "old"}}, spec={"containers": [{"name": "a"}]})
    for before, after in ("old", "other"), ("other", "old"):
        cluster = karl.Cluster(nodes("a1 b1"), replica("old", "a1"), service(before))
        scores = cluster.explain([service(after), lone]).scores
        assert ("PodTopologySpread" in scores["a1"]) == (after == "old")


def test_nodes_with_the_same_verdict_do_not_share_it():
    explanation = karl.Cluster(nodes("a1 a2 b1 b2")).explain(f"SELECT nodes({ZONE}=a)")
    for field, first, second in (("scores", "a1", "a2"), ("rejected", "b1", "b2")):
        verdicts = explanation.to_dict()[field]
        assert verdicts[first] == verdicts[second]
        verdicts[first].clear()
        assert verdicts[second]


def test_pending_pods_that_can_run_go_before_a_release():
    cluster = karl.Cluster(nodes("a1"), replica("late", None, cpu=3))
    urgent = thing("PriorityClass", "urgent", value=9, preemptionPolicy="Never")
    report = cluster.add(urgent).deploy(deployment("web", cpu=3, priorityClassName="urgent"))
    assert (report.ok, doubts(report), homes(report)) == (False, [], [None])
    assert [(pod["name"], pod["node"]) for pod in report.freed] == [("late", "a1")]


def test_a_drain_is_not_judged_by_a_pod_that_was_pending():
    cluster = karl.Cluster(nodes("a1 b1"), replica("late", None, only="a1"), replica("api", "a1"))
    report = cluster.drain("a1")
    assert (report.survives, moves(report)) == (True, {"api": "b1"})
    assert cluster.drain(each="node").cluster.to_dict() == cluster.to_dict()


def test_a_pod_that_was_pending_takes_its_room_in_every_outage():
    pods = [replica("late", None, cpu=3), replica("api", "a1", cpu=3)]
    report = karl.Cluster(nodes("a1 b1"), pods).drain(each="node")
    assert [outage["survives"] for outage in report.outages] == [False, True]


def test_branches_of_a_long_chain_stay_apart():
    line = [karl.Cluster(nodes("a1 b1"))]
    for number in range(700):
        line.append(line[-1].add(replica(f"pod{number}", "a1")))
    for count in 0, 127, 128, 129, 700:
        branch = line[count].add(replica("pod0", "b1"))
        assert [pod["node"] for pod in branch.to_dict()["pods"]] == ["b1"] + ["a1"] * (count - 1)
        assert [pod["node"] for pod in line[count].to_dict()["pods"]] == ["a1"] * count


CHAIN = """
import karl
from support.memory.measure import heap_bytes
from support.objects import node, replica

pod = karl.apply(replica("web", "a1", cpu=1), "AVOID pods(self) on node")
cluster = karl.Cluster(node("a1"), pod)
for rounds in 500, 5000:
    for _ in range(rounds):
        cluster = cluster.cordon("a1").taint("a1", "k=v:NoSchedule").label("a1", "k=v")
        cluster = cluster.label("web", "k=v").remove("web").add(node("a1"), pod)
    print(heap_bytes())
"""


def test_changes_that_are_undone_hold_no_memory():
    output = subprocess.check_output([sys.executable, "-c", CHAIN], cwd=ROOT / "tests", text=True)
    early, late = map(int, output.split())
    assert late - early < 500_000  # which is 17 bytes a change
