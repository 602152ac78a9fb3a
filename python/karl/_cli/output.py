"""Results, on standard output."""

from __future__ import annotations

import sys

from karl._cli import streams, terminal
from karl._cli.errors import cannot_write


def write(result: str | bytes) -> None:
    """A file or a pipe gets the exact bytes. A terminal is shown any control codes among them."""
    content = result.encode() if isinstance(result, str) else result
    if terminal.is_terminal(sys.stdout):
        text = content.decode(errors="surrogateescape").replace("\r\n", "\n")
        content = terminal.printable(text, keep="\t\n").encode()
    _write(content)


def write_styled(result: str) -> None:
    """For text whose only control codes are karl's own."""
    _write(result.encode())


def _write(content: bytes) -> None:
    try:
        streams.write(streams.STDOUT, content)
    except BrokenPipeError:
        raise
    except OSError as cause:
        raise cannot_write("<stdout>", cause) from cause


def write_json(value: object) -> None:
    import json

    write(json.dumps(value, indent=2) + "\n")
