"""What `karl place` prints."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import cycle
from typing import Any

from rich.text import Text

from karl._cli.views.screen import Cell, Screen, some_of, text
from karl._phrases import counted, full_name
from karl._reports import Placement

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue")
_BAR_WIDTH = 12
_ROOM_FOR_NAMES = 72
_MOST_WORKLOADS = 6

Pod = dict[str, Any]


def draw(screen: Screen, report: Placement) -> None:
    pods = report.pods
    pending = [pod for pod in pods if pod["node"] is None]
    layout = _Layout(report.cluster.to_dict(), pods)
    screen.line(
        text(f"{len(pods) - len(pending):,} running", "bold green"),
        ", ",
        text(f"{len(pending):,} Pending", "bold red" if pending else ""),
    )
    if len(layout.workloads) > 1:
        _workloads(screen, layout)
    if layout.zones:
        (_map_of_nodes if screen.fits(len(layout.zone_of)) else _map_of_zones)(screen, layout)
    _pending(screen, pending, layout)
    if freed := report.freed:
        screen.gap()
        screen.line(text("Pending before, and running now:", "green"))
        for pod in screen.capped(freed):
            screen.line(f"{full_name(pod)} on {pod['node']}", indent=2)
    screen.notes(report.notes)


class _Layout:
    """The new pods by workload and by node, and the nodes by zone."""

    def __init__(self, cluster: dict[str, Any], pods: list[Pod]) -> None:
        self._has_namespaces = len({pod["namespace"] for pod in pods}) > 1
        self.zone_of = {node["name"]: node["zone"] or "-" for node in cluster["nodes"]}
        self.zones: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for node in sorted(cluster["nodes"], key=lambda node: self.zone_of[node["name"]]):
            self.zones[self.zone_of[node["name"]]].append(node)
        self.workloads: dict[str, list[Pod]] = defaultdict(list)
        self.new_on: dict[str, list[Pod]] = defaultdict(list)
        for pod in pods:
            self.workloads[self.name(pod, "workload")].append(pod)
            self.new_on[pod["node"]].append(pod)
        self.total_on = Counter(pod["node"] for pod in cluster["pods"])
        self.colours = dict(zip(self.workloads, cycle(_COLOURS)))

    def name(self, pod: Pod, key: str = "name") -> str:
        return f"{pod['namespace']}/{pod[key]}" if self._has_namespaces else str(pod[key])

    def counts(self, pods: list[Pod]) -> Counter[str]:
        return Counter(self.name(pod, "workload") for pod in pods)

    def bar(self, pods: list[Pod], longest: int) -> Text:
        """A mark for each pod, or fewer if the `longest` bar would not fit."""
        bar, done = Text(), 0
        for workload, count in self.counts(pods).items():
            done += count
            end = -(-done * _BAR_WIDTH // max(longest, _BAR_WIDTH))
            bar.append("■" * (end - len(bar)), self.colours[workload])
        return bar

    def listing(self, pods: list[Pod], *, in_full: bool) -> Text:
        if in_full or sum(len(self.name(pod)) + 1 for pod in pods) <= _ROOM_FOR_NAMES:
            names = (text(self.name(p), self.colours[self.name(p, "workload")]) for p in pods)
            return Text(" ").join(names)
        counts = self.counts(pods)
        if len(counts) > _MOST_WORKLOADS:
            return text(f"of {counted(len(counts), 'workload')}")
        return Text(", ").join(text(f"{n:,} of {w}", self.colours[w]) for w, n in counts.items())


def _workloads(screen: Screen, layout: _Layout) -> None:
    rows: list[list[Cell]] = []
    for workload, pods in layout.workloads.items():
        nodes = [pod["node"] for pod in pods if pod["node"] is not None]
        zones = {layout.zone_of[node] for node in nodes} - {"-"}
        counts = [len(nodes), len(pods) - len(nodes), len(set(nodes)), len(zones)]
        rows.append([text(workload, layout.colours[workload]), *counts])
    screen.table(["WORKLOAD", ">RUNNING", ">PENDING", ">NODES", ">ZONES"], rows)


def _map_of_nodes(screen: Screen, layout: _Layout) -> None:
    longest = max(len(layout.new_on[node]) for node in layout.zone_of)
    rows: list[list[Cell]] = []
    for zone, nodes in layout.zones.items():
        for node in nodes:
            pods = layout.new_on[node["name"]]
            state = "cordoned" if node["cordoned"] else "tainted" if node["taints"] else ""
            row: list[Cell] = [
                zone if node is nodes[0] else "",
                text(node["name"]) + text(state and f" ({state})", "dim"),
                layout.total_on[node["name"]] - len(pods),
                len(pods),
                layout.bar(pods, longest),
                layout.listing(pods, in_full=screen.shows_all),
            ]
            rows.append(row)
    screen.table(["ZONE", "NODE", ">OTHER", ">NEW", "<", "NEW PODS"], rows)


def _map_of_zones(screen: Screen, layout: _Layout) -> None:
    pods_in = {
        zone: [pod for node in nodes for pod in layout.new_on[node["name"]]]
        for zone, nodes in layout.zones.items()
    }
    longest = max(map(len, pods_in.values()))
    rows: list[list[Cell]] = []
    for zone, nodes in layout.zones.items():
        loads = [len(layout.new_on[node["name"]]) for node in nodes]
        others = sum(layout.total_on[node["name"]] for node in nodes) - sum(loads)
        used, bar = sum(map(bool, loads)), layout.bar(pods_in[zone], longest)
        rows.append([zone, len(nodes), used, max(loads), others, sum(loads), bar])
    screen.table(["ZONE", ">NODES", ">USED", ">MOST ON ONE", ">OTHER", ">NEW", "<"], rows)
    screen.line(text("--all lists the nodes and their pods", "dim"))


def _pending(screen: Screen, pods: list[Pod], layout: _Layout) -> None:
    waiting: dict[str, list[str]] = defaultdict(list)
    for pod in pods:
        waiting[pod["message"]].append(layout.name(pod))
    for message, names in screen.capped(list(waiting.items())):
        screen.gap()
        screen.line(text("Pending: ", "red"), some_of(names, len(names) if screen.shows_all else 5))
        screen.line(message, indent=2)
