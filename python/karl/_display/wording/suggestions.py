"""What would let a Pending pod run."""

from collections.abc import Iterable

from karl._display import document as doc
from karl._display.document import Fields
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name, grouped
from karl._display.wording import parts


def describe(report: Fields, cluster: Overview) -> Iterable[doc.Block]:
    name, message = full_name(report["pod"]), report["message"]
    fixes = dict(enumerate(report["suggestions"], 1))
    if special := parts.special_headline(report, name):
        yield special
    elif message is None:
        yield doc.Headline(True, f"{name} fits as it is")
    elif fixes:
        ways = counted(len(fixes), "way")
        yield doc.Headline(None, f"{ways} to let {name} run, the mildest first", [message])
    else:
        answer = f"Found no small change that lets {name} run"
        yield doc.Headline(False, answer, [message])
    yield parts.recorded(report)
    yield doc.Items([_fix(number, fix) for number, fix in fixes.items()])
    verdicts = {
        node: doc.Verdict(
            "good", "✓ would take it", figure=f"after fix {' or '.join(map(str, by))}"
        )
        for node, by in grouped(fixes, lambda number: fixes[number]["node"]).items()
        if node is not None
    }
    yield doc.NodeMap(cluster, {parts.ASKED: [report["pod"]]}, verdicts, only_illustrates=True)


def _fix(number: int, fix: Fields) -> doc.Item:
    lines = parts.changes(fix["changes"])
    if fix["recreate"]:
        lines.append("recreate the running replicas, whose own rule keeps it away")
    if fix["node"] is None:
        result = "the whole update finishes, if you"
    else:
        result = f"it fits on {counted(fix['feasible'], 'node')}, and runs on {fix['node']}, if you"
    return doc.Item("good", [doc.Styled(f"Fix {number}: ", "good"), result], lines)


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    rows = [
        {"suggestion": number, **suggestion, **change}
        for number, suggestion in enumerate(report["suggestions"], 1)
        for change in suggestion["changes"]
    ]
    return ("suggestion", "action", "remove", "add", "detail", "recreate", "node", "feasible"), rows
