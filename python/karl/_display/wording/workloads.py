"""What became of each workload that a report applied."""

from collections.abc import Iterable, Sequence

from karl._display import document as doc
from karl._display.document import Fields
from karl._display.phrases import grouped
from karl._display.wording import parts

_KEPT = doc.Mark("", "", "kept", style="")


def title(workload: Fields) -> str:
    return f"{workload['workload']} in {workload['namespace']}"


def marks(pods: Sequence[Fields]) -> dict[doc.Mark, Sequence[Fields]]:
    return {**grouped(pods, lambda pod: _KEPT if pod["kept"] else parts.NEW)}


def stuck(workloads: Sequence[Fields], runs: int) -> doc.Items:
    items: list[doc.Item] = []
    for each in workloads:
        if each["failed_runs"]:
            items += [_stuck(each, runs), *parts.fixes(each, each["workload"])]
    return doc.Items(items)


def _stuck(workload: Fields, runs: int) -> doc.Item:
    failed = workload["failed_runs"]
    fate = "Stuck: " if failed == runs else f"Stuck in {failed:,} of {runs:,} runs: "
    lines: list[doc.Text] = [workload[key] for key in ("reason", "refused", "message")]
    lines += parts.stopped_by(workload["blockers"])
    return doc.Item("bad", [doc.Styled(fate, "bad"), title(workload)], list(filter(None, lines)))


def remarks(workloads: Sequence[Fields]) -> doc.Items:
    """What doesn't stop a workload, but may not be what was meant."""
    return doc.Items(
        [
            doc.Item("", [doc.Styled(f"{title(each)}: ", "warning"), remark])
            for each in workloads
            for remark in _remarks(each)
        ]
    )


def _remarks(workload: Fields) -> Iterable[str]:
    if workload["reason"] and not workload["failed_runs"]:
        yield workload["reason"]
    if other := workload["elsewhere"]:
        yield f"it is new here, but {other} has one; to update that, give --namespace {other}"
    if workload["assumed"]:
        yield "the cluster shows its pods but not its template, so an update is assumed"
    scaler = workload["autoscaler"]
    if scaler and not workload["failed_runs"] and scaler["fits"] < scaler["max"]:
        yield f"its autoscaler may ask for {scaler['max']:,} replicas, but {scaler['fits']:,} fit"
