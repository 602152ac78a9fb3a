"""The views of capacity, a rollout, a drain, violations and suggestions."""

from __future__ import annotations

from collections.abc import Sequence

from karl._display.language import rule_text
from karl._display.markup import Content, div, first, heading, names, span, table
from karl._display.picture import CORDON_TAINT, Picture, Verdict
from karl._display.pods import ASKED, BREAKING, MOVED, NEW, OLD, Fields, short_name
from karl._display.scheduling import messages_of, notes
from karl._phrases import counted, full_name

MOST_SUGGESTIONS = 10


def capacity_view(report: Fields, cluster: Fields) -> Content:
    pods = counted(report["replicas"], f"{short_name(report['workload'])} pod")
    title = f"There is room for {'at least ' if report['limited'] else ''}{pods}"
    verdicts = {
        node: Verdict("good", "✓ gets new pods", "", figure=f"{number:,}")
        for node, number in report["spread"]["nodes"].items()
    }
    return [
        heading(title, report["message"] and f"The next one would get: {report['message']}"),
        Picture(cluster, verdicts=verdicts).draw(),
        _blockers("What stops the next pod", report["blockers"]),
        notes(report),
    ]


def rollout_view(report: Fields, cluster: Fields) -> Content:
    name, pods = short_name(report["workload"]), report["pods"]
    if report["finished"]:
        title = f"✓ The rollout of {name} would finish"
    else:
        title = f"✕ The rollout of {name} would get stuck"
    marks = {full_name(pod): NEW if pod["revision"] == "new" else OLD for pod in pods}
    messages = messages_of([{**pod, "message": report["message"]} for pod in pods])
    columns = ("old", "new", "available", "pending")
    steps = [
        [str(index or "start"), *(f"{step[column]:,}" for column in columns)]
        for index, step in enumerate(report["steps"])
    ]
    return [
        heading(title, report["reason"]),
        Picture(cluster, marks=marks, messages=messages).draw(),
        _blockers("What stops the new pod", report["blockers"]),
        table(["Step", "Old pods", "New pods", "Available", "Pending"], steps, limit=20),
        notes(report),
    ]


def _blockers(title: str, blockers: Sequence[Fields]) -> Content:
    rows = [
        [
            _cause(each),
            f"{each['nodes']:,}",
            f"{each['alone']:,}",
            f"{each['node']}: {each['detail']}",
        ]
        for each in blockers
        if each["taint"] != CORDON_TAINT
    ]
    return rows and table([title, "Nodes rejected", "By this alone", "Example"], rows, 10)


def _cause(reason: Fields) -> Content:
    return rule_text(reason["rule"]) if reason["rule"] else str(reason["reason"])


def drain_view(report: Fields, cluster: Fields) -> Content:
    outages = report["outages"]
    if len(outages) == 1 and outages[0]["domain"] is None:
        return [_one_outage(outages[0], cluster), notes(report)]
    return [_each_outage(outages, cluster), notes(report)]


def _one_outage(outage: Fields, cluster: Fields) -> Content:
    pods, nodes = outage["pods"], outage["nodes"]
    where = " and ".join(nodes) if 0 < len(nodes) <= 2 else counted(len(nodes), "node")
    if outage["survives"]:
        title = f"✓ The pods would survive the loss of {where}"
    else:
        title = f"✕ {_casualties(outage)} without {where}"
    tally = f"{outage['moved']:,} moved, {outage['pending']:,} Pending, {outage['lost']:,} lost."
    if outage["lost"]:
        tally += " A pod is lost if no controller would make it again."
    traces = [{**pod, "node": pod["former_node"], "gone": True} for pod in pods]
    picture = Picture(
        {**cluster, "pods": [*cluster["pods"], *traces]},
        marks={full_name(pod): MOVED for pod in pods if pod["outcome"] == "moved"},
        messages=messages_of(pods),
        verdicts=dict.fromkeys(nodes, Verdict("bad", "✕ drained", "out of service")),
        elsewhere="On the nodes that were removed",
    )
    return [heading(title, tally), picture.draw()]


def _casualties(outage: Fields) -> str:
    return f"{counted(outage['pending'] + outage['lost'], 'pod')} would not run"


