"""Reading a running cluster. Every connection is to this module's own API server."""

import json
import socket

import kubernetes
import pytest

import karl
from karl import _live
from support.command_line import environment, run
from support.control_plane import HOST, ControlPlane
from support.scheduler import node, pod, service

PODS = "/api/v1/namespaces/default/pods"
KINDS = "nodes,namespaces,pods,services,replicationcontrollers,replicasets,statefulsets"


@pytest.fixture(scope="module")
def kube():
    with ControlPlane() as kube:
        for index in range(7):
            kube.expect("POST", "/api/v1/nodes", node(f"n{index}"))
            kube.expect("POST", PODS, pod(f"web-{index}", "", {"app": "web"}, nodeName="n0"))
        kube.expect("POST", PODS, pod("stuck", "REQUIRE pods(app=absent) on node"))
        finished, merge = {"status": {"phase": "Succeeded"}}, "application/merge-patch+json"
        kube.expect("PATCH", f"{PODS}/web-6/status", finished, merge)
        kube.expect("POST", "/api/v1/namespaces/default/services", service("web"))
        yield kube


@pytest.fixture
def client(kube):
    with kubernetes.config.new_client_from_config(str(kube.kubeconfig)) as client:
        yield client


def test_it_is_the_cluster_that_kubectl_prints(kube):
    live = karl.Cluster.live(kubeconfig=kube.kubeconfig, context="test")
    dumped = karl.Cluster(kube.kubectl("get", KINDS, "-A", "-o", "json").stdout)
    assert repr(live) == "<karl.Cluster: 7 nodes, 7 pods>"
    assert live.to_dict() == dumped.to_dict()
    assert live.explain(pod("web")) == dumped.explain(pod("web"))
    assert "PodTopologySpread" in live.explain(pod("web")).scores["n0"]


def test_it_only_lists_and_does_so_in_pages(kube, client, monkeypatch):
    whole = karl.Cluster.live(client=client)
    requests, send, heard = [], client.request, []

    def record(method, url, query_params, **options):
        requests.append((method, url.rpartition("/")[2], dict(query_params)["limit"]))
        return send(method, url, query_params, **options)

    monkeypatch.setattr(client, "request", record)
    monkeypatch.setattr(_live, "PAGE_SIZE", 2)
    paged = karl.Cluster.live(client=client, progress=lambda *event: heard.append(event))
    assert paged.to_dict() == whole.to_dict()
    assert set(requests) == {("GET", kind, 2) for kind in KINDS.split(",")}
    assert requests.count(("GET", "nodes", 2)) == 4
    assert heard[-1][0] == "load"


def test_a_user_without_rights_is_told_which_are_missing(client):
    client.set_default_header("Impersonate-User", "guest")
    with pytest.raises(PermissionError, match=r'list nodes.*"guest" cannot list'):
        karl.Cluster.live(client=client)


def test_a_server_that_is_down(kube, tmp_path):
    config = json.loads(kube.kubeconfig.read_text())
    with socket.socket() as deaf:
        deaf.bind((HOST, 0))
        config["clusters"][0]["cluster"]["server"] = f"https://{HOST}:{deaf.getsockname()[1]}"
        (tmp_path / "config").write_text(json.dumps(config))
        with pytest.raises(ConnectionError, match="can't list nodes"):
            karl.Cluster.live(kubeconfig=tmp_path / "config")
        status, _, err = run("explain", "stuck", "--live", "--kubeconfig", tmp_path / "config")
    assert (status, err.count("\n")) == (2, 1)
    assert err.startswith("error[cannot-read]: can't list nodes")


@pytest.mark.parametrize("content", [None, "", "[1]", "token: 'hush\nusers: {"])
def test_a_bad_kubeconfig_is_named_but_not_quoted(tmp_path, content):
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(OSError, match=r"can't use .*config") as raised:
        karl.Cluster.live(kubeconfig=tmp_path / "config")
    assert "hush" not in str(raised.value)


def test_bad_arguments(kube, client):
    with pytest.raises(OSError, match="elsewhere"):
        karl.Cluster.live(kubeconfig=kube.kubeconfig, context="elsewhere")
    with pytest.raises(karl.KarlError, match="either"):
        karl.Cluster.live(client=client, context="test")
    with pytest.raises(karl.KarlError, match="ApiClient"):
        karl.Cluster.live(client="test")


def test_the_command_follows_the_kubeconfig_variable(kube):
    variables = environment(KUBECONFIG=str(kube.kubeconfig))
    status, out, err = run("explain", "stuck", "--live", env=variables)
    assert (status, err) == (0, "")
    assert "0/7 nodes are available: 7 node(s) didn't match pod affinity rules." in out
