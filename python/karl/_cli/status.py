"""Exit statuses. Scripts depend on them, so they never change."""

OK = 0
BAD_INPUT = 1  # or a check that failed
CANNOT_RUN = 2  # the command line, a file or the machine is at fault
# What a shell reports after SIGINT and after SIGPIPE.
INTERRUPTED = 130
CLOSED_PIPE = 141

_CODES_THAT_CANNOT_RUN = ("usage", "cannot-read", "cannot-write", "out-of-memory", "internal")


def of_error(code: str) -> int:
    return CANNOT_RUN if code in _CODES_THAT_CANNOT_RUN else BAD_INPUT
