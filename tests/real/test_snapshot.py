"""`karl snapshot`, and the manual's dump command, on this module's own API server."""

import json
import os

import pytest

import karl
from karl._cli import main
from karl._live import listing
from support.command_line import run
from support.control_plane import ControlPlane, find_program
from support.gateway import Gateway, refusal
from support.scheduler import container, node, pod, service
from support.snapshots import SECRET, answers, dump_commands, with_secrets

ZONE = "topology.kubernetes.io/zone"
QUESTIONS = [pod("web"), pod("api", "AVOID pods(app=web) on zone", containers=[container(cpu="7")])]


def stored(kind, version, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def objects():
    yield from (node(f"n{index}", {ZONE: f"z{index % 3}"}) for index in range(5))
    yield service("web")
    for index in range(3):
        sized = [container(cpu="2", memory="1Gi")]
        rules = "SPREAD pods(self) on zone"
        yield pod(f"web-{index}", rules, {"app": "web"}, nodeName=f"n{index % 2}", containers=sized)
    yield pod("stuck", "REQUIRE pods(app=absent) on node")
    claim = {"name": "data", "persistentVolumeClaim": {"claimName": "data"}}
    yield pod("db", nodeName="n4", volumes=[claim])
    template = {"metadata": {"labels": {"app": "set"}}, "spec": {"containers": [container()]}}
    spec = {"selector": {"matchLabels": {"app": "set"}}, "template": template}
    for kind in ("ReplicaSet", "StatefulSet", "Deployment", "DaemonSet"):
        yield stored(kind, "apps/v1", kind.lower(), spec=spec)
    yield stored("StorageClass", "storage.k8s.io/v1", "disk", provisioner="example.com")
    both = {"accessModes": ["ReadWriteOnce"], "storageClassName": "disk"}
    disk = {"capacity": {"storage": "1Gi"}, "csi": {"driver": "example.com", "volumeHandle": "1"}}
    yield stored("PersistentVolume", "v1", "disk", spec=both | disk)
    wanted = {"resources": {"requests": {"storage": "1Gi"}}, "volumeName": "disk"}
    yield stored("PersistentVolumeClaim", "v1", "data", spec=both | wanted)
    yield stored("Secret", "v1", "key", stringData={"key": SECRET})


@pytest.fixture(scope="module")
def kube():
    with ControlPlane() as kube:
        text = "\n".join(json.dumps(with_secrets(each)) for each in objects())
        created = kube.kubectl("create", "--validate=false", "-f", "-", stdin=text)
        assert created.returncode == 0, created.stderr
        yield kube


@pytest.fixture(autouse=True)
def own_kubectl(kube, monkeypatch):
    monkeypatch.setenv("PATH", f"{find_program('kubectl').parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("KUBECONFIG", str(kube.kubeconfig))


@pytest.fixture
def gateway(kube, tmp_path, monkeypatch):
    """The kubeconfig leads here in place of the server."""
    with Gateway(kube) as gateway:
        config = json.loads(kube.kubeconfig.read_text())
        config["clusters"][0]["cluster"] = {"server": gateway.url}
        (tmp_path / "config").write_text(json.dumps(config))
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
        yield gateway


def test_it_answers_as_the_manuals_dump_and_the_live_cluster_do(kube):
    built_in = [command for command in dump_commands() if "." not in command[-1]]
    parts = [kube.kubectl(*command) for command in built_in]
    dump = "".join(part.stdout for part in parts)
    assert ({part.returncode for part in parts}, SECRET in dump) == ({0}, True)
    status, snapshot, err = run("snapshot")
    assert (status, err) == (0, "")
    assert SECRET not in snapshot
    assert "managedFields" not in snapshot
    assert len(snapshot) < len(dump) / 5
    release = kube.expect("GET", "/version")["gitVersion"]  # these nodes have no kubelet to tell it
    expected = answers(karl.Cluster(dump, kubernetes=release), QUESTIONS)
    assert answers(karl.Cluster(snapshot), QUESTIONS) == expected
    assert answers(karl.Cluster.live(), QUESTIONS) == expected


def test_kubectl_and_the_other_commands_read_it(kube, tmp_path):
    path = tmp_path / "snapshot.json"
    assert run("snapshot", path, "--kubeconfig", kube.kubeconfig, "--context", "test") == (
        0,
        "",
        "",
    )
    names = kube.kubectl("label", "--local", "-f", str(path), "a=b", "-o", "name")
    assert {"node/n0", "pod/stuck", "replicaset.apps/replicaset"} <= set(names.stdout.split())
    assert run("explain", "stuck", "--cluster", path) == run("explain", "stuck", "--live")


def test_it_keeps_the_version_and_the_unlisted_kinds(kube, gateway):
    gateway.answer("/services", refusal(403, "Forbidden"))
    status, snapshot, err = run("snapshot")
    assert (status, err) == (0, "note[unlisted-kind]: could not list Service\n")
    version = kube.expect("GET", "/version")["gitVersion"]
    assert json.loads(snapshot)["items"][0]["data"]["serverVersion"] == version
    assert answers(karl.Cluster(snapshot), QUESTIONS) == answers(karl.Cluster.live(), QUESTIONS)


def test_it_replaces_only_a_snapshot(tmp_path):
    path = tmp_path / "cluster.json"
    path.write_text(dump := json.dumps({"apiVersion": "v1", "kind": "List", "items": []}))
    status, _, err = run("snapshot", path)
    assert (status, path.read_text()) == (2, dump)
    assert "would replace a file that karl did not write" in err
    path.write_text((whole := run("snapshot").out) + "older")
    assert (run("snapshot", path).status, path.read_text()) == (0, whole)
    assert run("snapshot", path, "other.json").status == 2


def test_a_failure_leaves_nothing_half_written(gateway, tmp_path, monkeypatch, capfd):
    path = tmp_path / "snapshot.json"
    assert main(["snapshot", str(path)]) == 0
    whole = path.read_text()
    monkeypatch.setattr(listing, "SHORT_PAGE", 4)
    monkeypatch.setattr(listing, "LONG_PAGE", 2)
    gateway.answer("continue=", refusal(500, "InternalError"))
    assert main(["snapshot"]) == main(["snapshot", str(path)]) == 2
    assert (capfd.readouterr().out, path.read_text()) == ("", whole)
    gateway.answer("continue=", refusal(410, "Expired"), times=1)
    assert main(["snapshot"]) == 0
    assert capfd.readouterr().out == whole
