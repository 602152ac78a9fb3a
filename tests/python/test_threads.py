"""Threads that share rules or a cluster get the answers that one thread gets."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import karl
from support.reviews import deployment

RULES = karl.parse("SPREAD pods(app=web) on zone; REPEL pods(app=web) on node")
WEB = deployment(None, replicas=400)


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def check_in_threads(questions, repeats):
    expected = [question() for question in questions]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda ask: ask(), questions * repeats)) == expected * repeats


def test_threads_share_rules():
    questions = [
        lambda: karl.compile(RULES),
        lambda: karl.to_yaml(RULES + "SELECT nodes(a=b)"),
        lambda: karl.apply(WEB, RULES),
        lambda: karl.lint(WEB, rules=RULES),
        lambda: RULES.relax(),
    ]
    check_in_threads(questions, 200)


def test_threads_share_a_cluster_and_its_descendants():
    # Large enough that the longer calls let go of the GIL.
    cluster = karl.Cluster.generate(zones=4, nodes_per_zone=300).place(WEB, rules=RULES).cluster
    questions = [
        lambda: cluster.explain(WEB, rules=RULES),
        lambda: cluster.place(RULES, labels={"app": "web"}, replicas=1500, seed=1),
        lambda: cluster.label("node-0001", "a=b").cordon("node-0002").to_dict(),
        lambda: cluster.capacity(WEB, rules=RULES, limit=1500),
        lambda: cluster.rollout(WEB, rules=RULES),
        lambda: cluster.drain(each="zone"),
        lambda: cluster.violations(),
        lambda: cluster.suggest("SELECT nodes(a=b)"),
        lambda: karl.lint(WEB, rules=RULES, cluster=cluster),
    ]
    check_in_threads(questions, 4)
