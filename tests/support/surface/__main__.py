"""Writes additions into the snapshot. It refuses a break."""

import sys

from . import SNAPSHOT, breaks, current, dump, load

now = current()
if broken := breaks(load(SNAPSHOT.read_text(encoding="utf-8")), now):
    sys.exit(broken)
SNAPSHOT.write_text(dump(now), encoding="utf-8")
