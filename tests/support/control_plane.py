"""A real Kubernetes control plane on loopback.

No kubelet runs, so nodes and pods are only objects, which is all that the scheduler reads.
The API server has its default admission plugins.
Each program comes from the first folder of $KUBE_BIN that has it, or else from where
`make test-real` installs them.
"""

from __future__ import annotations

import json
import os
import secrets
import select
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import cache
from http.client import HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from . import ROOT

HOST = "127.0.0.1"
# Clients are throttled by default, which would be most of the time that a test takes.
REQUESTS_A_SECOND = 2000
MERGE_PATCH = "application/merge-patch+json"
WORKLOAD_CONTROLLERS = ("daemonset", "deployment", "job", "replicaset", "statefulset")

T = TypeVar("T")


class Reply(NamedTuple):
    status: int
    body: Any


def find_program(name: str) -> Path:
    folders = os.environ.get("KUBE_BIN") or ROOT / "build/kube/bin"
    path = shutil.which(name, path=folders)
    if path is None:
        raise FileNotFoundError(
            f"{name} is not in {folders}: run `make test-real`, or set KUBE_BIN"
        )
    return Path(path)


@cache
def server_version() -> str:
    """Such as 1.34.3, which the API server and the scheduler must share."""
    versions = {
        subprocess.check_output([find_program(name), "--version"], text=True).split()[-1]
        for name in ("kube-apiserver", "kube-scheduler")
    }
    if len(versions) > 1:
        raise RuntimeError(f"the API server and the scheduler differ: {sorted(versions)}")
    return versions.pop().removeprefix("v")


