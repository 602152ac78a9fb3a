"""Where one pod could go, and what rules out each other node."""

from collections.abc import Iterable, Sequence

from karl._display.document import (
    Block,
    Fields,
    Headline,
    Mark,
    Names,
    Picture,
    Reason,
    Table,
    Verdict,
)
from karl._display.phrases import counted, full_name, grouped, short_name, workload_of
from karl._display.wording import parts

# A plugin that is not here goes by its own name.
_SCORED_FOR = {
    "DynamicResources": "devices",
    "ImageLocality": "pulled images",
    "InterPodAffinity": "pod preferences",
    "NodeAffinity": "node preferences",
    "NodeResourcesBalancedAllocation": "resource balance",
    "NodeResourcesFit": "free room",
    "PodTopologySpread": "even spread",
    "TaintToleration": "soft taints",
    "VolumeBinding": "free storage",
}
_BEST = Verdict("best", "★ best", "the scheduler's choice")
_FITS = Verdict("good", "✓ fits", "allowed, but scores lower")
_PREEMPTS = Verdict("best", "★ preempts", "fits once the victims are gone")
_VICTIM = Mark("✕ ", "would be preempted")


def describe(report: Fields, cluster: Fields) -> Iterable[Block]:
    scores, best = report["scores"], set(report["best"])
    verdicts = {node: _rejection(each) for node, each in report["rejected"].items()}
    verdicts |= {node: _BEST if node in best else _FITS for node in report["feasible"]}
    for node, score in scores.items():
        verdicts[node] = _scored(verdicts[node], score, scores[report["best"][0]])
    marks = {full_name(report["pod"]): parts.ASKED}
    if preemption := report["preemption"]:
        verdicts[preemption["node"]] = _PREEMPTS._replace(
            reasons=verdicts[preemption["node"]].reasons
        )
        marks |= dict.fromkeys(preemption["victims"], _VICTIM)
    yield _headline(report, cluster)
    yield parts.recorded(report)
    if verdicts:
        yield Picture(cluster, marks, verdicts)
    if scores:
        yield _score_table(scores)


def _headline(report: Fields, cluster: Fields) -> Headline:
    name, best, feasible = full_name(report["pod"]), report["best"], report["feasible"]
    if any(full_name(pod) == name for pod in cluster["pods"]):
        pod = f"Pod {name}"
    else:
        pod = f"The next {short_name(workload_of(report['pod'])[1])} pod"
    if special := parts.special_headline(report, pod):
        return special
    if not best:
        why = "the scheduler fails" if feasible else "no node fits"
        return Headline(False, f"{pod} would stay Pending: {why}", [report["message"]])
    choice = " or ".join(best) if len(best) <= 2 else f"one of {len(best):,} nodes"
    fits = f"It fits on {len(feasible):,} of {counted(len(cluster['nodes']), 'node')}."
    if len(best) > 1:
        fits += " Among the best, the scheduler picks at random."
    return Headline(True, f"{pod} would run on {choice}", [fits])


def _rejection(objections: Sequence[Fields]) -> Verdict:
    by_cause = grouped(parts.without_echo(objections), parts.cause)
    reasons = [
        Reason(cause, "; ".join(dict.fromkeys(each["detail"] for each in alike)))
        for cause, alike in by_cause.items()
    ]
    return Verdict("bad", "✕ rejected", "for the reason shown", reasons=reasons)


def _scored(verdict: Verdict, score: Fields, top: Fields) -> Verdict:
    total, remark = score["total"], ""
    if total < top["total"]:
        weakest = max(_plugins(top), key=lambda plugin: top[plugin] - score[plugin])
        remark = f"loses most on {_scored_for(weakest)}"
    percent = max(0, 100 * total // top["total"]) if top["total"] > 0 else 0
    return verdict._replace(figure=f"score {total}", percent=percent, remark=remark)


def _score_table(scores: Fields) -> Table:
    """Nodes that score alike share a row, and only the plugins that decide get a column."""
    alike = grouped(scores, lambda node: tuple(scores[node].values())).values()
    ranked = sorted(((scores[nodes[0]], nodes) for nodes in alike), key=lambda s: -s[0]["total"])
    top = ranked[0][0]
    columns = [key for key in _plugins(top) if any(score[key] != top[key] for score, _ in ranked)]
    same = ", ".join(
        f"{_scored_for(key)} {top[key]}" for key in _plugins(top) if top[key] and key not in columns
    )
    columns.append("total")
    return Table(
        ["nodes", *map(_scored_for, columns)],
        [[Names(nodes, 2), *(score[key] for key in columns)] for score, nodes in ranked],
        caption="How the scores add up",
        footnote=same and f"The same on each: {same}",
    )


def _plugins(score: Iterable[str]) -> list[str]:
    return [key for key in score if key != "total"]


def _scored_for(plugin: str) -> str:
    return _SCORED_FOR.get(plugin, plugin)


def tabulate(report: Fields, cluster: Fields) -> parts.Frame:
    scores, rejected, best = report["scores"], report["rejected"], set(report["best"])
    rows = [
        {"node": node, "feasible": node not in rejected, "best": node in best}
        | scores.get(node, {})
        | rejected.get(node, [{}])[0]
        for node in sorted([*report["feasible"], *rejected])
    ]
    plugins = _plugins(next(iter(scores.values()), ()))
    columns = ("node", "zone", "feasible", "best", "total", *parts.REASON_COLUMNS, *plugins)
    return columns, parts.with_zones(rows, cluster)
