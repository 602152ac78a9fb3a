"""A cluster as nested boxes: regions, zones, racks and nodes. A large one stops at its zones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from karl._display.document import CORDON_TAINT, Fields, Picture, Verdict
from karl._display.html.chips import PENDING, Chips
from karl._display.html.markup import Content, Html, div, first, inline, span
from karl._display.phrases import counted, grouped

MOST_NODES = 100
MOST_ZONES = 48
MOST_LINES = 6
MOST_LABELS = 3
MOST_REASONS = 3
ZONE_WIDTH = 240


class Drawing:
    def __init__(self, picture: Picture) -> None:
        self._picture, self._verdicts = picture, picture.verdicts
        self._nodes: Sequence[Fields] = picture.cluster["nodes"]
        self._is_summary = len(self._nodes) > MOST_NODES
        self._telling_keys = [] if self._is_summary else _telling_keys(self._nodes)
        pods = [*picture.cluster["pods"], *({**pod, "gone": True} for pod in picture.departed)]
        self._chips = Chips(pods, picture.marks)
        self._pods = grouped(pods, lambda pod: pod["node"])

    def draw(self) -> Content:
        is_wide = any(verdict.reasons for verdict in self._verdicts.values())
        nodes, rest = self._nodes_in_view()
        boxes = div("wide" if is_wide else "", self._boxes(nodes, ("region", "zone", "rack")))
        return [boxes, rest, self._strays(), self._pending(), self._legend()]

    def _nodes_in_view(self) -> tuple[Sequence[Fields], Content]:
        if not self._is_summary:
            return self._nodes, None
        zones = grouped(self._nodes, lambda node: (node["region"], node["zone"]))
        shown, rest = first(list(zones.values()), MOST_ZONES, "zone")
        remark = div("muted", f"Summarised by zone, as there are over {MOST_NODES} nodes.")
        return [node for zone in shown for node in zone], [rest, remark]

    def _boxes(self, nodes: Sequence[Fields], levels: Sequence[str]) -> Content:
        if self._is_summary and "zone" not in levels:
            return self._digest(nodes)
        if not levels:
            return div("grid", map(self._node, nodes))
        level, *inner = levels
        groups = grouped(nodes, lambda node: node[level])
        if set(groups) <= {None}:
            return self._boxes(nodes, inner)
        boxes = (
            div(
                f"box {level}",
                _caption(level, name),
                self._boxes(groups[name], inner),
                style=_share(groups[name]),
            )
            for name in sorted(groups, key=lambda name: (name is None, name))
        )
        return div("row", boxes)

    def _node(self, node: Fields) -> Html:
        verdict = self._verdicts.get(node["name"])
        labels = node["labels"]
        telling = [f"{key}={labels[key]}" for key in self._telling_keys if key in labels]
        return div(
            f"node {verdict.style if verdict else ''}",
            div(
                "top",
                span("name", node["name"], title=_labels(node)),
                [span("muted", label) for label in telling],
            ),
            _flags([node]),
            self._chips.draw(self._pods.get(node["name"], ())),
            verdict and _verdict(verdict),
        )

    def _digest(self, nodes: Sequence[Fields]) -> Html:
        pods = [pod for node in nodes for pod in self._pods.get(node["name"], ())]
        shown, rest = first(self._picture.outcomes(nodes), MOST_LINES, "outcome")
        lines = (
            div(
                f"key {verdict.style}",
                div("name", f"{verdict.label}: {counted(len(names), 'node')}"),
                reason and div("", inline(reason.cause)),
            )
            for verdict, reason, names in shown
        )
        staying = sum(not pod.get("gone") for pod in pods)
        size = div("", f"{counted(len(nodes), 'node')}, {counted(staying, 'pod')}")
        return div("digest", size, _flags(nodes), self._chips.draw(pods), lines, rest)

    def _strays(self) -> Content:
        known = {None, *(node["name"] for node in self._nodes)}
        pods = [pod for node, pods in self._pods.items() if node not in known for pod in pods]
        return pods and div("box", div("place", self._picture.elsewhere), self._chips.draw(pods))

    def _pending(self) -> Content:
        pods = self._pods.get(None, ())
        title = div("name", f"{counted(len(pods), 'pod')} without a node")
        return pods and div("box waiting", title, self._chips.draw(pods))

    def _legend(self) -> Content:
        keys = [(chip, mark.meaning) for mark, chip in self._chips.used.items() if mark != PENDING]
        verdicts = {each.label: each for each in self._verdicts.values() if each.meaning}
        keys += [
            (span(f"key name {each.style}", each.label), each.meaning)
            for each in sorted(verdicts.values(), key=lambda each: each.rank)
        ]
        if any(map(_taints, self._nodes)):
            keys.append((span("flag", "⚑ taint"), "repels pods that don't tolerate it"))
        return keys and div(
            "legend", (span("", key, " ", span("muted", text)) for key, text in keys)
        )


def _caption(level: str, name: str | None) -> Html:
    if name is None:
        return div("place", span("muted", f"no {level}"))
    return div("place", span("muted", level), " ", name)


def _share(nodes: Sequence[Fields]) -> str:
    """Zones get equal widths, whichever region holds them."""
    zones = len({node["zone"] for node in nodes})
    return f"flex:{zones} 1 {zones * ZONE_WIDTH}px"


def _verdict(verdict: Verdict) -> Html:
    top = div("top", span("name", verdict.label), verdict.figure and span("", verdict.figure))
    bar = (
        None
        if verdict.percent is None
        else div("bar", div("fill", style=f"width:{verdict.percent}%"))
    )
    shown, rest = first(verdict.reasons, MOST_REASONS, "reason")
    reasons = (
        [div("", inline(cause)) if cause.style == "rule" else None, div("muted", detail)]
        for cause, detail in shown
    )
    return div("verdict", top, bar, verdict.remark and div("muted", verdict.remark), reasons, rest)


def _telling_keys(nodes: Sequence[Fields]) -> list[str]:
    """The labels in which nodes differ, other than those that the boxes show. Short keys first."""
    pairs = Counter(pair for node in nodes for pair in node["labels"].items())
    keys = {key for (key, _), number in pairs.items() if number < len(nodes)}
    shown = ("kubernetes.io/hostname", "topology.", "failure-domain.")
    telling = (key for key in keys if not key.startswith(shown))
    return sorted(telling, key=lambda key: (len(key), key))[:MOST_LABELS]


def _taints(node: Fields) -> list[str]:
    return [taint for taint in node["taints"] if not (node["cordoned"] and taint == CORDON_TAINT)]


def _labels(node: Fields) -> str:
    return "\n".join(f"{key}={value}" for key, value in node["labels"].items())


def _flags(nodes: Sequence[Fields]) -> Content:
    tally = Counter("⊘ cordoned" for node in nodes if node["cordoned"])
    tally.update(f"⚑\xa0{taint}" for node in nodes for taint in _taints(node))
    shown, rest = first(tally.most_common(), MOST_LINES, "taint")
    flags = [
        div("flag", flag, f" ({counted(number, 'node')})" if len(nodes) > 1 else None)
        for flag, number in shown
    ]
    return [flags, rest]
