"""Exit statuses. Scripts depend on them, so they never change."""

OK = 0
BAD_INPUT = 1  # or a check that failed
CANNOT_RUN = 2  # the command line, a file or the machine is at fault
# What a shell reports after SIGINT and after SIGPIPE.
INTERRUPTED = 130
CLOSED_PIPE = 141
