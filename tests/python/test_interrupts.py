"""Each long call stops at Ctrl-C, in the midst of its work."""

import json
import os
import signal
import subprocess
import sys
from functools import cache

import pytest

import karl

SOFT = "REPEL pods(self) on node; BALANCE pods(self) on zone"
SENDER = """
import os, signal, time
parent = os.getppid()
while os.getppid() == parent:
    os.kill(parent, signal.SIGINT)
    time.sleep(0.002)
"""


class Interrupter:
    """Lets a stream of SIGINT pass, until the core has looked for one a few times in one call.

    So nothing here depends on how long anything takes. One look could be the one at a call's end.
    """

    def __init__(self, looks):
        self.wanted, self.looks, self.is_in_core = looks, 0, False

    def follow(self, frame, event, function):
        if event.startswith("c_") and function.__module__ == "karl._core":
            self.is_in_core, self.looks = event == "c_call", 0

    def handle(self, number, frame):
        if self.is_in_core and frame.f_code.co_name not in ("follow", "handle"):
            self.looks += 1
            if self.looks == self.wanted:
                signal.default_int_handler(number, frame)


def is_stopped(call, looks):
    interrupter = Interrupter(looks)
    usual = signal.signal(signal.SIGINT, interrupter.handle)
    sender = subprocess.Popen([sys.executable, "-S", "-c", SENDER])
    sys.setprofile(interrupter.follow)
    try:
        for _ in range(20):  # the sender may be slow to start
            call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
        interrupter.is_in_core = False
        sender.kill()
        sender.wait()
        signal.signal(signal.SIGINT, usual)
    return False


def deployment(name="web", replicas=1, rules=SOFT):
    pod = {"containers": [{"name": "main"}], **karl.compile(rules, labels={"app": name})}
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def many(count, **how):
    text = json.dumps(deployment("NAME", **how)).replace("NAME", "app-{0}")
    return "\n".join(text.replace("{0}", str(number)) for number in range(count))


def unreadable(call, text):
    """The text is wrong only at its very end, so that reading it is all that the call does."""

    def read():
        with pytest.raises(karl.KarlError, match="invalid"):
            call(text)

    return read


READERS = {
    "Cluster": karl.Cluster,
    "workloads": karl.workloads,
    "decompile": karl.decompile,
    "lint": karl.lint,
    "apply": lambda text: karl.apply(text, SOFT),
    "place": lambda text: karl.Cluster.generate().place(text),
}


@pytest.mark.parametrize("name", READERS)
def test_reading_one_yaml_document(name):
    assert is_stopped(unreadable(READERS[name], "a: [" + "{b: c}, " * 2_000_000), looks=3)


def test_reading_json():
    assert is_stopped(unreadable(karl.lint, '{"a": [' + "[[], []], " * 6_000_000 + "\0"), looks=2)


NODE = {
    "json": '{"kind": "Node", "metadata": {"name": "a"}}\n',
    "yaml": "---\nkind: Node\nmetadata: {name: a}\n",
}


@pytest.mark.parametrize("form", NODE)
@pytest.mark.parametrize("source", ["text", "file", "folder"])
def test_loading(tmp_path, form, source):
    text, path = NODE[form] * 700_000, tmp_path / f"nodes.{form}"
    path.write_text(text)
    given = {"text": text, "file": path, "folder": tmp_path}[source]
    assert is_stopped(lambda: karl.Cluster(given), looks=3)


@cache
def large(workloads=300):
    empty = karl.Cluster.generate(zones=10, nodes_per_zone=100, max_pods=10_000)
    return empty.place(many(workloads, replicas=500, rules="AVOID pods(self) on node")).cluster


QUESTIONS = {
    "to_dict": lambda cluster: cluster.to_dict(),
    "place": lambda cluster: cluster.place(deployment(replicas=1_000_000)),
    "capacity": lambda cluster: cluster.capacity(deployment(), limit=1_000_000),
    "grow": lambda cluster: cluster.grow(deployment(replicas=1_000_000)),
    "shrink": lambda cluster: cluster.shrink(),
    "violations": lambda cluster: cluster.violations(),
    "suggest": lambda cluster: cluster.suggest(deployment(replicas=1_000_000)),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question(name):
    # The core looks 20 times a second, and is done with the violations of fewer pods by then.
    cluster = large(2_000) if name == "violations" else large()
    assert is_stopped(lambda: QUESTIONS[name](cluster), looks=2 if name == "violations" else 6)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["deploy", "rollout", "drain"])
def test_a_race(name, threads):
    ask = getattr(large(), name)
    subject = (
        {"topology.kubernetes.io/zone": "zone-a"}
        if name == "drain"
        else deployment(replicas=100_000)
    )
    before = len(os.listdir("/proc/self/task"))
    assert is_stopped(lambda: ask(subject, runs=40, threads=threads), looks=8)
    assert len(os.listdir("/proc/self/task")) <= before + 1  # the last may still be on its way out


def stage_at_interrupt(ask, stage):
    """Sends SIGINT once some of the stage is done. Gives the last report."""
    heard = []

    def hear(*report):
        heard.append(report)
        if report[0] == stage and report[1] > 0:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        ask(hear)
    return heard[-1]


@pytest.mark.parametrize("threads", [1, 3])
def test_lint_with_a_cluster(threads):
    cluster, source = large(), many(5000, replicas=900)
    stage, done, total = stage_at_interrupt(
        lambda hear: karl.lint(source, cluster=cluster, threads=threads, progress=hear), "lint"
    )
    assert (stage, total) == ("lint", 5000)
    assert done < total


@pytest.mark.parametrize("ask", [karl.lint, karl.Cluster.generate().deploy])
def test_reading_a_long_manifest_reports_its_bytes(ask):
    source = "#\n" + many(40_000).replace("\n", "\n---\n")
    stage, done, total = stage_at_interrupt(lambda hear: ask(source, progress=hear), "load")
    assert (stage, total) == ("load", len(source))
    assert done < total
