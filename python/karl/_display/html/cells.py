"""The cells of a heat map. There are thousands but few differ, so each kind is worded once."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from karl._display.document import Verdict
from karl._display.html.gauges import NEARLY_FULL
from karl._display.html.markup import Html, div, escape, escape_all, span
from karl._display.overview import Overview

Value = TypeVar("Value")

# The percentages at which a cell's colour gets stronger.
STEPS = (25, 50, 75, NEARLY_FULL)


class Cells:
    """Those of one cluster. A cell's shade is its load, or else its commonest group's hue."""

    def __init__(
        self, cluster: Overview, hues: Mapping[str, int], verdicts: Mapping[str, Verdict]
    ) -> None:
        if cluster.groups is None:
            shades = _each(cluster.fullest, _heat)
        else:
            tops = list(map(commonest, cluster.groups))
            shades = _each(tops, lambda top: f"tint hue{hues[top]}" if top in hues else "tint")
        self.shades = dict(zip(cluster.nodes, shades, strict=True))
        self._hints = dict(zip(cluster.nodes, _hints(cluster, verdicts), strict=True))
        self._verdicts = verdicts

    def draw(self, look: str, names: Sequence[str]) -> Html:
        """Nodes of one shade, or that the cluster lacks."""
        if shade := self.shades.get(names[0]):
            return span(f"{look} {shade}", _cells(map(self._hints.__getitem__, names)))
        hints = (escape(name + _about_verdict(self._verdicts.get(name))) for name in names)
        return span(f"{look} absent", _cells(hints))

    def draw_plain(self, names: Iterable[str]) -> list[Html]:
        return [self.draw("", list(run)) for _, run in groupby(names, self.shades.get)]


def sample(look: str) -> Html:
    return div("cells", span(look, _cells([""])))


def commonest(groups: Mapping[str, int]) -> str:
    return max(groups, key=groups.__getitem__, default="")


def _cells(escaped_hints: Iterable[str]) -> Html:
    return Html('<i title="' + '"></i><i title="'.join(escaped_hints) + '"></i>')


def _each(values: Sequence[Value], word: Callable[[Value], str]) -> Iterable[str]:
    """The escaped words for each."""
    words = {value: escape(word(value)) for value in set(values)}
    return map(words.__getitem__, values)


def _heat(percent: int) -> str:
    return "blank" if percent < 0 else f"heat{bisect_right(STEPS, percent)}"


def _hints(cluster: Overview, verdicts: Mapping[str, Verdict]) -> Iterable[str]:
    """What hovering on each node shows, escaped."""
    judged = list(map(verdicts.get, cluster.nodes))
    # By identity, as hashing a verdict is slow.
    identities = list(map(id, judged))
    verdict_of = dict(zip(identities, judged, strict=True))
    percents = cluster.percents
    columns = [
        escape_all(cluster.nodes),
        _each(cluster.requested["pods"], lambda count: f"\npods {count}"),
        _each(percents["pods"], lambda n: f" ({n}% of its slots)" * (n > STEPS[1])),
        _each(percents["cpu"], lambda n: f", CPU {n}%" * (n >= 0)),
        _each(percents["memory"], lambda n: f", memory {n}%" * (n >= 0)),
        _each(percents["gpus"], lambda n: f", GPUs {n}%" * (n >= 0)),
        _each(cluster.cordoned, lambda is_cordoned: "\ncordoned" * is_cordoned),
        _each(cluster.taints, lambda taints: taints and f"\ntainted {taints}"),
        *([map(_about_groups, cluster.groups)] if cluster.groups else []),
        _each(identities, lambda identity: _about_verdict(verdict_of[identity])),
    ]
    return map("".join, zip(*columns, strict=True))


def _about_groups(groups: Mapping[str, int]) -> str:
    top = Counter(groups).most_common(3)
    return escape("".join(f"\n{count} of {group}" for group, count in top))


def _about_verdict(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    words = filter(None, (verdict.label.lstrip("★✓✕⊘+ "), verdict.figure, verdict.remark))
    return "\n".join(["", ", ".join(words), *verdict.details])
