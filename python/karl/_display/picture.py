"""A cluster as nested boxes: regions, zones, racks and nodes. A large one stops at its zones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from karl._display.markup import Content, Html, div, first, span
from karl._display.pods import PENDING, Chips, Fields, Mark
from karl._phrases import counted

MOST_NODES = 100
MOST_ZONES = 48
MOST_LINES = 6
MOST_LABELS = 3
ZONE_WIDTH = 240

# Kubernetes adds it to each cordoned node, so it says nothing new.
CORDON_TAINT = "node.kubernetes.io/unschedulable:NoSchedule"


class Verdict(NamedTuple):
    """What a report says of a node."""

    style: str
    """The class of its box: best, good, bad or none."""
    label: str
    """Such as "✕ rejected". A zone's summary counts its nodes by label and cause."""
    meaning: str
    body: Content = None
    cause: str = ""
    figure: str = ""


class Picture:
    def __init__(
        self,
        cluster: Fields,
        *,
        marks: Mapping[str, Mark] | None = None,
        messages: Mapping[str, str] | None = None,
        verdicts: Mapping[str, Verdict] | None = None,
        elsewhere: str = "On nodes that are not in the input",
    ) -> None:
        """`marks` and `messages` are by "namespace/name", and `verdicts` by node."""
        self._elsewhere = elsewhere
        self._nodes: Sequence[Fields] = cluster["nodes"]
        self._is_summary = len(self._nodes) > MOST_NODES
        self._telling_keys = [] if self._is_summary else _telling_keys(self._nodes)
        self._chips = Chips(cluster["pods"], marks or {})
        self._messages = messages or {}
        self._verdicts = verdicts or {}
        self._pods: dict[str | None, list[Fields]] = {}
        for pod in cluster["pods"]:
            self._pods.setdefault(pod["node"], []).append(pod)

    def draw(self) -> Content:
        is_wide = any(verdict.cause for verdict in self._verdicts.values())
        nodes, rest = self._nodes_in_view()
        boxes = div("wide" if is_wide else "", self._boxes(nodes, ("region", "zone", "rack")))
        pending = self._chips.draw_pending(self._pods.get(None, ()), self._messages)
        return [boxes, rest, self._strays(), pending, self._legend()]

    def _nodes_in_view(self) -> tuple[Sequence[Fields], Content]:
        if not self._is_summary:
            return self._nodes, None
        zones: dict[object, list[Fields]] = {}
        for node in self._nodes:
            zones.setdefault((node["region"], node["zone"]), []).append(node)
        shown, rest = first(list(zones.values()), MOST_ZONES, "zone")
        remark = div("muted", f"Summarised by zone, as there are over {MOST_NODES} nodes.")
        return [node for zone in shown for node in zone], [rest, remark]

    def _boxes(self, nodes: Sequence[Fields], levels: Sequence[str]) -> Content:
        if self._is_summary and "zone" not in levels:
            return self._digest(nodes)
        if not levels:
            return div("grid", map(self._node, nodes))
        level, *inner = levels
        groups: dict[str | None, list[Fields]] = {}
        for node in nodes:
            groups.setdefault(node[level], []).append(node)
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
        verdicts = filter(None, (self._verdicts.get(node["name"]) for node in nodes))
        tally = Counter((each.style, each.label, each.cause) for each in verdicts)
        ranked = sorted(tally.items(), key=lambda item: (item[0][0] == "bad", -item[1]))
        shown, rest = first(ranked, MOST_LINES, "outcome")
        lines = (
            div(
                f"key {style}",
                div("name", f"{label}: {counted(number, 'node')}"),
                cause and div("code", cause),
            )
            for (style, label, cause), number in shown
        )
        staying = sum(not pod.get("gone") for pod in pods)
        size = div("", f"{counted(len(nodes), 'node')}, {counted(staying, 'pod')}")
        return div("digest", size, _flags(nodes), self._chips.draw(pods), lines, rest)

    def _strays(self) -> Content:
        known = {None, *(node["name"] for node in self._nodes)}
        pods = [pod for node, pods in self._pods.items() if node not in known for pod in pods]
        return pods and div("box", div("place", self._elsewhere), self._chips.draw(pods))

    def _legend(self) -> Content:
        keys = [(chip, mark.meaning) for mark, chip in self._chips.used.items() if mark != PENDING]
        verdicts = {each.label: each for each in self._verdicts.values() if each.meaning}
        keys += [
            (span(f"key name {each.style}", each.label), each.meaning)
            for each in sorted(
                verdicts.values(), key=lambda each: (each.style == "bad", each.label)
            )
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
    return div("verdict", top, verdict.body)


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
