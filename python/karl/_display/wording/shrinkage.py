"""The nodes that can be drained and removed together."""

from collections import Counter
from collections.abc import Iterable

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name
from karl._display.wording import parts

_GOES = doc.Verdict("good", "✓ can go")
_IN_DOUBT = "what karl can't tell: see the notes"


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    nodes, pods, kept = report["nodes"], report["pods"], report["kept"]
    if nodes:
        answer: doc.Text = [f"{counted(len(nodes), 'node')} can go: ", doc.Names(nodes, 3)]
        yield doc.Headline(True, answer, [f"{counted(len(pods), 'pod')} would move."])
    else:
        yield doc.Headline(False, "No node can go")
    moved = Counter(pod["former_node"] for pod in pods)
    yield doc.Table(["can go", "pods that move"], [[node, moved[node]] for node in nodes])
    verdicts = dict.fromkeys(nodes, _GOES) | {each["node"]: _stays(each) for each in kept}
    victims = {parts.VICTIM: report["preempted"]}
    yield doc.NodeMap(cluster, {}, verdicts, victims, only_illustrates=True)
    yield doc.Table(["must stay", "because of"], [[each["node"], _why(each)] for each in kept])
    yield parts.preempted(report["preempted"])


def _need(kept: Fields) -> str:
    for pod in kept["pods"]:
        return f"{full_name(pod)}: {pod['message']}"
    return _IN_DOUBT


def _why(kept: Fields) -> doc.Text:
    blockers = kept["pods"][0].get("blockers", ()) if kept["pods"] else ()
    return doc.Lines([_need(kept), *parts.stopped_by(blockers[: parts.MOST_BLOCKERS])])


def _stays(kept: Fields) -> doc.Verdict:
    if not kept["pods"]:
        return doc.Verdict("", "? can't tell", is_unsure=True)
    pod = kept["pods"][0]
    return doc.Verdict(
        "warning", "must stay", remark=f"{full_name(pod)} would be {parts.OUTCOMES[pod['outcome']]}"
    )


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    rows = [{"node": node, "can_go": True, "reason": None} for node in report["nodes"]]
    rows += [{"node": k["node"], "can_go": False, "reason": _need(k)} for k in report["kept"]]
    return ("node", "can_go", "reason"), rows
