"""What a report says, apart from how it looks. A string is always text, never markup.

A document holds everything: each layout cuts long lists to suit itself, and counts the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

Fields: TypeAlias = Mapping[str, Any]
Style: TypeAlias = Literal["", "muted", "rule", "best", "good", "warning", "bad"]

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
        return [isinstance(cell, int) for cell in self.rows[0]]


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


class Reason(NamedTuple):
    """Why a node has its verdict. Many nodes share a `cause`; the `detail` is this one's."""

    cause: Styled
    detail: str


class Verdict(NamedTuple):
    """What a report says of a node. `percent` is the length of a bar beside the `figure`."""

    style: Style
    label: str
    meaning: str = ""
    figure: str = ""
    percent: int | None = None
    remark: str = ""
    reasons: Sequence[Reason] = ()

    @property
    def rank(self) -> int:
        return {"best": 0, "bad": 2}.get(self.style, 1)


class Outcome(NamedTuple):
    """The nodes that share a verdict and its cause. `verdict` and `reason` are the first one's."""

    verdict: Verdict
    reason: Reason | None
    nodes: list[str]


class Picture(NamedTuple):
    """A cluster, with `marks` by "namespace/name" and `verdicts` by node."""

    cluster: Fields
    marks: Mapping[str, Mark] = {}
    verdicts: Mapping[str, Verdict] = {}
    departed: Sequence[Fields] = ()
    """Pods, each with the `node` that it has left."""
    elsewhere: str = "On nodes that are not in the input"
    only_illustrates: bool = False
    """The other blocks say all that it does, so a layout that can't draw may leave it out."""

    def outcomes(self, nodes: Iterable[Fields]) -> list[Outcome]:
        """The good before the bad, then the commonest first. A node counts under each cause."""
        found: dict[object, Outcome] = {}
        for node in nodes:
            if verdict := self.verdicts.get(node["name"]):
                reasons: Sequence[Reason | None] = verdict.reasons
                for reason in reasons or [None]:
                    key = verdict.label, reason and reason.cause
                    found.setdefault(key, Outcome(verdict, reason, [])).nodes.append(node["name"])
        return sorted(found.values(), key=lambda each: (each.verdict.rank, -len(each.nodes)))


Block: TypeAlias = Headline | Table | Items | Picture
