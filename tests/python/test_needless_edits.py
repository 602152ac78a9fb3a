"""Rules that `add` and `default` leave out, and the near misses that they must write."""

import pytest

import karl
from support.manifests import deployment

APART = "AVOID pods(self) on node"
EVEN = "SPREAD pods(self) on zone"


def having(rules):
    return deployment(karl.compile(rules, labels={"app": "web"}))


def cases(table):
    """Each line is the old rules, the new ones, and those of them that are written."""
    return [[part.strip() for part in line.split("|")] for line in table.strip().splitlines()]


ADDING = cases(f"""
    TOLERATE taints(*) | TOLERATE taints(a, b=c:NoExecute) |
    TOLERATE taints(a) | TOLERATE taints(a=1, b) | TOLERATE taints(b)
    TOLERATE taints(a=1) | TOLERATE taints(a) | same
    TOLERATE taints(*:NoSchedule) | TOLERATE taints(a:NoSchedule, b) | TOLERATE taints(b)
    TOLERATE taints(a:NoSchedule, *:PreferNoSchedule, a:NoExecute) | TOLERATE taints(a) |
    TOLERATE taints(*:NoExecute) seconds=5 | TOLERATE taints(a:NoExecute) seconds=5 |
    TOLERATE taints(*:NoExecute) seconds=5 | TOLERATE taints(a:NoExecute) | same
    TOLERATE taints(*) | TOLERATE taints(a:NoExecute) seconds=5 | same
    SELECT nodes(a=1) | REQUIRE nodes(a in [1,2]); AVOID nodes(a=2, b=1); REQUIRE nodes(a > 0) |
    SELECT nodes(a=1) | REQUIRE nodes(has a); REQUIRE nodes(has b) | REQUIRE nodes(has b)
    SELECT nodes(a=1) | SELECT nodes(a=2); REQUIRE nodes(has a) | same
    SELECT nodes(a=1) | REQUIRE nodes(a=2) | same
    REQUIRE nodes(a=1) | SELECT nodes(a=1, b=1) | SELECT nodes(b=1)
    REQUIRE nodes(a=1) or nodes(b=1) | SELECT nodes(a=1) | same
    REQUIRE nodes(a in [1,2]) | REQUIRE nodes(a=1) or nodes(a=2) |
    REQUIRE nodes(a in [1,2]) | REQUIRE nodes(a=1) or nodes(b > 2) | same
    REQUIRE nodes(@name=n1) | REQUIRE nodes(@name in [n1,n2]) |
    REQUIRE nodes(none) | SELECT nodes(a=1) | same
    SELECT nodes(a=1) | PREFER nodes(a=1); PREFER nodes(a=2); REPEL nodes(a=3) |
    SELECT nodes(a=1) | PREFER nodes(a=1, b=1) | same
    {APART} | REPEL pods(self) on node; AVOID pods(self, b=1) on node matchLabelKeys=[c] |
    {APART} | PREFER pods(self) on node; REPEL pods(self) on zone | same
    {APART} | AVOID pods(has app) on node | same
    {APART} | {APART} namespaces=[a] | same
    {APART} namespaceSelector=(*) | {APART} namespaces=[a] |
    {APART} namespaceSelector=(a=1) | {APART} namespaceSelector=(a=2) | same
    {APART} matchLabelKeys=[c] | {APART} | same
    REQUIRE pods(a=1, b=1) on zone | REQUIRE pods(a=1) on zone |
    REQUIRE pods(a=1) on zone | REQUIRE pods(a=1, b=1) on zone | same
    SPREAD pods(self) on zone | BALANCE pods(self) on zone maxSkew=2 |
    SPREAD pods(self) on zone maxSkew=2 | BALANCE pods(self) on zone | same
    {EVEN} | BALANCE pods(self) on zone; {EVEN} maxSkew=2 | same
""")

DEFAULTS = cases(f"""
    SPREAD pods(a=1) on zone maxSkew=3 | BALANCE pods(self) on zone |
    BALANCE pods(self) on zone | {EVEN}; SPREAD pods(self) on node | SPREAD pods(self) on node
    REPEL pods(self) on node weight=1 | {APART}; REPEL pods(self) on node |
    PREFER pods(self) on node | {APART} |
    REPEL pods(app in [web,a]) on node | AVOID pods(app in [web,b]) on node |
    AVOID pods(app=db, a=1) on node | REPEL pods(app=db) on node |
    AVOID pods(app=db) on node; AVOID pods(self) on zone | {APART} | same
    SELECT nodes(a=1) | SELECT nodes(a=2); PREFER nodes(b=1) | PREFER nodes(b=1)
    PREFER nodes(a=1); AVOID nodes(b=1) | REQUIRE nodes(a=2); REQUIRE nodes(c=1) or nodes(b=2) |
    TOLERATE taints(a=1:NoSchedule) | TOLERATE taints(a=2, b) | TOLERATE taints(b)
    TOLERATE taints(*) | TOLERATE taints(a:NoExecute) seconds=5 |
    TOLERATE taints(*:NoSchedule) | TOLERATE taints(a, b:NoExecute) | TOLERATE taints(b:NoExecute)
    | {APART}; REPEL pods(self) on zone | same
""")


@pytest.mark.parametrize(
    ("mode", "old", "new", "written"),
    [("add", *case) for case in ADDING] + [("default", *case) for case in DEFAULTS],
)
def test_what_is_written(mode, old, new, written):
    edited = karl.apply(having(old), new, mode=mode)
    assert karl.patch(edited, new, mode=mode) == []
    assert (edited == having(old)) == (written == "")
    # An annotation's rules are written as they stand.
    literal = having(old)
    literal["metadata"]["annotations"] = {"karl/rules": new if written == "same" else written}
    assert karl.diff(literal, edited) == []


def test_a_default_needs_self_only_if_it_is_written():
    spec = karl.compile("BALANCE pods(a=1) on zone")
    assert karl.apply(spec, "SPREAD pods(self) on zone", mode="default") == spec
    with pytest.raises(karl.KarlError, match="self"):
        karl.apply(spec, APART, mode="default")


def test_looking_for_like_rules_is_bounded():
    old, new = (
        ";".join(f"AVOID pods(a={n}) on {key}" for n in range(6000)) for key in ("zone", "node")
    )
    with pytest.raises(karl.KarlError, match="30,000,000"):
        karl.apply(having(old), new, mode="default")
