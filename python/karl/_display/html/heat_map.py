"""A large cluster as a heat map: a cell for each node, by zone and pool."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import compress

from karl._display import loads
from karl._display.document import NodeMap
from karl._display.html import boxes, gauges
from karl._display.html.cells import STEPS, Cells, commonest, sample
from karl._display.html.chips import what_sorts
from karl._display.html.markup import Content, Html, Key, div, first, inline, span
from karl._display.html.style import HUES
from karl._display.overview import Overview
from karl._display.phrases import counted, grouped

MOST_ZONES = 24
MOST_POOLS = 12
MOST_OUTCOMES = 8
MOST_CELLS = 10_000
MOST_LARGE_CELLS = 1000

_Zone = tuple[str | None, str | None]  # with its region first
_Pools = dict[str | None, list[str]]

# A look is the classes of a cell but for its shade. Cells go by the first, in this order.
_ORDER = {"best": 0, "good": 1, "gains": 2, "": 3, "warning": 4, "bad": 5, "out": 6}


class HeatMap:
    def __init__(self, view: NodeMap) -> None:
        cluster = view.cluster
        self._view, self._cluster = view, cluster
        self._out = loads.out_of_service(view)
        self._changed = set(loads.changed_nodes(cluster))
        self._stride = -(-len(cluster.nodes) // MOST_CELLS) or 1
        self._hues = _choose_hues(cluster)
        self._outcomes = view.outcomes()
        self._looks = self._choose_looks()
        self._after = Cells(cluster, self._hues, view.verdicts)
        self._before = Cells(cluster.before, self._hues, {}) if cluster.before else None

    def _choose_looks(self) -> dict[str, str]:
        """Of the nodes that have one."""
        cluster = self._cluster
        looks = dict.fromkeys(compress(cluster.nodes, cluster.cordoned), "out")
        if cluster.before:
            before, after = cluster.before.loads, cluster.loads
            gaining = (name for name in self._changed if after.get(name, ()) > before.get(name, ()))
            looks |= dict.fromkeys(gaining, "gains")
        for verdict, _, names in self._outcomes:
            looks |= dict.fromkeys(names, boxes.look(verdict))
        return looks

    def draw(self) -> Content:
        zones = _by_zone_and_pool(self._cluster)
        has_regions = len({region for region, _ in zones}) > 1
        shown, rest = first(sorted(zones, key=_none_last), MOST_ZONES, "zone")
        drawn = [self._zone(key[0] if has_regions else None, key[1], zones[key]) for key in shown]
        size = "dense" if len(self._cluster.nodes) > MOST_LARGE_CELLS else ""
        pending = self._cluster.pending_count
        waiting = div("box waiting name", f"{counted(pending, 'pod')} without a node")
        return [
            self._summary(),
            boxes.legend(self._keys()),
            div(f"zones {size}", drawn),
            rest,
            waiting if pending else None,
        ]

    def _zone(self, region: str | None, zone: str | None, pools: _Pools) -> Html:
        shown = _largest_pools(pools)
        parts = [loads.Load.of(self._cluster, names, self._out) for _, names in shown]
        load = reduce(loads.Load.plus, parts)
        size = span("muted", region and f" in {region}", f" · nodes {load.nodes}, pods {load.pods}")
        sides = div("pair place", span("", "before"), span("", "after")) if self._before else None
        if set(pools) == {None}:
            body = [self._cells(pools[None])]
        else:
            body = [self._pool(*pool, part) for pool, part in zip(shown, parts, strict=True)]
        caption = boxes.caption(self._view, "zone", zone, size)
        return div("box zone", caption, gauges.gauges(load.known_shares()), sides, body)

    def _pool(self, title: Content, nodes: list[str], load: loads.Load) -> Html:
        figures = span("muted", ", ".join(f"{each.name} {each}" for each in load.known_shares()))
        return div("pool", div("top", span("", title), figures), self._cells(nodes))

    def _cells(self, nodes: list[str]) -> Html:
        """The fullest first, and each at the same place before and after."""
        shades, looks = self._after.shades, self._looks
        runs = defaultdict(list)
        for name in nodes:
            runs[looks.get(name, ""), shades.get(name, "")].append(name)
        order = sorted(runs, key=lambda run: (-_ORDER[run[0].split(" ")[0]], run[1]), reverse=True)
        shown = [(look, runs[look, shade][:: self._stride]) for look, shade in order]
        after = div("cells", [self._after.draw(look, names) for look, names in shown])
        if not self._before:
            return after
        before = self._before.draw_plain(name for _, names in shown for name in names)
        return div("pair", div("cells", before), after)

    def _summary(self) -> Content:
        """What each look means, and how many nodes have it for each cause."""
        shown, rest = first(self._outcomes, MOST_OUTCOMES, "reason")
        lines = [
            self._outcome(
                boxes.look(verdict),
                verdict.label,
                names,
                inline(cause) if cause else verdict.meaning,
            )
            for verdict, cause, names in shown
        ]
        unjudged = sorted(self._looks.keys() - self._view.verdicts.keys())
        for look, names in grouped(unjudged, self._looks.__getitem__).items():
            lines.append(
                self._outcome(
                    look, "cordoned" if look == "out" else "fuller than before", names, None
                )
            )
        overlap = sum(len(each.nodes) for each in self._outcomes) > len(self._view.verdicts)
        remark = div("muted", "A node counts under each of its reasons.") if overlap else None
        return lines and div("outcomes", lines, rest, remark)

    def _outcome(self, look: str, label: str, nodes: Sequence[str], why: Content) -> Html:
        count = nodes[0] if len(nodes) == 1 else counted(len(nodes), "node")
        words = span("", span("name", label), f" · {count}", why and [" · ", span("muted", why)])
        shade = "tint" if self._cluster.color_by else "heat2"
        is_gone = nodes[0] not in self._after.shades
        return div("entry", sample(f"{look} {'absent' if is_gone else shade}"), words)

    def _keys(self) -> list[Key]:
        unit = "a node" if self._stride == 1 else f"one node in {self._stride}"
        shades = set(self._after.shades.values())
        if self._cluster.color_by:
            by = what_sorts(self._cluster.color_by)
            meaning = f"coloured by {by} of most of its pods, leaving out DaemonSets"
            keys = [(sample(f"tint hue{hue}"), group) for group, hue in self._hues.items()]
            keys += [(sample("tint"), "other")] * ("tint" in shades)
        else:
            meaning = "shaded by how much its pods request of its fullest resource"
            ranges = [
                f"{low} to {high - 1}%" for low, high in zip((0, *STEPS), STEPS, strict=False)
            ]
            ranges.append(f"{STEPS[-1]}% or more")
            keys = [(sample(f"heat{step}"), text) for step, text in enumerate(ranges)]
            keys += [(sample("blank"), "size unknown")] * ("blank" in shades)
        if self._before and self._before.shades.keys() != self._after.shades.keys():
            keys.append((sample("absent"), "not in the cluster"))
        return [(span("muted", f"Each cell is {unit}, {meaning}. Hover for details."), ""), *keys]


def _choose_hues(cluster: Overview) -> dict[str, int]:
    """For the groups that are the commonest on the most nodes."""
    tops = Counter(map(commonest, filter(None, cluster.groups or ())))
    return {group: hue for hue, (group, _) in enumerate(tops.most_common(len(HUES)))}


def _by_zone_and_pool(cluster: Overview) -> dict[_Zone, _Pools]:
    """With the nodes that were removed."""
    zones: dict[_Zone, _Pools] = defaultdict(dict)
    for each in filter(None, (cluster, cluster.before)):
        members = [zones[place[:2]].setdefault(place.pool, []) for place in each.places]
        for name, place in zip(each.nodes, each.place_ids, strict=True):
            if each is cluster or name not in cluster.index:
                members[place].append(name)
    return zones


def _none_last(names: Sequence[str | None]) -> list[tuple[bool, str]]:
    return [(name is None, name or "") for name in names]


def _largest_pools(pools: _Pools) -> list[tuple[Content, list[str]]]:
    """In order of name, and then the others as one."""
    ranked = sorted(pools, key=lambda pool: -len(pools[pool]))
    most = MOST_POOLS - (len(ranked) > MOST_POOLS)
    largest = sorted(ranked[:most], key=lambda pool: _none_last([pool]))
    shown = [(_pool_title(pool), pools[pool]) for pool in largest]
    if others := ranked[most:]:
        nodes = [name for pool in others for name in pools[pool]]
        shown.append((span("muted", counted(len(others), "other pool")), nodes))
    return shown


def _pool_title(pool: str | None) -> Content:
    if pool is None:
        return span("muted", "no pool")
    return [span("muted", "pool "), span("name", pool)]
