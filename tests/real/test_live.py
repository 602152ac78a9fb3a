"""Reading a running cluster. Every connection is to this module's own API server or gateway."""

import json
import os
import socket
import traceback

import kubernetes
import pytest

import karl
from karl import _core
from karl._live import kubectl, listing
from support.command_line import environment, run, run_on_terminal
from support.control_plane import HOST, ControlPlane, Reply, find_program
from support.gateway import Gateway, refusal
from support.scheduler import node, pod, service

PODS = "/api/v1/namespaces/default/pods"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
ALL_KINDS = [kind for flag in (True, False) for kind in _core.cluster_kinds(flag)]
KINDS = [kind["resource"] for kind in ALL_KINDS if not kind["is_custom"]]
SECRET = "hush" + "hush"  # in two parts, since a traceback quotes source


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
        kube.expect("POST", "/api/v1/namespaces", {"metadata": {"name": "shop"}})
        for name in ("db", "web-0"):
            kube.expect("POST", "/api/v1/namespaces/shop/pods", pod(name, nodeName="n3"))
        rule = {"apiGroups": [""], "resources": ["nodes", "pods"], "verbs": ["list"]}
        role = {"metadata": {"name": "viewer"}}
        kube.expect("POST", f"{RBAC}/clusterroles", role | {"rules": [rule]})
        role["roleRef"] = {"kind": "ClusterRole", "name": "viewer"}
        role["subjects"] = [{"kind": "User", "name": "viewer"}]
        kube.expect("POST", f"{RBAC}/clusterrolebindings", role)
        yield kube


@pytest.fixture(autouse=True)
def own_kubectl(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{find_program('kubectl').parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "absent"))
    monkeypatch.setattr(listing, "PAUSES", (0, 0))


@pytest.fixture
def kubeconfig(kube, tmp_path):
    """Writes the server's kubeconfig, with the user's fields replaced and others added."""

    def write(user=None, cluster=None, **context):
        config = json.loads(kube.kubeconfig.read_text())
        if user is not None:
            config["users"][0]["user"] = user
        config["clusters"][0]["cluster"] |= cluster or {}
        config["contexts"][0]["context"] |= context
        (tmp_path / "config").write_text(json.dumps(config))
        return tmp_path / "config"

    return write


@pytest.fixture
def token(kube):
    return json.loads(kube.kubeconfig.read_text())["users"][0]["user"]["token"]


@pytest.fixture
def client(kube):
    with kubernetes.config.new_client_from_config(str(kube.kubeconfig)) as client:
        yield client


@pytest.fixture
def gateway(kube):
    with Gateway(kube) as gateway:
        yield gateway


@pytest.fixture(params=["kubectl", "client"])
def connect(request, kubeconfig):
    """The arguments of `Cluster.live` for a server, in each way to reach one."""

    def arguments(url):
        if request.param == "kubectl":
            return {"kubeconfig": kubeconfig(cluster={"server": url})}
        return {"client": kubernetes.client.ApiClient(kubernetes.client.Configuration(url))}

    return arguments


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(listing, "SHORT_PAGE", 6)
    monkeypatch.setattr(listing, "LONG_PAGE", 3)


@pytest.fixture(scope="module")
def dumped(kube):
    """These nodes have no kubelet to tell the release by."""
    dump = kube.kubectl("get", ",".join(KINDS), "-A", "-o", "json").stdout
    return karl.Cluster(dump, kubernetes=kube.expect("GET", "/version")["gitVersion"])


def plugin(script, command="sh"):
    version = "client.authentication.k8s.io/v1"
    fields = {"command": command, "args": ["-c", script], "interactiveMode": "IfAvailable"}
    return {"exec": {"apiVersion": version, **fields}}


def printing(token):
    credential = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
    return f"echo '{json.dumps(credential | {'status': {'token': token}})}'"


