"""Clusters as values, and placing many pods."""

import copy
import gc
import json
import pickle
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import karl

RULES = [
    *(
        f"{verb} pods({selector}) on {topology}"
        for verb in ("REQUIRE", "PREFER", "AVOID", "REPEL")
        for selector in ("self", "app=w0", "app not in [w1]")
        for topology in ("node", "rack", "zone")
    ),
    "AVOID pods(apps.kubernetes.io/pod-index=1) on zone",
    "REPEL pods(*) on rack matchLabelKeys=[apps.kubernetes.io/pod-index]",
    "PREFER nodes(disk=ssd) weight=5",
    "TOLERATE taints(*)",
]
SPREADS = [
    "SPREAD pods(self) on zone",
    "SPREAD pods(has app) on node maxSkew=2 nodeTaintsPolicy=Honor",
    "SPREAD pods(self) on rack minDomains=7",
    "BALANCE pods(self) on node",
    "BALANCE pods(app=w0) on rack",
]


def workload(kind, name, cpu):
    labels = {"app": name}
    container = {"name": "c", "resources": {"requests": {"cpu": cpu}}}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def ragged_cluster():
    return (
        karl.Cluster.generate(zones=3, racks_per_zone=2, nodes_per_zone=3, max_pods=5)
        .label(["node-2", "node-7"], "topology.kubernetes.io/rack-", "disk=ssd")
        .taint("node-4", "a:NoSchedule")
        .taint("node-5", "b:PreferNoSchedule")
    )


@pytest.mark.parametrize("seed", range(150))
def test_each_replica_goes_where_a_fresh_count_sends_it(seed):
    draw = random.Random(seed)
    cluster = ragged_cluster()
    for number in range(3):
        kind = draw.choice(["Deployment", "StatefulSet"])
        manifest = workload(kind, f"w{number}", draw.choice(["0", "300m", "3"]))
        rules = draw.sample(RULES, draw.randint(0, 2)) + draw.sample(SPREADS, draw.randint(0, 2))
        for count, pod in enumerate(cluster.place(manifest, rules=rules, replicas=12).pods, 1):
            best = cluster.explain(manifest, rules=rules).best
            if not best:  # From here on, the order of trying again matters too.
                break
            assert pod["node"] == best[0]
            cluster = cluster.place(manifest, rules=rules, replicas=count).cluster


def test_a_cluster_never_changes():
    cluster = ragged_cluster().place("", replicas=3).cluster
    before = cluster.to_dict()
    first = cluster.place("AVOID pods(self) on node", replicas=20)
    cluster.label("node-1", "a=b").taint("node-4", "a-").cordon("node-2").remove("node-3", "app-0")
    first.to_dict()["pods"].clear()
    assert cluster.to_dict() == before
    assert cluster.place("AVOID pods(self) on node", replicas=20) == first
    assert copy.deepcopy(cluster) is cluster
    assert json.loads(json.dumps(before)) == before


def test_a_report_is_a_value_that_stands_alone():
    cluster = karl.Cluster.generate(nodes_per_zone=2)
    report = cluster.place("AVOID pods(self) on node", replicas=3)
    whole = report.to_dict()
    assert cluster.explain("").cluster is cluster
    del cluster
    gc.collect()
    report.pods[0].clear()
    assert [pod["node"] for pod in report.pods] == ["node-1", "node-2", None]
    assert {key: getattr(report, key) for key in whole} == whole
    assert report.cluster is report.cluster
    assert repr(report.cluster) == "<karl.Cluster: 2 nodes, 3 pods>"
    assert copy.copy(report) == copy.deepcopy(report) == report


def test_a_long_line_of_clusters_outlives_its_ancestors():
    cluster = karl.Cluster.generate(labels={"kept": "yes"})
    for _ in range(20_000):
        cluster = cluster.cordon("node-1")
    gc.collect()
    assert cluster.explain("SELECT nodes(kept=yes)").feasible == ["node-2", "node-3"]


@pytest.mark.parametrize("count", [300, 1_000, 3_000, 9_000, 20_000, 60_000])
def test_copied_tables_of_any_size_can_grow(count):
    cluster = karl.Cluster.generate(nodes_per_zone=count)
    for _ in range(3):
        cluster = cluster.place("AVOID pods(self) on node", replicas=2).cluster
    assert repr(cluster) == f"<karl.Cluster: {count} nodes, 6 pods>"


