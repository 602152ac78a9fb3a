"""From a rule to a table, in both Luas. The timing is in compile.lua."""

import json
import subprocess

import karl
from bench.corpus import affinity_rules
from bench.measure import ROOT, heading, lua_environment, median_pair, report_cost, report_speedup

RULES = affinity_rules(500)


def as_lua(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ", ".join(map(as_lua, value)) + "}"
    return json.dumps(value)


def main() -> None:
    cases = [
        {
            "rule": rule,
            "json": karl.to_json(rule, bare=True),
            "literal": as_lua(karl.affinity(rule)),
        }
        for rule in RULES
    ]
    for interpreter, at_most in (("lua5.4", 2), ("luajit", 3)):
        output = subprocess.check_output(
            [interpreter, ROOT / "bench" / "compile.lua"],
            input=json.dumps(cases).encode(),
            env=lua_environment(interpreter),
        )
        rounds = [[float(each) for each in line.split()] for line in output.splitlines()]
        heading(f"{interpreter}, a rule, over {len(RULES)} different rules (karl, peer)")
        times = median_pair([(ours, literal) for ours, literal, _ in rounds])
        report_cost("affinity / a table literal", *times, at_most=at_most)
        times = median_pair([(ours, cjson) for ours, _, cjson in rounds])
        report_speedup("affinity / cjson.decode", *times, at_least=1)
