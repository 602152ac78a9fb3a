"""What becomes of the pods of lost nodes."""

from collections.abc import Iterable

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.phrases import counted, full_name, grouped
from karl._display.wording import parts

# What can become of a pod: the keys of an outage's counts, and their words.
_OUTCOMES = {"moved": "moved", "pending": "Pending", "lost": "lost", "blocked": "blocked"}
_MOVED = doc.Mark("→ ", "moved here")
_ALONE = "Each is tried alone, on the cluster as it is."
_IN_TURN = "They follow one another, and each node is back before the next goes."


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    outages = report["outages"]
    if len(outages) == 1 and outages[0]["domain"] is None:
        return _one_outage(report, cluster)
    return _each_outage(report, cluster)


def _one_outage(report: Fields, cluster: Fields) -> Iterable[Block]:
    (outage,) = report["outages"]
    pods, survives = outage["pods"], not _fails(outage)
    if survives:
        fate = "The pods would survive the loss of"
    elif outage["blocked"]:
        fate = f"{counted(outage['blocked'], 'pod')} {parts.would(report)} block the drain of"
    else:
        fate = f"{_casualties(outage, parts.would(report))} without"
    tally = ", ".join(f"{outage[key]:,} {word}" for key, word in _OUTCOMES.items())
    details = [f"{tally}.", parts.race(report)]
    yield doc.Headline(survives, [fate, " ", doc.Names(outage["nodes"], 3)], details)
    if outage["blocked"]:
        verdict = doc.Verdict("bad", "✕ cordoned", "its drain does not end")
    else:
        verdict = doc.Verdict(
            "bad", "✕ crashed" if report["crash"] else "✕ drained", "out of service"
        )
    left = [pod for pod in pods if pod["outcome"] != "blocked"]
    moved = [pod for pod in pods if pod["outcome"] == "moved"]
    yield doc.Picture(
        cluster,
        dict.fromkeys(map(full_name, moved), _MOVED),
        dict.fromkeys(outage["nodes"], verdict),
        departed=[{**pod, "node": pod["former_node"]} for pod in left],
        elsewhere="On the nodes that were removed",
        only_illustrates=True,
    )
    yield doc.Items(_stranded(outage, ""))
    rows = [[full_name(pod), pod["former_node"], pod["node"]] for pod in moved]
    yield doc.Table(["moved", "from", "to"], rows)
    yield parts.preempted(outage["preempted"])


def _each_outage(report: Fields, cluster: Fields) -> Iterable[Block]:
    outages = report["outages"]
    failed, total = list(filter(_fails, outages)), counted(len(outages), "outage")
    method = [_IN_TURN if report["rolling"] else _ALONE, parts.race(report)]
    if failed:
        harms = {
            "be blocked" if each["blocked"] else "leave pods without a node" for each in failed
        }
        answer = f"{len(failed):,} of {total} {parts.would(report)} {' or '.join(sorted(harms))}"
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
    return bool(outage["failed_runs"])


def _count_stranded(outage: Fields) -> int:
    return sum(pod["outcome"] != "moved" for pod in outage["pods"] + outage["preempted"])


def _casualties(outage: Fields, would: str = "would") -> str:
    fate = "would not" if would == "would" else "might not"
    return f"{counted(_count_stranded(outage), 'pod')} {fate} run"


def _need(outage: Fields) -> doc.Verdict:
    without = f"without {outage['domain']}"
    if outage["survives"]:
        return doc.Verdict("good", "✓ can be lost", remark=f"{without}, every pod runs")
    if not outage["certain"]:
        return doc.Verdict("", "? can't tell", remark=f"{without}, see the notes")
    if outage["blocked"]:
        return doc.Verdict(
            "bad", "✕ blocked", remark=f"{counted(outage['blocked'], 'pod')} can't be evicted"
        )
    return doc.Verdict("bad", "✕ needed", remark=f"{without}, {_casualties(outage)}")


def tabulate(report: Fields, _: Fields) -> parts.Frame:
    rows = [{**pod, "domain": each["domain"]} for each in report["outages"] for pod in each["pods"]]
    return ("domain", *parts.POD_COLUMNS, "former_node", "outcome", "message", "budget"), rows
