"""With `threads`, karl spreads its own work, and gives the answer that one thread gives."""

import os
import subprocess
import sys
import threading

import pytest

import karl
from support import ROOT
from support.command_line import environment, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The benchmarks' cluster, small and rather full."""
    made = tmp_path_factory.mktemp("realistic")
    command = [sys.executable, "-m", "bench.realistic", made, "30", "1100"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return made


@pytest.fixture(scope="module")
def cluster(folder):
    return karl.Cluster(folder / "cluster.json")


def workload(name, replicas, rules="", cpu="1m"):
    container = {"name": "main", "image": "app", "resources": {"requests": {"cpu": cpu}}}
    pod = {"containers": [container], **karl.compile(rules, labels={"app": name})}
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def whole(report):
    return report.to_dict(), report.cluster.to_dict()


@pytest.mark.parametrize("each", ["node", "zone", None])
@pytest.mark.parametrize("how", [None, "crash", "delete", "rolling"])
def test_a_drain(cluster, each, how):
    nodes = [] if each else [{"example.com/pool": "highcpu"}]
    options = {"each": each, "runs": 3} | ({how: bool(each) or how != "rolling"} if how else {})
    alone = whole(cluster.drain(*nodes, **options))
    assert sum(outage["moved"] for outage in alone[0]["outages"]) > 50
    for threads in (2, 5):
        assert whole(cluster.drain(*nodes, threads=threads, **options)) == alone


def test_a_deploy(cluster, folder):
    alone = whole(cluster.deploy(folder / "release.json", runs=4, seed=9))
    assert whole(cluster.deploy(folder / "release.json", runs=4, seed=9, threads=3)) == alone


def test_a_race_that_only_some_runs_lose_shows_the_first_of_those():
    tight = karl.Cluster.generate(nodes_per_zone=2, max_pods=1).label("node-2", "pool=web")
    release = [workload("any", 1), workload("picky", 1, "SELECT nodes(pool=web)")]
    alone = tight.deploy(release)
    assert 0 < alone.failed_runs < alone.runs
    assert whole(tight.deploy(release, threads=7)) == whole(alone)


def test_a_rollout_and_its_fix():
    small = karl.Cluster.generate()
    web = workload("web", 3, "AVOID pods(self) on node")
    alone = small.rollout(web)
    assert not alone.finished
    assert whole(small.rollout(web, threads=4)) == whole(alone)


@pytest.mark.parametrize("replicas", [None, 40])
def test_lint(cluster, folder, replicas):
    source = folder / "release.json"
    alone = karl.lint(source, cluster=cluster, replicas=replicas)
    assert len(alone) > 20
    for threads in (2, 5):
        assert karl.lint(source, cluster=cluster, replicas=replicas, threads=threads) == alone


def test_lint_without_a_cluster_finds_the_same_lines(folder):
    text = (folder / "release.json").read_text().replace(", ", ",\r\n  ").replace("web", "wéb")
    assert karl.lint(text, threads=3) == karl.lint(text) != []


def test_lint_plays_every_update_in_a_large_cluster():
    large = karl.Cluster.generate(nodes_per_zone=2, max_pods=10**6)
    large = large.place(workload("filler", 50_000, cpu="0")).cluster
    rules = "SELECT nodes(kubernetes.io/hostname=node-1)"
    stuck = [workload(f"app-{number}", 1, rules, cpu="5") for number in range(220)]
    alone = karl.lint(stuck, cluster=large)
    assert [each.code for each in alone] == ["rollout-deadlock"] * len(stuck)
    assert karl.lint(stuck, cluster=large, threads=2) == alone


def test_the_error_is_that_of_the_first_workload_that_has_one():
    source = [workload(f"app-{number}", 1) for number in range(300)]
    for each in source[200:]:
        each["spec"]["template"]["metadata"]["labels"] = {}
        each["spec"]["selector"] = {}
    for threads in (1, 8):
        with pytest.raises(karl.KarlError, match="app-200"):
            karl.lint(source, rules="AVOID pods(self) on node", threads=threads)


def test_an_error_in_a_run_reaches_the_caller():
    release = [workload("a", 600_000), workload("b", 600_000)]
    with pytest.raises(karl.KarlError, match="past the limit of 1,000,000"):
        karl.Cluster.generate().deploy(release, runs=3, threads=3)


@pytest.mark.parametrize("threads", [0, 257, "2"])
def test_a_count_of_threads_that_is_none(threads):
    with pytest.raises(karl.KarlError, match='"threads" must be a whole number from 1 to 256'):
        karl.lint("SELECT nodes(a=b)", threads=threads)


def count_threads():
    return len(os.listdir("/proc/self/task"))


@pytest.mark.parametrize("threads", [None, 3])
def test_threads_start_only_when_asked_and_progress_stays_on_the_callers(cluster, threads):
    before, heard = count_threads(), []

    def hear(stage, done, total):
        heard.append((threading.get_ident(), count_threads() - before))
        if done > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        cluster.drain(each="zone", runs=1000, threads=threads, progress=hear)
    assert set(heard) == {(threading.get_ident(), threads or 0)}


def test_progress_adds_up(cluster, folder):
    def last_report(ask):
        heard = []
        ask(progress=lambda *report: heard.append(report))
        counts = [done for _, done, _ in heard]
        assert counts == sorted(counts)
        return heard[-1]

    for ask in (
        lambda **how: cluster.drain(each="node", runs=2, **how),
        lambda **how: cluster.deploy(folder / "release.json", runs=2, **how),
        lambda **how: karl.lint(folder / "release.json", cluster=cluster, **how),
    ):
        _, done, total = alone = last_report(ask)
        assert 0 < done <= total
        assert last_report(lambda ask=ask, **how: ask(threads=3, **how)) == alone


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="sanitized")
def test_the_caller_does_the_work_if_no_thread_can_start():
    program = """
import karl, resource
cluster = karl.Cluster.generate().place("", replicas=6).cluster
alone = cluster.drain(each="node").to_dict()
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (3 << 20), -1))  # too little for a stack
assert cluster.drain(each="node", threads=4).to_dict() == alone
"""
    subprocess.run([sys.executable, "-c", program], env=environment(), check=True)


def test_the_command_takes_the_cores_that_it_may_use(monkeypatch):
    from karl._cli import options
    from karl._cli.parser import Parser

    for cores, threads in (({5}, 1), ({1, 2, 3}, 3), (set(range(64)), 16)):
        monkeypatch.setattr(os, "sched_getaffinity", lambda pid, cores=cores: cores)
        parser = Parser("karl")
        options.add_threads(parser)
        assert parser.get_default("threads") == threads


@pytest.mark.parametrize(
    "words", [["lint", "release.json"], ["whatif", "drain", "--each", "zone", "--runs", "2"]]
)
def test_the_command_prints_the_same(folder, monkeypatch, words):
    monkeypatch.chdir(folder)
    alone, spread = (run(*words, "--threads", n, "--cluster", "cluster.json") for n in "14")
    assert alone.out.count("\n") > 5
    assert spread.out == alone.out
