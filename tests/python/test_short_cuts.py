"""What makes large clusters quick changes no answer: classes of nodes, and what a Cluster keeps."""

import json
import random
import subprocess
import sys

import pytest

import karl
from support import ROOT
from support.objects import (
    ZONE,
    deployment,
    doubts,
    homes,
    moves,
    node,
    nodes,
    replica,
    thing,
    workload,
)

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


def afresh(cluster):
    """A change keeps no index."""
    return cluster.add(thing("Namespace", "default"))


def placed_one_by_one(cluster, manifests):
    """`explain` scores every node anew, on a cluster that has kept nothing."""
    for manifest in manifests:
        for count in range(1, manifest["spec"]["replicas"] + 1):
            yield afresh(cluster).explain(manifest).best[0]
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


def test_a_chain_of_questions_answers_as_if_each_began_afresh():
    pick = random.Random(2)
    rules = [SOFT, "AVOID pods(self) on node", "SPREAD pods(self) on zone", ""]
    cluster = karl.Cluster(nodes("a1 a2 a3 b1 b2 b3 c1"), replica("late", None, cpu=9))
    for step in range(120):
        count, cpu = pick.choice([0, 1, 2, 3, 9, 50]), pick.choice(["50m", "200m"])
        manifest = karl.apply(deployment(f"app{step % 5}", count, cpu=cpu), pick.choice(rules))
        name, subject, options = pick.choice(
            [
                ("place", manifest, {}),
                ("deploy", manifest, {"runs": 1}),
                ("capacity", manifest, {"limit": 2}),
                ("drain", pick.choice(["a1", "b1"]), {"runs": 1}),
            ]
        )
        assert cluster.explain(manifest).scores == afresh(cluster).explain(manifest).scores
        report, fresh = (getattr(on, name)(subject, **options) for on in (cluster, afresh(cluster)))
        assert report.cluster.to_dict() == fresh.cluster.to_dict(), step
        assert report == fresh, step
        cluster = report.cluster


def test_a_pod_that_a_question_left_pending_goes_before_the_next_release():
    full = karl.Cluster(nodes("a1"), replica("big", "a1", cpu=3))
    waiting = full.place(deployment("web", cpu=3)).cluster
    roomy = waiting.add(node("b1")).place(deployment("none", 0)).cluster
    for cluster, home in (full, None), (waiting, None), (roomy, None), (full.remove("big"), "a1"):
        assert homes(cluster.place(deployment("api", cpu=3))) == [home]
    assert [pod["node"] for pod in roomy.to_dict()["pods"]] == ["a1", "b1"]


def test_a_question_that_changes_nodes_leaves_those_of_its_relatives():
    cluster = karl.Cluster(nodes("a1 b1")).place(deployment("web", 2)).cluster
    sibling = cluster.place(deployment("api")).cluster
    drained = cluster.drain("a1").cluster
    for each, feasible in (cluster, ["a1", "b1"]), (sibling, ["a1", "b1"]), (drained, ["b1"]):
        assert each.explain(deployment("db")).feasible == feasible


@pytest.mark.parametrize("flags", [2, 8], ids=["few classes", "more classes than are sorted"])
def test_blockers_count_the_nodes_that_explain_rejects(flags):
    rules = "; ".join(f"AVOID pods(app={flag}) on node" for flag in FLAGS[:flags])
    cluster = mixed_cluster().taint({"flag7": "yes", ZONE: "a"}, "gpu:NoSchedule")
    for flag in FLAGS[:flags]:
        daemons = karl.apply(workload("DaemonSet", flag, {}), f"SELECT nodes({flag}=yes)")
        cluster = cluster.place(daemons).cluster
    web = karl.apply(deployment("web", cpu=3), f"{rules}; SELECT nodes(flag0=yes)")

    def name(objection):
        return objection["rule"] or objection["taint"] or objection["reason"]

    causes = [set(map(name, each)) for each in cluster.explain(web).rejected.values()]
    (report,) = cluster.place(web).workloads
    assert {name(each): (each["nodes"], each["alone"]) for each in report["blockers"]} == {
        cause: (sum(cause in each for each in causes), causes.count({cause}))
        for cause in set().union(*causes)
    }


