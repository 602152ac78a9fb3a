"""How placement differs between two sets of manifests."""

from __future__ import annotations

from karl import _core
from karl._bridge import to_error
from karl._errors import KarlError, error_fields
from karl._opaque import Opaque
from karl._rules import Rules, rules_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from karl._types import Source

_PLAIN_FIELDS = ("action", "workload", "kind", "name", "namespace", "at", "old_file", "file")


class Change(Opaque):
    """How one workload's placement differs. Made by `diff()`.

    A field that does not apply is None.
    """

    __module__ = "karl"

    action: Literal["create", "update", "delete", "move", "unreadable"]
    workload: str | None = None
    """Such as "shop/Deployment/web", with its `at` unless the kind has only one."""
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    at: str | None = None
    old_file: str | None = None
    file: str | None = None
    removed: Rules
    added: Rules
    old_error: KarlError | None = None
    error: KarlError | None = None
    """Why the new side can't be read as rules. If it gives none, all the old ones are listed."""

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Change:
        change = cls.__new__(cls)
        change.__dict__ = fields
        change.removed, change.added = rules_of(fields["removed"]), rules_of(fields["added"])
        for side in fields.keys() & {"old_error", "error"}:
            fields[side] = to_error(fields[side])
        return change

    def to_dict(self) -> dict[str, Any]:
        """Every field, as `karl diff -o json` prints it."""
        return {field: getattr(self, field) for field in _PLAIN_FIELDS} | {
            "removed": list(map(str, self.removed)),
            "added": list(map(str, self.added)),
            "old_error": self.old_error and error_fields(self.old_error),
            "error": self.error and error_fields(self.error),
        }

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Change) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.workload, self.removed, self.added))

    def __repr__(self) -> str:
        counts = f"-{len(self.removed)} +{len(self.added)}"
        return f"<karl.Change {self.action} {self.workload or self.file!r}: {counts}>"


def diff(old: Source, new: Source) -> list[Change]:
    """A change for each workload whose placement differs by more than its spelling.

    Placement that can't be read as rules is a change too, unless it is written alike on both sides.
    """
    return list(map(Change._of, _core.diff(old, new, None)))
