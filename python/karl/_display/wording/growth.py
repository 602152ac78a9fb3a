"""The new nodes with which every pod runs."""

from collections import Counter
from collections.abc import Iterable

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name, grouped
from karl._display.wording import parts

_ADDED = doc.Verdict("good", "+ new node")


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    nodes, pods = report["nodes"], report["pods"]
    yield _headline(report)
    rows = [
        [copies[0]["pool"], copies[0]["zone"], like, len(copies)]
        for like, copies in grouped(nodes, lambda node: node["like"]).items()
    ]
    yield doc.Table(["pool", "zone", "like", "nodes"], rows)
    explained = {(each["namespace"], each["workload"]) for each in report["stuck"]}
    others = [p for p in _pending(report) if (p["namespace"], p["workload"]) not in explained]
    yield doc.Items([*map(_stuck, report["stuck"]), *parts.stranded("Pending", others)])
    yield doc.Items(list(map(parts.refusal, report["refused"])))
    yield parts.preempted(report["preempted"])
    new = [pod for pod in pods if not (cluster.before or cluster).has_pod(full_name(pod))]
    yield doc.NodeMap(
        cluster,
        {parts.NEW: new},
        dict.fromkeys((node["name"] for node in nodes), _ADDED),
        {parts.VICTIM: report["preempted"]},
        only_illustrates=True,
    )


def _pending(report: Fields) -> list[Fields]:
    return [pod for pod in report["pods"] if pod["node"] is None]


def _headline(report: Fields) -> doc.Headline:
    more = counted(len(report["nodes"]), "more node")
    doubt = [] if report["fewest"] else ["There were too many other choices to try them all."]
    left = len(_pending(report)) + sum(each["count"] for each in report["refused"])
    if report["ok"] or not (left or report["certain"]):
        answer = f"would run with {more}" if report["nodes"] else "runs without a new node"
        return doc.Headline(report["ok"], f"Every pod {answer}", doubt)
    rest = [f"The others would run with {more}.", *doubt] if report["nodes"] else []
    pods = counted(left, "pod") if left else "every pod"
    return doc.Headline(False, f"No number of nodes would let {pods} run", rest)


def _stuck(pod: Fields) -> doc.Item:
    others = f" and {pod['count'] - 1:,} more of {pod['workload']}" if pod["count"] > 1 else ""
    lines: list[doc.Text] = [
        ["on a copy of ", doc.Names([each["like"] for each in same]), ": ", cause, f": {detail}"]
        for (cause, detail), same in grouped(
            pod["reasons"], lambda each: (parts.cause(each), each["detail"])
        ).items()
    ]
    return doc.Item("bad", [doc.Styled("Stuck: ", "bad"), full_name(pod), others], lines)


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    counts = Counter(pod["node"] for pod in report["pods"])
    rows = [{**node, "pods": counts[node["name"]]} for node in report["nodes"]]
    return ("name", "pool", "zone", "like", "pods"), rows
