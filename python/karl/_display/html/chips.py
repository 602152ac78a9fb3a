"""Pods as chips: one for each group on a node, with the group's name written on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from karl._display.document import Fields, Mark, NodeMap
from karl._display.grouping import Group, groups_of, is_vm
from karl._display.html.markup import Html, Key, div, span
from karl._display.html.style import HUES
from karl._display.phrases import counted, full_name, grouped, some_of

MOST_CHIPS = 12

PLAIN = Mark("", "", style="")
MOVED = Mark("→ ", "moved here")
FREED = Mark("↑ ", "was Pending, runs now")
GONE = Mark("← ", "was here before", style="gone")
TERMINATING = Mark("↓ ", "terminating", style="gone")
PENDING = Mark("", "", style="pending")


class _Shown(NamedTuple):
    pod: Fields
    mark: Mark


class Chips:
    """Draws the pods of one picture, and remembers which marks need a line in its legend."""

    def __init__(self, view: NodeMap) -> None:
        shown = _marked_pods(view)
        pods = [each.pod for each in shown]
        self._meaning = _meaning(view.cluster.color_by, any(map(is_vm, pods)))
        self._groups = groups_of(pods, view.cluster.color_by)
        self._hues = self._choose_hues(shown)
        self._used: dict[Mark, Html] = {}
        self._has_grey = False
        self.by_node: dict[str | None, list[_Shown]] = grouped(shown, lambda s: s.pod["node"])

    def _choose_hues(self, shown: Sequence[_Shown]) -> dict[Group, int]:
        sizes = Counter(self._group(each) for each in shown)
        groups = [group for group in sizes if group.has_colour]
        # If all get one it is in order of arrival, so it stays from one picture to the next.
        if len(groups) > len(HUES):
            marked = {self._group(each) for each in shown if each.mark is not PLAIN}
            others = {self._group(each) for each in shown if not _is_daemon(each)}
            groups.sort(key=lambda each: (each not in marked, each not in others, -sizes[each]))
        return dict(zip(groups, range(len(HUES)), strict=False))

    def _group(self, shown: _Shown) -> Group:
        return self._groups[full_name(shown.pod)]

    def draw(self, pods: Iterable[_Shown]) -> Html | None:
        alike = grouped(pods, lambda each: (self._group(each), each.mark)).values()
        ranked = sorted(alike, key=self._prominence)
        chips = list(map(self._chip, ranked[:MOST_CHIPS]))
        if rest := sum(map(len, ranked[MOST_CHIPS:])):
            chips.append(span("muted", f"and {counted(rest, 'more pod')}"))
        return div("pods", chips) if chips else None

    def _prominence(self, alike: Sequence[_Shown]) -> tuple[int, ...]:
        first = alike[0]
        is_grey = self._group(first) not in self._hues
        return first.mark is PLAIN, first.mark is GONE, _is_daemon(first), is_grey, -len(alike)

    def _chip(self, alike: Sequence[_Shown]) -> Html:
        group, mark = self._group(alike[0]), alike[0].mark
        hue = f"hue{self._hues[group]}" if group in self._hues else ""
        classes, label = f"pod {mark.style} {hue}", mark.sign + group.name
        self._has_grey |= not hue
        if mark not in self._used:
            self._used[mark] = span(classes, label)
        times = f" \N{MULTIPLICATION SIGN}{len(alike):,}" if len(alike) > 1 else ""
        names = some_of([full_name(each.pod) for each in alike], 12)
        return span(classes, label, times, title=names)

    def keys(self) -> list[Key]:
        keys = [(chip, mark.meaning) for mark, chip in self._used.items() if mark.meaning]
        for group, hue in list(self._hues.items())[:1]:
            keys.insert(0, (span(f"pod hue{hue}", group.name), self._meaning))
        if self._has_grey and self._hues:
            keys.append((span("pod", "grey"), "others, under their own names"))
        return keys


def _marked_pods(view: NodeMap) -> list[_Shown]:
    """The pods that the cluster has, and those that have left a node or were replaced on it."""
    marks = {full_name(pod): mark for mark, pods in view.marks.items() for pod in pods}
    fates = {full_name(pod): mark for mark, pods in view.departures.items() for pod in pods}
    before = view.cluster.before.in_full["pods"] if view.cluster.before else ()
    former_nodes = {full_name(pod): pod["node"] for pod in before}
    shown, stayed = [], set()
    for pod in view.cluster.in_full["pods"]:
        name, node = full_name(pod), pod["node"]
        former = former_nodes.get(name, node)
        usual = PLAIN if former == node else MOVED if former else FREED
        mark = TERMINATING if pod["terminating"] else marks.get(name, usual)
        shown.append(_Shown(pod, PENDING if node is None else mark))
        if not mark.is_new:
            stayed.add((name, node))
    for pod in before:
        if pod["node"] is not None and (full_name(pod), pod["node"]) not in stayed:
            shown.append(_Shown(pod, fates.get(full_name(pod), GONE)))
    return shown


def _is_daemon(shown: _Shown) -> bool:
    return (shown.pod["workload"] or "").startswith("DaemonSet/")


def _meaning(color_by: str | None, has_vms: bool) -> str:
    if color_by is None and has_vms:
        return "VMs, by what they share; hover for their names"
    return f"pods, by {what_sorts(color_by) if color_by else 'workload'}; hover for their names"


def what_sorts(key: str) -> str:
    return f"the {key[1:]}" if key.startswith("@") else f"the label {key}"
