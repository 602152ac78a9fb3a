"""The keys of every result, from questions chosen so that no list in an answer stays empty."""

import json
from collections import defaultdict

import karl

from .. import ROOT
from ..command_line import run
from ..reviews import deployment

# Their keys are data, such as the names of nodes.
MAPS = ("labels", "allocatable", "scores", "rejected", "nodes", "racks", "zones", "regions")
# Their values are words for programs to test.
WORDS = ("action", "outcome", "revision", "strategy")

APART = "AVOID pods(self) on node"
CLUSTER = (ROOT / "tests/compatibility/cluster.yaml").read_text(encoding="utf-8")
CLAIMING = deployment(None, "new", volumes=[{"name": "a", "persistentVolumeClaim": {}}])
RECREATED = deployment(None, "new")
RECREATED["spec"]["strategy"] = {"type": "Recreate"}
# Each is a method of a cluster, its argument and its options.
QUESTIONS = [
    ("to_dict", None, None),
    ("explain", CLAIMING, {"rules": "PREFER pods(app=web) on zone; BALANCE pods(*) on node"}),
    ("explain", "PREFER nodes(pool=web)", {"requests": {"cpu": "1"}}),
    ("place", "", {"labels": {"app": "awaited"}}),
    ("capacity", APART, {}),
    ("deploy", deployment(None, "new", 9), {"rules": APART}),
    ("rollout", deployment(None, "new", 3), {"rules": APART}),
    ("rollout", RECREATED, {}),
    ("drain", ["a1", "a2"], {}),
    ("violations", None, {}),
    ("grow", APART, {"replicas": 9}),
    ("grow", "SELECT nodes(pool=none)", {}),
    ("shrink", None, {}),
    ("suggest", "SELECT nodes(pool=none)", {}),
    ("suggest", "SELECT nodes(pool=gpu)", {}),
    ("suggest", "SELECT nodes(pool=old)", {}),
    ("suggest", "SELECT nodes(pool=batch)", {"labels": {"app": "noisy"}}),
    ("suggest", "SELECT nodes(pool=web)", {"requests": {"cpu": "4"}}),
]


def answers():
    cluster = karl.Cluster(CLUSTER)
    for method, argument, options in QUESTIONS:
        arguments = [] if argument is None else [argument]
        yield cluster if options is None else getattr(cluster, method)(*arguments, **options)


def shapes():
    found = defaultdict(set)
    for report in answers():
        name = type(report).__name__
        collect_keys(report.to_dict(), f"result {name}", found)
        found[f"dataframe {name}"] |= set(report.to_dataframe().columns)
    manifests = (
        "kind: Pod\nmetadata: {name: a}\nspec: {nodeSelector: {beta.kubernetes.io/os: linux}}\n"
        "---\nkind: Pod\nspec: {affinity: {podAfinity: {}}}"
    )
    findings = karl.lint(manifests)
    collect_keys(findings[0].to_dict(), "result Finding", found)
    found["dataframe Findings"] |= set(findings.to_dataframe().columns)
    changes = karl.diff(manifests.replace("{}", "[]").replace("linux", "windows"), manifests)
    collect_keys([change.to_dict() for change in changes], "result of diff", found)
    for command in ("lint", "decompile"):
        printed = run(command, "-o", "json", input=manifests.encode()).out
        collect_keys(json.loads(printed), f"result of karl {command} -o json ", found)
    return sorted((subject, sorted(keys)) for subject, keys in found.items())


def collect_keys(value, path, found):
    key = path.rpartition(".")[2]
    if isinstance(value, list):
        for item in value:
            collect_keys(item, f"{path}[]", found)
    elif isinstance(value, dict):
        for name, item in value.items():
            if key not in MAPS:
                found[path].add(name)
            collect_keys(item, f"{path}.{'*' if key in MAPS else name}", found)
    elif key in WORDS:
        found[f"{path} is one of"].add(value)
