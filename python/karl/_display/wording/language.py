"""Rules, and lint's findings."""

from collections import Counter
from collections.abc import Iterable, Sequence

from karl._display.document import Block, Fields, Headline, Item, Items, Style, Styled, Table
from karl._display.phrases import counted

_MEANINGS = {
    "REQUIRE pods": "must run near these pods",
    "PREFER pods": "would rather run near these pods",
    "AVOID pods": "must not run near these pods",
    "REPEL pods": "would rather not run near these pods",
    "REQUIRE nodes": "must run on such a node",
    "SELECT nodes": "must run on such a node",
    "PREFER nodes": "would rather run on such a node",
    "AVOID nodes": "must not run on such a node",
    "REPEL nodes": "would rather not run on such a node",
    "SPREAD pods": "must keep these pods evenly spread",
    "BALANCE pods": "would rather keep these pods evenly spread",
    "TOLERATE taints": "may run on nodes with these taints",
    "FOR workloads": "of each such workload follows the rules below",
}
_SEVERITIES: dict[str, tuple[str, Style]] = {
    "error": ("✕", "bad"),
    "warning": ("▲", "warning"),
    "note": ("●", ""),
}


def rules(texts: Sequence[str]) -> Block:
    rows = [(Styled(rule, "rule"), _MEANINGS[rule.partition("(")[0]]) for rule in texts]
    return Table(["rule", "the pod…"], rows) if rows else Headline(None, "No rules")


def findings(found: Sequence[Fields]) -> Iterable[Block]:
    tally = Counter(each["severity"] for each in found)
    counts = ", ".join(counted(tally[each], each) for each in _SEVERITIES if tally[each])
    yield Headline(None, counts) if found else Headline(True, "No findings")
    yield Items(list(map(finding, found)))


def finding(found: Fields) -> Item:
    sign, style = _SEVERITIES[found["severity"]]
    label = Styled(f"{sign} {found['severity']}[{found['code']}] ", style)
    hint = found["hint"] and Styled(f"Hint: {found['hint']}", "muted")
    fix = found["fix"] and [Styled("Fix: ", "muted"), Styled(found["fix"], "rule")]
    return Item(style, [label, Styled(_where(found), "muted")], [found["message"], hint, fix])


def _where(finding: Fields) -> str:
    owner = "/".join(filter(None, (finding["kind"], finding["name"])))
    line = f"line {finding['line']}" if finding["line"] else finding["path"]
    return ", ".join(filter(None, (owner, finding["file"], line)))
