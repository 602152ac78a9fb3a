"""What `karl whatif` prints."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from karl import Capacity, Drain, Rollout, Suggestions, Violations
from karl._cli.views.screen import Cell, Screen, some_of, stacked, text
from karl._phrases import counted, full_name

Fields = dict[str, Any]


def draw(screen: Screen, report: Capacity | Rollout | Drain | Violations | Suggestions) -> None:
    match report:
        case Capacity():
            _capacity(screen, report)
        case Rollout():
            _rollout(screen, report)
        case Drain():
            _drain(screen, report)
        case Violations():
            _violations(screen, report.pods)
        case Suggestions():
            _suggestions(screen, report)
    screen.notes(report.notes)


def _verdict(words: str, is_well: bool) -> Cell:
    return text(words, "bold green" if is_well else "bold red")


def _cause(reason: Fields) -> str:
    return str(reason["rule"] or reason["taint"] or reason["reason"])


def _spread_and_blockers(screen: Screen, report: Capacity | Rollout) -> None:
    spread = report.spread
    if on_nodes := spread["nodes"].values():
        screen.line(f"on {counted(len(on_nodes), 'node')}, at most {max(on_nodes):,} on one")
        if zones := [f"{count:,} in {zone}" for zone, count in spread["zones"].items()]:
            screen.line(some_of(zones, len(zones) if screen.shows_all else 10))
    if report.message is not None:
        screen.gap()
        screen.line(text("The next pod: ", "red"), report.message)
    if blockers := report.blockers:
        rows = [
            [_cause(each), each["nodes"], each["alone"], f"{each['node']}: {each['detail']}"]
            for each in blockers
        ]
        screen.table(["STOPPED BY", ">NODES", ">ALONE", "FOR EXAMPLE"], rows)


def _capacity(screen: Screen, report: Capacity) -> None:
    amount = f"{'at least ' * report.limited}{counted(report.replicas, 'more replica')}"
    screen.line(f"{report.workload}: ", _verdict(f"room for {amount}", report.replicas > 0))
    _spread_and_blockers(screen, report)


def _rollout(screen: Screen, report: Rollout) -> None:
    ending = "the rollout finishes" if report.finished else "the rollout deadlocks"
    limits = f"maxSurge {report.max_surge:,}, maxUnavailable {report.max_unavailable:,}"
    strategy = limits if report.strategy == "RollingUpdate" else report.strategy
    screen.line(f"{report.workload}: ", _verdict(ending, report.finished), f" ({strategy})")
    if report.reason is not None:
        screen.line(report.reason)
    _spread_and_blockers(screen, report)
    rows = [
        [number, step["old"], step["new"], step["available"], step["pending"]]
        for number, step in enumerate(report.steps)
    ]
    screen.table([">STEP", ">OLD", ">NEW", ">AVAILABLE", ">PENDING"], rows)


def _drain(screen: Screen, report: Drain) -> None:
    outages = report.outages
    if outages[0]["domain"] is None:
        _one_outage(screen, outages[0])
        return
    failures = [outage for outage in outages if not outage["survives"]]
    survived = f"{len(outages) - len(failures):,} of {counted(len(outages), 'outage')}"
    if any(outage["pods"] for outage in outages):
        screen.line(_verdict(f"every pod runs again after {survived}", not failures))
    else:
        screen.line("the cluster has no pod that an outage would move")
    rows = [
        [each["domain"], len(each["nodes"]), each["moved"], each["pending"], each["lost"]]
        for each in sorted(outages, key=lambda outage: outage["survives"])
    ]
    screen.table(["WITHOUT", ">NODES", ">MOVED", ">PENDING", ">LOST"], rows)
    for outage in screen.capped(failures):
        _stranded(screen, outage, f" without {outage['domain']}")


def _one_outage(screen: Screen, outage: Fields) -> None:
    counts = f"{outage['moved']:,} moved, {outage['pending']:,} Pending, {outage['lost']:,} lost"
    screen.line(f"without {some_of(outage['nodes'])}: ", _verdict(counts, outage["survives"]))
    moved = [pod for pod in outage["pods"] if pod["outcome"] == "moved"]
    if moved:
        rows = [[full_name(pod), pod["former_node"], pod["node"]] for pod in moved]
        screen.table(["POD", "FROM", "TO"], rows)
    _stranded(screen, outage, "")


def _stranded(screen: Screen, outage: Fields, when: str) -> None:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pod in outage["pods"]:
        if pod["outcome"] != "moved":
            groups[pod["outcome"], pod["message"]].append(full_name(pod))
    for (outcome, message), names in screen.capped(list(groups.items())):
        screen.gap()
        listed = some_of(names, len(names) if screen.shows_all else 5)
        screen.line(text(f"{outcome.capitalize()}{when}: ", "red"), listed)
        screen.line(message, indent=2)


def _violations(screen: Screen, pods: list[Fields]) -> None:
    screen.line(_verdict(f"{counted(len(pods), 'running pod')} in violation", not pods))
    rows: list[list[Cell]] = []
    for pod in pods:
        seconds = pod["evicted_after"]
        when = "never" if seconds is None else f"after {seconds:,} s" if seconds else "at once"
        reasons = stacked(text(f"{_cause(each)}: {each['detail']}") for each in pod["reasons"])
        rows.append([full_name(pod), pod["node"], when, reasons])
    if rows:
        screen.table(["POD", "NODE", "<EVICTED", "BECAUSE"], rows)


def _suggestions(screen: Screen, report: Suggestions) -> None:
    if report.message is None:
        screen.line(f"{full_name(report.pod)}: ", _verdict("it fits as it is", True))
        return
    screen.line(f"{full_name(report.pod)}: ", text(report.message, "red"))
    if not report.suggestions:
        screen.line("No change to the pod was found that helps; it may need another node.")
    for number, suggestion in enumerate(report.suggestions, 1):
        screen.gap()
        title = f"{number}. It runs on {suggestion['node']} if you"
        screen.line(text(title, "bold"))
        for change in suggestion["changes"]:
            screen.line(change["detail"], indent=3)
            for key, sign, colour in (("remove", "-", "red"), ("add", "+", "green")):
                for rule in (change[key] or "").splitlines():
                    screen.line(text(f"{sign} {rule}", colour), indent=5)
        if suggestion["recreate"]:
            screen.line("recreate the running replicas, whose own rule keeps it away", indent=3)
