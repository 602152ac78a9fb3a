"""A picture as tables of its verdicts and its marked pods. A large cluster is summed up."""

from collections import Counter
from collections.abc import Iterable, Sequence

from karl._display.document import Fields, Lines, Names, Picture, Styled, Table, Text
from karl._display.phrases import full_name, grouped

_BAR_WIDTH = 12


def tables(picture: Picture, *, by_node: bool) -> Iterable[Table]:
    nodes = sorted(picture.cluster["nodes"], key=_zone)
    if picture.verdicts:
        yield (_verdicts if by_node else _outcomes)(picture, nodes)
    if not picture.verdicts or any(mark.heading for mark in picture.marks.values()):
        yield _marked_pods(picture, nodes, by_node)


def _zone(node: Fields) -> str:
    return node["zone"] or "-"


def _verdicts(picture: Picture, nodes: Sequence[Fields]) -> Table:
    judged = [(picture.verdicts[n["name"]], n) for n in nodes if n["name"] in picture.verdicts]
    rows: list[list[Text]] = []
    for verdict, node in sorted(judged, key=lambda pair: (pair[0].rank, -(pair[0].percent or 0))):
        why: list[Text] = [", ".join(filter(None, (verdict.figure, verdict.remark)))]
        for cause, detail in verdict.reasons:
            why += [cause, f"  {detail}"] if cause.style == "rule" else [detail]
        rows.append([node["name"], _zone(node), Styled(verdict.label, verdict.style), Lines(why)])
    return Table(["node", "zone", "verdict", "why"], rows)


def _outcomes(picture: Picture, nodes: Sequence[Fields]) -> Table:
    rows: list[list[Text]] = []
    for verdict, reason, names in picture.outcomes(nodes):
        example = f"such as {names[0]}"
        why = Lines([reason.cause, f"  {example}: {reason.detail}"]) if reason else example
        rows.append([len(names), Styled(verdict.label, verdict.style), why])
    footnote = "A node counts under each of its reasons; --all lists the nodes"
    return Table(["nodes", "verdict", "why"], rows, footnote=footnote)


def _marked_pods(picture: Picture, nodes: Sequence[Fields], by_node: bool) -> Table:
    """A row for each node or zone, with a count for each kind of mark and a bar for them all."""
    pods = picture.cluster["pods"]
    kinds = {name: mark.heading for name, mark in picture.marks.items() if mark.heading}
    counts = ["other", *dict.fromkeys(kinds.values())]
    pods_on = grouped(pods, lambda pod: pod["node"])
    marked_on = grouped((pod for pod in pods if full_name(pod) in kinds), lambda pod: pod["node"])
    groups = [[node] for node in nodes] if by_node else list(grouped(nodes, _zone).values())
    loads = [[len(marked_on.get(node["name"], ())) for node in group] for group in groups]
    longest = max([_BAR_WIDTH, *map(sum, loads)])
    rows: list[list[Text]] = []
    for group, load in zip(groups, loads, strict=True):
        node, here = group[0], (pod for each in group for pod in pods_on.get(each["name"], ()))
        tally = Counter(kinds.get(full_name(pod), "other") for pod in here)
        bar = Styled("■" * -(-sum(load) * _BAR_WIDTH // longest), "good")
        cells: list[Text] = [*(tally[kind] for kind in counts), bar]
        if by_node:
            state = " (cordoned)" if node["cordoned"] else " (tainted)" if node["taints"] else ""
            names = Names(list(map(full_name, marked_on.get(node["name"], ()))))
            rows.append([_zone(node), [node["name"], Styled(state, "muted")], *cells, names])
        else:
            rows.append([_zone(node), len(group), sum(map(bool, load)), max(load), *cells])
    if by_node:
        return Table(["zone", "node", *counts, "", "pods"], rows)
    footnote = "--all lists the nodes and their pods"
    return Table(["zone", "nodes", "used", "most on one", *counts, ""], rows, footnote=footnote)
