"""The command's name, as the user typed it."""

from __future__ import annotations

import os
import re
import sys

# Where karl's own help and hints show a command line.
_COMMAND_LINE = r'(?:^(?:usage:)? +|"|try )karl(?= [a-z]| -| "| COMMAND| \[)'


def name() -> str:
    """kubectl runs `kubectl karl` as the program kubectl-karl."""
    is_plugin = os.path.basename(sys.argv[0]).startswith("kubectl-karl")
    return "kubectl karl" if is_plugin else "karl"


def as_typed(text: str) -> str:
    """Help or a hint, with its command lines ready to type."""
    typed = name()
    return re.sub(_COMMAND_LINE, lambda found: found[0][: -len("karl")] + typed, text, flags=re.M)
