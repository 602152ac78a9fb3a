"""Input at a limit is taken. Input past one gets an error that names it, within 1 GiB and 5 s."""

import os
import re
import resource
import subprocess
import sys
from typing import NamedTuple

import pytest

from support import ROOT
from support.command_line import environment, run

# The sanitizers reserve terabytes of addresses, and take several times as long.
pytestmark = pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="sanitized")


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


class Limit(NamedTuple):
    row: str  # how its row in the manual begins
    call: str  # of `support.large_input`, for the size `n`
    at: int | None  # None if that would take too long
    past: int


LIMITS = {
    "RULE_BYTES": Limit("Rule text", "compile('#' * n)", 1 << 20, (1 << 20) + 1),
    "RULES": Limit("Rules", "compile('TOLERATE taints(k);' * n)", 10_000, 10_001),
    "SECTIONS": Limit("Sections", "parse('FOR workloads(*);' * n)", 1000, 1001),
    "TESTED_WORDS": Limit(
        "Tested",
        "apply([{'kind': 'Pod', 'apiVersion': 'v1'}] * n, "
        "f'FOR workloads(a in [{words(99_999)}]); SELECT nodes(a=b)')",
        1000,
        1001,
    ),
    "APPLIED_WORDS": Limit(
        "Applied",
        "apply([{'kind': 'Pod', 'apiVersion': 'v1'}] * n, "
        "f'FOR workloads(*); REQUIRE nodes(a in [{words(9999)}])')",
        200,
        201,
    ),
    "NODE_TERMS": Limit(
        "Node terms", "compile(f'REQUIRE nodes(@name in [{words(n)}])')", 1024, 1025
    ),
    "EXPANDED_WORDS": Limit(
        "Keys and values",
        "compile('AVOID pods(self) on node;' * n, labels=labels(500))",
        1000,
        1001,
    ),
    "COMPARISONS": Limit("Comparisons", "remove_alternatives(n)", 100, 1000),
    "TEXT_BYTES": Limit("Text", "workloads('{}'.ljust(n))", 256 << 20, (256 << 20) + 1),
    "VALUES": Limit("Values in an", "workloads({'a': [0] * (n - 1)})", 10**7, 10**7 + 1),
    "DEPTH": Limit("Levels", "workloads('{a: ' * n + '1' + '}' * n)", 256, 257),
    "ALIASED_VALUES": Limit(
        "Values that YAML",
        "workloads(f'a: &a [{words(999)}]\\nb: [' + '*a,' * n + ']')",
        1001,
        1002,
    ),
    "TAG_BYTES": Limit("`%TAG`", "workloads('%TAG ! '.ljust(n, 'a') + '\\n--- {}')", 4096, 4097),
    "PLACEMENTS": Limit("Placements", "workloads(labels(n, {'containers': []}))", 1000, 1001),
    "SHARED_VALUES": Limit(
        "Values in what",
        "workloads({'apiVersion': 'ceph.rook.io/v1', 'kind': 'CephCluster', "
        "'spec': {'labels': {'all': labels(n)}, 'placement': {'mon': {}}}})",
        1000,
        1001,
    ),
    "NODES": Limit("Nodes", "Cluster(node_table(n))", 100_000, 100_001),
    "PODS": Limit("Pods in", "Cluster(pod_table(n))", 2_000_000, 2_000_001),
    "REPLICAS": Limit("Replicas", "Cluster.generate().place('', replicas=n)", None, 10**6 + 1),
    "RESOURCES": Limit(
        "Kinds of resource", "explain(resources={'requests': labels(n, 1)})", 256, 257
    ),
    "HOST_PORTS": Limit("Host ports", "explain(ports=[{'hostPort': 1}] * n)", 2048, 2049),
    "CHANGES": Limit("Labels or taints", "Cluster.generate(labels=labels(n))", 256, 257),
    "VOLUMES": Limit("Claims and disks", "Cluster.generate().place(with_claims(1, n))", 1024, 1025),
    "NEW_CLAIMS": Limit(
        "New claims", "Cluster.generate().place(with_claims(n, 100))", None, 10_001
    ),
    "STORAGE_CLASSES": Limit(
        "StorageClasses", "Cluster(many(n, 'StorageClass', provisioner='p'))", 10_000, 10_001
    ),
    "NAMESPACE_POLICIES": Limit("ResourceQuotas", "Cluster(many(n, 'ResourceQuota'))", 256, 257),
    "BROAD_BUDGETS": Limit(
        "Budgets", "Cluster(many(n, 'PodDisruptionBudget', spec={'selector': {}}))", 256, 257
    ),
    "PLAYS": Limit(
        "Pods and outages",
        "Cluster.generate(nodes_per_zone=n).drain(each='node', runs=1000)",
        None,
        5001,
    ),
    "POOLS": Limit("Kinds of node", "pools(n).grow('')", 1000, 1001),
}
# Other ways past each limit, most of them far past it.
OTHER_WAYS = [
    ("RULE_BYTES", "compile('#' + 'é' * 2**19)"),
    ("RULE_BYTES", "compile(['#' * 2**19] * 3)"),
    ("RULES", "compile(['TOLERATE taints(k)'] * 10_001)"),
    ("NODE_TERMS", "compile(TWO_TERMS * 11)"),
    ("NODE_TERMS", "compile(TWO_TERMS * 64)"),
    ("NODE_TERMS", "compile(TWO_TERMS * 5000)"),
    ("NODE_TERMS", "compile(f'PREFER nodes(@name in [{words(1025)}])')"),
    ("EXPANDED_WORDS", "compile(f'{TWO_TERMS * 10}REQUIRE nodes(c in [{words(1000)}])')"),
    ("TEXT_BYTES", "compile(Path('/dev/zero'))"),
    ("TEXT_BYTES", "workloads(open('/dev/zero'))"),
    ("TEXT_BYTES", "Cluster(Path('/dev/zero'))"),
    ("TEXT_BYTES", "workloads({'a': ['a' * 4000] * 10**6})"),
    ("TEXT_BYTES", "workloads(['#' * 2**22] * 10**5)"),
    ("VALUES", "compile(repeat('#'))"),
    ("VALUES", "workloads({'a': n, 'b': n, 'c': n} for n in count())"),
    ("VALUES", "compile(range(10**12))"),
    ("VALUES", "compile(nested(50, lambda inner: [inner] * 1000))"),
    ("VALUES", "workloads(nested(80, lambda inner: {'a': inner, 'b': inner}))"),
    ("DEPTH", "workloads('{\"a\":' * 10**6)"),
    ("DEPTH", "workloads('- ' * 10**6)"),
    ("DEPTH", "workloads(anchors(300, '[*a]'))"),
    ("DEPTH", "workloads(containing_itself())"),
    ("DEPTH", "apply(containing_itself(), 'SELECT nodes(a=b)')"),
    ("ALIASED_VALUES", "workloads(anchors(80, '[*a, *a]'))"),
    ("ALIASED_VALUES", "workloads(anchors(80, '{x: *a, z: *a}'))"),
    ("ALIASED_VALUES", "workloads(anchors(80, '{<<: [*a, *a], k: *a}'))"),
    ("TAG_BYTES", "workloads(''.join(f'%TAG !a{n}! a\\u2028' for n in range(10**5)))"),
    ("NODES", "Cluster.generate(zones=1000, nodes_per_zone=1000)"),
    ("NODES", "Cluster.generate(zones=10**12)"),
    ("PODS", "Cluster.generate().add(pod_table(10**6 + 1)).place('', replicas=10**6)"),
    ("REPLICAS", "Cluster.generate().place(scaled('Deployment', replicas=2**31 - 1))"),
    ("REPLICAS", "Cluster.generate().place(scaled('Job', parallelism=2**31 - 1))"),
    ("REPLICAS", "Cluster.generate().place([scaled('Job', n, parallelism=600_000) for n in 'ab'])"),
    ("REPLICAS", "Cluster.generate().rollout(scaled('Deployment', replicas=2**31 - 1))"),
    ("CHANGES", "Cluster.generate().taint('node-1', *['a:NoSchedule'] * 257)"),
    (
        "REPLICAS",
        "Cluster(node_table(10_000)).deploy([scaled('DaemonSet', f'd{n}') for n in range(5000)])",
    ),
    ("VOLUMES", "Cluster.generate().place(with_claims(1, 100_000))"),
    (
        "VOLUMES",
        "Cluster.generate().place({'containers': [], 'volumes': [{'iscsi': {}}] * 100_000})",
    ),
    ("NAMESPACE_POLICIES", "Cluster(many(100_000, 'LimitRange'))"),
    (
        "NAMESPACE_POLICIES",
        "Cluster(many(1, 'LimitRange', spec={'limits': [{'type': 'Pod'}] * 257}))",
    ),
    ("PLAYS", "Cluster.generate().deploy(scaled('Deployment', replicas=10**6), runs=1000)"),
]
# Each was quadratic or worse, and would take minutes if it were again.
WITHIN_THE_LIMITS = [
    "Cluster.generate().suggest(f'SELECT nodes({words(20_000, \"=v\")})')",
    "Cluster.generate().suggest([f'REQUIRE pods(k{n}=v) on zone' for n in range(5000)])",
    "lint(apps(15_000), cluster=Cluster.generate())",
    "lint(apps(5000, avoided='team=shop'), cluster=Cluster.generate())",
    "workloads(faults_near_and_far(20_000))",
    "Cluster.generate().place(matching_its_labels(100_000))",
    "workloads(stored_with_merged_keys(150_000))",
    "edit_beside_aliases(10_000, 500_000)",
    "spread_over_zones(40_000).drain(each='zone', runs=2)",
    "Cluster.generate(nodes_per_zone=100).place(selecting_and_spreading(9000))",
    # This one kept every run, in gigabytes.
    "Cluster.generate(nodes_per_zone=2000).deploy(scaled('Deployment', replicas=3), runs=1000)",
    "apply(apps(20_000), 'FOR workloads(*); TOLERATE taints(a)')",
]


