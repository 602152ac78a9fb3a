"""Where the workloads' pods went."""

from collections.abc import Iterable, Sequence

from karl._display.document import Block, Fields, Headline, Items, Mark, NodeMap, Table, Text
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name, grouped, workload_labels, workload_of
from karl._display.wording import parts, workloads

_FREED = Mark("↑ ", "was Pending, runs now", "freed")


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    pods, freed = report["pods"], report["freed"]
    pending = [pod for pod in pods if pod["node"] is None]
    yield _headline(report, pending)
    if len(labels := workload_labels(pods)) > 1:
        by_workload = grouped(pods, workload_of).items()
        rows = [
            [labels[workload], *_counts(group, cluster.zone_of)] for workload, group in by_workload
        ]
        yield Table(["workload", "running", "pending", "nodes", "zones"], rows)
    marks = workloads.marks(pods) | {_FREED: freed}
    yield NodeMap(cluster, marks, departures={parts.VICTIM: report["preempted"]})
    yield Items([*parts.stranded("Pending", pending), *map(parts.refusal, report["refused"])])
    yield workloads.stuck(list(filter(_is_held_up, report["workloads"])), runs=1)
    yield workloads.remarks(report["workloads"])
    yield parts.preempted(report["preempted"])
    yield Table(["pending before", "runs on"], [[full_name(pod), pod["node"]] for pod in freed])


def _headline(report: Fields, pending: Sequence[Fields]) -> Headline:
    made, refused = len(report["pods"]), sum(each["count"] for each in report["refused"])
    noun = "pod" if any(pod["kept"] for pod in report["pods"]) else "new pod"
    answer = f"{made - len(pending):,} of {counted(made + refused, noun)} would run"
    answer += parts.by_preempting(report["preempted"])
    if pending:
        fates = " or ".join(sorted({parts.stay_pending(pod["message"]) for pod in pending}))
        answer += f",{'' if refused else ' and'} {len(pending):,} would {fates}"
    if refused:
        answer += f", and {refused:,} would never be made"
    return Headline(report["ok"] if made + refused else None, answer)


def _is_held_up(workload: Fields) -> bool:
    """Whether its Pending and refused pods don't tell the whole story."""
    lacks_pods = workload["ready"] + workload["pending"] != workload["replicas"]
    return workload["refused"] is None and (
        workload["old"] > 0 or lacks_pods or not workload["pending"]
    )


def _counts(pods: Sequence[Fields], zones: Fields) -> list[Text]:
    nodes = [pod["node"] for pod in pods if pod["node"] is not None]
    in_zones = {zones.get(node) for node in nodes} - {None}
    return [len(nodes), len(pods) - len(nodes), len(set(nodes)), len(in_zones)]


def tabulate(report: Fields, cluster: Overview) -> parts.Frame:
    rows = parts.with_requests(parts.with_zones(report["pods"], cluster), cluster)
    return (*parts.POD_COLUMNS, "zone", "message", "requests"), rows
