"""The views of a cluster, an explanation and a placement."""

from __future__ import annotations

from collections.abc import Sequence

from karl._display.language import rule_text
from karl._display.markup import Content, div, first, heading, span, table, tag
from karl._display.picture import CORDON_TAINT, Picture, Verdict
from karl._display.pods import ASKED, FREED, NEW, Fields, short_name
from karl._phrases import counted, full_name

MOST_OBJECTIONS = 3
MOST_NOTES = 10

_SCORED_FOR = {
    "ImageLocality": "images already pulled",
    "InterPodAffinity": "pod preferences",
    "NodeAffinity": "node preferences",
    "NodeResourcesBalancedAllocation": "balance of CPU and memory",
    "NodeResourcesFit": "free CPU and memory",
    "PodTopologySpread": "even spread",
    "TaintToleration": "soft taints",
}


def cluster_view(cluster: Fields) -> Content:
    size = f"{counted(len(cluster['nodes']), 'node')} and {counted(len(cluster['pods']), 'pod')}"
    return [heading(f"A cluster of {size}"), Picture(cluster).draw(), notes(cluster)]


def placement_view(report: Fields, cluster: Fields) -> Content:
    pods = report["pods"]
    pending = sum(pod["node"] is None for pod in pods)
    title = f"{len(pods) - pending:,} of {counted(len(pods), 'new pod')} would run"
    if pending:
        title += f", and {pending:,} would stay Pending"
    marks = {full_name(pod): NEW for pod in pods}
    marks |= {full_name(pod): FREED for pod in report["freed"]}
    picture = Picture(cluster, marks=marks, messages=messages_of(pods))
    return [heading(title), picture.draw(), notes(report)]


def messages_of(pods: Sequence[Fields]) -> dict[str, str]:
    return {full_name(pod): pod["message"] for pod in pods if pod.get("message")}


def explanation_view(report: Fields, cluster: Fields) -> Content:
    picture = Picture(
        cluster, marks={full_name(report["pod"]): ASKED}, verdicts=verdicts_of(report)
    )
    return [_answer(report, cluster), picture.draw(), _score_table(report["scores"]), notes(report)]


def _answer(report: Fields, cluster: Fields) -> Content:
    pod, best = report["pod"], report["best"]
    if any(full_name(each) == full_name(pod) for each in cluster["pods"]):
        subject = f"Pod {pod['name']}"
    else:
        subject = f"The next {short_name(pod['workload'] or pod['name'])} pod"
    if not report["feasible"]:
        return heading(f"{subject} would stay Pending: no node fits", report.get("message"))
    fits = f"It fits on {len(report['feasible']):,} of {counted(len(cluster['nodes']), 'node')}."
    if len(best) == 1:
        return heading(f"{subject} would run on {best[0]}", fits)
    choice = " or ".join(best) if len(best) == 2 else f"one of {len(best):,} nodes"
    tie = f"{fits} Among the best, the scheduler picks at random."
    return heading(f"{subject} would run on {choice}", tie)


def verdicts_of(explanation: Fields) -> dict[str, Verdict]:
    scores, best = explanation["scores"], set(explanation["best"])
    top = scores[explanation["best"][0]] if scores else {}
    verdicts = {node: _rejection(reasons) for node, reasons in explanation["rejected"].items()}
    for node in explanation["feasible"]:
        if node in best:
            verdict = Verdict("best", "★ best", "the scheduler's choice")
        else:
            verdict = Verdict("good", "✓ fits", "allowed, but scores lower")
        verdicts[node] = _scored(verdict, scores[node], top) if scores else verdict
    return verdicts


def _scored(verdict: Verdict, score: Fields, top: Fields) -> Verdict:
    total = score["total"]
    share = max(0, 100 * total // top["total"]) if top["total"] > 0 else 0
    body = [div("bar", div("fill", style=f"width:{share}%"))]
    if total < top["total"]:
        plugins = (plugin for plugin in top if plugin != "total")
        weakest = max(plugins, key=lambda plugin: top[plugin] - score[plugin])
        body.append(div("muted", f"loses most on {_SCORED_FOR.get(weakest, weakest)}"))
    return verdict._replace(figure=f"score {total}", body=body)


def _rejection(objections: Sequence[Fields]) -> Verdict:
    distinct: dict[str, Fields] = {}
    for each in objections:
        if not (each["taint"] == CORDON_TAINT and distinct):
            distinct.setdefault(each["rule"] or each["detail"], each)
    shown, rest = first(list(distinct.values()), MOST_OBJECTIONS, "reason")
    lines = [
        [each["rule"] and div("", rule_text(each["rule"])), div("muted", each["detail"])]
        for each in shown
    ]
    cause = objections[0]["rule"] or objections[0]["reason"]
    return Verdict("bad", "✕ rejected", "for the reason shown", [lines, rest], cause)


def _score_table(scores: Fields) -> Content:
    if not scores:
        return None
    ranked = sorted(scores, key=lambda node: -scores[node]["total"])
    plugins = ["total", *(plugin for plugin in scores[ranked[0]] if plugin != "total")]
    rows = [[node, *(str(scores[node].get(plugin, "")) for plugin in plugins)] for node in ranked]
    summary = tag("summary", "muted", "How the scores add up")
    return tag("details", "", summary, table(["node", *plugins], rows, limit=20))


def notes(report: Fields) -> Content:
    shown, rest = first(report["notes"], MOST_NOTES, "note")
    return [[div("muted", span("name", "Note: "), note["message"]) for note in shown], rest]
