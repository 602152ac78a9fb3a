"""A map of nodes as tables: its verdicts, its marked pods, its loads. A large one is summed up."""

from collections.abc import Iterable, Sequence

from karl._display import loads
from karl._display.document import Lines, Names, NodeMap, Styled, Table, Text, Verdict
from karl._display.loads import Figure, Load
from karl._display.overview import Overview
from karl._display.phrases import full_name, grouped

_BAR_WIDTH = 12
# Beside a longer name, more columns would leave no room for the reasons.
_LONGEST_SHORT_NAME = 16


def tables(view: NodeMap, most_rows: int | None) -> Iterable[Table]:
    if view.only_illustrates:
        if changed := loads.changed_nodes(view.cluster):
            yield _changes(view, changed, most_rows is None or len(changed) < most_rows)
        return
    cluster = view.cluster.without_past()
    by_node = most_rows is None or len(cluster.nodes) <= most_rows
    nodes = sorted(cluster.nodes, key=lambda name: _zone(cluster, name))
    if view.verdicts:
        yield _verdicts(view, cluster, nodes) if by_node else _outcomes(view, cluster)
    if not view.verdicts or any(mark.heading and pods for mark, pods in view.marks.items()):
        yield _marked_pods(view, cluster, nodes, by_node)


def _zone(cluster: Overview, node: str) -> str:
    return cluster.zone_of[node] or "-"


def _headings(load: Load) -> list[str]:
    return [each.name.lower() for each in load.shares()]


def _cells(figures: Iterable[Figure]) -> list[Text]:
    return [Styled(str(each), "figure") for each in figures]


def _label(verdict: Verdict) -> Styled:
    return Styled(verdict.label, "unsure" if verdict.is_unsure else verdict.style)


def _verdicts(view: NodeMap, cluster: Overview, nodes: Sequence[str]) -> Table:
    is_stacked = max(map(len, nodes)) > _LONGEST_SHORT_NAME
    judged = [(view.verdicts[name], name) for name in nodes if name in view.verdicts]
    rows: list[list[Text]] = []
    for verdict, name in sorted(judged, key=lambda pair: (pair[0].rank, -pair[0].score)):
        why: list[Text] = [", ".join(filter(None, (verdict.figure, verdict.remark)))]
        for cause, detail in verdict.reasons:
            why += [cause, f"  {detail}"] if cause.style == "rule" else [detail]
        load, zone = Load.of(cluster, [name]), _zone(cluster, name)
        if is_stacked:
            shares = ", ".join(f"{each.name} {each}" for each in load.known_shares())
            about: list[Text] = [
                Lines(
                    [name, Styled(f"  {zone}", "muted"), shares and Styled(f"  {shares}", "muted")]
                )
            ]
        else:
            about = [name, zone, *_cells(load.shares())]
        rows.append([*about, _label(verdict), Lines(why)])
    columns = [] if is_stacked else ["zone", *_headings(Load.of(cluster, []))]
    return Table(["node", *columns, "verdict", "why"], rows)


def _outcomes(view: NodeMap, cluster: Overview) -> Table:
    rows: list[list[Text]] = []
    for verdict, cause, names in view.outcomes():
        example = f"such as {names[0]}"
        why = Lines([cause, f"  {example}: {dict(verdict.reasons)[cause]}"]) if cause else example
        rows.append([len(names), *_cells(Load.of(cluster, names).shares()), _label(verdict), why])
    footnote = "A node counts under each of its reasons; --all lists the nodes"
    headings = ["nodes", *_headings(Load.of(cluster, [])), "verdict", "why"]
    return Table(headings, rows, footnote=footnote)


def _marked_pods(view: NodeMap, cluster: Overview, nodes: Sequence[str], by_node: bool) -> Table:
    """A row for each node or zone, with a count for each kind of mark and a bar for them all."""
    kinds = {mark.heading: pods for mark, pods in view.marks.items() if mark.heading and pods}
    kinds_on = [grouped(pods, lambda pod: pod["node"]) for pods in kinds.values()]
    marked_on = {name: [pod for on in kinds_on for pod in on.get(name, ())] for name in nodes}
    zones = grouped(nodes, lambda name: _zone(cluster, name))
    groups = [[name] for name in nodes] if by_node else list(zones.values())
    marked = [[len(marked_on[name]) for name in group] for group in groups]
    longest = max([_BAR_WIDTH, *map(sum, marked)])
    rows: list[list[Text]] = []
    for group, counts in zip(groups, marked, strict=True):
        name, load = group[0], Load.of(cluster, group)
        cells: list[Text] = [
            *_cells(load.shares()),
            (load.pods.after or 0) - sum(counts),
            *(sum(len(on.get(each, ())) for each in group) for on in kinds_on),
            Styled("■" * -(-sum(counts) * _BAR_WIDTH // longest), "good"),
        ]
        if by_node:
            names = Names(list(map(full_name, marked_on[name])))
            rows.append([_zone(cluster, name), [name, _state(cluster, name)], *cells, names])
        else:
            used = sum(map(bool, counts))
            rows.append([_zone(cluster, name), len(group), used, max(counts), *cells])
    headings = [*_headings(Load.of(cluster, [])), "other", *kinds, ""]
    if by_node:
        return Table(["zone", "node", *headings, "pods"], rows)
    footnote = "--all lists the nodes and their pods"
    return Table(["zone", "nodes", "used", "most on one", *headings], rows, footnote=footnote)


def _state(cluster: Overview, name: str) -> Styled:
    node = cluster.index[name]
    state = " (cordoned)" if cluster.cordoned[node] else " (tainted)" * bool(cluster.taints[node])
    return Styled(state, "muted")


def _changes(view: NodeMap, changed: Sequence[str], by_node: bool) -> Table:
    """Before and after, of the nodes that change or of each zone; then of all in service."""
    cluster, out = view.cluster, loads.out_of_service(view)
    zone_of = {
        name: _zone(each, name)
        for each in (cluster.before or cluster, cluster)
        for name in each.nodes
    }
    whole = Load.of(cluster, list(zone_of), out)
    rows: list[list[Text]] = []
    if by_node:
        for name in sorted(changed, key=lambda name: (zone_of[name], name)):
            load = Load.of(cluster, [name])
            rows.append([zone_of[name], name, *_cells([load.pods, *load.shares()])])
    else:
        for zone, names in sorted(grouped(zone_of, zone_of.__getitem__).items()):
            load = Load.of(cluster, names, out)
            rows.append([zone, str(load.nodes), *_cells([load.pods, *load.shares()])])
    size = f"{whole.nodes}{' nodes' * by_node}"
    rows.append(["all", size, *_cells([whole.pods, *whole.shares()])])
    return Table(["zone", "node" if by_node else "nodes", "pods", *_headings(whole)], rows)
