"""Makes a function that calls karl behave as Ansible's users expect of a filter or a test."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleFilterError
from ansible.module_utils.common.validation import check_type_bool, check_type_int, check_type_list
from jinja2 import Environment, pass_environment

from .values import UndefinedFound, Values, keep_as_text
from .vaulted import quotes_any

Function = Callable[..., Any]

# `-e replicas=3` gives text, and before 2.19 so does "{{ count + 1 }}".
CONVERSIONS = {
    "assume": check_type_list,
    "crash": check_type_bool,
    "delete": check_type_bool,
    "match_labels": check_type_bool,
    "replicas": check_type_int,
    "rolling": check_type_bool,
    "runs": check_type_int,
    "seed": check_type_int,
}

# Where k8s_info, k8s, command, uri, slurp and a loop put what they read.
PAYLOADS = ("resources", "result", "stdout", "json", "content", "results")


def as_filters(*functions: Function) -> dict[str, Function]:
    return {each.__name__: _adapt(each, passes_omit_on=True) for each in functions}


def as_tests(*functions: Function) -> dict[str, Function]:
    """A test has to answer, so to it an omitted input is an empty one."""
    return {each.__name__: _adapt(each, passes_omit_on=False) for each in functions}


def cluster_source(cluster: Any) -> Any:
    """Ansible has no path objects, so text that names a file or a folder stands for that."""
    return Path(cluster) if isinstance(cluster, str) and os.path.exists(cluster) else cluster


def ask(
    question: str, cluster: Any, /, *subjects: Any, kubernetes: Any = None, **options: Any
) -> dict[str, Any]:
    """The report of that method of `karl.Cluster`."""
    from karl import Cluster

    method = getattr(Cluster(cluster_source(cluster), kubernetes=kubernetes), question)
    report: dict[str, Any] = method(*subjects, **options).to_dict()
    return report


def _adapt(function: Function, *, passes_omit_on: bool) -> Function:
    name = f"karl.k8s.{function.__name__}"

    @pass_environment
    def plugin(environment: Environment, subject: Any, /, *operands: Any, **keywords: Any) -> Any:
        error_type = _import_error_type(name)
        values = Values(environment)
        if passes_omit_on and values.is_omitted(subject):
            return subject
        try:
            arguments = [values.operand(each) for each in (subject, *operands)]
            options = _options(values, keywords)
            _refuse_registered(name, [*arguments, options.get("cluster")])
            result = function(*arguments, **options)
        except UndefinedFound as found:
            # Handed on, so that `default` can replace it, or else Ansible names the variable.
            return found.value
        except error_type as error:
            report = _report(error, values.secrets)
        else:
            return keep_as_text(result) if isinstance(result, str) else result
        # Outside the handler, or Ansible might print the first error too.
        raise AnsibleFilterError(f"{name}: {report}")

    return plugin


def _import_error_type(name: str) -> type[Exception]:
    try:
        from karl import KarlError
    except ImportError as error:
        raise AnsibleFilterError(
            f"{name} needs the Python distribution karl-affinity (not karl, which is unrelated). "
            f"Install it for {sys.executable}, which runs Ansible."
        ) from error
    return KarlError


def _options(values: Values, keywords: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = values.plain(keywords)
    if "rules" in keywords:  # which an edit requires, even when they are omitted
        options.setdefault("rules", [])
    for key, convert in CONVERSIONS.items():
        if isinstance(options.get(key), str):
            with suppress(TypeError):  # karl then says what it expected
                options[key] = convert(options[key])
    return options


def _refuse_registered(name: str, arguments: list[Any]) -> None:
    """karl would take it for one object of an unknown kind, in which lint finds nothing."""
    for each in arguments:
        for item in each if isinstance(each, list) else [each]:  # a loop's results are a list
            if isinstance(item, dict) and "changed" in item and "kind" not in item:
                for key in filter(item.__contains__, PAYLOADS):
                    part = f"{key} | b64decode" if key == "content" and "source" in item else key
                    message = f"{name}: this is a task's whole result; pass its .{part}"
                    raise AnsibleFilterError(message)


def _report(error: Any, secrets: list[str]) -> str:
    if not quotes_any(str(error), secrets):
        return str(error)
    place = f"line {error.line}, column {error.column}: " if error.line else ""
    return f"{place}{error.code} (the message is left out, since it quotes vaulted text)"
