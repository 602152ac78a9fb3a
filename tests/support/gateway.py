"""A proxy on loopback before a test's own API server, which can answer in its place."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .control_plane import HOST, ControlPlane, Reply

PREFIX = "/clusters/test"  # as Rancher's servers have one


def refusal(status: int, reason: str, message: str = "refused") -> Reply:
    body = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": status}
    return Reply(status, body | {"reason": reason, "message": message})


class Gateway(ThreadingHTTPServer):
    """Serves GET alone, as the administrator. `intercept(path)` may give a reply of its own."""

    def __init__(self, kube: ControlPlane) -> None:
        super().__init__((HOST, 0), _Handler)
        self.kube = kube
        self.url = f"http://{HOST}:{self.server_port}{PREFIX}"
        self.paths: list[str] = []
        self.headers: dict[str, str] = {}  # for replies of its own
        self.intercept: Callable[[str], Reply | None] = lambda path: None

    def __enter__(self) -> Gateway:
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, part: str, reply: Reply, times: int = 1000) -> None:
        """Gives `reply` to the next requests whose path has `part`."""
        replies = iter([reply] * times)
        self.intercept = lambda path: next(replies, None) if part in path else None

    def count(self, part: str) -> int:
        return sum(part in path for path in self.paths)


class _Handler(BaseHTTPRequestHandler):
    server: Gateway

    def do_GET(self) -> None:
        gateway, path = self.server, self.path.removeprefix(PREFIX)
        gateway.paths.append(path)
        own = gateway.intercept(path) if self.path.startswith(PREFIX) else refusal(404, "NotFound")
        status, body = own or gateway.kube.request("GET", path)
        content = (
            body if isinstance(body, str) else json.dumps(body, separators=(",", ":"))
        ).encode()
        headers = {
            "Content-Type": "text/plain" if isinstance(body, str) else "application/json",
            "Content-Length": str(len(content)),
        }
        self.send_response(status)
        for name, value in (headers | (gateway.headers if own else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass
