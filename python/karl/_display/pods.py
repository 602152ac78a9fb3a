"""Pods as chips: one for each workload on a node, with its name written on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from karl._display.markup import Html, div, first, names, span
from karl._display.style import HUES
from karl._phrases import counted, full_name

Fields: TypeAlias = Mapping[str, Any]

MOST_CHIPS = 12
MOST_MESSAGES = 8


class Mark(NamedTuple):
    """What a report says of a pod."""

    sign: str
    style: str
    meaning: str


PLAIN = Mark("", "", "a pod, named for its workload")
NEW = Mark("+ ", "new", "a new pod")
OLD = Mark("old ", "", "a pod of the old revision")
MOVED = Mark("→ ", "new", "moved here")
FREED = Mark("↑ ", "new", "was Pending, runs now")
ASKED = Mark("? ", "new", "the pod in question")
BREAKING = Mark("! ", "new", "breaks a rule")
GONE = Mark("← ", "gone", "left this node")
TERMINATING = Mark("↓ ", "gone", "terminating")
PENDING = Mark("", "pending", "Pending")


def workload_of(pod: Fields) -> tuple[str, str]:
    return pod["namespace"], pod["workload"] or pod["name"]


def short_name(workload: str) -> str:
    return workload.split("/", 1)[-1]


class Chips:
    """Draws the pods of one picture, and remembers which marks need a line in its legend."""

    def __init__(self, pods: Sequence[Fields], marks: Mapping[str, Mark]) -> None:
        self._marks = marks
        self.used: dict[Mark, Html] = {}
        workloads = list(dict.fromkeys(map(workload_of, pods)))
        self._labels = _labels(workloads)
        # In order of arrival, so that a workload keeps its hue from one picture to the next.
        if len(workloads) > len(HUES):
            marked = {workload_of(pod) for pod in pods if full_name(pod) in marks}
            workloads.sort(key=lambda workload: workload not in marked)
        self._hues = dict(zip(workloads, range(len(HUES)), strict=False))

    def _mark(self, pod: Fields) -> Mark:
        if pod["node"] is None:
            return PENDING
        usual = TERMINATING if pod.get("terminating") else self._marks.get(full_name(pod), PLAIN)
        return GONE if pod.get("gone") else usual

    def draw(self, pods: Iterable[Fields]) -> Html | None:
        groups: dict[tuple[tuple[str, str], Mark], list[str]] = {}
        for pod in pods:
            groups.setdefault((workload_of(pod), self._mark(pod)), []).append(full_name(pod))
        ranked = sorted(groups.items(), key=lambda group: (group[0][1] is PLAIN, -len(group[1])))
        chips = [self._chip(*key, members) for key, members in ranked[:MOST_CHIPS]]
        if rest := sum(len(members) for _, members in ranked[MOST_CHIPS:]):
            chips.append(span("muted", f"and {counted(rest, 'more pod')}"))
        return div("pods", chips) if chips else None

    def _chip(self, workload: tuple[str, str], mark: Mark, members: Sequence[str]) -> Html:
        hue = f"hue{self._hues[workload]}" if workload in self._hues else ""
        classes, label = f"pod {mark.style} {hue}", mark.sign + self._labels[workload]
        if mark not in self.used:
            self.used[mark] = span(classes, label)
        times = f" \N{MULTIPLICATION SIGN}{len(members):,}" if len(members) > 1 else ""
        return span(classes, label, times, title=f"{workload[1]}: {names(members, 8)}")

    def draw_pending(self, pods: Sequence[Fields], messages: Mapping[str, str]) -> Html | None:
        """The pods without a node, grouped by what the scheduler said of them."""
        if not pods:
            return None
        groups: dict[str, list[Fields]] = {}
        for pod in pods:
            groups.setdefault(messages.get(full_name(pod), ""), []).append(pod)
        shown, rest = first(list(groups.items()), MOST_MESSAGES, "reason")
        return div(
            "box waiting",
            div("name", f"Pending: {counted(len(pods), 'pod')} without a node"),
            ([self.draw(group), text and div("muted", text)] for text, group in shown),
            rest,
        )


def _labels(workloads: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The shortest names that tell the workloads apart."""
    namesakes: dict[str, list[tuple[str, str]]] = {}
    for workload in workloads:
        namesakes.setdefault(short_name(workload[1]), []).append(workload)
    labels = {}
    for name, group in namesakes.items():
        namespaces_differ = len({namespace for namespace, _ in group}) == len(group)
        for namespace, kind_and_name in group:
            longer = f"{namespace}/{name if namespaces_differ else kind_and_name}"
            labels[namespace, kind_and_name] = name if len(group) == 1 else longer
    return labels