def failure(error_type, match, **arguments):
    """Expects an error that holds no secret, however it is printed, and has no cause that might."""
    with pytest.raises(error_type, match=match) as raised:
        karl.Cluster.live(**arguments)
    error = raised.value
    assert (error.__cause__, error.__context__) == (None, None)
    assert SECRET not in repr(error) + "".join(traceback.format_exception(error))
    return error


def test_it_is_the_cluster_that_kubectl_prints(kube, client, dumped):
    live = karl.Cluster.live(kubeconfig=kube.kubeconfig, context="test")
    assert repr(live) == "<karl.Cluster: 7 nodes, 9 pods>"
    assert live.to_dict() == dumped.to_dict() == karl.Cluster.live(client=client).to_dict()
    assert live.explain(pod("web")) == dumped.explain(pod("web"))
    assert "PodTopologySpread" in live.explain(pod("web")).scores["n0"]


@pytest.mark.usefixtures("short_pages")
def test_it_lists_every_kind_in_pages(gateway, connect, dumped):
    heard = []
    paged = karl.Cluster.live(**connect(gateway.url), progress=lambda *event: heard.append(event))
    assert paged.to_dict() == dumped.to_dict()
    asked = {path.partition("?")[0].rstrip("/").rpartition("/")[2] for path in gateway.paths}
    assert asked == {"version", *(kind["resource"] for kind in ALL_KINDS)}
    assert (gateway.count("/nodes"), gateway.count("/services")) == (1 + 3, 1)
    assert heard[-1][0] == "load"


