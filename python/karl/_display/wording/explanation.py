"""Where one pod could go, and what rules out each other node."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import itemgetter, sub

from karl._display.document import (
    Block,
    Fields,
    Headline,
    Mark,
    Names,
    NodeMap,
    Table,
    Verdict,
)
from karl._display.overview import Overview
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
_REJECTED = Verdict("bad", "✕ rejected", "for the reason shown")
_VICTIM = Mark("✕ ", "would be preempted", style="stuck")

# A node's score from each plugin, and last their total.
_Score = tuple[int, ...]


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    scores = report["scores"]
    plugins = _plugins(next(iter(scores.values()), ()))
    alike: dict[_Score, list[str]] = defaultdict(list)
    for node, score in scores.items():
        alike[tuple(score.values())].append(node)
    verdicts = _rejections(report["rejected"])
    if scores:
        verdicts |= _scored(alike, plugins)
    else:
        verdicts |= dict.fromkeys(report["feasible"], _FITS) | dict.fromkeys(report["best"], _BEST)
    marks: dict[Mark, Sequence[Fields]] = {parts.ASKED: [report["pod"]]}
    if preemption := report["preemption"]:
        rejection = verdicts[preemption["node"]]
        verdicts[preemption["node"]] = _PREEMPTS._replace(
            causes=rejection.causes, details=rejection.details
        )
        names = (each.partition("/") for each in preemption["victims"])
        marks[_VICTIM] = [{"namespace": namespace, "name": name} for namespace, _, name in names]
    yield _headline(report, cluster)
    yield parts.recorded(report)
    if verdicts:
        yield NodeMap(cluster, marks, verdicts)
    if scores:
        yield _score_table(alike, plugins)


def _headline(report: Fields, cluster: Overview) -> Headline:
    name, best, feasible = full_name(report["pod"]), report["best"], report["feasible"]
    if cluster.has_pod(name):
        pod = f"Pod {name}"
    else:
        pod = f"The next {short_name(workload_of(report['pod'])[1])} pod"
    if special := parts.special_headline(report, pod):
        return special
    if not best:
        why = "the scheduler fails" if feasible else "no node fits"
        fate = "fail" if parts.has_failed(report["message"]) else f"stay Pending: {why}"
        return Headline(False, f"{pod} would {fate}", [report["message"]])
    choice = " or ".join(best) if len(best) <= 2 else f"one of {len(best):,} nodes"
    fits = f"It fits on {len(feasible):,} of {counted(len(cluster.nodes), 'node')}."
    if len(best) > 1:
        fits += " Among the best, the scheduler picks at random."
    return Headline(True, f"{pod} would run on {choice}", [fits])


def _rejections(rejected: Fields) -> dict[str, Verdict]:
    """Thousands of nodes may be rejected in the same words, which are then put together once."""
    words = itemgetter("rule", "reason", "detail")
    known: dict[object, Verdict] = {}
    verdicts = {}
    for node, objections in rejected.items():
        key = tuple(map(words, objections))
        verdicts[node] = known.get(key) or known.setdefault(key, _rejection(objections))
    return verdicts


def _rejection(objections: Sequence[Fields]) -> Verdict:
    by_cause = grouped(parts.without_echo(objections), parts.cause)
    details = ["; ".join({each["detail"]: None for each in alike}) for alike in by_cause.values()]
    return _REJECTED._replace(causes=tuple(by_cause), details=tuple(details))


def _scored(alike: Mapping[_Score, Sequence[str]], plugins: Sequence[str]) -> dict[str, Verdict]:
    *top, best = max(alike, key=itemgetter(-1))
    groups: dict[tuple[int, str], list[str]] = defaultdict(list)
    for score, nodes in alike.items():
        losses = list(map(sub, top, score))
        groups[score[-1], plugins[losses.index(max(losses))] if plugins else ""] += nodes
    verdicts: dict[str, Verdict] = {}
    for (total, weakest), nodes in groups.items():
        remark = "" if total == best else f"loses most on {_scored_for(weakest)}"
        kind = _BEST if total == best else _FITS
        verdict = kind._replace(figure=f"score {total}", remark=remark, score=total)
        verdicts |= dict.fromkeys(nodes, verdict)
    return verdicts


def _score_table(alike: Mapping[_Score, Sequence[str]], plugins: Sequence[str]) -> Table:
    """Nodes that score alike share a row, and only the plugins that decide get a column."""
    ranked = sorted(alike, key=itemgetter(-1), reverse=True)
    *decides, _ = (len(set(column)) > 1 for column in zip(*ranked, strict=True))
    same = ", ".join(
        f"{_scored_for(plugin)} {points}"
        for plugin, points, differs in zip(plugins, ranked[0], decides, strict=False)
        if points and not differs
    )
    shown = [*decides, True]
    return Table(
        ["nodes", *map(_scored_for, compress([*plugins, "total"], shown))],
        [[Names(alike[score], 2), *compress(score, shown)] for score in ranked],
        caption="How the scores add up",
        footnote=same and f"The same on each: {same}",
    )


def _plugins(score: Iterable[str]) -> list[str]:
    return [key for key in score if key != "total"]


def _scored_for(plugin: str) -> str:
    return _SCORED_FOR.get(plugin, plugin)


def tabulate(report: Fields, cluster: Overview) -> parts.Frame:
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
