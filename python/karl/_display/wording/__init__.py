"""Words each report once, from its fields and the overview of its cluster.

A report has the module of its class's name, in lower case, with two functions of those two:
`describe` yields its blocks, the headline first, and `tabulate` gives its DataFrame's columns and
rows. The columns are promised; docs/jupyter.md lists them. The headline gives the answer as far as
karl can see: if that is not certain, `certainty` says so.
"""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

import karl
from karl._display.document import Block, Fields, Items
from karl._display.overview import Overview
from karl._display.wording import certainty, language
from karl._display.wording.parts import Frame
from karl._lint import FIELDS
from karl._reports import Report


def describe(subject: object, color_by: str | None = None) -> Iterable[Block]:
    match subject:
        case karl.Rule():
            return [language.rules([str(subject)])]
        case karl.Rules():
            return [language.rules(list(map(str, subject)))]
        case karl.Finding():
            return [Items([language.finding(subject.to_dict())])]
        case list():
            return language.findings([finding.to_dict() for finding in subject])
    module, report, cluster = _look_up(subject, color_by)
    return certainty.with_notes(list(module.describe(report, cluster)), report["notes"])


def tabulate(subject: object) -> Frame:
    if isinstance(subject, list):
        return FIELDS, [finding.to_dict() for finding in subject]
    module, report, cluster = _look_up(subject)
    frame: Frame = module.tabulate(report, cluster)
    return frame


def _look_up(subject: object, color_by: str | None = None) -> tuple[ModuleType, Fields, Overview]:
    if isinstance(subject, karl.Cluster):
        cluster = Overview(subject, color_by)
        return import_module(f"{__name__}.cluster"), {"notes": cluster.notes}, cluster
    if isinstance(subject, Report):
        module = import_module(f"{__name__}.{type(subject).__name__.lower()}")
        before = None if subject._asked is subject.cluster else Overview(subject._asked)
        return module, subject.to_dict(), Overview(subject.cluster, color_by, before)
    raise TypeError(f"karl can't draw a {type(subject).__name__}")
