"""From a rule to a dict, JSON or YAML, in Python."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import yaml
from kubernetes import client

import karl
from bench.corpus import affinity_rules
from bench.measure import heading, paired_times, report_cost, report_speedup

RULES = affinity_rules(500)


def each(function: Callable[[Any], object], inputs: Sequence[object]) -> Callable[[], None]:
    def run() -> None:
        for item in inputs:
            function(item)

    return run


def call_each(expressions: list[str]) -> Callable[[], None]:
    """Calls one compiled function an expression, as a program that spelled them out would."""
    functions = [eval(f"lambda: {expression}", vars(client)) for expression in expressions]

    def run() -> None:
        for function in functions:
            function()

    return run


def as_models(value: Any, type_name: str) -> str:
    """The expression that builds `value` from the official client's models."""
    if item_type := re.fullmatch(r"list\[(.+)\]", type_name):
        return f"[{', '.join(as_models(item, item_type[1]) for item in value)}]"
    if not (model := getattr(client, type_name, None)):
        return repr(value)
    arguments = (
        f"{name}={as_models(value[key], model.openapi_types[name])}"
        for name, key in model.attribute_map.items()
        if key in value
    )
    return f"{type_name}({', '.join(arguments)})"


def compare(ours: Callable[[], None], peer: Callable[[], None], rounds: int) -> tuple[float, float]:
    our_time, peer_time = paired_times(ours, peer, rounds)
    return our_time / len(RULES), peer_time / len(RULES)


def dump_yaml(fragment: object) -> object:
    return yaml.dump(fragment, Dumper=yaml.CSafeDumper, sort_keys=False)


def main() -> None:
    affinities = [karl.affinity(rule) for rule in RULES]
    fragments = [karl.compile(rule) for rule in RULES]
    to_dict = each(karl.affinity, RULES)
    literals = call_each([repr(affinity) for affinity in affinities])
    models = call_each([as_models(affinity, "V1Affinity") for affinity in affinities])

    heading(f"Python, a rule, over {len(RULES)} different rules (karl, peer)")
    report_cost("affinity / a dict literal", *compare(to_dict, literals, 500), at_most=1.5)
    report_speedup("affinity / the kubernetes client's models", *compare(to_dict, models, 5))
    times = compare(each(karl.to_json, RULES), each(json.dumps, fragments), 200)
    report_speedup("to_json / json.dumps", *times, at_least=5)
    times = compare(each(karl.to_yaml, RULES), each(dump_yaml, fragments), 20)
    report_speedup("to_yaml / PyYAML's C dumper", *times, at_least=10)
