"""The nodes that can be drained and removed together."""

from collections import Counter
from collections.abc import Iterable

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.phrases import counted, full_name
from karl._display.wording import parts

_MOVED = doc.Mark("→ ", "moved here")


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    nodes, pods, kept = report["nodes"], report["pods"], report["kept"]
    if nodes:
        answer: doc.Text = [f"{counted(len(nodes), 'node')} can go: ", doc.Names(nodes, 3)]
        yield doc.Headline(True, answer, [f"{counted(len(pods), 'pod')} would move."])
    else:
        yield doc.Headline(False, "No node can go")
    moved = Counter(pod["former_node"] for pod in pods)
    yield doc.Table(["can go", "pods that move"], [[node, moved[node]] for node in nodes])
    yield doc.Picture(
        cluster,
        dict.fromkeys(map(full_name, pods), _MOVED),
        {each["node"]: doc.Verdict("", "needed", remark=_need(each)) for each in kept},
        departed=[{**pod, "node": pod["former_node"]} for pod in pods],
        elsewhere="On the nodes that can go",
        only_illustrates=True,
    )
    yield doc.Table(["must stay", "because of"], [[each["node"], _need(each)] for each in kept])
    yield parts.preempted(report["preempted"])


def _need(kept: Fields) -> str:
    for pod in kept["pods"]:
        return f"{full_name(pod)}: {pod['message']}"
    return "what karl can't tell: see the notes"


def tabulate(report: Fields, _: Fields) -> parts.Frame:
    rows = [{"node": node, "can_go": True, "reason": None} for node in report["nodes"]]
    rows += [{"node": k["node"], "can_go": False, "reason": _need(k)} for k in report["kept"]]
    return ("node", "can_go", "reason"), rows
