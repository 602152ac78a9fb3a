"""What several reports say alike."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from karl._display import document as doc
from karl._display.document import Fields
from karl._display.phrases import counted, full_name, grouped

Frame: TypeAlias = tuple[Sequence[str], Sequence[Fields]]

POD_COLUMNS = ("name", "namespace", "workload", "node")
REASON_COLUMNS = ("plugin", "reason", "rule", "detail")

NEW = doc.Mark("+ ", "a new pod", "new")
ASKED = doc.Mark("? ", "the pod in question")


def cause(objection: Fields) -> doc.Styled:
    if objection["rule"]:
        return doc.Styled(objection["rule"], "rule")
    taint = objection["taint"]
    return doc.Styled(f"the taint {taint}" if taint else objection["reason"], "")


def without_echo(objections: Sequence[Fields]) -> Sequence[Fields]:
    """A cordon is reported twice, as itself and as its taint. This keeps the first."""
    if not any(each["plugin"] == "NodeUnschedulable" for each in objections):
        return objections
    echo = "TaintToleration", doc.CORDON_TAINT
    return [each for each in objections if (each["plugin"], each["taint"]) != echo]


def stranded(fate: str, pods: Iterable[Fields]) -> list[doc.Item]:
    """Pods without a node, grouped by what was said of them."""
    return [
        doc.Item(
            "bad", [doc.Styled(f"{fate}: ", "bad"), doc.Names([*map(full_name, group)])], [why]
        )
        for why, group in grouped(pods, lambda pod: pod["message"]).items()
    ]


def spread(report: Fields) -> doc.Text:
    if not (on_nodes := report["spread"]["nodes"].values()):
        return None
    zones = [f"{count:,} in {zone}" for zone, count in report["spread"]["zones"].items()]
    nodes = f"New pods on {counted(len(on_nodes), 'node')}, at most {max(on_nodes):,} on one"
    return [nodes, ": " if zones else "", doc.Names(zones, 10), "."]


def obstacles(report: Fields) -> Iterable[doc.Block]:
    if report["message"] is not None:
        title = doc.Styled("The next pod would stay Pending", "bad")
        yield doc.Items([doc.Item("bad", title, [report["message"]])])
    rows = [
        [cause(each), each["nodes"], each["alone"], f"{each['node']}: {each['detail']}"]
        for each in without_echo(report["blockers"])
    ]
    yield doc.Table(["stopped by", "nodes", "alone", "for example"], rows)


def with_zones(rows: Iterable[Fields], cluster: Fields) -> list[Fields]:
    zones = {node["name"]: node["zone"] for node in cluster["nodes"]}
    return [{**row, "zone": zones.get(row["node"])} for row in rows]
