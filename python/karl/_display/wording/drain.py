"""What becomes of the pods of lost nodes."""

from collections.abc import Iterable, Sequence

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.phrases import counted, full_name, grouped
from karl._display.wording import parts

# What can become of a pod: the keys of an outage's counts, and their words.
_OUTCOMES = {"moved": "moved", "pending": "Pending", "lost": "lost"}
_MOVED = doc.Mark("→ ", "moved here")


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    outages = report["outages"]
    if len(outages) == 1 and outages[0]["domain"] is None:
        return _one_outage(outages[0], cluster)
    return _each_outage(outages, cluster)


def _one_outage(outage: Fields, cluster: Fields) -> Iterable[Block]:
    pods, survives = outage["pods"], not _fails(outage)
    fate = "The pods would survive the loss of" if survives else f"{_casualties(outage)} without"
    tally = ", ".join(f"{outage[key]:,} {word}" for key, word in _OUTCOMES.items())
    yield doc.Headline(survives, [fate, " ", doc.Names(outage["nodes"], 3)], [f"{tally}."])
    moved = [pod for pod in pods if pod["outcome"] == "moved"]
    yield doc.Picture(
        cluster,
        dict.fromkeys(map(full_name, moved), _MOVED),
        dict.fromkeys(outage["nodes"], doc.Verdict("bad", "✕ drained", "out of service")),
        departed=[{**pod, "node": pod["former_node"]} for pod in pods],
        elsewhere="On the nodes that were removed",
        only_illustrates=True,
    )
    yield doc.Items(_stranded(outage, ""))
    rows = [[full_name(pod), pod["former_node"], pod["node"]] for pod in moved]
    yield doc.Table(["moved", "from", "to"], rows)
    yield parts.preempted(outage["preempted"])


def _each_outage(outages: Sequence[Fields], cluster: Fields) -> Iterable[Block]:
    failed = list(filter(_fails, outages))
    total, method = (
        counted(len(outages), "outage"),
        ["Each is tried alone, on the cluster as it is."],
    )
    if failed:
        answer = f"{len(failed):,} of {total} would leave pods without a node"
        yield doc.Headline(False, answer, method)
    elif any(outage["pods"] for outage in outages):
        yield doc.Headline(True, f"The pods would survive each of {total}", method)
    else:
        yield doc.Headline(None, "The cluster has no pod that an outage would move")
    rows = [
        [each["domain"], len(each["nodes"]), *map(each.get, _OUTCOMES)]
        for each in sorted(outages, key=lambda outage: outage["survives"])
    ]
    yield doc.Table(["without", "nodes", *_OUTCOMES], rows)
    yield doc.Items([i for each in failed for i in _stranded(each, f" without {each['domain']}")])
    if unsure := [each["domain"] for each in outages if not each["certain"]]:
        yield doc.Items([doc.Item("", ["Can't tell without ", doc.Names(unsure)])])
    yield parts.preempted([pod for each in outages for pod in each["preempted"]])
    verdicts: dict[str, doc.Verdict] = {}
    for outage in outages:
        verdicts |= dict.fromkeys(outage["nodes"], _need(outage))
    yield doc.Picture(cluster, verdicts=verdicts, only_illustrates=True)


def _stranded(outage: Fields, when: str) -> list[doc.Item]:
    return [
        item
        for outcome, pods in grouped(outage["pods"], lambda pod: pod["outcome"]).items()
        if outcome != "moved"
        for item in parts.stranded(outcome.capitalize() + when, pods)
    ]


def _fails(outage: Fields) -> bool:
    """As far as karl can see."""
    return not outage["survives"] if outage["certain"] else _count_stranded(outage) > 0


def _count_stranded(outage: Fields) -> int:
    return sum(pod["outcome"] != "moved" for pod in outage["pods"] + outage["preempted"])


def _casualties(outage: Fields) -> str:
    return f"{counted(_count_stranded(outage), 'pod')} would not run"


def _need(outage: Fields) -> doc.Verdict:
    without = f"without {outage['domain']}"
    if outage["survives"]:
        return doc.Verdict("good", "✓ can be lost", remark=f"{without}, every pod runs")
    if not outage["certain"]:
        return doc.Verdict("", "? can't tell", remark=f"{without}, see the notes")
    return doc.Verdict("bad", "✕ needed", remark=f"{without}, {_casualties(outage)}")


def tabulate(report: Fields, _: Fields) -> parts.Frame:
    rows = [{**pod, "domain": each["domain"]} for each in report["outages"] for pod in each["pods"]]
    return ("domain", *parts.POD_COLUMNS, "former_node", "outcome", "message"), rows
