"""Answers that tests/real established, pinned where no control plane is needed."""

import pytest

import karl
from support.scheduler import container, node, pod


def test_pod_level_requests_count_in_the_score_for_room_only_once_bound():
    cluster = karl.Cluster([node("a", cpu="3"), node("b", cpu="3")])
    whole = {"requests": {"cpu": "1", "memory": "1Gi"}}
    spec = {"containers": [container(cpu="100m")], "resources": whole}
    scores = cluster.add(pod("old", nodeName="a", **spec)).explain(pod("new", **spec)).scores
    assert [scores[name]["NodeResourcesFit"] for name in "ab"] == [77, 97]


@pytest.mark.parametrize(("completions", "count"), [(None, 3), (0, 0), (2, 2), (9, 3)])
def test_a_job_starts_no_more_pods_than_it_needs(completions, count):
    spec = {"parallelism": 3, "completions": completions, "template": {"spec": pod("a")["spec"]}}
    head = {"apiVersion": "batch/v1", "metadata": {"name": "job"}}
    job = {**head, "kind": "Job", "spec": spec}
    cron_job = {**head, "kind": "CronJob", "spec": {"jobTemplate": {"spec": spec}}}
    cluster = karl.Cluster.generate()
    assert len(cluster.place(job).pods) == len(cluster.place(cron_job).pods) == count
