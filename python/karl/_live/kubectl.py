"""Asks kubectl, so that karl is the same user as kubectl is, however a kubeconfig makes one."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from http import HTTPStatus
from urllib.parse import urlencode

from karl._errors import invalid_argument
from karl._live.connection import Failure, Query, host_of, path_of, text_at

TIMEOUT = 300  # seconds for a request, which may include a login
_STDIN, _STDERR = 0, 2
_FIRST_TO_KEEP_PATH = 34

# What kubectl prints for each status that it has a name for.
_STATUSES = {
    r"You must be logged in|^Error from server \(Unauthorized\)": HTTPStatus.UNAUTHORIZED,
    r"^Error from server \(Forbidden\)": HTTPStatus.FORBIDDEN,
    r"^Error from server \(NotFound\)": HTTPStatus.NOT_FOUND,
    r"^Error from server( \((Expired|Gone)\)|: .* status code 410)": HTTPStatus.GONE,
    r"^Error from server \(TooManyRequests\)": HTTPStatus.TOO_MANY_REQUESTS,
    r"^Error from server \(InternalError\)": HTTPStatus.INTERNAL_SERVER_ERROR,
    r"^Error from server \(ServiceUnavailable\)": HTTPStatus.SERVICE_UNAVAILABLE,
    r"^Error from server \((Server)?Timeout\)": HTTPStatus.GATEWAY_TIMEOUT,
}
_SEE_WHY = "`kubectl get nodes` shows why"
# The first that matches counts.
_FAULTS = {
    r"getting credentials: exec: executable .* not found": Failure(
        "the kubeconfig's credential plugin is not installed", PermissionError
    ),
    r"getting credentials": Failure(
        f"the kubeconfig's credential plugin failed; {_SEE_WHY}", PermissionError
    ),
    r"invalid header field": Failure("the token holds a line break or another control character"),
    r"error loading config file.*permission denied": Failure("permission denied"),
    r"error loading config file": Failure("it is malformed; `kubectl config view` shows where"),
    r"cannot locate context": Failure("it has no such context"),
    r"cannot locate (cluster|user)": Failure("it lacks the context's cluster or user"),
    r"current-context must exist": Failure("it is missing or empty, or has no current context"),
    r"^error: EOF": Failure("the context has no credentials", PermissionError),
    r"no such file": Failure(f"a file that the kubeconfig names is missing; {_SEE_WHY}"),
    r"x509: ": Failure(f"the server's certificate is not trusted; {_SEE_WHY}", ConnectionError),
    r"was refused|connection refused": Failure("the connection was refused", ConnectionError),
    r"no such host": Failure("the host's name is unknown", ConnectionError),
    r"Unable to connect to the server|unexpected EOF|connection reset|stream error": Failure(
        f"the connection failed; {_SEE_WHY}", ConnectionError
    ),
}


class Kubectl:
    def __init__(self, kubeconfig: str | os.PathLike[str] | None, context: str | None) -> None:
        if context is not None and not isinstance(context, str):
            raise invalid_argument(f'"context" must be a string, not {type(context).__name__}')
        path = None if kubeconfig is None else os.path.expanduser(os.fsdecode(kubeconfig))
        if path is not None and not os.path.exists(path):
            # A common slip is to give the content, or its Base64, in place of the path.
            name = path if re.fullmatch(r"[^:\n]{1,200}", path) else "the kubeconfig"
            raise FileNotFoundError(f"can't use {name}: there is no such file")
        program = shutil.which("kubectl")
        if program is None:
            raise FileNotFoundError("a live cluster needs kubectl, which is not on the PATH")
        self._command = [program]
        self._command += [f"--kubeconfig={path}"] if path else []
        self._command += [f"--context={context}"] if context else []
        self._may_prompt = self._is_closed = False
        self._prefix: str | None = None
        if failure := self._read_context():
            chosen = f" with the context {context!r}" if context else ""
            raise OSError(f"can't use {path or 'the kubeconfig'}{chosen}: {failure.reason}")

    def _read_context(self) -> Failure | None:
        config = self._run("config", "view", "--minify", "--output=json")
        if isinstance(config, Failure):
            return config
        url = text_at(config, "clusters", 0, "cluster", "server")
        if not url:  # kubectl would try localhost
            return Failure("the context names no server")
        self.server = host_of(url)
        self._server_path = path_of(url)
        self.namespace = text_at(config, "contexts", 0, "context", "namespace")
        has_plugin = text_at(config, "users", 0, "user", "exec", "command") is not None
        self._may_prompt = has_plugin and os.isatty(_STDERR)
        return None

    def list(self, query: Query) -> bytes | Failure:
        # A plain `kubectl get` would hold all pages in memory, and stop at a forbidden kind.
        kind = query.kind
        root = f"/apis/{kind.group}" if kind.group else "/api"
        asked = {
            "limit": query.limit,
            "continue": query.token,
            "fieldSelector": query.field_selector,
        }
        given = urlencode({name: value for name, value in asked.items() if value})
        return self._get(f"{root}/{kind.version}/{kind.resource}?{given}")

    def version(self) -> bytes | Failure:
        return self._get("/version")

    def close(self) -> None:
        self._is_closed = True

    def _get(self, path: str) -> bytes | Failure:
        if self._prefix is None:
            prefix = self._find_prefix()
            if isinstance(prefix, Failure):
                return prefix
            self._prefix = prefix
        # The empty output overrides a default in the user's kuberc, which --raw would refuse.
        return self._run("get", "--output=", f"--raw={self._prefix}{path}")

    def _find_prefix(self) -> str | Failure:
        """Before 1.34, --raw drops the path of the server's URL, and may reach another cluster."""
        if not self._server_path:
            return ""
        # Without --client, since some launchers choose a kubectl that suits the server.
        versions = self._run("version", "--output=json")
        if isinstance(versions, Failure):
            return versions
        minor = re.match(r"v1\.(\d+)", text_at(versions, "clientVersion", "gitVersion") or "")
        if not minor:
            return Failure("kubectl does not say which release it is")
        return self._server_path if int(minor[1]) < _FIRST_TO_KEEP_PATH else ""

    def _run(self, *arguments: str) -> bytes | Failure:
        # Standard input that is no terminal may hold the user's manifest.
        stdin = None if self._may_prompt and os.isatty(_STDIN) else subprocess.DEVNULL
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [*self._command, *arguments], stdin=stdin, stdout=pipe, stderr=pipe
        ) as process:
            try:
                return self._wait(process)
            finally:
                process.kill()

    def _wait(self, process: subprocess.Popen[bytes]) -> bytes | Failure:
        shown = 0
        for _ in range(TIMEOUT):
            try:
                reply, complaint = process.communicate(timeout=1)
            except subprocess.TimeoutExpired as waiting:
                if self._is_closed:
                    break
                # What a plugin says before it waits is a prompt, such as the code for a login.
                if self._may_prompt and waiting.stderr:
                    print(waiting.stderr[shown:].decode(errors="replace"), end="", file=sys.stderr)
                    sys.stderr.flush()
                    shown = len(waiting.stderr)
            else:
                return (
                    _diagnose(complaint.decode(errors="replace")) if process.returncode else reply
                )
        return Failure(f"kubectl gave no answer in {TIMEOUT} seconds", ConnectionError)


def _diagnose(complaint: str) -> Failure:
    # A plugin's own output comes first, and may look like a server's answer.
    if "getting credentials" not in complaint:
        for pattern, status in _STATUSES.items():
            if re.search(pattern, complaint, re.MULTILINE):
                return Failure.of_reply(status, complaint)
    for pattern, failure in _FAULTS.items():
        if re.search(pattern, complaint, re.MULTILINE):
            return failure
    return Failure(f"kubectl failed; {_SEE_WHY}")
