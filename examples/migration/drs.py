"""Makes Forklift Plans of a vSphere inventory and a table of its DRS rules.

python drs.py inventory.json drs.csv > plans.json

The table has the columns rule, type, strength, vms and hosts. `vms` is a name, or a pattern such as
SQL_*, and a rule may have several rows. `hosts` is the label of the nodes, for "on" and "off".
"""

import csv
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import karl

Json = dict[str, Any]

COLUMNS = ("rule", "type", "strength", "vms", "hosts")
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
    try:
        vms = json.loads(inventory.read_bytes())
    except ValueError as error:
        raise ValueError(f"{inventory}: the inventory must be JSON: {error}") from None
    rules_of: dict[str, dict[str, str]] = {vm["id"]: {} for vm in vms}
    meanings: dict[str, tuple[str, str]] = {}
    for place, row in _rows(table):
        # It goes into a label's key and a Plan's name.
        name = re.sub(r"\W+|_", "-", row["rule"].lower()).strip("-")
        if not (name and name.isascii()):
            raise ValueError(f"{place}: give the rule a name in ASCII letters and digits")
        sort = row["type"].lower(), row["strength"].lower()
        if sort not in translations:
            known = ", ".join(map(" ".join, translations))
            raise ValueError(f"{place}: {' '.join(sort)!r} is no type and strength; use {known}")
        text = translations[sort].format(members=f"has drs/{name}", hosts=row["hosts"])
        if meanings.setdefault(name, (row["rule"], text)) != (row["rule"], text):
            raise ValueError(f"{place}: another rule has the name {name}")
        try:
            karl.parse(text)
        except karl.KarlError as error:
            raise ValueError(f"{place}: {error}") from None
        members = [vm for vm in vms if fnmatchcase(vm["name"], row["vms"])]
        if not members:
            raise ValueError(f"{place}: {row['vms']!r} matches no VM")
        for vm in members:
            rules_of[vm["id"]][name] = text
    groups = defaultdict(list)
    for vm in vms:
        groups[tuple(rules_of[vm["id"]].items())].append(vm)
    return [_plan(dict(rules), members) for rules, members in groups.items()]


def _rows(table: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each with its file and line."""
    with table.open(encoding="utf-8-sig", newline="") as lines:
        # In much of the world a spreadsheet saves with semicolons.
        delimiter = max(",;\t", key=lines.readline().count)
        lines.seek(0)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        header = [cell.strip().lower() for cell in next(reader, [])]
        if not set(COLUMNS) <= set(header):
            raise ValueError(f"{table}:1: the first line must be {','.join(COLUMNS)}")
        for cells in reader:
            place, cells = f"{table}:{reader.line_num}", [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                raise ValueError(
                    f"{place}: too many cells; put one that has {delimiter!r} in quotes"
                )
            if any(cells):
                yield place, dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))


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
    try:
        _, inventory, table = map(Path, sys.argv)
    except ValueError:
        sys.exit(__doc__)
    try:
        plans = make_plans(inventory, table)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    json.dump({"apiVersion": "v1", "kind": "List", "items": plans}, sys.stdout, indent=2)
