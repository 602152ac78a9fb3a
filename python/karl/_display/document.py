"""What a report says, apart from how it looks. A string is always text, never markup.

A document holds everything: each layout cuts long lists to suit itself, and counts the rest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from karl._display.overview import Overview

Fields: TypeAlias = Mapping[str, Any]
Style: TypeAlias = Literal[
    "", "muted", "rule", "figure", "best", "good", "warning", "bad", "unsure", "out"
]

# Kubernetes adds it to each cordoned node, so it says nothing new.
CORDON_TAINT = "node.kubernetes.io/unschedulable:NoSchedule"


class Styled(NamedTuple):
    text: str
    style: Style


class Names(NamedTuple):
    """A list within a sentence, of which the first few will do."""

    names: Sequence[str]
    most: int = 4


class Lines(NamedTuple):
    lines: Sequence[Text]


# A list runs its parts together. None is nothing, so a part can be conditional.
Text: TypeAlias = "str | int | Styled | Names | Lines | list[Text] | None"


class Headline(NamedTuple):
    """The answer, with which each document begins. A `verdict` of None is neither yes nor no."""

    verdict: bool | None
    answer: Text
    details: Sequence[Text] = ()
    is_unsure: bool = False
    sums_up: bool = False
    """It stands for several answers, of which the other blocks say whether each is certain."""

    @property
    def style(self) -> Style:
        if self.verdict is None:
            return "unsure" if self.is_unsure else ""
        return "good" if self.verdict else "bad"

    @property
    def title(self) -> Text:
        return [{True: "✓ ", False: "✕ ", None: ""}[self.verdict], self.answer]


class Table(NamedTuple):
    """Left out if it has no rows. One with a `caption` is detail, which a layout may fold away."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Text]]
    caption: str = ""
    footnote: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [
            isinstance(cell, int) or (isinstance(cell, Styled) and cell.style == "figure")
            for cell in self.rows[0]
        ]


class Item(NamedTuple):
    style: Style
    title: Text
    lines: Sequence[Text] = ()


class Items(NamedTuple):
    items: Sequence[Item]


class Mark(NamedTuple):
    """What a report says of a pod. Without a `heading`, tables don't count such pods apart."""

    sign: str
    meaning: str
    heading: str = ""
    style: str = "new"
    is_new: bool = False
    """So a pod that had its name before is another."""


class Verdict(NamedTuple):
    """What a report says of a node. The `label` of a yes or a no begins with a sign and a space."""

    style: Style
    label: str
    meaning: str = ""
    figure: str = ""
    remark: str = ""
    causes: tuple[Styled, ...] = ()
    """Why. Many nodes share these, while each has its own `details`, one for each cause."""
    details: tuple[str, ...] = ()
    score: int = 0
    is_unsure: bool = False

    @property
    def rank(self) -> int:
        return {"best": 0, "bad": 2}.get(self.style, 1)

    @property
    def reasons(self) -> list[tuple[Styled, str]]:
        return list(zip(self.causes, self.details, strict=True))


class Outcome(NamedTuple):
    """The nodes that share a verdict's label and a cause. The `verdict` is the first one's."""

    verdict: Verdict
    cause: Styled | None
    nodes: list[str]


class NodeMap(NamedTuple):
    """A cluster, and how it was `before` if its overview has that."""

    cluster: Overview
    marks: Mapping[Mark, Sequence[Fields]] = {}
    """The pods that have each: their `namespace` and `name`, and with a heading their `node`."""
    verdicts: Mapping[str, Verdict] = {}
    """By node."""
    departures: Mapping[Mark, Sequence[Fields]] = {}
    """Marks for pods on the nodes that they have left."""
    zones: Mapping[str, Verdict] = {}
    """Verdicts on whole zones."""
    only_illustrates: bool = False
    """The other blocks say all that it does but the loads, so a terminal shows only those."""

    def outcomes(self) -> list[Outcome]:
        """The good before the bad, then the commonest first. A node counts under each cause."""
        alike = defaultdict(list)
        for node, verdict in self.verdicts.items():
            alike[id(verdict)].append(node)  # many share each, and hashing one is slow
        found: dict[object, Outcome] = {}
        for nodes in alike.values():
            verdict = self.verdicts[nodes[0]]
            causes: Sequence[Styled | None] = verdict.causes
            for cause in causes or (None,):
                key = verdict.label, cause
                if key not in found:
                    found[key] = Outcome(verdict, cause, [])
                found[key].nodes.extend(nodes)
        return sorted(found.values(), key=lambda each: (each.verdict.rank, -len(each.nodes)))


Block: TypeAlias = Headline | Table | Items | NodeMap
