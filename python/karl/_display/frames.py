"""Reports as pandas tables. The columns are promised; docs/jupyter.md lists them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import karl
from karl._display.pods import Fields
from karl._lint import FIELDS
from karl._reports import Report

if TYPE_CHECKING:
    from pandas import DataFrame

Table: TypeAlias = tuple[Sequence[str], Sequence[Fields]]

_POD = ("name", "namespace", "workload", "node")
_OBJECTION = ("plugin", "reason", "rule", "detail")


def dataframe(subject: object) -> DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_dataframe() needs pandas: pip install pandas") from error
    columns, rows = _table(subject)
    cells = [[row.get(column) for column in columns] for row in rows]
    frame = pandas.DataFrame(cells, columns=list(columns))
    # A gap would turn a column of whole numbers into floats.
    return frame.astype(dict.fromkeys(frame.select_dtypes("float"), "Int64"))


def _table(subject: object) -> Table:
    match subject:
        case list():
            return FIELDS, [finding.to_dict() for finding in subject]
        case karl.Cluster():
            return _nodes(subject.to_dict())
        case Report():
            return _REPORT_TABLES[type(subject)](subject.to_dict(), subject._cluster.to_dict())
    raise TypeError(f"a {type(subject).__name__} is not a table")


def _nodes(cluster: Fields) -> Table:
    pods = Counter(pod["node"] for pod in cluster["pods"])
    columns = ("node", "region", "zone", "rack", "pods", "cordoned", "taints", "labels")
    rows = [{**node, "node": node["name"], "pods": pods[node["name"]]} for node in cluster["nodes"]]
    return columns, rows


def _verdicts(report: Fields, cluster: Fields) -> Table:
    scores, rejected, best = report["scores"], report["rejected"], set(report["best"])
    plugins = [plugin for plugin in next(iter(scores.values()), ()) if plugin != "total"]
    rows = [
        {
            "node": name,
            "feasible": name not in rejected,
            "best": name in best,
            **scores.get(name, {}),
            **rejected.get(name, [{}])[0],
        }
        for name in sorted([*report["feasible"], *rejected])
    ]
    columns = ("node", "zone", "feasible", "best", "total", *_OBJECTION, *plugins)
    return columns, _with_zones(rows, cluster)


def _with_zones(rows: Sequence[Fields], cluster: Fields) -> list[Fields]:
    zones = {node["name"]: node["zone"] for node in cluster["nodes"]}
    return [{**row, "zone": zones.get(row["node"])} for row in rows]


def _placed(report: Fields, cluster: Fields) -> Table:
    return (*_POD, "zone", "message"), _with_zones(report["pods"], cluster)


def _room(report: Fields, cluster: Fields) -> Table:
    room = report["spread"]["nodes"]
    rows = [
        {"node": node["name"], "replicas": room.get(node["name"], 0)} for node in cluster["nodes"]
    ]
    return ("node", "zone", "replicas"), _with_zones(rows, cluster)


def _steps(report: Fields, _: Fields) -> Table:
    return ("old", "new", "available", "pending"), report["steps"]


def _evicted(report: Fields, _: Fields) -> Table:
    rows = [{**pod, "domain": each["domain"]} for each in report["outages"] for pod in each["pods"]]
    return ("domain", *_POD, "former_node", "outcome", "message"), rows


def _breaches(report: Fields, _: Fields) -> Table:
    rows = [{**pod, **reason} for pod in report["pods"] for reason in pod["reasons"]]
    return (*_POD, "evicted_after", *_OBJECTION), rows


def _changes(report: Fields, _: Fields) -> Table:
    rows = [
        {"suggestion": number, **suggestion, **change}
        for number, suggestion in enumerate(report["suggestions"], 1)
        for change in suggestion["changes"]
    ]
    return ("suggestion", "action", "remove", "add", "detail", "recreate", "node", "feasible"), rows


_REPORT_TABLES: dict[type[Report], Callable[[Fields, Fields], Table]] = {
    karl.Explanation: _verdicts,
    karl.Placement: _placed,
    karl.Capacity: _room,
    karl.Rollout: _steps,
    karl.Drain: _evicted,
    karl.Violations: _breaches,
    karl.Suggestions: _changes,
}
