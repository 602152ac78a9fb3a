"""Finds placement mistakes."""

from __future__ import annotations

from karl import _core
from karl._notebook import Displayed, Tabular
from karl._opaque import Opaque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal

    from karl._cluster import Cluster
    from karl._types import Labels, Progress, RulesLike, Source

FIELDS = (
    *("code", "severity", "message", "hint", "fix"),
    *("file", "line", "column", "end_line", "end_column", "path"),
    *("kind", "name", "namespace", "at", "template"),
)


class Finding(Opaque, Displayed):
    """One mistake, made by `lint()`. `str()` gives the whole report.

    Programs should test `code` and `severity`; the wording of `message` and `hint` may change.
    A field that does not apply is None.
    """

    __module__ = "karl"

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    hint: str | None = None
    fix: str | None = None
    """A rule in KARL, to write in place of the faulty one or, for a toleration, beside it."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    """Just past the last character that the finding is about."""
    path: str | None = None
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    at: str | None = None
    template: str | None = None
    """The chart's template that the workload was rendered from, by its `# Source:` comment."""
    _text: str

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Finding:
        finding = cls.__new__(cls)
        finding.__dict__ = fields
        finding._text = fields.pop("text")
        return finding

    def to_dict(self) -> dict[str, Any]:
        """Every field, as `karl lint -o json` prints it."""
        return {field: getattr(self, field) for field in FIELDS}

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Finding) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<karl.Finding {self.severity}[{self.code}]: {self.message}>"


class Findings(list[Finding], Tabular):
    """What `lint()` gives: a list that draws itself in a notebook, and has `to_dataframe()`."""

    __module__ = "karl"
    __slots__ = ()


def lint(
    source_or_rules: Source | RulesLike,
    *,
    rules: RulesLike | None = None,
    replicas: int | None = None,
    cluster: Cluster | None = None,
    inventory: Source | None = None,
    labels: Labels | None = None,
    namespace: str | None = None,
    name: str | None = None,
    at: str | None = None,
    ignore: str | Iterable[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """The mistakes in rules, or in each workload of a source.

    `rules` are added to each workload first, and `replicas` overrides its count. Bare rules are
    taken for those of a Deployment whose pods have `labels`. A `cluster` adds the checks that need
    one. `namespace` is for workloads that name none, and `ignore` lists codes to leave out.
    `inventory` is as for `Cluster.place`. The workloads are spread over `threads`, by default only
    the caller's, and `progress("lint", done, total)` counts them.
    """
    options: dict[str, object] = {
        "rules": rules,
        "replicas": replicas,
        "cluster": cluster,
        "inventory": inventory,
        "labels": labels,
        "namespace": namespace,
        "name": name,
        "at": at,
        "ignore": ignore,
        "threads": threads,
        "progress": progress,
    }
    return Findings(map(Finding._of, _core.lint(source_or_rules, options)))
