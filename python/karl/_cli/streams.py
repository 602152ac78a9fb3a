"""The standard streams as bytes, so that the locale plays no part.

Each is made blocking first: some parents, such as Node.js, share a pipe that is not, and a read
from it would end early.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

STDOUT = 1
STDERR = 2


def stdin() -> BinaryIO:
    os.set_blocking(0, True)
    return sys.stdin.buffer


def write(descriptor: int, content: bytes) -> None:
    """Leaves nothing in a buffer, so a failure shows here and not as the interpreter exits."""
    os.set_blocking(descriptor, True)
    with open(descriptor, "wb", closefd=False) as stream:
        stream.write(content)
