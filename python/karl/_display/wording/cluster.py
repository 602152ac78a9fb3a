"""A cluster by itself."""

from collections import Counter
from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, Picture
from karl._display.phrases import counted
from karl._display.wording.parts import Frame

_COLUMNS = (
    *("node", "region", "zone", "rack", "pods", "cordoned", "taints", "labels"),
    *("requested", "requested_cpu", "requested_memory"),
)


def describe(_: Fields, cluster: Fields) -> Iterable[Block]:
    size = f"{counted(len(cluster['nodes']), 'node')} and {counted(len(cluster['pods']), 'pod')}"
    yield Headline(None, f"A cluster of {size}")
    yield Picture(cluster)


def tabulate(_: Fields, cluster: Fields) -> Frame:
    pods = Counter(pod["node"] for pod in cluster["pods"])
    rows = [
        {**node, "node": node["name"], "pods": pods[node["name"]]}
        | {f"requested_{name}": share for name, share in (node["requested"] or {}).items()}
        for node in cluster["nodes"]
    ]
    return _COLUMNS, rows
