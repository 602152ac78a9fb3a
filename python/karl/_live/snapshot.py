"""A live cluster as a JSON List, with one item a line. The core decides what is kept of each."""

from __future__ import annotations

import json
from collections.abc import Iterator

from karl import _core
from karl._live.listing import Listing

# How every snapshot begins. Its first item is the one that csrc/load/origin.h describes.
HEAD = (
    b'{"apiVersion":"v1","kind":"List","items":[\n'
    b'{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"karl-snapshot"},"data":'
)


def pieces(listing: Listing) -> Iterator[bytes]:
    origin = {
        "serverVersion": listing.server_version,
        "listedKinds": ",".join(listing.listed_kinds),
        "unlistedKinds": ",".join(listing.unlisted_kinds),
    }
    yield HEAD + json.dumps({key: text for key, text in origin.items() if text}).encode() + b"}"
    for kind, page in listing.pages():
        yield _core.cluster_snapshot(kind.kind, page)
    yield b"\n]}\n"
