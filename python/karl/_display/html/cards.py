"""A small cluster as nested boxes: regions, zones, racks, and a card for each node."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from karl._display.document import CORDON_TAINT, Fields, NodeMap, Verdict
from karl._display.html import boxes, gauges
from karl._display.html.chips import Chips
from karl._display.html.markup import Content, Html, Key, div, first, inline, span
from karl._display.loads import Figure, Load
from karl._display.phrases import counted, grouped

MOST_TAINTS = 6
MOST_LABELS = 3
MOST_REASONS = 3
ZONE_WIDTH = 240


class Cards:
    def __init__(self, view: NodeMap) -> None:
        self._view, self._verdicts = view, view.verdicts
        clusters = filter(None, (view.cluster.before, view.cluster))
        nodes = {node["name"]: node for each in clusters for node in each.in_full["nodes"]}
        self._nodes: Sequence[Fields] = list(nodes.values())
        self._telling_keys = _telling_keys(self._nodes)
        self._chips = Chips(view)
        self._shares = {name: _shares(Load.of(view.cluster, [name])) for name in nodes}

    def draw(self) -> Content:
        is_wide = any(verdict.reasons for verdict in self._verdicts.values())
        nested = self._boxes(self._nodes, ("region", "zone", "rack"))
        drawn = [div("wide" if is_wide else "", nested), self._strays(), self._pending()]
        return [drawn, boxes.legend(self._keys())]

    def _boxes(self, nodes: Sequence[Fields], levels: Sequence[str]) -> Content:
        if not levels:
            return div("grid", list(map(self._card, nodes)))
        level, *inner = levels
        groups = grouped(nodes, lambda node: node[level])
        if set(groups) <= {None}:
            return self._boxes(nodes, inner)
        row = (
            div(
                f"box {level}",
                boxes.caption(self._view, level, name),
                self._boxes(groups[name], inner),
                style=_width(groups[name]),
            )
            for name in sorted(groups, key=lambda name: (name is None, name))
        )
        return div("row", row)

    def _card(self, node: Fields) -> Html:
        name, labels = node["name"], node["labels"]
        verdict = self._verdicts.get(name)
        telling = [f"{key}={labels[key]}" for key in self._telling_keys if key in labels]
        every_label = "\n".join(f"{key}={value}" for key, value in labels.items())
        return div(
            f"node {boxes.look(verdict)}",
            div("top", span("name", name, title=every_label), [span("muted", t) for t in telling]),
            gauges.gauges(self._shares[name]),
            _flags(node, verdict),
            self._chips.draw(self._chips.by_node.get(name, ())),
            verdict and _verdict(verdict),
        )

    def _strays(self) -> Content:
        known = {None, *(node["name"] for node in self._nodes)}
        pods = [pod for node, on in self._chips.by_node.items() if node not in known for pod in on]
        title = div("place", "On nodes that are not in the input")
        return div("box", title, self._chips.draw(pods)) if pods else None

    def _pending(self) -> Content:
        pods = self._chips.by_node.get(None, ())
        title = div("name", f"{counted(len(pods), 'pod')} without a node")
        return div("box waiting", title, self._chips.draw(pods)) if pods else None

    def _keys(self) -> list[Key]:
        keys = self._chips.keys()
        keys += gauges.keys([share for each in self._shares.values() for share in each])
        verdicts = {each.label: each for each in self._verdicts.values() if each.meaning}
        ranked = sorted(verdicts.values(), key=lambda each: each.rank)
        keys += [(boxes.badge(each), each.meaning) for each in ranked]
        if any(_taints(node, self._verdicts.get(node["name"])) for node in self._nodes):
            keys.append((span("flag", "⚑ taint"), "repels pods that don't tolerate it"))
        return keys


def _shares(load: Load) -> list[Figure]:
    """With that of its pod slots, if those are what it is running out of."""
    shares, slots = load.known_shares(), load.share("pods")
    fullest = max((each.after or 0 for each in shares), default=0)
    return [*shares, slots] if (slots.after or 0) > max(fullest, 50) else shares


def _width(nodes: Sequence[Fields]) -> str:
    """Zones get equal widths, whichever region holds them."""
    zones = len({node["zone"] for node in nodes})
    return f"flex:{zones} 1 {zones * ZONE_WIDTH}px"


def _verdict(verdict: Verdict) -> Html:
    top = div("top", span("name", verdict.label), verdict.figure and span("", verdict.figure))
    shown, rest = first(verdict.reasons, MOST_REASONS, "reason")
    reasons = (
        [div("", inline(cause)) if cause.style == "rule" else None, div("muted", detail)]
        for cause, detail in shown
    )
    return div("verdict", top, verdict.remark and div("muted", verdict.remark), reasons, rest)


def _telling_keys(nodes: Sequence[Fields]) -> list[str]:
    """The labels in which nodes differ, other than those that the boxes show. Short keys first."""
    pairs = Counter(pair for node in nodes for pair in node["labels"].items())
    keys = {key for (key, _), number in pairs.items() if number < len(nodes)}
    shown = ("kubernetes.io/hostname", "topology.", "failure-domain.")
    telling = (key for key in keys if not key.startswith(shown))
    return sorted(telling, key=lambda key: (len(key), key))[:MOST_LABELS]


def _taints(node: Fields, verdict: Verdict | None) -> list[str]:
    """Without those that only repeat a cordon, or that the node is out of service."""
    is_out = verdict is not None and verdict.style == "out"
    return [
        taint
        for taint in node["taints"]
        if not (node["cordoned"] and taint == CORDON_TAINT)
        and not (is_out and taint.startswith("node.kubernetes.io/"))
    ]


def _flags(node: Fields, verdict: Verdict | None) -> Content:
    is_cordoned = node["cordoned"] and not (verdict and verdict.style == "out")
    flags = ["⊘ cordoned"] * is_cordoned + [f"⚑\xa0{taint}" for taint in _taints(node, verdict)]
    shown, rest = first(flags, MOST_TAINTS, "taint")
    return [[div("flag", flag) for flag in shown], rest]