def free_ports(count: int) -> list[int]:
    """All are held until the last is found, so that they differ."""
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class ControlPlane:
    """etcd and kube-apiserver, for the length of a `with` block; other programs on request."""

    def __init__(self, **api_server_flags: object) -> None:
        self._api_server_flags = api_server_flags

    def __enter__(self) -> ControlPlane:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._connections: dict[int, HTTPSConnection] = {}
        self._token = secrets.token_urlsafe()
        self._port, etcd_port, peer_port = free_ports(3)
        with ExitStack() as cleanup:
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="karl-")))
            self.kubeconfig = self.folder / "kubeconfig.json"
            self._certificate = self.folder / "apiserver.crt"
            cleanup.callback(self._stop_all)
            self._start_etcd(etcd_port, peer_port)
            self._start_api_server(etcd_port)
            self._write_kubeconfig()
            self.wait_for(self._is_ready, "the API server to start")
            self._create_service_account("default")
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def request(
        self, method: str, path: str, body: Any = None, content_type: str = "application/json"
    ) -> Reply:
        """Sends text or bytes as they are, and any other body as JSON. Threads may share this."""
        if body is not None and not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        connection = self._connection()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            content = response.read()
        except (OSError, HTTPException):
            self._connections.pop(threading.get_ident()).close()
            raise
        if response.headers.get_content_type() == "application/json":
            return Reply(response.status, json.loads(content))
        return Reply(response.status, content.decode())

    def expect(
        self, method: str, path: str, body: Any = None, content_type: str = "application/json"
    ) -> Any:
        """The body of the reply to a request that must succeed.

        A node or a namespace that this creates is ready for pods, as controllers would make it.
        """
        reply = self.request(method, path, body, content_type)
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path} gave {reply.status}: {reply.body}")
        created = path.partition("?")[0] if method == "POST" and "dryRun" not in path else None
        if created == "/api/v1/nodes":
            return self._lift_not_ready_taint(reply.body, body)
        if created == "/api/v1/namespaces":
            self._create_service_account(reply.body["metadata"]["name"])
        return reply.body

    def create_namespace(self) -> str:
        namespace = {"metadata": {"generateName": "test-"}}
        return self.expect("POST", "/api/v1/namespaces", namespace)["metadata"]["name"]

    def kubectl(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        own_files = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'cache'}"]
        command = [find_program("kubectl"), *own_files, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")

    def start_scheduler(self, verbosity: int = 2, vmodule: str = "", **configuration: Any) -> None:
        """Starts it afresh. `vmodule` sets the verbosity of single files.

        `configuration` holds more fields of its KubeSchedulerConfiguration.
        """
        client = {"qps": REQUESTS_A_SECOND, "burst": REQUESTS_A_SECOND}
        defaults = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "percentageOfNodesToScore": 100,
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": str(self.kubeconfig), **client},
        }
        path = self.folder / "kube-scheduler.json"
        path.write_text(json.dumps(defaults | configuration))
        self._start("kube-scheduler", config=path, secure_port=0, v=verbosity, vmodule=vmodule)

    def stop_scheduler(self) -> None:
        self._stop("kube-scheduler")

    def start_controller_manager(self, controllers: tuple[str, ...] = WORKLOAD_CONTROLLERS) -> None:
        """Starts it afresh. The node controllers are left out: they would find every node dead."""
        self._start(
            "kube-controller-manager",
            kubeconfig=self.kubeconfig,
            controllers=",".join(controllers),
            leader_elect="false",
            secure_port=0,
            kube_api_qps=REQUESTS_A_SECOND,
            kube_api_burst=REQUESTS_A_SECOND,
        )

    def stop_controller_manager(self) -> None:
        self._stop("kube-controller-manager")

    def cpu_seconds(self, program: str) -> float:
        """The user and system time that a running program has used."""
        stat = Path(f"/proc/{self._processes[program].pid}/stat").read_text()
        user, system = stat.rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def log_path(self, program: str) -> Path:
        return self.folder / f"{program}.log"

    def log(self, program: str) -> str:
        """All that a program has printed since it last started."""
        return self.log_path(program).read_text(errors="replace")

    def wait_for(self, probe: Callable[[], T | None], what: str, seconds: float = 120) -> T:
        """The first true result of `probe`. Gives up at once if a program has died."""
        deadline = time.monotonic() + seconds
        while not (result := probe()):
            for name, process in self._processes.items():
                if process.poll() is not None:
                    raise RuntimeError(f"{name} exited:\n{self.log(name)[-3000:]}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {seconds} s for {what}")
            time.sleep(0.05)
        return result

    def wait_for_caches(self, collections: Iterable[str]) -> None:
        """A program that starts lists from the API server's cache, which may trail the store."""

        def versions(path: str) -> set[str]:
            return {
                item["metadata"]["resourceVersion"] for item in self.expect("GET", path)["items"]
            }

        for path in collections:
            self.wait_for(lambda p=path: versions(p) == versions(f"{p}?resourceVersion=0"), path)

    def _create_service_account(self, namespace: str) -> None:
        """Admission refuses a pod whose account is missing."""
        account = {"metadata": {"name": "default"}}
        self.expect("POST", f"/api/v1/namespaces/{namespace}/serviceaccounts", account)

    def _lift_not_ready_taint(self, stored: Any, sent: Any) -> Any:
        """Admission taints each new node, until its kubelet reports."""
        patch = {"spec": {"taints": (sent.get("spec") or {}).get("taints")}}
        return self.expect(
            "PATCH", f"/api/v1/nodes/{stored['metadata']['name']}", patch, MERGE_PATCH
        )

    def _start_etcd(self, port: int, peer_port: int) -> None:
        url, peer_url = f"http://{HOST}:{port}", f"http://{HOST}:{peer_port}"
        self._start(
            "etcd",
            data_dir=self.folder / "data",
            unsafe_no_fsync="true",
            listen_client_urls=url,
            advertise_client_urls=url,
            listen_peer_urls=peer_url,
            initial_advertise_peer_urls=peer_url,
            initial_cluster=f"default={peer_url}",
        )

    def _start_api_server(self, etcd_port: int) -> None:
        users = self.folder / "users.csv"
        users.write_text(f"{self._token},tester,1,system:masters\n")
        # The server insists on a key for service accounts' tokens, though nothing here uses one.
        signing_key = self.folder / "signing.key"
        make_key = ["openssl", "ecparam", "-genkey", "-noout", "-name", "prime256v1"]
        subprocess.run([*make_key, "-out", signing_key], check=True)
        self._start(
            "kube-apiserver",
            etcd_servers=f"http://{HOST}:{etcd_port}",
            bind_address=HOST,
            advertise_address=HOST,
            secure_port=self._port,
            cert_dir=self.folder,
            token_auth_file=users,
            authorization_mode="RBAC",
            service_account_issuer=f"https://{HOST}",
            service_account_key_file=signing_key,
            service_account_signing_key_file=signing_key,
            service_cluster_ip_range="10.96.0.0/24",
            endpoint_reconciler_type="none",
            **self._api_server_flags,
        )

    def _write_kubeconfig(self) -> None:
        cluster = {
            "server": f"https://{HOST}:{self._port}",
            "certificate-authority": str(self._certificate),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self._token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.kubeconfig.write_text(json.dumps(config))

    def _is_ready(self) -> bool:
        with suppress(OSError, HTTPException):
            paths = ("/readyz", "/api/v1/namespaces/default")
            return all(self.request("GET", path).status == 200 for path in paths)
        return False

    def _connection(self) -> HTTPSConnection:
        thread = threading.get_ident()
        if thread not in self._connections:
            tls = ssl.create_default_context(cafile=self._certificate)
            self._connections[thread] = HTTPSConnection(HOST, self._port, timeout=120, context=tls)
        connection = self._connections[thread]
        # The server hangs up after 90 idle seconds. A closed connection opens again when used.
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()
        return connection

    def _start(self, name: str, **flags: object) -> None:
        self._stop(name)
        options = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
        with self.log_path(name).open("wb") as log:
            self._processes[name] = subprocess.Popen(
                [find_program(name), *options], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _stop(self, name: str) -> None:
        # Nothing is worth saving, and a graceful stop of the API server takes seconds.
        if name in self._processes:
            with self._processes.pop(name) as process:
                process.kill()

    def _stop_all(self) -> None:
        for connection in self._connections.values():
            connection.close()
        for name in reversed(list(self._processes)):
            self._stop(name)
