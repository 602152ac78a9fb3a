"""Manifests in, rules out."""

from __future__ import annotations

from karl import _core
from karl._bridge import to_error
from karl._opaque import Opaque
from karl._rules import Rules, rules_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from karl._errors import KarlError
    from karl._types import Labels, RulesLike, Source


class Workload(Opaque):
    """One placement in a source. Made by `workloads()`."""

    __module__ = "karl"
    __slots__ = ("_fields",)
    _fields: dict[str, Any]

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Workload:
        workload = cls.__new__(cls)
        workload._fields = fields
        return workload

    @property
    def kind(self) -> str | None:
        """None for a bare fragment."""
        return self._fields.get("kind")

    @property
    def name(self) -> str | None:
        return self._fields.get("name")

    @property
    def namespace(self) -> str | None:
        """None where the manifest names none."""
        return self._fields.get("namespace")

    @property
    def file(self) -> str | None:
        return self._fields.get("file")

    @property
    def at(self) -> str:
        """Where in its object it is, as `at=` takes it."""
        return str(self._fields["at"])

    @property
    def labels(self) -> dict[str, str]:
        """The labels of its pods."""
        return dict(self._fields["labels"])

    @property
    def replicas(self) -> int | None:
        """How many pods it runs at once. None for a DaemonSet, and where that is unknown."""
        return self._fields.get("replicas")

    @property
    def error(self) -> KarlError | None:
        """What is wrong with its placement, if anything is."""
        return to_error(self._fields["error"]) if "error" in self._fields else None

    @property
    def rules(self) -> Rules:
        """Its placement. Raises `error`, if it has one."""
        if error := self.error:
            raise error
        return rules_of(self._fields["rules"])

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Workload) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.kind, self.namespace, self.name, self.at))

    def __repr__(self) -> str:
        return f"<karl.Workload kind={self.kind!r} name={self.name!r} at={self.at!r}>"


def decompile(source: Source, *, name: str | None = None, at: str | None = None) -> Rules:
    """The rules of one workload, pod spec, fragment or bare affinity.

    Where the source holds several, `name` ("web" or "Deployment/web") picks the object, and `at`
    ("target", "convertor" or a JSON Pointer) the place in it.
    """
    return rules_of(_core.decompile(source, {"name": name, "at": at}))


def workloads(source: Source, *, name: str | None = None, at: str | None = None) -> list[Workload]:
    """Each placement in the source. A bad one has an `error`, and does not hide the others."""
    return list(map(Workload._of, _core.workloads(source, {"name": name, "at": at})))


def equivalent(
    a: RulesLike | Source,
    b: RulesLike | Source,
    *,
    labels: Labels | None = None,
    name: str | None = None,
    at: str | None = None,
) -> bool:
    """Whether two placements, as rules or sources, differ only in how they are written.

    Without `labels`, `self` means the workload on the other side.
    """
    return _core.equivalent(a, b, {"labels": labels, "name": name, "at": at})
