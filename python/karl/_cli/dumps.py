"""Tells which of the files after `--cluster DUMP` are more dumps, and which are operands.

Their place can't say: `--cluster dump/*.json web.yaml` and `--cluster all.json web.yaml db.yaml`
have one shape. So their content does, and where it leaves a doubt the command line is refused.
"""

from __future__ import annotations

import codecs
import os
import re
import stat
from argparse import Namespace
from contextlib import suppress
from enum import Enum, auto
from itertools import takewhile
from pathlib import Path

from karl import KarlError, _core
from karl._cli import inputs
from karl._cli.errors import CommandError


class _Content(Enum):
    DUMP = auto()
    LISTED = auto()  # a dump of controllers, which lint and place can take for manifests too
    NO_WORKLOAD = auto()  # written by hand, with nothing to place or check
    UNCLEAR = auto()  # a workload saved from a cluster, or a pipe, which can be read only once
    MANIFEST = auto()  # or rules


_HEAD_SIZE = 1 << 16
_TABLE = re.compile(r"\A\s*NAME(SPACE)?\s+[A-Z]")
_CLUSTER_KIND = re.compile(r"""\bkind"?:\s*["']?(Node(List)?|KubeSchedulerConfiguration)["'\s,}]""")
_KIND = re.compile(r'\bkind"?:')
_LIST = re.compile(r'^items:|\A\s*\[|\A\s*\{([^{}\[\]]|\{[^{}]*\})*"items"\s*:', re.MULTILINE)
_TEMPLATE = re.compile(r'\btemplate"?:')
# Fields that the API server and the scheduler fill in.
_FROM_CLUSTER = re.compile(r"""\b(uid|resourceVersion|nodeName|phase)"?:\s*["']?\w""")


def take_from_operands(arguments: Namespace, words: list[str], *, takes_manifests: bool) -> None:
    """Moves the further dumps from `operands` to `cluster`, in the order of the command line."""
    given, arguments.cluster = iter(arguments.cluster), []
    for at, word in enumerate(words):
        if word.partition("=")[0] == "--cluster":
            arguments.cluster.append(next(given))
        if word == "--cluster":
            run = list(takewhile(lambda each: not each.startswith("-"), words[at + 2 :]))
            paths = list(takewhile(os.path.exists, run))
            has_input = not takes_manifests or len(arguments.operands) > len(paths)
            # A dump that is named again is to be linted, as when pre-commit adds the files.
            paths = [each for each in paths if each not in arguments.cluster]
            for path in _dumps_among(paths, has_input=has_input, takes_manifests=takes_manifests):
                arguments.operands.remove(path)
                arguments.cluster.append(path)


def _dumps_among(paths: list[str], *, has_input: bool, takes_manifests: bool) -> list[str]:
    """The dumps come first. `has_input` is whether the command could do without these paths."""
    contents = list(map(_content_of, paths))
    if contents == [_Content.LISTED] and not has_input:
        if is_stdin_redirected():
            raise _unclear(paths[0])
        return []
    dumps = [at for at, each in enumerate(contents) if each in (_Content.DUMP, _Content.LISTED)]
    if not dumps and not has_input:
        return []
    end = contents.index(_Content.MANIFEST) if _Content.MANIFEST in contents else len(paths)
    after_dumps = dumps[-1] + 1 if dumps else 0
    if end < after_dumps:
        raise _unclear(paths[end])
    if takes_manifests and _Content.UNCLEAR in contents[after_dumps:end]:
        raise _unclear(paths[contents.index(_Content.UNCLEAR, after_dumps)])
    return paths[:end]


def _unclear(path: str) -> CommandError:
    message = f"can't tell whether {path} is part of the cluster or an input"
    hint = 'put "--cluster" before each dump, or "--" before the inputs'
    return CommandError("usage", message, hint)


def is_stdin_redirected() -> bool:
    return not stat.S_ISCHR(os.fstat(0).st_mode)


def _content_of(path: str) -> _Content:
    try:
        if os.path.isdir(path):
            return _content_of_folder(Path(path))
        return _content_of_file(Path(path)) if os.path.isfile(path) else _Content.UNCLEAR
    except (OSError, KarlError):
        return _Content.MANIFEST  # reading it as one will say what is wrong


def _content_of_folder(folder: Path) -> _Content:
    found = set()
    for path in folder.rglob("*"):
        if path.suffix in inputs.FILE_SUFFIXES and path.is_file():
            with suppress(KarlError):  # both kinds of folder hold other data too
                found.add(_content_of_file(path))
            if _Content.MANIFEST in found:
                return _Content.MANIFEST
    return _Content.DUMP if _Content.DUMP in found else _Content.UNCLEAR


def _content_of_file(path: Path) -> _Content:
    if path.suffix == ".karl":
        return _Content.MANIFEST
    with path.open("rb") as file:
        start = file.read(_HEAD_SIZE)
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = start.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    if _TABLE.search(head) or _CLUSTER_KIND.search(head):
        return _Content.DUMP
    is_from_cluster, is_list = _FROM_CLUSTER.search(head), _LIST.search(head)
    if is_from_cluster and is_list:
        return _Content.LISTED if _TEMPLATE.search(head) else _Content.DUMP
    if _core.workloads(path, {}):
        return _Content.UNCLEAR if is_from_cluster else _Content.MANIFEST
    if is_from_cluster or is_list:
        return _Content.DUMP
    return _Content.NO_WORKLOAD if _KIND.search(head) else _Content.UNCLEAR
