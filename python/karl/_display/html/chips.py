"""Pods as chips: one for each workload on a node, with its name written on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from karl._display.document import Fields, Mark
from karl._display.html.markup import Html, div, span
from karl._display.html.style import HUES
from karl._display.phrases import counted, full_name, grouped, some_of, workload_labels, workload_of

MOST_CHIPS = 12

PLAIN = Mark("", "a pod, named for its workload", style="")
GONE = Mark("← ", "left this node", style="gone")
TERMINATING = Mark("↓ ", "terminating", style="gone")
PENDING = Mark("", "Pending", style="pending")


class Chips:
    """Draws the pods of one picture, and remembers which marks need a line in its legend."""

    def __init__(self, pods: Sequence[Fields], marks: Mapping[str, Mark]) -> None:
        self._marks = marks
        self.used: dict[Mark, Html] = {}
        self._labels = workload_labels(pods)
        workloads = list(self._labels)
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
        groups = grouped(pods, lambda pod: (workload_of(pod), self._mark(pod)))
        ranked = sorted(groups.items(), key=lambda group: (group[0][1] is PLAIN, -len(group[1])))
        chips = [self._chip(*key, members) for key, members in ranked[:MOST_CHIPS]]
        if rest := sum(len(members) for _, members in ranked[MOST_CHIPS:]):
            chips.append(span("muted", f"and {counted(rest, 'more pod')}"))
        return div("pods", chips) if chips else None

    def _chip(self, workload: tuple[str, str], mark: Mark, members: Sequence[Fields]) -> Html:
        hue = f"hue{self._hues[workload]}" if workload in self._hues else ""
        classes, label = f"pod {mark.style} {hue}", mark.sign + self._labels[workload]
        if mark not in self.used:
            self.used[mark] = span(classes, label)
        times = f" \N{MULTIPLICATION SIGN}{len(members):,}" if len(members) > 1 else ""
        names = some_of(list(map(full_name, members)), 8)
        return span(classes, label, times, title=f"{workload[1]}: {names}")
