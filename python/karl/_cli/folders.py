"""Finds the files in a folder that may hold manifests or rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from karl._cli.errors import CommandError, cannot_read
from karl._cli.inputs import FILE_SUFFIXES

_TEMPLATE_SUFFIXES = (".tpl", ".gotmpl", ".j2", ".jsonnet", ".libsonnet", ".cue")


def walk(
    root: str, on_error: Callable[[CommandError], None], *, with_templates: bool = False
) -> Iterator[str]:
    """Their paths, in order of name. A folder that can't be listed does not hide the others."""

    def note(cause: OSError) -> None:
        on_error(cannot_read(cause.filename, cause))

    suffixes = FILE_SUFFIXES + _TEMPLATE_SUFFIXES * with_templates
    for folder, folders, files in os.walk(root, onerror=note):
        # A Helm chart's templates are no YAML until they are rendered.
        hides_templates = "Chart.yaml" in files and not with_templates
        skipped = ("node_modules", "templates" if hides_templates else None)
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in skipped)
        names = (f for f in sorted(files) if f.endswith(suffixes) or f == "Kustomization")
        paths = (os.path.join(folder, name).removeprefix("./") for name in names)
        yield from filter(os.path.isfile, paths)
