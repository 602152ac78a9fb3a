"""Where new pods went."""

from collections.abc import Iterable, Sequence

from karl._display.document import Block, Fields, Headline, Items, Mark, Picture, Table, Text
from karl._display.phrases import counted, full_name, grouped, workload_labels, workload_of
from karl._display.wording import parts

_FREED = Mark("↑ ", "was Pending, runs now", "freed")


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    pods, freed = report["pods"], report["freed"]
    pending = [pod for pod in pods if pod["node"] is None]
    answer = f"{len(pods) - len(pending):,} of {counted(len(pods), 'new pod')} would run"
    if pending:
        answer += f", and {len(pending):,} would stay Pending"
    yield Headline(not pending if pods else None, answer)
    if len(labels := workload_labels(pods)) > 1:
        zones = {node["name"]: node["zone"] for node in cluster["nodes"]}
        by_workload = grouped(pods, workload_of).items()
        rows = [[labels[workload], *_counts(group, zones)] for workload, group in by_workload]
        yield Table(["workload", "running", "pending", "nodes", "zones"], rows)
    marks = dict.fromkeys(map(full_name, pods), parts.NEW)
    yield Picture(cluster, marks | dict.fromkeys(map(full_name, freed), _FREED))
    yield Items(parts.stranded("Pending", pending))
    yield Table(["pending before", "runs on"], [[full_name(pod), pod["node"]] for pod in freed])


def _counts(pods: Sequence[Fields], zones: Fields) -> list[Text]:
    nodes = [pod["node"] for pod in pods if pod["node"] is not None]
    in_zones = {zones.get(node) for node in nodes} - {None}
    return [len(nodes), len(pods) - len(nodes), len(set(nodes)), len(in_zones)]


def tabulate(report: Fields, cluster: Fields) -> parts.Frame:
    return (*parts.POD_COLUMNS, "zone", "message"), parts.with_zones(report["pods"], cluster)
