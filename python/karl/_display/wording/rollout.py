"""How an update ends."""

from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, Items, Mark, NodeMap, Table
from karl._display.overview import Overview
from karl._display.phrases import grouped
from karl._display.wording import parts

_COUNTS = ("old", "new", "available", "pending")
_MARKS = {"new": parts.NEW, "old": Mark("old ", "a pod of the old revision", "old", style="")}


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    finished, strategy = report["reason"] is None, report["strategy"]
    if strategy == "RollingUpdate":
        strategy += f", maxSurge {report['max_surge']}, maxUnavailable {report['max_unavailable']}"
    if finished:
        fate = f"would finish{parts.by_preempting(report['preempted'])}"
    else:
        fate = f"{parts.would(report)} deadlock"
    details = [report["reason"], parts.race(report), _premise(report), parts.spread(report)]
    answer = f"The rollout of {report['workload']} {fate}"
    yield Headline(not report["failed_runs"], answer, details)
    marks = grouped(report["pods"], lambda pod: _MARKS[pod["revision"]])
    yield NodeMap(cluster, marks, departures={parts.VICTIM: report["preempted"]})
    yield from parts.obstacles(report)
    yield Items(parts.fixes(report, report["workload"]))
    yield parts.preempted(report["preempted"])
    rows = [[number, *map(step.get, _COUNTS)] for number, step in enumerate(report["steps"])]
    yield Table(["step", *_COUNTS], rows, caption=f"Step by step ({strategy})")


def _premise(report: Fields) -> str | None:
    said = {
        "restarted": "The template is unchanged, so this is a restart.",
        "assumed": "The old pods are assumed, and not taken from the cluster.",
    }
    return " ".join(sentence for key, sentence in said.items() if report[key]) or None


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    return _COUNTS, report["steps"]