def test_a_seed_picks_among_the_ties_repeatably():
    cluster = karl.Cluster.generate(nodes_per_zone=70).cordon("node-01")
    nodes = [cluster.place("", seed=seed).pods[0]["node"] for seed in range(1000)]
    assert set(nodes) == set(cluster.explain("").best)
    assert nodes[:20] == [cluster.place("", seed=seed).pods[0]["node"] for seed in range(20)]


def test_threads_share_a_cluster():
    cluster = karl.Cluster.generate(zones=4, nodes_per_zone=200)

    def place(_):
        return cluster.place("BALANCE pods(self) on zone", replicas=1500, seed=1)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(place, range(6))) == [place(0)] * 6


def test_progress_ends_at_the_total():
    heard = []
    karl.Cluster.generate().place("", replicas=40, progress=lambda *args: heard.append(args))
    assert heard[-1] == ("place", 40, 40)


def test_a_signal_stops_a_long_run():
    cluster = karl.Cluster.generate(nodes_per_zone=20_000)
    heard = []

    def ring_soon(_stage, done, _total):
        heard.append(done)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.005)

    former = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            cluster.place("", replicas=1_000_000, progress=ring_soon)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, former)
    assert heard[-1] < 1_000_000


@pytest.mark.parametrize(
    ("quantity", "fits"),
    [
        ("1Gi", True),
        (2**30 + 1, False),
        ("1073741824001m", False),
        ("0.0009765625Ti", True),
        ("1.073741824e9", True),
        ("1073741825E0", False),
        ("+1024.000Mi", True),
        (1.5e9, False),
        ("9" * 40, False),
        ("1e999999999", False),
        ("1e-999999999", True),
        ("8Ei", False),
    ],
)
def test_quantities(quantity, fits):
    cluster = karl.Cluster.generate(capacity={"memory": "1Gi"})
    assert bool(cluster.explain("", requests={"memory": quantity}).feasible) == fits


@pytest.mark.parametrize("quantity", ["", "-1", "1 Gi", "1K", "1ki", "1e", "1.2.3", "Gi", True, []])
def test_bad_quantities(quantity):
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster.generate().explain("", requests={"memory": quantity})
    assert caught.value.code == "invalid-number"


@pytest.mark.parametrize(
    "call",
    [
        lambda cluster: karl.Cluster(None),
        lambda cluster: karl.Cluster(cluster.place("").cluster),
        lambda cluster: karl.Cluster(progress=3),
        lambda cluster: karl.Cluster.generate(zones=0),
        lambda cluster: cluster.explain(),
        lambda cluster: cluster.place(None),
        lambda cluster: cluster.place("", seed="a"),
        lambda cluster: cluster.label("node-1"),
        lambda cluster: cluster.label("node-1", {"a": "b"}),
        lambda cluster: cluster.cordon(1),
        lambda cluster: cluster.cordon({}),
        lambda cluster: cluster.drain({}),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(karl.KarlError) as caught:
        call(karl.Cluster.generate())
    assert caught.value.code == "invalid-argument"


def test_every_real_manifest_is_placed_or_refused(shared):
    cluster = ragged_cluster()
    placed = 0
    for path in (shared / "manifests").rglob("*.yaml"):
        found = karl.workloads(path)
        if found and not any(each.error for each in found):
            report = cluster.place(path)
            assert all((pod["node"] is None) == bool(pod["message"]) for pod in report.pods), path
            placed += len(report.pods)
    assert placed > 50


def test_a_cluster_says_that_it_cannot_be_pickled():
    cluster = karl.Cluster.generate()
    for value in cluster, cluster.violations():
        with pytest.raises(TypeError, match=r"karl\.Cluster can't be pickled.*to_dict"):
            pickle.dumps(value)


@pytest.mark.parametrize(
    ("subject", "said"), [(None, "none is given"), ("app-0", "of the cluster")]
)
def test_rules_without_a_workload_are_sent_to_the_first_argument(subject, said):
    with pytest.raises(karl.KarlError, match=said) as caught:
        karl.Cluster.generate().explain(subject, rules="SELECT nodes(a=b)")
    assert "first argument" in caught.value.hint
