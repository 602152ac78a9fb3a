"""What a release does to the workloads that run."""

from collections import Counter
from collections.abc import Iterable, Sequence

from karl._display.document import Block, Fields, Headline, NodeMap, Styled, Table, Text
from karl._display.overview import Overview
from karl._display.phrases import counted
from karl._display.wording import parts, workloads

_ACTIONS = {"create": "created", "update": "updated", "scale": "scaled", "unchanged": "unchanged"}
_FEW = 30
_COUNTS = ("replicas", "ready", "pending", "old")


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    applied = report["workloads"]
    yield _headline(report)
    yield Table(
        ["", "workload", "namespace", "action", *_COUNTS], list(map(_row, _stuck_first(applied)))
    )
    yield workloads.stuck(applied, report["runs"])
    yield workloads.remarks(applied)
    yield parts.preempted(report["preempted"])
    marks, victims = workloads.marks(report["pods"]), {parts.VICTIM: report["preempted"]}
    yield NodeMap(cluster, marks, departures=victims, only_illustrates=True)


def _headline(report: Fields) -> Headline:
    applied, preempting = report["workloads"], parts.by_preempting(report["preempted"])
    if stuck := sum(each["failed_runs"] > 0 for each in applied):
        answer = f"{stuck:,} of {counted(len(applied), 'workload')} {parts.would(report)} get stuck"
    elif report["failed_runs"] and not preempting:
        answer = f"The release {parts.would(report)} fail"
    else:
        answer = f"The release would deploy{preempting}"
    actions = Counter(each["action"] for each in applied)
    tally = ", ".join(f"{actions[key]:,} {word}" for key, word in _ACTIONS.items() if actions[key])
    details = [f"{tally or 'It has no workload'}.", parts.race(report)]
    return Headline(not report["failed_runs"], answer, details)


def _stuck_first(applied: Sequence[Fields]) -> Sequence[Fields]:
    """If the table is long, and so may be cut."""
    return (
        sorted(applied, key=lambda each: not each["failed_runs"])
        if len(applied) > _FEW
        else applied
    )


def _row(workload: Fields) -> list[Text]:
    sign = Styled("✕", "bad") if workload["failed_runs"] else Styled("✓", "good")
    return [sign, *map(workload.get, ("workload", "namespace", "action", *_COUNTS))]


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    columns = "workload", "namespace", "action", "ok", "failed_runs", *_COUNTS, "reason", "message"
    return columns, report["workloads"]
