"""How many more replicas fit."""

from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, NodeMap, Verdict
from karl._display.overview import Overview
from karl._display.phrases import counted, short_name
from karl._display.wording import parts


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    pods = counted(report["replicas"], f"more {short_name(report['workload'])} pod")
    answer = f"There is room for {'at least ' * report['limited']}{pods}"
    answer += parts.by_preempting(report["preempted"])
    yield Headline(report["replicas"] > 0 or report["limited"], answer, [parts.spread(report)])
    verdicts = {
        node: Verdict("good", "✓ gets new pods", figure=f"{count:,}")
        for node, count in report["spread"]["nodes"].items()
    }
    yield NodeMap(cluster, {}, verdicts, {parts.VICTIM: report["preempted"]}, only_illustrates=True)
    yield from parts.obstacles(report)
    yield parts.preempted(report["preempted"])


def tabulate(report: Fields, cluster: Overview) -> parts.Frame:
    room = report["spread"]["nodes"]
    rows = [{"node": node, "replicas": room.get(node, 0)} for node in cluster.nodes]
    return ("node", "zone", "replicas"), parts.with_zones(rows, cluster)