def header():
    text = (ROOT / "csrc/base/limits.h").read_text()
    pairs = re.findall(r"KARL_MAX_(\w+) = (\d+)(?: << (\d+))?,", text)
    assert len(pairs) == text.count(" = ")
    return {name: int(number) << int(shift or 0) for name, number, shift in pairs}


def table():
    text = (ROOT / "docs/limits.md").read_text().split("|---|---|\n")[1].split("\n\n")[0]
    return dict(line.strip("| ").split(" | ") for line in text.splitlines())


def stated(start):
    (figure,) = (figure for row, figure in table().items() if row.startswith(start))
    return figure


def as_number(figure):
    digits, _, unit = figure.replace(",", "").partition(" ")
    return int(digits) << {"": 0, "KiB": 10, "MiB": 20}[unit]


def capped(call, size=0):
    """What the call says in a process of its own: nothing, or its error."""
    done = subprocess.run(
        [sys.executable, "-m", "support.large_input", call, str(size)],
        cwd=ROOT / "tests",
        env=environment(),
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def names(limit, said):
    figure = re.escape(stated(LIMITS[limit].row))
    return re.match(rf"limit-exceeded: .*limit of {figure}(?![\d,])", said)


def test_the_manual_has_the_figures_of_the_code():
    assert {name: as_number(stated(each.row)) for name, each in LIMITS.items()} == header()
    assert len(table()) == len(LIMITS) + len(["LuaJIT's integers", "the webhook's body"])
    webhook = (ROOT / "lua/karl/webhook.lua").read_text()
    assert f"MAX_BYTES = {as_number(stated('A request')) >> 20} * 1024 * 1024\n" in webhook


@pytest.mark.parametrize("limit", [name for name, each in LIMITS.items() if each.at])
def test_at_the_limit(limit):
    assert capped(LIMITS[limit].call, LIMITS[limit].at) == ""


@pytest.mark.parametrize("limit", LIMITS)
def test_just_past_the_limit(limit):
    said = capped(LIMITS[limit].call, LIMITS[limit].past)
    assert names(limit, said), said


@pytest.mark.parametrize(("limit", "call"), OTHER_WAYS)
def test_other_ways_past_the_limit(limit, call):
    said = capped(call)
    assert names(limit, said), said


@pytest.mark.parametrize("call", WITHIN_THE_LIMITS)
def test_within_the_limits(call):
    assert capped(call) == ""


def test_each_soft_rule_has_its_own_node_terms():
    assert capped("compile([f'PREFER nodes(@name in [{words(1024)}])'] * 2)") == ""


@pytest.mark.parametrize(
    ("limit", "command"),
    [
        ("RULE_BYTES", ["compile"]),
        ("TEXT_BYTES", ["decompile"]),
        ("TEXT_BYTES", ["place", "SELECT nodes(a=b)", "--cluster"]),
    ],
)
def test_the_command_on_a_file_without_end(limit, command):
    status, _, err = run(*command, "/dev/zero", preexec_fn=cap)
    assert status == 1
    assert names(limit, err.replace("error[limit-exceeded]: /dev/zero", "limit-exceeded")), err


def capped_in_lua(lua, program):
    report = "io.write(err and err.code .. ': ' .. err.message or '')"
    return subprocess.check_output(
        [
            lua.interpreter,
            "-e",
            f"local karl, t, _, err = require('karl'), {{}}; {program}; {report}",
        ],
        env=lua.environment(),
        preexec_fn=cap,
        text=True,
    )


@pytest.mark.parametrize(
    ("limit", "making"),
    [
        ("DEPTH", "t.again = t"),
        ("VALUES", "for _ = 1, 80 do t = { t, t } end"),
        ("VALUES", "t[2^40] = 'a'"),
        (
            "VALUES",
            "setmetatable(t, { __pairs = function() return function() return 1, 1 end end })",
        ),
        ("TEXT_BYTES", "local s = ('#'):rep(2^20); for i = 1, 10^5 do t[i] = s end"),
    ],
)
def test_lua_tables(lua, limit, making):
    said = capped_in_lua(lua, f"{making}; _, err = karl.workloads(t)")
    assert names(limit, said), said


@pytest.mark.parametrize("seconds", [2**53, -(2**53), 2**53 + 1, -(2**53) - 1])
def test_integers_in_lua(lua, seconds):
    said = capped_in_lua(
        lua, f"_, err = karl.compile('TOLERATE taints(a:NoExecute) seconds={seconds}')"
    )
    if lua.interpreter == "luajit" and abs(seconds) > 2**53:
        assert said.startswith("limit-exceeded")
        assert said.endswith(stated("Integers"))
    else:
        assert said == ""
