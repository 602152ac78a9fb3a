"""A cluster by itself."""

from collections import Counter
from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, NodeMap
from karl._display.overview import Overview
from karl._display.phrases import counted
from karl._display.wording.parts import Frame

_COLUMNS = (
    *("node", "region", "zone", "rack", "pods", "cordoned", "taints", "labels"),
    *("requested", "requested_cpu", "requested_memory"),
)


def describe(_: Fields, cluster: Overview) -> Iterable[Block]:
    size = f"{counted(len(cluster.nodes), 'node')} and {counted(cluster.pod_count, 'pod')}"
    yield Headline(None, f"A cluster of {size}")
    yield NodeMap(cluster)


def tabulate(_: Fields, cluster: Overview) -> Frame:
    pods = Counter(pod["node"] for pod in cluster.in_full["pods"])
    rows = [
        {**node, "node": node["name"], "pods": pods[node["name"]]}
        | {f"requested_{name}": share for name, share in (node["requested"] or {}).items()}
        for node in cluster.in_full["nodes"]
    ]
    return _COLUMNS, rows
