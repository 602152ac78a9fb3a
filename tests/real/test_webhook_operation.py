"""The webhook's start, log, metrics and certificate, in a real nginx."""

import json
import os
import shutil
import signal
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families

from support import nginx
from support.control_plane import HOST
from support.reviews import deployment, review

WEBHOOK = (nginx.EXAMPLES / "webhook.conf").read_text()
POLICY = "FOR workloads(@replicas > 1)\n  BALANCE pods(self) on zone\n"


def running(policy=POLICY, **variables):
    variables = {"KARL_POLICY_FILE": "policy.karl"} | variables
    return nginx.running(WEBHOOK, {"policy.karl": policy}, **variables)


@pytest.fixture
def server():
    with running(KARL_DENY="errors") as started:
        yield started


def ask(server, *objects, **request):
    status, body = server.request("POST", "/karl", json.dumps(review(*objects, **request)))
    assert status == 200, body
    return json.loads(body)["response"]


def metrics(server):
    time.sleep(0.3)  # for the other worker to add its counts
    status, body = server.request("GET", "/metrics")
    assert status == 200, body
    return {
        (sample.name.removeprefix("karl_webhook_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(body.decode())
        for sample in family.samples
    }


@pytest.mark.parametrize(
    ("policy", "variables", "message"),
    [
        (f"{POLICY}  AVOID pods(self) on zoen", {}, 'policy.karl:3:23: unknown topology "zoen"'),
        (POLICY, {"KARL_POLICY_FILE": "absent.karl"}, "absent.karl: No such file"),
        (POLICY, {"KARL_DENY": "true"}, '"deny" must be'),
    ],
)
def test_a_bad_setting_stops_nginx(policy, variables, message):
    with pytest.raises(RuntimeError, match=message), running(policy, **variables):
        pass


def test_a_reload_takes_a_good_policy_and_keeps_the_counts(server):
    def series(name):
        return {key: value for key, value in metrics(server).items() if key[0] == name}

    assert "patch" in ask(server, deployment(None))
    first, counted = series("policy_info"), series("reviews_total")
    (server.folder / "policy.karl").write_text("FOR workloads(@replica > 1)")
    server.reload()
    server.wait_for(lambda: "policy.karl:1:15: " in server.log())
    assert series("policy_info") == first

    server.replace_policy("")
    assert series("policy_info") != first
    assert series("reviews_total") == counted
    assert "patch" not in ask(server, deployment(None))


def test_each_change_and_denial_has_a_line(server):
    who = {"namespace": "shop", "userInfo": {"username": "ci"}}
    ask(server, deployment(None, replicas=1), **who)
    ask(server, deployment("TOLERATE taints(spot)"), **who)
    ask(server, deployment("SPREAD pods(*) on zone", "api", 1), dryRun=True, **who)
    patched, denied = server.events(2)
    logged = datetime.strptime(patched.pop("time"), "%Y-%m-%dT%H:%M:%S%z")
    assert abs(logged.timestamp() - time.time()) < 60
    common = {"operation": "CREATE", "kind": "Deployment", "namespace": "shop", "user": "ci"}
    assert patched == common | {
        "verdict": "patched",
        "name": "web",
        "uid": "u-1",
        "rules": "TOLERATE taints(spot)",
        "policy": "BALANCE pods(self) on zone",
    }
    assert denied.items() >= (common | {"verdict": "denied", "name": "api", "dryRun": True}).items()
    assert denied["reason"].startswith("karl spread-counts-nothing: ")


def test_a_worker_that_exits_loses_no_line(server):
    ask(server, deployment(None))
    server.process.send_signal(signal.SIGQUIT)
    server.process.wait()
    assert [event["verdict"] for event in server.events()] == ["patched"]


@pytest.mark.parametrize("times", [1, 5000])
def test_no_text_breaks_out_of_its_line(server, times):
    text = '"}\n\r\x1b[2J\x00\x85\u2028\u202e{"verdict":"forged' * times
    manifest = deployment(text, text) | {"kind": text}
    server.wait_for(lambda: server.log().count("start worker process ") == 2)
    before = server.log()
    ask(server, manifest, namespace=text, userInfo={"username": text}, uid=text, operation=text)
    (event,) = server.events()
    lines = server.log().removeprefix(before).splitlines()
    (line,) = (line for line in lines if "buffered to a temporary file" not in line)
    assert line.isprintable()
    assert len(line) < 2048
    assert event["verdict"] == "denied"
    assert event["user"] == text or (times > 1 and event["user"].endswith("..."))


def test_metrics_count_what_all_workers_answer(server):
    stored = deployment(None, replicas=1)
    requests = [
        lambda _: ask(server, deployment(None)),
        lambda _: ask(server, deployment(None), dryRun=True),
        lambda _: ask(server, deployment(None), stored),
        lambda _: ask(server, deployment("nonsense")),
        lambda i: ask(server, {"kind": f"Custom{i}"}),
        lambda _: server.request("POST", "/karl", "{"),
    ]
    count = 32
    server.wait_for(lambda: len(server.workers()) == 2)
    for paused in server.workers():
        os.kill(paused, signal.SIGSTOP)
        try:
            with ThreadPoolExecutor(8) as pool:
                for request in requests:
                    list(pool.map(request, range(count // 2)))
        finally:
            os.kill(paused, signal.SIGCONT)
    assert len(server.events(3 * count)) == 3 * count
    found = {key: value for key, value in metrics(server).items() if key[0] != "policy_info"}
    assert found == {
        ("reviews_total", "Deployment", "patched", "false"): count,
        ("reviews_total", "Deployment", "patched", "true"): count,
        ("reviews_total", "Deployment", "allowed", "false"): count,
        ("reviews_total", "Deployment", "denied", "false"): count,
        ("reviews_total", "other", "allowed", "false"): count,
        ("policy_reviews_total", "applied", "false"): count,
        ("policy_reviews_total", "applied", "true"): count,
        ("policy_reviews_total", "deferred", "false"): count,
        ("denials_total", "unknown-verb", "false"): count,
        ("bad_requests_total", "400"): count,
        ("certificate_errors_total",): 0,
    }


def test_a_renewed_certificate_is_served_once_both_files_are_whole(server):
    tls, renewed = server.folder / "tls", server.folder / "renewed"
    nginx.make_certificate(renewed, signer=server.certificate.parent)

    def served():
        return {ssl.get_server_certificate((HOST, server.port)) for _ in range(6)}

    first = (tls / "tls.crt").read_text()
    for half_done in None, "", (renewed / "tls.crt").read_text():
        (tls / "tls.crt").unlink(missing_ok=True)
        if half_done is not None:
            (tls / "tls.crt").write_text(half_done)
        assert served() == {first}
    assert metrics(server)["certificate_errors_total",] >= 18
    assert "the last pair stays" in server.log()

    workers = server.workers()
    shutil.copy(renewed / "tls.key", tls)
    assert served() == {(renewed / "tls.crt").read_text()}
    assert "patch" in ask(server, deployment(None))
    assert server.workers() == workers
