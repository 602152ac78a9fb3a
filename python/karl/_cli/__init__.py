"""The `karl` command: picks a subcommand, and turns whatever goes wrong into a message."""

from __future__ import annotations

import sys

from karl._cli import commands, status
from karl._cli.errors import CommandError, report, report_bug
from karl._errors import KarlError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command line, and gives its exit status."""
    try:
        return _run_and_report(sys.argv[1:] if argv is None else list(argv))
    except KeyboardInterrupt:
        return status.INTERRUPTED


def _run_and_report(argv: list[str]) -> int:
    try:
        return _run(argv)
    except SystemExit:  # how argparse ends after --help
        return status.OK
    except BrokenPipeError:
        return status.CLOSED_PIPE
    except (KarlError, CommandError) as error:
        return report(error)
    except MemoryError:
        return report(CommandError("out-of-memory", "out of memory"))
    except Exception as error:
        return report_bug(error)


def _run(argv: list[str]) -> int:
    if argv and argv[0] in commands.SUMMARIES:
        return commands.run(argv[0], argv[1:])
    from karl._cli import classic

    return classic.run(argv or ["--help"])
