"""What a release does to the workloads that run."""

from collections import Counter
from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, Picture, Styled, Table, Text
from karl._display.phrases import counted
from karl._display.wording import parts, workloads

_ACTIONS = {"create": "created", "update": "updated", "scale": "scaled", "unchanged": "unchanged"}
_COUNTS = ("replicas", "ready", "pending", "old")


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    applied = report["workloads"]
    yield _headline(report)
    yield Table(["", "workload", "namespace", "action", *_COUNTS], list(map(_row, applied)))
    yield Picture(cluster, workloads.marks(report["pods"]), only_illustrates=True)
    yield workloads.stuck(applied, report["runs"])
    yield workloads.remarks(applied)
    yield parts.preempted(report["preempted"])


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


def _row(workload: Fields) -> list[Text]:
    sign = Styled("✕", "bad") if workload["failed_runs"] else Styled("✓", "good")
    return [sign, *map(workload.get, ("workload", "namespace", "action", *_COUNTS))]


def tabulate(report: Fields, _: Fields) -> parts.Frame:
    columns = "workload", "namespace", "action", "ok", "failed_runs", *_COUNTS, "reason", "message"
    return columns, report["workloads"]
