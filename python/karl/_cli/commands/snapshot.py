"""Saves a live cluster as a JSON List for --cluster, cut down to what karl reads. It has names,
labels and images, but no environment, arguments or unrelated annotations."""

from __future__ import annotations

import re
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from typing import IO

from karl import _live
from karl._bridge import PIECE_SIZE
from karl._cli import output, status
from karl._cli.errors import CommandError, tell
from karl._cli.own_files import OwnFile
from karl._cli.parser import Parser
from karl._cli.progress import Progress
from karl._live import snapshot

_FILE = OwnFile(
    "snapshot", re.compile(re.escape(snapshot.HEAD)), "give a new name, such as snapshot.json"
)


def configure(parser: Parser) -> None:
    parser.add_operands("FILE", "where to save it, or - for standard output (the default)")
    parser.add_argument("--kubeconfig", metavar="FILE", help="default: kubectl's")
    parser.add_argument("--context", metavar="NAME", help="default: the current one")
    parser.add_argument("--live", action="store_true", help="implied")


def run(arguments: Namespace) -> int:
    path, *others = arguments.operands or ["-"]
    if others:
        raise CommandError("usage", "a snapshot is saved in one file", 'see "karl snapshot --help"')
    if path != "-":
        _FILE.check(path)
    with ExitStack() as cleanup:
        try:
            # So that a failure, or a list that expires, leaves no part of a snapshot behind.
            spool = cleanup.enter_context(tempfile.TemporaryFile())
            connection = _live.connect(arguments.kubeconfig, arguments.context)
            missed_kinds = _live.read(connection, partial(_fill, spool))
        except OSError as cause:
            raise CommandError("cannot-read", str(cause)) from cause
        pieces = iter(partial(spool.read, PIECE_SIZE), b"")
        if path == "-":
            for piece in pieces:
                output.write(piece)
        else:
            _FILE.save(path, pieces)
    if missed_kinds:
        tell(f"note[unlisted-kind]: could not list {', '.join(missed_kinds)}\n")
    return status.OK


def _fill(spool: IO[bytes], listing: _live.Listing) -> list[str]:
    """Leaves the snapshot ready to be read, and gives the kinds that it lacks."""
    spool.seek(0)
    with Progress() as progress:
        for piece in snapshot.pieces(listing):
            spool.write(piece)
            progress("load", spool.tell(), 0)
    spool.truncate()
    spool.seek(0)
    return listing.missed_kinds
