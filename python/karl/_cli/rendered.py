"""Applies a policy to what Helm or Kustomize has rendered."""

from __future__ import annotations

from karl import _core
from karl._cli.errors import CommandError
from karl._cli.inputs import Input


def edited(
    manifests: Input, policy: list[Input], settings: dict[str, object], namespace_hint: str
) -> Input:
    """Plain rules are for every workload. `settings` are the options of `apply`."""
    lines = _core.parse(policy, False)
    # A script whose $POLICY is unset must not seem to have worked.
    if not lines:
        raise CommandError("usage", "the policy has no rules")
    tests_namespace = any(line.startswith("FOR ") and "@namespace" in line for line in lines)
    if tests_namespace and settings["namespace"] is None:
        _check_namespaces(manifests, namespace_hint)
    content = _core.apply(manifests, policy, settings | {"each": True})
    assert isinstance(content, bytes)
    return Input(content, manifests.name)


def _check_namespaces(manifests: Input, hint: str) -> None:
    """Neither tool says where it will install, and "default" would be a guess."""
    for workload in _core.workloads(manifests, {}):
        if "namespace" not in workload:
            title = f"{workload.get('kind')}/{workload.get('name')}"
            message = f"the policy tests @namespace, but {title} names none"
            raise CommandError("ambiguous", message, hint)
