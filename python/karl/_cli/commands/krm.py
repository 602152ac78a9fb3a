"""Runs as a KRM function, as for Kustomize: applies the policy in the functionConfig of the
ResourceList on standard input to each of its workloads."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from karl import KarlError, _core
from karl._cli import inputs, options, output, rendered, status
from karl._cli.errors import CommandError, text_of
from karl._cli.inputs import Input
from karl._cli.parser import Parser

_SETTINGS = ("policy", "file", "mode", "namespace", "matchLabels")
# A ConfigMap holds only strings.
_CHOICES: dict[str, Sequence[object]] = {
    "mode": options.MODES,
    "matchLabels": (True, False, "true", "false"),
}


def configure(parser: Parser) -> None:
    """The settings are in the ResourceList."""


def run(arguments: Namespace) -> int:
    if arguments.operands:
        raise CommandError("usage", "krm takes no operands", "put the policy in the functionConfig")
    (given,) = inputs.read_manifests([])
    config = _core.krm_config(given)
    try:
        edited = _edited(given, _settings_of(config))
    except (KarlError, CommandError) as error:
        # For tools that read results. Kustomize shows only standard error.
        result = {"message": text_of(error), "severity": "error", "tags": {"code": error.code}}
        output.write(_core.krm_report(given, [result]))
        raise
    results = list(map(_result_of, _core.diff(given, edited, None)))
    output.write(_core.krm_report(edited, results) if results else edited.content)
    return status.OK


def _settings_of(config: object) -> dict[str, Any]:
    """A ConfigMap has them under `data`, and any other kind under `spec`."""
    settings = config.get("spec", config.get("data")) if isinstance(config, dict) else None
    if not isinstance(settings, dict) or ("policy" in settings) == ("file" in settings):
        message = 'the functionConfig needs either "policy" or "file" under its "spec"'
        raise CommandError("invalid-argument", message)
    for name, value in settings.items():
        if name not in _SETTINGS:
            message = f'the functionConfig has the unknown setting "{name}"'
            raise CommandError("invalid-argument", message, f"use {', '.join(_SETTINGS)}")
        if name in _CHOICES and value not in _CHOICES[name]:
            words = ", ".join(each for each in _CHOICES[name] if isinstance(each, str))
            raise CommandError("invalid-argument", f'the setting "{name}" must be one of {words}')
        if name not in _CHOICES and not isinstance(value, str):
            raise CommandError("invalid-argument", f'the setting "{name}" must be a string')
    return settings


def _edited(given: Input, settings: dict[str, Any]) -> Input:
    if "file" in settings:
        policy = inputs.read_manifests([os.path.join(".", settings["file"])])
    else:
        policy = [Input(settings["policy"].encode(), "spec.policy")]
    edit = {
        "mode": settings.get("mode"),
        "namespace": settings.get("namespace"),
        "match_labels": settings.get("matchLabels") in (True, "true"),
    }
    hint = 'set "namespace" in the kustomization, or in the functionConfig'
    return rendered.edited(given, policy, edit, hint)


def _result_of(change: dict[str, Any]) -> dict[str, object]:
    parts = [f"{verb} {rule}" for verb in ("removed", "added") for rule in change[verb]]
    message = "; ".join(parts) or "edited"
    return {"message": f"{change.get('workload')}: {message}", "severity": "info"}
