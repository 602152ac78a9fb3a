"""What `karl explain` prints."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from karl._cli.views.screen import Cell, Screen, some_of, stacked, text
from karl._phrases import counted, full_name
from karl._reports import Explanation

_HEADERS = {
    "TaintToleration": "TAINTS",
    "NodeAffinity": "NODES",
    "InterPodAffinity": "PODS",
    "PodTopologySpread": "SPREAD",
    "NodeResourcesFit": "ROOM",
    "NodeResourcesBalancedAllocation": "BALANCE",
    "ImageLocality": "IMAGES",
}

Objections = dict[str, list[dict[str, Any]]]


def draw(screen: Screen, report: Explanation) -> None:
    zones = {node["name"]: node["zone"] or "-" for node in report.cluster.to_dict()["nodes"]}
    _verdict(screen, report, len(zones))
    if report.feasible:
        _feasible(screen, report, zones)
    if rejected := report.rejected:
        (_rejected_by_node if screen.fits(len(rejected)) else _rejected_by_cause)(screen, rejected)
    screen.notes(report.notes)


def _verdict(screen: Screen, report: Explanation, node_count: int) -> None:
    pod = text(full_name(report.pod), "bold")
    if report.message is not None:
        screen.line(pod, " would be ", text("Pending", "bold red"))
        screen.line(report.message)
        return
    best = report.best
    choice = f"the best is {best[0]}" if len(best) == 1 else f"{len(best):,} tie for best"
    share = f"{len(report.feasible):,} of {counted(node_count, 'node')}"
    screen.line(pod, " ", text(f"fits {share}", "green"), f"; {choice}")


def _feasible(screen: Screen, report: Explanation, zones: dict[str, str]) -> None:
    scores, best = report.scores, set(report.best)
    if not scores:
        screen.table(["FEASIBLE", "ZONE"], [[node, zones[node]] for node in report.feasible])
        return
    ranked = sorted(scores, key=lambda node: -scores[node]["total"])
    top = scores[ranked[0]]
    plugins = [name for name in top if name != "total"]
    deciding = [name for name in plugins if any(s[name] != top[name] for s in scores.values())]
    # In a large cluster, the nodes that score alike share a row.
    alike: dict[object, list[str]] = defaultdict(list)
    for node in ranked:
        alike[node if screen.fits(len(ranked)) else tuple(scores[node].values())].append(node)
    rows = []
    for nodes in alike.values():
        is_best, homes = nodes[0] in best, {zones[node] for node in nodes}
        row: list[Cell] = [
            text(some_of(nodes, 2), "bold green" if is_best else ""),
            counted(len(homes), "zone") if len(homes) > 1 else homes.pop(),
            *(scores[nodes[0]][name] for name in [*deciding, "total"]),
            text(("tie" if len(best) > 1 else "best") if is_best else "", "green"),
        ]
        rows.append(row)
    columns = (f">{_HEADERS.get(name, name)}" for name in deciding)
    screen.table(["FEASIBLE", "ZONE", *columns, ">TOTAL", "<"], rows)
    same = [f"{_HEADERS.get(name, name)} {top[name]}" for name in plugins if name not in deciding]
    if same:
        screen.line(text(f"The same on each: {', '.join(same)}", "dim"))


def _rejected_by_node(screen: Screen, rejected: Objections) -> None:
    rows: list[list[Cell]] = []
    for node, objections in rejected.items():
        lines = []
        for each in objections:
            if each["rule"]:
                lines += [text(each["rule"], "cyan"), text(f"  {each['detail']}")]
            else:
                lines.append(text(each["detail"]))
        rows.append([text(node, "red"), stacked(lines)])
    screen.table(["REJECTED", "WHY"], rows)


def _rejected_by_cause(screen: Screen, rejected: Objections) -> None:
    causes: dict[str, dict[str, str]] = defaultdict(dict)
    for node, objections in rejected.items():
        for each in objections:
            cause = each["rule"] or (each["detail"] if each["taint"] else each["reason"])
            causes[cause].setdefault(node, each["detail"])
    rows: list[list[Cell]] = []
    for cause, details in sorted(causes.items(), key=lambda item: -len(item[1])):
        node, detail = next(iter(details.items()))
        example = f"  such as {node}" + (f": {detail}" if detail != cause else "")
        rows.append([len(details), stacked([text(cause, "cyan"), text(example)])])
    screen.table([">REJECTED", "WHY"], rows)
    screen.line(text("A node counts under each rule that it fails; --all lists the nodes", "dim"))
