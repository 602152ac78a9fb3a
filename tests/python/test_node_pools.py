"""Lint and the simulator in a cluster that Karpenter can add nodes to."""

import pytest

import karl
from support.lint_cases import ZONE, deployment, levels
from support.lint_clusters import node

WAITS, NEVER = ["note no-matching-node"], ["error no-matching-node"]


def pool(*requirements, labels=None, taints=None, **spec):
    tests = [{"key": key, "operator": op, "values": values} for key, op, values in requirements]
    template = {"metadata": {"labels": labels}, "spec": {"requirements": tests, "taints": taints}}
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": "burst"},
        "spec": {"template": template, **spec},
    }


def lint(rules, *pools, replicas=2):
    cluster = karl.Cluster(node("n1", "a"), *pools)
    ignore = ["spread-counts-old-revision", "misspelt-label"]
    return karl.lint(deployment(replicas), rules=rules, cluster=cluster, ignore=ignore)


GPU = pool(labels={"gpu": "yes"}, taints=[{"key": "gpu", "effect": "NoSchedule"}])
BURST = "SELECT nodes(karpenter.sh/nodepool=burst)"


@pytest.mark.parametrize(
    ("rules", "given", "expected"),
    [
        (BURST, pool(), WAITS),
        ("SELECT nodes(karpenter.sh/nodepool=other)", pool(), NEVER),
        ("SELECT nodes(kubernetes.io/arch=arm64)", pool(), WAITS),
        ("SELECT nodes(karpenter.k8s.aws/instance-family=m7g)", pool(), WAITS),
        (f"SELECT nodes({ZONE}=b)", pool((ZONE, "In", ["a", "b"])), WAITS),
        (f"SELECT nodes({ZONE}=c)", pool((ZONE, "In", ["a", "b"])), NEVER),
        (f"SELECT nodes({ZONE}=c)", pool((ZONE, "NotIn", ["c"])), NEVER),
        ("SELECT nodes(topology.kubernetes.io/zoen=b)", pool(), NEVER),
        ("SELECT nodes(disk=ssd)", pool(), NEVER),
        ("SELECT nodes(disk=ssd)", pool(("disk", "Exists", None)), WAITS),
        ("SELECT nodes(disk=ssd)", pool(("disk", "DoesNotExist", None)), NEVER),
        (f"REQUIRE nodes(disk=ssd) or nodes({ZONE}=b, disk!=hdd)", pool(), WAITS),
        ("SELECT nodes(kubernetes.io/hostname=n9)", pool(), NEVER),
        ("AVOID nodes(kubernetes.io/hostname=n1)", pool(), WAITS),
        ("SELECT nodes(cores=4)", pool(("cores", "Gte", ["4"])), WAITS),
        ("SELECT nodes(cores=4)", pool(("cores", "Gt", ["4"])), NEVER),
        ("SELECT nodes(cores=4)", pool(("cores", "Lte", ["4"])), WAITS),
        ("SELECT nodes(cores=4)", pool(("cores", "Lt", ["4"])), NEVER),
        ("SELECT nodes(cores=0)", pool(("cores", "Gte", ["0"])), WAITS),
        ("SELECT nodes(gpu=yes)", GPU, NEVER),
        ("SELECT nodes(gpu=yes); TOLERATE taints(gpu)", GPU, WAITS),
        (BURST, pool(limits={"cpu": 100}), WAITS),
        (BURST, pool(limits={"cpu": "0"}), NEVER),
        (BURST, pool(replicas=0), NEVER),
        ("PREFER nodes(karpenter.sh/capacity-type=spot)", pool(), []),
        ("PREFER nodes(disk=ssd)", pool(), ["warning no-matching-node"]),
        ("SPREAD pods(self) on zone", pool(), []),
        ("SPREAD pods(self) on rack", pool(), ["error topology-key-missing"]),
        (
            "SPREAD pods(self) on example.com/row",
            pool(("example.com/row", "In", ["1", "2"])),
            ["warning topology-key-missing"],
        ),
    ],
)
def test_what_a_pool_could_make(rules, given, expected):
    assert levels(lint(rules, given)) == expected


def test_the_note_names_the_pool():
    [finding] = lint(BURST, pool())
    assert "NodePool burst" in finding.message


def test_todays_nodes_cap_no_replicas():
    apart = "AVOID pods(self) on node"
    assert "error replicas-exceed-domains" in levels(lint(apart, GPU))
    assert levels(lint(apart, pool())) == ["note rollout-deadlock"]


def test_a_pool_may_come_with_the_workload():
    workload = karl.apply(deployment(), BURST)
    assert levels(karl.lint([pool(), workload], cluster=karl.Cluster(node("n1")))) == WAITS


@pytest.mark.parametrize(
    "requirement", [("cores", "Gte", ["many"]), ("cores", "Lt", []), ("cores", "Near", ["1"])]
)
def test_a_malformed_pool_is_refused(requirement):
    with pytest.raises(karl.KarlError, match="NodePool/burst"):
        karl.Cluster(node("n1"), pool(requirement))


def test_a_server_without_karpenter_is_no_news():
    origin = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "karl-snapshot"}}
    for kind, count in [("NodePool", 0), ("LimitRange", 1)]:
        cluster = karl.Cluster(origin | {"data": {"unlistedKinds": kind}}, node("n1"))
        assert sum(note["code"] == "unlisted-kind" for note in cluster.to_dict()["notes"]) == count


def test_a_label_that_a_pool_gives_is_not_misspelt():
    key = "node.kubernetes.io/arch"
    web = deployment(pod={"nodeSelector": {key: "arm64"}})
    giver = pool(labels={key: "arm64"})
    assert levels(karl.lint([web, pool()])) == ["warning misspelt-label"]
    assert levels(karl.lint([web, giver])) == []
    assert levels(karl.lint(web, cluster=karl.Cluster(node("n1", "a"), giver))) == WAITS


@pytest.mark.parametrize(
    ("rules", "given", "is_certain"),
    [
        (BURST, pool(), False),
        (BURST, pool(replicas=2), True),
        ("SELECT nodes(disk=ssd)", pool(), True),
        ("SELECT nodes(gpu=yes)", GPU, True),
        ("SELECT nodes(gpu=yes); TOLERATE taints(gpu)", GPU, False),
    ],
)
@pytest.mark.parametrize("question", ["place", "deploy", "capacity", "explain"])
def test_a_no_is_in_doubt_if_a_pool_could_serve(question, rules, given, is_certain):
    ask = getattr(karl.Cluster(node("n1", "a"), given), question)
    report = ask(deployment(2), rules=rules)
    assert report.certain == is_certain
    decisive = [note["code"] for note in report.notes if note["decisive"]]
    assert decisive == ([] if is_certain else ["node-pool"])
    assert ask(deployment(2), rules=rules, assume="node-pool").certain


def test_a_pool_leaves_a_yes_certain_and_frees_no_node():
    placed = karl.Cluster(node("n1", "a"), pool()).deploy(deployment(2))
    assert placed.ok
    drained, shrunk = placed.cluster.drain("n1"), placed.cluster.shrink()
    assert (drained.survives, drained.certain) == (False, False)
    assert (shrunk.nodes, shrunk.certain) == ([], True)
