"""Makes Forklift Plans of a vSphere inventory and a table of its DRS rules.

python drs.py inventory.json drs.csv > plans.json
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import karl

Json = dict[str, Any]

TRANSLATIONS = {
    ("apart", "must"): "AVOID pods({members}) on node",
    ("apart", "should"): "REPEL pods({members}) on node",
    # VMs migrate one by one, so those that require each other on a node could never leave it.
    ("together", "must"): "REQUIRE pods({members}) on zone; PREFER pods({members}) on node",
    ("together", "should"): "PREFER pods({members}) on node",
    ("on", "must"): "REQUIRE nodes({hosts})",
    ("on", "should"): "PREFER nodes({hosts})",
    ("off", "must"): "AVOID nodes({hosts})",
    ("off", "should"): "REPEL nodes({hosts})",
}
# Your own namespace, providers and maps go here.
COMMON = {
    "targetNamespace": "vms",
    "provider": {"source": {"name": "vsphere"}, "destination": {"name": "host"}},
    "map": {"network": {"name": "networks"}, "storage": {"name": "storage"}},
}


def make_plans(
    inventory: Path, table: Path, translations: Mapping[tuple[str, str], str] = TRANSLATIONS
) -> list[Json]:
    """A Plan has one placement for all its VMs, so each set of rules gets a Plan of its own."""
    vms = json.loads(inventory.read_bytes())
    with table.open(encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    rules_of: dict[str, dict[str, str]] = {vm["id"]: {} for vm in vms}
    for row in rows:
        name = row["rule"]
        members = [vm for vm in vms if fnmatchcase(vm["name"], row["vms"])]
        if not members:
            raise ValueError(f"{table}: the rule {name} matches no VM")
        text = translations[row["type"], row["strength"]]
        for vm in members:
            rules_of[vm["id"]][name] = text.format(members=f"has drs/{name}", hosts=row["hosts"])
    groups = defaultdict(list)
    for vm in vms:
        groups[tuple(rules_of[vm["id"]].items())].append(vm)
    return [_plan(dict(rules), members) for rules, members in groups.items()]


def _plan(rules: dict[str, str], vms: list[Json]) -> Json:
    plan = {
        "apiVersion": "forklift.konveyor.io/v1beta1",
        "kind": "Plan",
        "metadata": {"name": ".".join(rules) or "others"},
        "spec": {
            **COMMON,
            "targetLabels": {f"drs/{name}": "member" for name in rules},
            "vms": [{"id": vm["id"], "name": vm["name"]} for vm in vms],
        },
    }
    return karl.apply(plan, list(rules.values()), at="target")


if __name__ == "__main__":
    plans = make_plans(*map(Path, sys.argv[1:3]))
    json.dump({"apiVersion": "v1", "kind": "List", "items": plans}, sys.stdout, indent=2)
