"""What several reports say alike."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from karl._display import document as doc
from karl._display.document import Fields
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name, grouped, workload_of

Frame: TypeAlias = tuple[Sequence[str], Sequence[Fields]]

POD_COLUMNS = ("name", "namespace", "workload", "node")
REASON_COLUMNS = ("plugin", "reason", "rule", "detail")

MOST_BLOCKERS = 3  # for a pod that has lost its node, as there may be many such

# What can become of a pod that loses its node: the keys of an outage's counts, and their words.
OUTCOMES = {"moved": "moved", "pending": "Pending", "lost": "lost", "blocked": "blocked"}

NEW = doc.Mark("+ ", "a new pod", "new", is_new=True)
VICTIM = doc.Mark("✕ ", "preempted, to make room", style="harmed")
ASKED = doc.Mark("? ", "the pod in question")


def cause(objection: Fields) -> doc.Styled:
    if objection["rule"]:
        return doc.Styled(objection["rule"], "rule")
    taint = objection["taint"]
    return doc.Styled(f"the taint {taint}" if taint else objection["reason"], "")


def without_echo(objections: Sequence[Fields]) -> Sequence[Fields]:
    """A cordon is reported twice, as itself and as its taint. This keeps the first."""
    if not any(each["plugin"] == "NodeUnschedulable" for each in objections):
        return objections
    echo = "TaintToleration", doc.CORDON_TAINT
    return [each for each in objections if (each["plugin"], each["taint"]) != echo]


def has_failed(message: str | None) -> bool:
    """Whether a pod without a node was rejected by its kubelet, and so is not Pending."""
    return (message or "").startswith("the pod fails")


def stay_pending(message: str | None) -> str:
    return "fail" if has_failed(message) else "stay Pending"


def stopped_by(blockers: Sequence[Fields]) -> list[doc.Text]:
    lines: list[doc.Text] = []
    for each in without_echo(blockers):
        nodes = f" ({counted(each['nodes'], 'node')})"
        lines.append([doc.Styled("stopped by ", "muted"), cause(each), nodes])
        if not each["taint"]:
            lines.append(doc.Styled(f"  such as {each['node']}: {each['detail']}", "muted"))
    return lines


def stranded(
    fate: str, pods: Sequence[Fields], when: str = "", style: doc.Style = "bad"
) -> list[doc.Item]:
    """Pods without a node, grouped by what was said of them and what stops their workload.

    The commonest cause comes first, of those that the report has looked into.
    """
    blockers = {_story(pod): pod["blockers"][:MOST_BLOCKERS] for pod in pods if pod.get("blockers")}
    words = {story: repr(each) for story, each in blockers.items()}
    items = []
    groups = grouped(pods, lambda pod: (pod["message"], words.get(_story(pod)))).values()
    for group in sorted(groups, key=lambda each: (_story(each[0]) not in blockers, -len(each))):
        message = group[0]["message"]
        label = doc.Styled(f"{'Failed' if has_failed(message) else fate}{when}: ", style)
        lines = [message, *stopped_by(blockers.get(_story(group[0]), ()))]
        items.append(doc.Item(style, [label, doc.Names([*map(full_name, group)])], lines))
    return items


def _story(pod: Fields) -> object:
    return pod["message"], workload_of(pod)


def never_made(what: str, why: str) -> doc.Item:
    return doc.Item("bad", [doc.Styled("Never made: ", "bad"), what], [why])


def refusal(refused: Fields) -> doc.Item:
    pods = f"{counted(refused['count'], 'pod')} of {refused['workload']} in {refused['namespace']}"
    return never_made(f"{pods}, which admission refuses", refused["message"])


def by_preempting(victims: Sequence[Fields]) -> str:
    """The end of a sentence that says that pods run."""
    if not victims:
        return ""
    harmed = sum(pod["outcome"] != "moved" for pod in victims)
    fate = f" ({harmed:,} would not run again)" if harmed else ""
    return f" by preempting {counted(len(victims), 'pod')}{fate}"


def would(race: Fields) -> str:
    """The verb for a failure, which a race may escape."""
    return "could" if 0 < race["failed_runs"] < race["runs"] else "would"


def race(report: Fields) -> doc.Text:
    failed, runs = report["failed_runs"], report["runs"]
    if not 0 < failed < runs:
        return None
    return f"It fails in {failed:,} of {runs:,} runs; --seed {report['seed']} replays this one."


def preempted(victims: Sequence[Fields]) -> doc.Table:
    rows = [[full_name(pod), pod["former_node"], pod["by"], _fate(pod)] for pod in victims]
    return doc.Table(["preempted", "on", "by", "then"], rows)


def _fate(victim: Fields) -> doc.Text:
    if victim["outcome"] == "moved":
        return f"runs on {victim['node']}"
    return [doc.Styled(victim["outcome"].capitalize(), "bad"), ": ", victim["message"]]


def special_headline(report: Fields, pod: str) -> doc.Headline | None:
    """For a report on one pod, if it is refused or preempts."""
    if report["refused"] is not None:
        return doc.Headline(
            False, f"{pod} is never made: admission refuses it", [report["refused"]]
        )
    if preemption := report["preemption"]:
        answer = f"{pod} would run on {preemption['node']} by preempting "
        return doc.Headline(
            True, [answer, doc.Names(preemption["victims"], 3)], [report["message"]]
        )
    return None


def changes(listed: Iterable[Fields]) -> list[doc.Text]:
    """Those of a suggestion or a fix, each with the rules that it removes and adds."""
    lines: list[doc.Text] = []
    for change in listed:
        lines.append(change["detail"])
        for action in ("remove", "add"):
            for rule in (change[action] or "").splitlines():
                lines.append([doc.Styled(f"{action}: ", "muted"), doc.Styled(rule, "rule")])
    return lines


def fixes(workload: Fields, name: str) -> list[doc.Item]:
    """The one for a stuck workload, if it has one."""
    if not (fix := workload.get("fix")):
        return []
    result = f"{name} gets all its pods, if you"
    return [doc.Item("good", [doc.Styled("Fix: ", "good"), result], changes(fix))]


def recorded(report: Fields) -> doc.Items:
    message = report["recorded"]
    return doc.Items([doc.Item("", "The cluster itself recorded", [message])] if message else [])


def spread(report: Fields) -> doc.Text:
    if not (on_nodes := report["spread"]["nodes"].values()):
        return None
    zones = [f"{count:,} in {zone}" for zone, count in report["spread"]["zones"].items()]
    nodes = f"New pods on {counted(len(on_nodes), 'node')}, at most {max(on_nodes):,} on one"
    return [nodes, ": " if zones else "", doc.Names(zones, 10), "."]


def obstacles(report: Fields) -> Iterable[doc.Block]:
    if report["refused"] is not None:
        yield doc.Items([never_made("the next pod, as admission refuses it", report["refused"])])
    if report["message"] is not None:
        title = doc.Styled(f"The next pod would {stay_pending(report['message'])}", "bad")
        yield doc.Items([doc.Item("bad", title, [report["message"]])])
    rows = [
        [cause(each), each["nodes"], each["alone"], f"{each['node']}: {each['detail']}"]
        for each in without_echo(report["blockers"])
    ]
    yield doc.Table(["stopped by", "nodes", "alone", "for example"], rows)


def with_requests(rows: Iterable[Fields], cluster: Overview) -> list[Fields]:
    requests = {full_name(pod): pod["requests"] for pod in cluster.in_full["pods"]}
    return [{**row, "requests": requests.get(full_name(row))} for row in rows]


def with_zones(rows: Iterable[Fields], cluster: Overview) -> list[Fields]:
    return [{**row, "zone": cluster.zone_of.get(row["node"])} for row in rows]
