"""The filters. The YAML file of each one's name is its `ansible-doc` text."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..plugin_utils.plugin import Function, as_filters, ask, cluster_source

# ansible-doc works without it, and a call says how to get it.
with suppress(ImportError):
    import karl


def affinity(rules: Any, **options: Any) -> dict[str, Any]:
    return karl.affinity(rules, **options)


def compile(rules: Any, **options: Any) -> dict[str, Any]:
    return karl.compile(rules, **options)


def decompile(source: Any, **options: Any) -> list[str]:
    return [str(rule) for rule in karl.decompile(source, **options)]


def diff(old: Any, new: Any) -> list[dict[str, Any]]:
    return [change.to_dict() for change in karl.diff(old, new)]


def relax(rules: Any) -> list[str]:
    return [str(rule) for rule in karl.parse(rules).relax()]


def apply(manifest: Any, rules: Any, **options: Any) -> Any:
    return karl.apply(manifest, rules, **options)


def patch(manifest: Any, rules: Any, **options: Any) -> Any:
    return karl.patch(manifest, rules, **options)


def lint(source_or_rules: Any, **options: Any) -> list[dict[str, Any]]:
    if options.get("cluster") is not None:
        options["cluster"] = karl.Cluster(cluster_source(options["cluster"]))
    return [finding.to_dict() for finding in karl.lint(source_or_rules, **options)]


def place(source_or_rules: Any, cluster: Any, **options: Any) -> dict[str, Any]:
    return ask("place", cluster, source_or_rules, **options)


def explain(source_or_rules: Any, cluster: Any, **options: Any) -> dict[str, Any]:
    return ask("explain", cluster, source_or_rules, **options)


def deploy(source: Any, cluster: Any, **options: Any) -> dict[str, Any]:
    return ask("deploy", cluster, source, **options)


def drain(nodes: Any, cluster: Any, **options: Any) -> dict[str, Any]:
    return ask("drain", cluster, *(nodes if isinstance(nodes, list) else [nodes]), **options)


class FilterModule:
    def filters(self) -> dict[str, Function]:
        return as_filters(
            affinity,
            apply,
            compile,
            decompile,
            deploy,
            diff,
            drain,
            explain,
            lint,
            patch,
            place,
            relax,
        )
