"""A real nginx on loopback, with its own prefix, running one of the example configurations."""

from __future__ import annotations

import json
import re
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from typing import Any

from . import ROOT
from .control_plane import HOST, free_ports
from .lua import Lua

EXAMPLES = ROOT / "examples/nginx"
PROGRAM = "/usr/sbin/nginx"


@dataclass
class Nginx:
    folder: Path
    port: int
    is_secure: bool
    process: subprocess.Popen[bytes]

    @property
    def certificate(self) -> Path:
        """The one to trust, which has signed the server's."""
        return self.folder / "ca/tls.crt"

    def request(self, method: str, path: str, body: Any = None) -> tuple[int, bytes]:
        """A body that is an iterator is sent in chunks."""
        connection = HTTPConnection(HOST, self.port, timeout=30)
        if self.is_secure:
            trust = ssl.create_default_context(cafile=self.certificate)
            connection = HTTPSConnection(HOST, self.port, timeout=30, context=trust)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def events(self, least: int = 1) -> list[dict[str, Any]]:
        """The webhook's lines in the log, once there are `least` and no worker holds more."""

        def lines() -> list[str]:
            return [line for line in self.log().splitlines() if line.startswith("{")]

        self.wait_for(lambda: len(lines()) >= least)
        time.sleep(0.2)
        return [json.loads(line) for line in lines()]

    def workers(self) -> list[int]:
        listing = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return sorted(map(int, listing.stdout.split()))

    def reload(self) -> None:
        self.process.send_signal(signal.SIGHUP)

    def replace_policy(self, policy: str) -> None:
        """Returns once no worker has another."""
        path = self.folder / "policy.karl"
        if path.read_text() != policy:
            old = set(self.workers())
            path.write_text(policy)
            self.reload()
            self.wait_for(lambda: not old & set(self.workers()))

    def wait_for(self, probe: Callable[[], object]) -> None:
        deadline = time.monotonic() + 30
        while not probe():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"nginx did not get there:\n{self.log()}")
            time.sleep(0.02)

    def is_listening(self) -> bool:
        with suppress(OSError), socket.create_connection((HOST, self.port)):
            return True
        return False


@contextmanager
def running(
    configuration: str, files: dict[str, str] | None = None, **variables: str
) -> Iterator[Nginx]:
    """Changes only where it listens, and where nginx would otherwise write outside its prefix."""
    (port,) = free_ports(1)
    elsewhere = "".join(
        f" {kind}_temp_path bodies;" for kind in ("proxy", "fastcgi", "uwsgi", "scgi")
    )
    configuration = re.sub(r"listen \d+", f"listen {HOST}:{port}", configuration)
    configuration = configuration.replace("\nhttp {", "\nhttp {" + elsewhere)
    with tempfile.TemporaryDirectory(prefix="karl-nginx-") as name:
        folder = Path(name)
        folder.chmod(0o755)  # under root, the workers are another user
        for file, content in {"nginx.conf": configuration, **(files or {})}.items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(content)
        is_secure = re.search(r"listen \S+ ssl", configuration) is not None
        make_certificate(folder / "ca")
        make_certificate(folder / "tls", signer=folder / "ca")
        command = [PROGRAM, "-p", f"{folder}/", "-c", "nginx.conf", "-e", "stderr"]
        with (folder / "log").open("ab") as log:
            process = subprocess.Popen(
                [*command, "-g", "daemon off;"],
                stderr=log,
                env=Lua("luajit").environment() | variables,
            )
        try:
            nginx = Nginx(folder, port, is_secure, process)
            nginx.wait_for(nginx.is_listening)
            yield nginx
        finally:
            process.terminate()
            process.wait()


def make_certificate(folder: Path, signer: Path | None = None) -> None:
    """As in a Secret's volume, anyone may read the key."""
    folder.mkdir()
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
    names = ["-subj", f"/CN={folder.name}", "-addext", f"subjectAltName=IP:{HOST}"]
    files = ["-keyout", "tls.key", "-out", "tls.crt"]
    signing = ["-CA", f"{signer}/tls.crt", "-CAkey", f"{signer}/tls.key"] if signer else []
    subprocess.run(
        ["openssl", "req", "-x509", *key, *names, *files, *signing],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    (folder / "tls.key").chmod(0o644)
