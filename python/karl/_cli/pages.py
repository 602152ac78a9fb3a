"""Saves a report as a web page."""

import re

from karl._cli.own_files import OwnFile

_PAGE = OwnFile(
    "page",
    # Those of the first release begin so too.
    re.compile(rb"<!DOCTYPE html>\n<html[^>]*><head>(<meta [^>]*>)*<title>karl: "),
    "--html takes the name of the page to write: give a new one, such as report.html",
)


def check(path: str, inputs: list[str]) -> None:
    _PAGE.check(path, inputs)


def save(path: str, page: str) -> None:
    _PAGE.save(path, [page.encode()])
