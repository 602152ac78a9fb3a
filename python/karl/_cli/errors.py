"""The command's own errors, and how these and the core's are shown."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from karl._cli import program, status, streams, terminal
from karl._errors import KarlError


class CommandError(Exception):
    """A fault outside the rules. Like a `KarlError`, it has a code and is safe to print."""

    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        lines = [message, f"hint: {program.as_typed(hint)}"] if hint else [message]
        super().__init__("\n".join(map(terminal.printable, lines)))
        self.code = code


def cannot_read(name: str, cause: OSError, hint: str | None = None) -> CommandError:
    if isinstance(cause, IsADirectoryError):
        hint = "name the files in it; only apply, diff, lint and --cluster take a folder"
    return CommandError("cannot-read", f"{name}: {cause.strerror}", hint)


def cannot_write(name: str, cause: OSError, hint: str | None = None) -> CommandError:
    return CommandError("cannot-write", f"{name}: {cause.strerror}", hint)


def text_of(error: KarlError | CommandError) -> str:
    """With arguments spelt as the command's options."""
    return getattr(error, "_command_text", None) or str(error)


def report(error: KarlError | CommandError) -> int:
    """Shows the error on standard error, and gives the exit status that it calls for."""
    label = f"error[{error.code}]:"
    first, *rest = text_of(error).split("\n")
    if terminal.takes_colour(sys.stderr):
        label = terminal.paint(label, terminal.RED)
        first = terminal.paint(first, terminal.BOLD)
        rest = [_paint_detail(line) for line in rest]
    tell("\n".join([f"{label} {first}", *rest, ""]))
    return status.of_error(error.code)


def report_bug(error: Exception) -> int:
    """Shows the type and the place, but never the text, which could quote a credential."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    if sys.flags.dev_mode:
        tell(terminal.printable("".join(frames.format()), keep="\n"))
    place = f"{os.path.basename(frames[-1].filename)}, line {frames[-1].lineno}"
    hint = "this is a bug in karl; PYTHONDEVMODE=1 shows the calls that led there"
    return report(CommandError("internal", f"{type(error).__name__} in {place}", hint))


def tell(text: str) -> None:
    """Writes to standard error. If that fails, there is nowhere left to say so."""
    with suppress(OSError):
        streams.write(streams.STDERR, text.encode())


def _paint_detail(line: str) -> str:
    if line.startswith("hint:"):
        return terminal.paint("hint:", terminal.CYAN) + line.removeprefix("hint:")
    is_caret = set(line.strip()) == {"^"}
    return terminal.paint(line, terminal.RED) if is_caret else line
