"""A policy over files and folders, as `karl apply` makes it."""

from __future__ import annotations

import os
from typing import Any

from karl import KarlError, _core
from karl._bridge import to_error
from karl._cli import folders, inputs
from karl._cli.edits import Step
from karl._cli.errors import CommandError
from karl._cli.inputs import Input


class Repository:
    """The files that some operands stand for. One that can't be read does not hide the others."""

    def __init__(self, operands: list[str]) -> None:
        self.errors: list[CommandError | KarlError] = []
        self.has_folder = any(map(is_folder, operands))
        named = [each for each in operands if not is_folder(each)]
        self.files = inputs.read_manifests(named) if named else []
        self._named = len(self.files)
        self._counts: dict[str, Any] = {}
        seen = set(map(os.path.realpath, named))
        for folder in filter(is_folder, operands):
            for path in folders.walk(folder, self.errors.append):
                if not path.endswith(".karl") and os.path.realpath(path) not in seen:
                    seen.add(os.path.realpath(path))
                    self._read(path)

    def _read(self, path: str) -> None:
        try:
            self.files += inputs.read_manifests([path])
        except CommandError as error:
            self.errors.append(error)

    def edited(self, step: Step, *, as_saved: bool) -> dict[Input, bytes]:
        """The new content of each file that changes. What goes wrong joins `errors`."""
        met = [file.met_in_folder() for file in self.files[self._named :]]
        options = {**step.options, "as_saved": as_saved}
        self._counts = _core.apply_files([*self.files[: self._named], *met], step.rules, options)
        changes = dict(zip(self.files, self._counts.pop("changes"), strict=True))
        self.errors += [to_error(each) for each in changes.values() if isinstance(each, dict)]
        chosen = [str(options[key]) for key in ("name", "at") if options[key] is not None]
        if chosen and not (self._counts["workloads"] or self.errors):
            raise CommandError("not-found", f"found no workload for {' at '.join(chosen)}")
        return {file: new for file, new in changes.items() if isinstance(new, bytes)}

    def summary(self, changed: int) -> str:
        """So that a policy which matches nothing can't pass for one that is met."""
        counts = self._counts
        kinds = {"Kustomize patch": "patches", "template": "templates", "Helm chart": "charts"}
        others = [_counted(counts[key], noun) for noun, key in kinds.items() if counts[key]]
        passed = " and ".join(filter(None, [", ".join(others[:-1]), *others[-1:]]))
        if counts["matched"] and not (self.has_folder or others):
            return ""
        matched = f"{counts['matched']:,} of {_counted(counts['workloads'], 'workload')}"
        ending = f"; passed over {passed}" if passed else ""
        return f"the policy matches {matched} and changes {_counted(changed, 'file')}{ending}\n"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("es" if noun.endswith("ch") else "s") * (count != 1)


def is_folder(operand: str) -> bool:
    return operand != inputs.STDIN and os.path.isdir(operand)
