"""The command's own errors, and how these and the core's are shown."""

from __future__ import annotations

import sys

from karl._cli import status, streams, terminal
from karl._errors import KarlError


class CommandError(Exception):
    """A fault outside the rules. Like a `KarlError`, it has a code and is safe to print."""

    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        lines = [message, f"hint: {hint}"] if hint else [message]
        super().__init__("\n".join(map(terminal.printable, lines)))
        self.code = code


def cannot_read(name: str, cause: OSError, hint: str | None = None) -> CommandError:
    return CommandError("cannot-read", f"{name}: {cause.strerror}", hint)


def cannot_write(name: str, cause: OSError, hint: str | None = None) -> CommandError:
    return CommandError("cannot-write", f"{name}: {cause.strerror}", hint)


def report(error: KarlError | CommandError) -> int:
    """Shows the error on standard error, and gives the exit status that it calls for."""
    from contextlib import suppress

    label = f"error[{error.code}]:"
    first, *rest = str(error).split("\n")
    if terminal.takes_colour(sys.stderr):
        label = terminal.paint(label, terminal.RED)
        first = terminal.paint(first, terminal.BOLD)
        rest = [_paint_detail(line) for line in rest]
    text = "\n".join([f"{label} {first}", *rest, ""])
    # If this fails there is nowhere left to say so, and the exit status still tells.
    with suppress(OSError):
        streams.write(sys.stderr, text.encode())
    return status.of_error(error.code)


def _paint_detail(line: str) -> str:
    if line.startswith("hint:"):
        return terminal.paint("hint:", terminal.CYAN) + line.removeprefix("hint:")
    is_caret = set(line.strip()) == {"^"}
    return terminal.paint(line, terminal.RED) if is_caret else line
