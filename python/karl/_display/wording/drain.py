"""What becomes of the pods of lost nodes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from karl._display import document as doc
from karl._display.document import Block, Fields
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name, grouped
from karl._display.wording import parts

_BLOCKED = doc.Mark("⊘ ", "can't be evicted", style="stuck")
_STRANDED = doc.Mark("✕ ", "has left, and would not run again", style="harmed")
_AT_RISK = doc.Mark("✕ ", "would not run elsewhere", style="stuck")
_ALONE = "Each is tried alone, on the cluster as it is."
_IN_TURN = "They follow one another, and each node is back before the next goes."


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    outages = report["outages"]
    if len(outages) == 1 and outages[0]["domain"] is None:
        return _one_outage(report, cluster)
    return _each_outage(report, cluster)


def _one_outage(report: Fields, cluster: Overview) -> Iterable[Block]:
    (outage,) = report["outages"]
    pods, survives = outage["pods"], not _fails(outage)
    if survives:
        fate = "The pods would survive the loss of"
    elif outage["blocked"]:
        fate = f"{counted(outage['blocked'], 'pod')} {parts.would(report)} block the drain of"
    else:
        fate = f"{_casualties(outage, parts.would(report))} without"
    tally = ", ".join(f"{outage[key]:,} {word}" for key, word in parts.OUTCOMES.items())
    details = [f"{tally}.", parts.race(report)]
    yield doc.Headline(survives, [fate, " ", doc.Names(outage["nodes"], 3)], details)
    yield doc.Items(_in_turn(_stranded(outage, "")))
    yield parts.preempted(outage["preempted"])
    by_outcome = grouped(pods, lambda pod: pod["outcome"])
    moved, blocked = by_outcome.pop("moved", []), by_outcome.pop("blocked", [])
    stranded = [pod for group in by_outcome.values() for pod in group]
    out = doc.Verdict("out", "⊘ crashed" if report["crash"] else "⊘ drained", "out of service")
    held = doc.Verdict("bad", "✕ blocked", "cordoned, but its drain does not end")
    yield doc.NodeMap(
        cluster,
        {_BLOCKED: blocked},
        dict.fromkeys(outage["nodes"], out) | {pod["former_node"]: held for pod in blocked},
        {_STRANDED: stranded, parts.VICTIM: outage["preempted"]},
        only_illustrates=True,
    )
    rows = [[full_name(pod), pod["former_node"], pod["node"]] for pod in moved]
    yield doc.Table(["moved", "from", "to"], rows)


def _each_outage(report: Fields, cluster: Overview) -> Iterable[Block]:
    outages = report["outages"]
    failed, total = list(filter(_fails, outages)), counted(len(outages), "outage")
    method = [_IN_TURN if report["rolling"] else _ALONE, parts.race(report)]
    if failed:
        harms = {
            "be blocked" if each["blocked"] else "leave pods without a node" for each in failed
        }
        if "be blocked" in harms:  # which a crash never is
            total = counted(len(outages), "drain")
        answer = f"{len(failed):,} of {total} {parts.would(report)} {' or '.join(sorted(harms))}"
        yield doc.Headline(False, answer, method, sums_up=True)
    elif any(outage["pods"] for outage in outages):
        yield doc.Headline(True, f"The pods would survive each of {total}", method, sums_up=True)
    else:
        yield doc.Headline(None, "The cluster has no pod that an outage would move")
    rows = [
        [_sign(each), each["domain"], len(each["nodes"]), *map(each.get, parts.OUTCOMES)]
        for each in sorted(outages, key=lambda each: (each["survives"], not each["certain"]))
    ]
    yield doc.Table(["", "without", "nodes", *parts.OUTCOMES], rows)
    fates = [_stranded(each, f" without {each['domain']}") for each in failed]
    yield doc.Items(_in_turn([items for each in fates for items in each]))
    if unsure := [each["domain"] for each in outages if not each["certain"]]:
        yield doc.Items([doc.Item("unsure", ["Can't tell without ", doc.Names(unsure)])])
    yield parts.preempted([pod for each in outages for pod in each["preempted"]])
    yield _map_of_outages(outages, cluster.before or cluster)


def _map_of_outages(outages: Sequence[Fields], cluster: Overview) -> doc.NodeMap:
    """Of several nodes that fail together, only those with stuck pods are marked."""
    verdicts: dict[str, doc.Verdict] = {}
    zones: dict[str, doc.Verdict] = {}
    for outage in outages:
        domain, nodes, verdict = outage["domain"], outage["nodes"], _need(outage)
        if _is_zone(outage, cluster):
            zones[domain] = verdict
        elif len(nodes) == 1 or verdict.style != "bad":
            verdicts |= dict.fromkeys(nodes, verdict)
            continue
        for node, pods in grouped(_stuck(outage), lambda pod: pod["former_node"]).items():
            label = f"{verdict.label[0]} has stuck pods"
            remark = f"without {domain}, {_fates(pods)}"
            verdicts[node] = verdict._replace(label=label, remark=remark)
    stuck = [pod for each in outages for pod in _stuck(each)]
    marks = grouped(stuck, lambda pod: _BLOCKED if pod["outcome"] == "blocked" else _AT_RISK)
    return doc.NodeMap(cluster, marks, verdicts, zones=zones, only_illustrates=True)


def _is_zone(outage: Fields, cluster: Overview) -> bool:
    domain, node = outage["domain"], outage["nodes"][0]
    return bool(domain != node and domain == cluster.zone_of[node])


def _stuck(outage: Fields) -> list[Fields]:
    return [pod for pod in outage["pods"] if pod["outcome"] != "moved"]


def _fates(pods: Sequence[Fields]) -> str:
    tally = Counter(parts.OUTCOMES[pod["outcome"]] for pod in pods)
    return " and ".join(f"{counted(count, 'pod')} would be {fate}" for fate, count in tally.items())


def _sign(outage: Fields) -> doc.Styled:
    if not outage["certain"]:
        return doc.Styled("?", "unsure")
    return doc.Styled("✓", "good") if outage["survives"] else doc.Styled("✕", "bad")


def _stranded(outage: Fields, when: str) -> list[list[doc.Item]]:
    """The causes of each outcome."""
    style = _sign(outage).style
    by_outcome = grouped(_stuck(outage), lambda pod: pod["outcome"])
    return [
        parts.stranded(outcome.capitalize(), by_outcome.get(outcome, []), when, style)
        for outcome in ("blocked", "pending", "lost")
    ]


def _in_turn(lists: Sequence[Sequence[doc.Item]]) -> list[doc.Item]:
    """Only the start of a long list is shown, so that must tell of each outage and outcome."""
    return list(filter(None, chain.from_iterable(zip_longest(*filter(None, lists)))))


def _fails(outage: Fields) -> bool:
    """As far as karl can see."""
    return bool(outage["failed_runs"])


def _count_stranded(outage: Fields) -> int:
    return sum(pod["outcome"] != "moved" for pod in outage["pods"] + outage["preempted"])


def _casualties(outage: Fields, would: str = "would") -> str:
    fate = "would not" if would == "would" else "might not"
    return f"{counted(_count_stranded(outage), 'pod')} {fate} run"


def _need(outage: Fields) -> doc.Verdict:
    if outage["survives"]:
        return doc.Verdict("good", "✓ can be lost")
    if not outage["certain"]:
        return doc.Verdict("", "? can't tell", is_unsure=True)
    # Victims are counted apart, as the table of outages leaves them out.
    victims = sum(pod["outcome"] != "moved" for pod in outage["preempted"])
    preempted = f"{counted(victims, 'preempted pod')} would not run again" if victims else ""
    label = "✕ blocked" if outage["blocked"] else "✕ needed"
    return doc.Verdict(
        "bad", label, remark="; ".join(filter(None, [_fates(_stuck(outage)), preempted]))
    )


def tabulate(report: Fields, _: Overview) -> parts.Frame:
    rows = [{**pod, "domain": each["domain"]} for each in report["outages"] for pod in each["pods"]]
    return ("domain", *parts.POD_COLUMNS, "former_node", "outcome", "message", "budget"), rows
