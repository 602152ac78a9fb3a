"""The cells of a heat map. There are thousands, so this works on whole lists."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, groupby

from karl._display.document import Verdict
from karl._display.html.gauges import NEARLY_FULL
from karl._display.html.markup import Html, div, escape, escape_all, span
from karl._display.overview import Overview

# The percentages at which a cell's colour gets stronger.
STEPS = (25, 50, 75, NEARLY_FULL)


class Cells:
    """Those of one cluster. A cell's shade is its load, or else its commonest group's hue."""

    def __init__(self, cluster: Overview, hues: Mapping[str, int]) -> None:
        fullest: list[int] = list(map(max, *cluster.percents.values()))
        if cluster.groups is None:
            shade_of = {percent: _heat(percent) for percent in set(fullest)}
            shades = list(map(shade_of.__getitem__, fullest))
        else:
            shade_of_group = {group: f"tint hue{hue}" for group, hue in hues.items()}
            shades = [shade_of_group.get(commonest(each), "tint") for each in cluster.groups]
        self.shades = dict(zip(cluster.nodes, shades, strict=True))
        self._hints = dict(zip(cluster.nodes, _hints(cluster), strict=True))

    def tell(self, verdicts: Mapping[str, Verdict]) -> None:
        """Adds them to what hovering shows."""
        # By identity, as many nodes share each, and hashing one is slow.
        distinct = dict(zip(map(id, verdicts.values()), verdicts.values(), strict=True))
        texts = {key: escape(_hint_of(verdict)) for key, verdict in distinct.items()}
        hints = self._hints
        for name, verdict in verdicts.items():
            if name not in hints:
                hints[name] = escape(name)
            hints[name] += texts[id(verdict)]

    def draw(self, look: str, names: Sequence[str]) -> Html:
        """Nodes of one shade."""
        shade = self.shades.get(names[0], "absent")
        hints = [self._hints.get(name) or escape(name) for name in names]
        return span(f"{look} {shade}", _cells(hints))

    def draw_plain(self, names: Iterable[str]) -> list[Html]:
        return [self.draw("", list(run)) for _, run in groupby(names, self.shades.get)]


def sample(look: str) -> Html:
    return div("cells", span(look, _cells([""])))


def _cells(escaped_hints: Sequence[str]) -> Html:
    return Html('<i title="' + '"></i><i title="'.join(escaped_hints) + '"></i>')


def _hint_of(verdict: Verdict) -> str:
    words = filter(None, (verdict.label.lstrip("★✓✕⊘+? "), verdict.figure, verdict.remark))
    return "\n".join(["", ", ".join(words), *verdict.details])


def commonest(groups: Mapping[str, int]) -> str:
    return max(groups, key=groups.__getitem__, default="")


def _heat(percent: int) -> str:
    return "blank" if percent < 0 else f"heat{bisect_right(STEPS, percent)}"


def _hints(cluster: Overview) -> list[str]:
    """Escaped."""
    cpu, memory, gpus, slots = cluster.percents.values()
    counts, nodes = cluster.requested["pods"], range(len(cluster.nodes))
    hints = [
        f"{name}\nCPU {c}%, memory {m}%, pods {count}" if c >= 0 <= m else f"{name}\npods {count}"
        for name, c, m, count in zip(escape_all(cluster.nodes), cpu, memory, counts, strict=True)
    ]
    for node in (node for node in nodes if slots[node] >= STEPS[1]):
        hints[node] += f" of {cluster.allocatable['pods'][node]}"
    for node in compress(nodes, cluster.allocatable["gpus"]):
        hints[node] += f", GPUs {gpus[node]}%"
    for node in compress(nodes, cluster.cordoned):
        hints[node] += "\ncordoned"
    taints = escape_all(cluster.taints)
    for node in compress(nodes, taints):
        hints[node] += f"\ntainted {taints[node]}"
    for node, groups in enumerate(cluster.groups or ()):
        top = Counter(groups).most_common(3)
        hints[node] += escape("".join(f"\n{count} of {group}" for group, count in top))
    return hints