def _need(outage: Fields) -> Verdict:
    without = f"without {outage['domain']}, "
    if outage["survives"]:
        return Verdict("good", "✓ can be lost", "", div("muted", without, "every pod runs"))
    return Verdict("bad", "✕ needed", "", div("muted", without, _casualties(outage)))


def _each_outage(outages: Sequence[Fields], cluster: Fields) -> Content:
    verdicts: dict[str, Verdict] = {}
    for outage in outages:
        verdicts |= dict.fromkeys(outage["nodes"], _need(outage))
    failures = sum(not outage["survives"] for outage in outages)
    total = counted(len(outages), "outage")
    if failures:
        title = f"✕ {failures:,} of {total} would leave pods without a node"
    elif any(outage["pods"] for outage in outages):
        title = f"✓ The pods would survive each of {total}"
    else:
        title = "The cluster has no pod that an outage would move"
    rows = [
        [
            outage["domain"],
            "✓ yes" if outage["survives"] else "✕ no",
            *(f"{outage[key]:,}" for key in ("moved", "pending", "lost")),
            names([pod["name"] for pod in outage["pods"] if pod["outcome"] != "moved"]),
        ]
        for outage in sorted(outages, key=lambda outage: outage["survives"])
    ]
    return [
        heading(title, "The outages are tried one at a time. The picture is from before them."),
        table(["Without", "All run?", "Moved", "Pending", "Lost", "Would not run"], rows),
        Picture(cluster, verdicts=verdicts).draw(),
    ]


def violations_view(report: Fields, cluster: Fields) -> Content:
    pods = report["pods"]
    if pods:
        title = f"✕ {counted(len(pods), 'running pod')} in breach of a hard rule"
    else:
        title = "✓ No running pod breaks a hard rule"
    rows = [
        [full_name(pod), pod["node"], _cause(reason), reason["detail"], _fate(pod)]
        for pod in pods
        for reason in pod["reasons"]
    ]
    return [
        heading(title),
        Picture(cluster, marks={full_name(pod): BREAKING for pod in pods}).draw(),
        rows and table(["Pod", "Node", "Rule", "Why", "Kubernetes"], rows),
        notes(report),
    ]


def _fate(pod: Fields) -> str:
    seconds = pod["evicted_after"]
    if seconds is None:
        return "leaves it running"
    return f"evicts it after {counted(seconds, 'second')}" if seconds > 0 else "evicts it at once"


def suggestions_view(report: Fields, cluster: Fields) -> Content:
    name, suggestions = report["pod"]["name"], report["suggestions"]
    if report["message"] is None:
        title = f"✓ {name} fits already"
    elif suggestions:
        title = f"{counted(len(suggestions), 'way')} to let {name} run, smallest first"
    else:
        title = f"✕ Found no small change that lets {name} run"
    shown, rest = first(suggestions, MOST_SUGGESTIONS, "way")
    fixes: dict[str, list[str]] = {}
    for number, suggestion in enumerate(shown, 1):
        fixes.setdefault(suggestion["node"], []).append(str(number))
    verdicts = {
        node: Verdict("good", "✓ would take it", "", figure=f"after fix {' or '.join(numbers)}")
        for node, numbers in fixes.items()
    }
    return [
        heading(title, report["message"]),
        (_suggestion(number, suggestion) for number, suggestion in enumerate(shown, 1)),
        rest,
        Picture(cluster, marks={full_name(report["pod"]): ASKED}, verdicts=verdicts).draw(),
        notes(report),
    ]


def _suggestion(number: int, suggestion: Fields) -> Content:
    result = f"It then fits on {counted(suggestion['feasible'], 'node')}."
    if suggestion["recreate"]:
        result += " The workload's running pods need the change too."
    changes = (
        [div("", change["detail"]), _edit("remove", change["remove"]), _edit("add", change["add"])]
        for change in suggestion["changes"]
    )
    return div("finding", div("name", f"Fix {number}"), changes, div("muted", result))


def _edit(action: str, rules: str | None) -> Content:
    return [
        div("", span("muted", f"{action}: "), rule_text(rule))
        for rule in (rules or "").splitlines()
    ]
