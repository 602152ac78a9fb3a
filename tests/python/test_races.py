"""A deploy, a rollout and a drain are played several times, and a yes needs every run."""

import pytest

import karl
from support.objects import nodes
from support.pictures import text, tree
from support.releases import of_kind, running

# Either of two equal nodes may take `free`, but `bound` fits only if b1 stays empty.
FREE = of_kind("Deployment", "free", {"replicas": 1}, cpu=3)
BOUND = of_kind("Deployment", "bound", {"replicas": 1}, cpu=3, nodeSelector={"ssd": "yes"})
CLUSTER = karl.Cluster(nodes("a1 b1")).label("b1", "ssd=yes")


def deploy(**options):
    return CLUSTER.deploy([FREE, BOUND], **options)


def drain(**options):
    pods = running(FREE, "c1") + running(BOUND, "c1")
    return CLUSTER.add(nodes("c1", cpu=6), pods).label("c1", "ssd=yes").drain("c1", **options)


def rollout(**options):
    """An old pod must go before each new one, which fits only in place of the one on b1."""
    old = of_kind("Deployment", "bound", {"replicas": 2}, cpu=3)
    new = of_kind("Deployment", "bound", {"replicas": 2}, cpu=2, nodeSelector={"ssd": "yes"})
    cluster = CLUSTER.add(running(old, "a1 b1"))
    return cluster.rollout(new, max_surge=0, max_unavailable=1, **options)


def says_yes(report):
    return any(report.to_dict().get(key) for key in ("ok", "survives", "finished"))


@pytest.mark.parametrize("play", [deploy, drain, rollout])
def test_one_failing_run_is_a_no_that_its_seed_replays(play):
    report = play()
    assert 0 < report.failed_runs < report.runs == 20
    assert (says_yes(report), report.certain) == (False, True)
    assert play() == report
    singly = [play(seed=seed) for seed in range(20)]
    assert sum(not says_yes(each) for each in singly) == report.failed_runs
    replay = singly[report.seed]
    assert (replay.runs, replay.failed_runs, replay.seed) == (1, 1, report.seed)
    assert replay.cluster.to_dict() == report.cluster.to_dict()


@pytest.mark.parametrize("play", [deploy, drain, rollout])
def test_a_race_is_worded_as_one(play):
    report = play(runs=30)
    assert f"({report.failed_runs} of 30 runs fail)" in repr(report)
    assert f"in {report.failed_runs} of 30 runs; --seed {report.seed} replays" in text(tree(report))


@pytest.mark.parametrize("play", [deploy, drain, rollout])
@pytest.mark.parametrize("runs", [0, -1, "many"])
def test_a_bad_count_of_runs_is_refused(play, runs):
    with pytest.raises(karl.KarlError, match="runs"):
        play(runs=runs)


def test_only_the_workload_that_loses_the_race_fails():
    report = deploy()
    assert [each["failed_runs"] for each in report.workloads] == [0, report.failed_runs]
