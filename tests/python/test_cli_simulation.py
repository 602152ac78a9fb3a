"""`karl explain` and `karl place`, and the options that give them a cluster."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from contextlib import suppress

import pytest

import karl
from support import ROOT
from support.command_line import COMMAND, TIMEOUT, environment, run, run_on_terminal

DUMP = ROOT / "examples/cluster.yaml"
WEB = ROOT / "examples/web.yaml"
APART = "AVOID pods(self) on node"
LARGE = ("--zones", "10", "--nodes-per-zone", "500")


def json_of(*arguments, **options):
    status, out, err = run(*arguments, "-o", "json", **options)
    assert (status, err) == (0, "")
    return json.loads(out)


def test_json_is_the_report_of_the_library():
    cluster = karl.Cluster.generate(
        regions=["east", "west"],
        zones=4,
        racks_per_zone=2,
        nodes_per_zone=2,
        max_pods=2,
        capacity={"cpu": "3"},
        labels={"pool": "web"},
    )
    shape = "--regions east,west --zones 4 --racks-per-zone 2 --nodes-per-zone 2 --max-pods 2"
    flags = f"{shape} --node-capacity cpu=3 --node-labels pool=web -n shop".split()
    placed = cluster.place(WEB, rules=APART, replicas=9, seed=5, namespace="shop")
    more = ("--rules", APART, "--replicas", "9", "--seed", "5")
    assert json_of("place", WEB, *more, *flags) == placed.to_dict()
    told = cluster.explain(APART, labels={"a": "b"}, requests={"cpu": "4"}, namespace="shop")
    more = ("--labels", "a=b", "--requests", "cpu=4")
    assert json_of("explain", APART, *more, *flags) == told.to_dict()


def test_dumps_add_to_each_other_and_to_a_generated_cluster():
    spare = json.dumps({"kind": "Node", "metadata": {"name": "spare"}})
    flags = ("--cluster", DUMP, "--cluster", "-", "--nodes-per-zone", "1")
    report = json_of("explain", "REPEL pods(*) on node", *flags, input=spare.encode())
    assert report["feasible"] == ["a1", "a2", "b1", "node-1", "spare"]


@pytest.mark.parametrize("name", ["db-1", "default/db-1", "pod/db-1"])
def test_a_pod_of_the_dump_by_name(name):
    expected = karl.Cluster(DUMP).explain("db-1").to_dict()
    assert json_of("explain", name, "--cluster", DUMP) == expected


def test_workloads_come_in_order_from_files_and_standard_input():
    plan = (ROOT / "examples/plan.yaml").read_bytes()
    pods = json_of("place", "-", WEB, "--cluster", DUMP, input=plan)["pods"]
    assert [pod["workload"] for pod in pods] == ["Plan/erp"] * 2 + ["Deployment/web"] * 3


@pytest.mark.parametrize("columns", [40, 80, 120])
@pytest.mark.parametrize("command", [("place", "--replicas", "5003"), ("explain",)])
def test_a_large_cluster_fits_one_screen(command, columns):
    rules = f"{APART}; AVOID nodes(topology.kubernetes.io/zone=zone-a)"
    status, out, _ = run(*command, rules, *LARGE, env=environment(COLUMNS=str(columns)))
    assert status == 0
    assert "4,500" in out
    assert max(map(len, out.splitlines())) <= columns
    assert columns < 80 or len(out.splitlines()) <= 24


@pytest.mark.parametrize("command", ["place", "explain"])
def test_all_lists_every_node(command):
    rules = "AVOID nodes(topology.kubernetes.io/zone=zone-a)"
    out = run(command, rules, "--zones", "2", "--nodes-per-zone", "40", "--all").out
    assert len(set(re.findall(r"node-\d+", out))) == 80


@pytest.mark.parametrize("command", ["place", "explain"])
def test_a_cluster_without_nodes(command):
    status, out, _ = run(command, APART, "--nodes-per-zone", "0")
    assert status == 0
    assert "Pending" in out


@pytest.mark.parametrize("command", ["place", "explain"])
def test_names_are_shown_and_not_obeyed(command, tmp_path):
    names = ["[red]a[/red]:smile:", "b\x1b[2J\r\n\u202e"]
    nodes = [{"kind": "Node", "metadata": {"name": name}} for name in names]
    (tmp_path / "nodes.json").write_text(json.dumps(nodes))
    status, shown = run_on_terminal(command, APART, "--cluster", tmp_path / "nodes.json")
    assert status == 0
    assert "[red]a[/red]:smile:" in shown
    assert r"b\x1b[2J\r\n\u202e" in shown
    assert re.sub(r"\x1b\[[\d;]+m|\r\x1b\[K|\n", "", shown).isprintable()


@pytest.mark.parametrize("command", ["place", "explain"])
def test_html_is_saved_beside_the_usual_output(command, tmp_path):
    arguments = (command, APART, "--cluster", DUMP)
    assert run(*arguments, "--html", tmp_path / "report.html") == run(*arguments)
    report = getattr(karl.Cluster(DUMP), command)(APART)
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.picture().to_html()


def test_colour_is_for_terminals_that_want_it():
    arguments = ("place", APART, "--zones", "1")
    assert "\x1b[" in run_on_terminal(*arguments)[1]
    assert not re.search(r"\x1b\[[\d;]+m", run_on_terminal(*arguments, NO_COLOR="1")[1])
    assert "\x1b" not in run(*arguments, env=environment(FORCE_COLOR="1")).out


def test_rich_is_loaded_only_for_tables():
    def imports(*arguments):
        return run(*arguments, env=environment(PYTHONPROFILEIMPORTTIME="1")).err

    assert "rich.table" in imports("place", APART, "--zones", "1")
    assert "rich" not in imports("place", APART, "--zones", "1", "-o", "json")


def test_a_long_load_shows_progress_and_stops_on_ctrl_c():
    screen, device = pty.openpty()
    command = [*COMMAND, "place", APART, "--cluster", "-"]
    item = json.dumps({"kind": "Node", "metadata": {"name": "n"}, "padding": "x" * 999}).encode()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=device, env=environment(), bufsize=0
    ) as process:
        process.stdin.write(b'{"kind": "List", "items": [')
        while not select.select([screen], [], [], 0.01)[0]:
            process.stdin.write((item + b",") * 100)
        process.send_signal(signal.SIGINT)
        # Python misses a signal that comes between the parts of one read, until that read ends.
        with suppress(BrokenPipeError):
            process.stdin.write((item + b",") * 10_000)
        assert process.wait(TIMEOUT) == 130
    os.write(device, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(device)
    assert re.fullmatch(rb"(\r\x1b\[Kload [\d.]+ MB)+\r\x1b\[K\0", shown)


def test_live_without_kubectl_says_so(tmp_path):
    (tmp_path / "config").write_text("{}")
    arguments = ["place", APART, "--live", "--kubeconfig", tmp_path / "config"]
    status, _, err = run(*arguments, env=environment(PATH=str(tmp_path)))
    assert status == 2
    assert "needs kubectl, which is not on the PATH" in err


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ([APART], 2, "no cluster given"),
        ([APART, "--cluster", "absent.json"], 2, "error[cannot-read]: absent.json"),
        ([APART, "--cluster", ROOT / "csrc"], 1, "the folder has no .json"),
        ([APART, "--cluster", ROOT / "examples/plan.yaml"], 1, "found no Node"),
        ([APART, "--context", "x"], 2, "need --live"),
        ([APART, "--live", "--kubeconfig", "absent", "--zones", "1"], 2, "not both"),
        ([APART, "--zones", "0"], 1, "zones"),
        ([APART, "--zones", "2", "--nodes-per-zone", "99999"], 1, "error[limit-exceeded]"),
        ([APART, "--node-capacity", "cpu"], 2, "--node-capacity takes key=value"),
        ([APART, WEB, "--zones", "1"], 2, "use --rules"),
        ([APART, "--zones", "1", "--html", "absent/a.html"], 2, "error[cannot-write]"),
        (["--cluster", "-"], 2, "only once"),
        (["--zones", "1"], 1, "the input is empty"),
        (["absent.yaml", "--zones", "1"], 2, "error[cannot-read]: absent.yaml"),
        (["AVOD pods(a=b) on node", "--zones", "1"], 1, "error[unknown-verb]"),
    ],
)
@pytest.mark.parametrize("command", ["place", "explain"])
def test_errors(command, arguments, status, expected):
    result = run(command, *arguments)
    assert (result.status, result.out) == (status, "")
    assert expected in result.err
