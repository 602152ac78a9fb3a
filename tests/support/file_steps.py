"""Steps in just before one of the file operations of rewriting in place.

`python -m support.file_steps N ARGUMENT...` runs karl, and kills it at the Nth.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from karl._cli import in_place, main

OPERATIONS = {"open", "write", "flush", "fchown", "fchmod", "fsync", "replace", "unlink"}


@contextmanager
def at_step(number: int, act: Callable[[], object]) -> Iterator[list[str]]:
    """Counts from 0, and gives the names of the operations so far. `act` may raise."""
    steps: list[str] = []

    def watch(frame: Any, event: str, function: Any) -> None:
        is_ours = frame.f_code.co_filename == in_place.__file__
        if event == "c_call" and is_ours and function.__name__ in OPERATIONS:
            steps.append(function.__name__)
            if len(steps) == number + 1:
                act()

    sys.setprofile(watch)
    try:
        yield steps
    finally:
        sys.setprofile(None)


if __name__ == "__main__":
    with at_step(int(sys.argv[1]), lambda: os.kill(os.getpid(), signal.SIGKILL)):
        sys.exit(main(sys.argv[2:]))