def test_pending_pods_share_a_message_only_if_they_are_alike():
    release = [
        deployment("big", 2, cpu=9),
        deployment("picky", 2, only="z"),
        deployment("x", cpu=9),
    ]
    cluster = karl.Cluster(nodes("a1 b1"))
    messages = [cluster.explain(each).message for each in release]
    assert messages[0] != messages[1]
    assert [pod["message"] for pod in cluster.place(release).pods] == [
        messages[at] for at in (0, 0, 1, 1, 2)
    ]


def test_a_finding_has_no_field_of_the_one_before():
    rules = "REQUIRE pods(app=a) on node; AVOID pods(app=a) on node"
    faulty = karl.apply(deployment("web"), rules)
    housed = faulty | {"metadata": {"name": "wéb", "namespace": "shop"}}
    manifests = [housed, faulty, faulty | {"metadata": {}}, housed]

    def fields(source):
        return [list(each.to_dict().items()) for each in karl.lint(source)]

    def but_places(findings):
        return [[item for item in each if item[0] not in ("path", "text")] for each in findings]

    alone = [finding for each in manifests for finding in fields(each)]
    assert len(alone) >= len(manifests)
    assert but_places(fields(manifests)) == but_places(alone)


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


QUESTIONS = """
import karl
from support.memory.measure import heap_bytes
from support.objects import nodes, replica

cluster = karl.Cluster(nodes("a1 b1"), replica("web", "a1"))
for rounds in 300, 3000:
    for _ in range(rounds):
        cluster = cluster.drain(each="node", rolling=True, runs=1).cluster
    print(heap_bytes())
"""


def test_a_chain_of_questions_holds_no_old_indexes():
    script = [sys.executable, "-c", QUESTIONS]
    early, late = map(int, subprocess.check_output(script, cwd=ROOT / "tests").split())
    assert late - early < 500_000


@pytest.mark.parametrize("odd", ['"', "\\", "\n", "\x7f", "é"])
def test_text_that_is_scanned_in_blocks_may_have_an_odd_character_anywhere(odd):
    """JSON is read, and a stored workload written, several bytes at a step."""
    for size in range(34):
        for before in range(size + 1):
            image = "a" * before + odd + "b" * (size - before)
            web = deployment("web", 1)
            web["spec"]["template"]["spec"]["containers"] = [{"name": "c", "image": image}]
            text = json.dumps(web, ensure_ascii=False)
            placed = karl.Cluster.generate().place(text).cluster
            assert placed.deploy(web, runs=1).workloads[0]["action"] == "unchanged"
            assert placed.place("deploy/web").workloads[0]["action"] == "unchanged"


@pytest.mark.parametrize("others", [0, 2])
def test_a_workload_is_read_alike_by_itself_and_among_others(others):
    rest = [deployment(f"other-{number}", 1) for number in range(others)]
    web = karl.apply(deployment("web", 2), "AVOID pods(self) on node")
    placed = karl.Cluster.generate().place([*rest, web]).cluster
    assert placed.deploy(web).workloads[0]["action"] == "unchanged"
    assert len(placed.place("deploy/web", replicas=4).pending) == 1

    web["spec"]["template"]["spec"]["affinity"]["podAntiAffinity"] = "soft"
    with pytest.raises(karl.KarlError, match=r"Deployment/web: .*podAntiAffinity"):
        placed.place([*rest, web])
    job = {**deployment("job", 1), "apiVersion": "batch/v1", "kind": "Job"}
    job["spec"]["backoffLimit"] = "many"
    with pytest.raises(karl.KarlError, match=r"Job/job: spec\.backoffLimit"):
        placed.place([*rest, job])