def test_an_older_kubectl_is_given_the_servers_path(
    gateway, kubeconfig, dumped, tmp_path, monkeypatch
):
    """This one drops the path of the server's URL from `get --raw`, as those before 1.34 do."""
    version = json.dumps({"clientVersion": {"gitVersion": "v1.33.5"}})
    (tmp_path / "kubectl").write_text(f"""#!/bin/sh
case $2 in
    version) echo '{version}' ;;
    get) exec {find_program("kubectl")} "$@" --server=http://{HOST}:{gateway.server_port} ;;
    *) exec {find_program("kubectl")} "$@" ;;
esac
""")
    (tmp_path / "kubectl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    live = karl.Cluster.live(kubeconfig=kubeconfig(cluster={"server": gateway.url}))
    assert live.to_dict() == dumped.to_dict()


def test_the_command_follows_the_kubeconfig_variable(kube):
    variables = environment(KUBECONFIG=str(kube.kubeconfig))
    status, out, err = run("explain", "stuck", "--live", env=variables)
    assert (status, err) == (0, "")
    assert "0/7 nodes are available: 7 node(s) didn't match pod affinity rules." in out


def test_the_contexts_namespace_is_the_default(kubeconfig, dumped):
    live = karl.Cluster.live(kubeconfig=kubeconfig(namespace="shop"))
    near_db = pod("api", "REQUIRE pods(app=db) on node")
    assert live.explain(near_db).feasible == ["n3"]
    assert live.cordon("n1").place(near_db).to_dict()["pods"][0]["namespace"] == "shop"
    assert live.explain(near_db, namespace="default").feasible == []
    assert live.explain("web-0") == dumped.explain("shop/web-0")


def test_the_contexts_namespace_reaches_lint(kubeconfig, dumped):
    live = karl.Cluster.live(kubeconfig=kubeconfig(namespace="shop"))
    near_db = pod("api", "REQUIRE pods(app=db) on node")
    in_shop = karl.lint(near_db, cluster=dumped, namespace="shop")
    assert karl.lint(near_db, cluster=live) == in_shop != karl.lint(near_db, cluster=dumped)


def test_it_impersonates_as_the_kubeconfig_says(kubeconfig, token, client):
    missing = r'list nodes.*"guest" cannot list'
    failure(PermissionError, missing, kubeconfig=kubeconfig({"token": token, "as": "guest"}))
    client.set_default_header("Impersonate-User", "guest")
    failure(PermissionError, missing, client=client)


def test_a_minor_kind_that_is_forbidden_gives_a_note(kubeconfig, token, dumped):
    live = karl.Cluster.live(kubeconfig=kubeconfig({"token": token, "as": "viewer"}))
    assert live.to_dict()["pods"] == dumped.to_dict()["pods"]
    notes = [note for note in live.to_dict()["notes"] if note["code"] == "unlisted-kind"]
    assert {note["message"].split()[0] for note in notes} == set(KINDS) - {"nodes", "pods"}


def test_a_kind_that_is_not_served_gives_a_note(gateway, connect):
    gateway.answer("/statefulsets", Reply(404, "404 page not found"))
    [note] = karl.Cluster.live(**connect(gateway.url)).to_dict()["notes"]
    assert (note["code"], note["message"].split()[0]) == ("unlisted-kind", "statefulsets")


@pytest.mark.parametrize(
    ("part", "reply", "error_type", "match"),
    [
        ("/pods", refusal(403, "Forbidden", f"Bearer {SECRET}"), PermissionError, "pods .* 403"),
        ("/services", refusal(401, "Unauthorized", SECRET), PermissionError, "services .* 401"),
        ("/services", refusal(500, "InternalError", SECRET), OSError, "services .* 500"),
        ("/nodes", Reply(200, f"<html>{SECRET}"), OSError, "not a Kubernetes list"),
        ("/nodes", Reply(200, {"metadata": {}}), OSError, "not a Kubernetes list"),
        ("/nodes", refusal(429, "TooManyRequests"), OSError, "429 Too Many"),
    ],
)
def test_other_replies_are_errors(gateway, connect, part, reply, error_type, match):
    gateway.answer(part, reply)
    assert type(failure(error_type, match, **connect(gateway.url))) is error_type


@pytest.mark.parametrize(("headers", "times"), [({}, 2), ({"Retry-After": "0"}, 11)])
def test_a_busy_server_is_asked_again(gateway, connect, dumped, headers, times):
    gateway.headers = headers
    gateway.answer("/pods", refusal(429, "TooManyRequests"), times)
    assert karl.Cluster.live(**connect(gateway.url)).to_dict() == dumped.to_dict()
    assert gateway.count("/pods") == times + 1


@pytest.mark.usefixtures("short_pages")
def test_an_expired_list_is_read_afresh(kube, gateway, connect, dumped):
    kube.expect("POST", "/api/v1/nodes", node("leaving"))  # on the first page

    def expire_once(path):
        if "continue=" in path and kube.request("DELETE", "/api/v1/nodes/leaving").status == 200:
            return refusal(410, "Expired")
        return None

    gateway.intercept = expire_once
    live = karl.Cluster.live(**connect(gateway.url))
    assert "leaving" not in [each["name"] for each in live.to_dict()["nodes"]]
    assert repr(live) == "<karl.Cluster: 7 nodes, 9 pods>"


@pytest.mark.usefixtures("short_pages")
def test_a_list_that_always_expires_is_an_error(gateway, connect):
    gateway.answer("continue=", Reply(410, "gone"))
    failure(OSError, "nodes .* keeps expiring", **connect(gateway.url))
    assert gateway.count("continue=") == 3


def test_a_reply_that_breaks_off_is_an_error(gateway, connect):
    gateway.headers = {"Content-Length": "9999"}
    gateway.answer("/pods", Reply(200, {"kind": "PodList", "metadata": {}, "items": []}))
    failure(ConnectionError, "can't list pods", **connect(gateway.url))


def test_a_server_that_is_down(connect):
    with socket.socket() as deaf:
        deaf.bind((HOST, 0))
        address = f"{HOST}:{deaf.getsockname()[1]}"
        arguments = connect(f"https://me:{SECRET}@{address}/{SECRET}")
        failure(ConnectionError, f"can't list nodes at {address}: ", **arguments)


def test_a_token_file_may_end_in_a_newline(kubeconfig, token, tmp_path):
    (tmp_path / "token").write_text(f"{token}\n")
    live = karl.Cluster.live(kubeconfig=kubeconfig({"tokenFile": "token"}))
    assert len(live.to_dict()["nodes"]) == 7


def test_a_clients_bad_token_is_not_quoted(client):
    client.set_default_header("Authorization", f"Bearer {SECRET}\n")
    client.configuration.api_key = {}
    client.configuration.refresh_api_key_hook = None
    failure(OSError, "the client raised ValueError", client=client)


@pytest.mark.parametrize(
    ("user", "error_type", "match"),
    [
        ({"token": SECRET}, PermissionError, "401 Unauthorized"),
        ({"token": f"{SECRET}\n"}, OSError, "line break"),
        ({"tokenFile": SECRET}, OSError, "is missing"),
        ({"client-certificate-data": SECRET, "client-key-data": SECRET}, OSError, "kubectl failed"),
        ({}, PermissionError, "no credentials"),
        (plugin(f"echo {SECRET}; echo {SECRET} >&2; exit 1"), PermissionError, "plugin failed"),
        (plugin(f"echo '{json.dumps({'token': SECRET})}'"), PermissionError, "plugin failed"),
        (plugin("echo 'Error from server (NotFound)' >&2; exit 1"), PermissionError, "plugin"),
        (plugin("", f"absent-{SECRET}"), PermissionError, "not installed"),
    ],
)
def test_bad_credentials_are_an_error_that_does_not_quote_them(kubeconfig, user, error_type, match):
    failure(error_type, match, kubeconfig=kubeconfig(user))
    variables = environment(PYTHONDEVMODE="1")
    status, out, err = run(
        "explain", "stuck", "--live", "--kubeconfig", kubeconfig(user), env=variables
    )
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error[cannot-read]: can't list nodes")
    assert SECRET not in err


def test_a_plugin_leaves_standard_input_alone(kubeconfig, token):
    path = kubeconfig(plugin(f"cat >/dev/null; {printing(token)}"))
    manifest = json.dumps(pod("piped")).encode()
    status, out, _ = run("place", "-", "--live", "--kubeconfig", path, input=manifest)
    assert status == 0
    assert "piped" in out


def test_a_plugin_can_prompt_on_a_terminal(kubeconfig, token, tmp_path):
    login = f"echo 'Enter the code 1234' >&2; sleep 2; touch {tmp_path}/cached"
    path = kubeconfig(plugin(f"test -e {tmp_path}/cached || {{ {login}; }}; {printing(token)}"))
    status, screen = run_on_terminal("explain", "stuck", "--live", "--kubeconfig", path)
    assert (status, screen.count("Enter the code 1234")) == (0, 1)


def test_a_plugin_that_hangs(kubeconfig, monkeypatch):
    monkeypatch.setattr(kubectl, "TIMEOUT", 2)
    failure(ConnectionError, "no answer in 2 seconds", kubeconfig=kubeconfig(plugin("sleep 5")))


@pytest.mark.parametrize(
    "content",
    ["", "[1]", f"token: '{SECRET}\nusers: {{", f"users: {SECRET}", f"a: *{SECRET}", SECRET],
)
def test_a_bad_kubeconfig_is_named_but_not_quoted(tmp_path, content):
    (tmp_path / "config").write_text(content)
    failure(OSError, r"can't use /.*config: it is", kubeconfig=tmp_path / "config")


def test_bad_arguments(kube, client):
    failure(OSError, "missing or empty")
    failure(FileNotFoundError, "the kubeconfig: .* no such file", kubeconfig=f"token: {SECRET}")
    failure(OSError, "elsewhere.*no such context", kubeconfig=kube.kubeconfig, context="elsewhere")
    failure(karl.KarlError, "string", kubeconfig=kube.kubeconfig, context={"token": SECRET})
    failure(karl.KarlError, "either", client=client, context="test")
    failure(karl.KarlError, "ApiClient", client=SECRET)


def test_a_context_without_a_server_is_refused_before_any_request(kubeconfig):
    with pytest.raises(OSError, match="names no server"):
        kubectl.Kubectl(kubeconfig(cluster={"server": ""}), None)
