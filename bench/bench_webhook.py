"""The webhook in nginx under wrk, beside a handler that only decodes and encodes with cjson."""

import json
import re
import subprocess
from pathlib import Path

from bench.measure import ROOT, heading, median_pair, report_speedup
from tests.support import nginx
from tests.support.control_plane import HOST, ControlPlane
from tests.support.reviews import deployment, review

RULES = "AVOID pods(self) on node; SPREAD pods(self) on zone; TOLERATE taints(dedicated=web)"
SOAK_REQUESTS = 1_000_000
PEER = """
        location = /cjson {
            content_by_lua_block {
                local cjson = require("cjson")
                ngx.req.read_body()
                local body = cjson.encode(cjson.decode(ngx.req.get_body_data()))
                ngx.header["Content-Length"] = #body
                ngx.print(body)
            }
        }
        location = /healthz"""


def configuration() -> str:
    """One worker, so that wrk has the other core; and no TLS, which would cost both the same."""
    text = (nginx.EXAMPLES / "webhook.conf").read_text()
    text = text.replace("worker_processes 2", "worker_processes 1").replace("8443 ssl", "8443")
    return text.replace("location = /healthz", PEER)


def real_object() -> dict[str, object]:
    """A small Deployment with the defaults and managed fields that a webhook is sent."""
    with ControlPlane() as kube:
        kube.kubectl("apply", "-f-", stdin=json.dumps(deployment(RULES))).check_returncode()
        return kube.expect("GET", "/apis/apps/v1/namespaces/default/deployments/web")


def load(server: nginx.Nginx, path: str, bodies: list[str], seconds: int) -> tuple[int, int, float]:
    """The requests that wrk made, how many were refused, and the seconds each took."""
    script = server.folder / "requests"
    script.write_text("\n".join(bodies))
    options = ["-t1", "-c16", f"-d{seconds}s", "-s", str(ROOT / "bench/post.lua")]
    output = subprocess.check_output(
        ["wrk", *options, f"http://{HOST}:{server.port}{path}", "--", script], text=True
    )
    if "Socket errors" in output:
        raise RuntimeError(output + server.log())
    refused = re.search(r"Non-2xx or 3xx responses: (\d+)", output)
    (count,) = re.findall(r"(\d+) requests in", output)
    (rate,) = re.findall(r"Requests/sec:\s+([\d.]+)", output)
    return int(count), int(refused[1]) if refused else 0, 1 / float(rate)


def resident_kb(worker: int) -> int:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[0])


def soak(server: nginx.Nginx, good: str) -> None:
    bodies = [good] * 18 + [good.replace("on node", "on nod"), good[:-40]]
    load(server, "/karl", bodies, 3)
    (worker,) = server.workers()
    before, total = resident_kb(worker), 0
    while total < SOAK_REQUESTS:
        total += load(server, "/karl", bodies, 5)[0]
    if server.workers() != [worker]:
        raise RuntimeError(f"the worker died:\n{server.log()}")
    print(
        f"  after {total:,} requests, a tenth of them bad, the same worker holds "
        f"{resident_kb(worker):,} kB, from {before:,} kB"
    )


def main() -> None:
    body = json.dumps(review(real_object()), separators=(",", ":"))
    heading(f"The webhook, a review of {len(body):,} bytes (karl, peer)")
    with nginx.running(configuration()) as server:
        if "patch" not in json.loads(server.request("POST", "/karl", body)[1])["response"]:
            raise RuntimeError("the review gets no patch")
        rounds = [[load(server, path, [body], 2) for path in ("/karl", "/cjson")] for _ in range(5)]
        if any(refused for pair in rounds for _, refused, _ in pair):
            raise RuntimeError(f"requests were refused:\n{server.log()}")
        times = median_pair([(ours[2], peer[2]) for ours, peer in rounds])
        report_speedup("karl.webhook / cjson decode and encode", *times, at_least=1)
        soak(server, body)
