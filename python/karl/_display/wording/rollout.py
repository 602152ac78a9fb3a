"""How an update ends."""

from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, Mark, Picture, Table
from karl._display.phrases import full_name
from karl._display.wording import parts

_COUNTS = ("old", "new", "available", "pending")
_MARKS = {"new": parts.NEW, "old": Mark("old ", "a pod of the old revision", "old", style="")}


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    finished, strategy = report["reason"] is None, report["strategy"]
    if strategy == "RollingUpdate":
        strategy += f", maxSurge {report['max_surge']}, maxUnavailable {report['max_unavailable']}"
    answer = f"The rollout of {report['workload']} would {'finish' if finished else 'deadlock'}"
    answer += parts.by_preempting(report["preempted"]) if finished else ""
    yield Headline(finished, answer, [report["reason"], parts.spread(report)])
    yield Picture(cluster, {full_name(pod): _MARKS[pod["revision"]] for pod in report["pods"]})
    yield from parts.obstacles(report)
    yield parts.preempted(report["preempted"])
    rows = [[number, *map(step.get, _COUNTS)] for number, step in enumerate(report["steps"])]
    yield Table(["step", *_COUNTS], rows, caption=f"Step by step ({strategy})")


def tabulate(report: Fields, _: Fields) -> parts.Frame:
    return _COUNTS, report["steps"]
