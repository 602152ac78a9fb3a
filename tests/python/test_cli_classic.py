"""`karl "RULE"`, which scripts written for the Go karl rely on."""

import json

import pytest

import karl
from support.command_line import run

RULE = "AVOID pods(app=web) on node"
COMPACT = (
    '{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"labelSelector":'
    '{"matchLabels":{"app":"web"}},"topologyKey":"kubernetes.io/hostname"}]}}\n'
)
PRETTY = json.dumps(json.loads(COMPACT), indent=2) + "\n"
YAML = """\
podAntiAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
  - labelSelector:
      matchLabels:
        app: web
    topologyKey: kubernetes.io/hostname
"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([RULE], YAML),
        (["-pretty", RULE], YAML),
        (["-format", "yaml", "--", RULE], YAML),
        (["-format", "json", RULE], COMPACT),
        (["-format=json", "-pretty=false", RULE], COMPACT),
        (["--format", "json", "--pretty", RULE], PRETTY),
        (["--format=json", "-pretty=true", RULE], PRETTY),
        ([RULE, "-format", "json", "-pretty"], PRETTY),
    ],
)
def test_flags(arguments, expected):
    assert run(*arguments) == (0, expected, "")


def test_further_arguments_are_further_rules():
    other = "REQUIRE nodes(a=b)"
    result = run("-format=json", RULE, "-", input=other.encode())
    assert json.loads(result.out) == karl.affinity([RULE, other], match_labels=True)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([""], 1, "error[empty-value]: no rule given"),
        (["-format", "json"], 1, "no rule given"),
        (["-format", "xml", RULE], 1, 'unknown format "xml"'),
        (["AVIOD pods(a=b) on node"], 1, "error[unknown-verb]"),
        (["TOLERATE taints(a)"], 1, "error[not-affinity]"),
        (["AVOID", "pods(a=b)", "on", "node"], 2, "in quotes"),
        (["bogus"], 2, "error[usage]: unknown command"),
        ([RULE, "weight=5"], 2, "quote all of it"),
        (["-verbose", RULE], 2, 'unknown option "-verbose"'),
        ([RULE, "-format"], 2, "expected one argument"),
        (["-pretty=yes", RULE], 2, "-pretty"),
    ],
)
def test_failures(arguments, status, said):
    # Rules wait on standard input, to show that it is not read unasked.
    result = run(*arguments, input=RULE.encode())
    assert (result.status, result.out) == (status, "")
    assert said in result.err


@pytest.mark.parametrize("flags", [[], ["-h"], ["-help"], ["--help"]])
def test_help(flags):
    status, out, err = run(*flags)
    assert (status, err) == (0, "")
    assert "-format" in out
    assert "\n  compile " in out
