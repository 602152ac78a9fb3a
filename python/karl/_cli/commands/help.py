"""Prints the reference card of the language, or the options of a command."""

import textwrap
from argparse import Namespace

from karl._cli import commands, output, program, status
from karl._cli.errors import CommandError
from karl._cli.parser import Parser

# With the lines that run() adds, this fits a terminal of 80 by 24.
_CARD = """\
HARD     SOFT     One rule a line, or ";" between them. "#" starts a comment.
REQUIRE  PREFER   pods(app=db) on zone       run beside these pods
AVOID    REPEL    pods(app=web) on node      run away from these pods
REQUIRE  PREFER   nodes(disk=ssd)            run on these nodes
AVOID    REPEL    nodes(has spot)            stay off these nodes
SPREAD   BALANCE  pods(self) on zone         keep these pods even
REQUIRE           nodes(a=1) or nodes(b=2)   run on either kind of node
SELECT            nodes(disk=ssd)            set nodeSelector
TOLERATE          taints(k=v:NoSchedule)     also taints(k), taints(*)

Selectors  k=v   k in [a,b]   k not in [a,b]   has k   not has k   ("," is and)
  pods     self (the pod's own labels)   * (all)   none
  nodes    k > 8   k < 8   @name=n1   @name in [n1,n2]   none
Topology   node   zone   region   rack   example.com/key   "key"
Options    weight=1..100 (PREFER, REPEL)   seconds=N (TOLERATE, NoExecute)
  pods     namespaces=[a,b]   namespaceSelector=(k=v)
           matchLabelKeys=[k]   mismatchLabelKeys=[k]
  spread   maxSkew=N   minDomains=N (SPREAD)   matchLabelKeys=[k]
           nodeAffinityPolicy=Honor|Ignore   nodeTaintsPolicy=Honor|Ignore
Policy     FOR workloads(k=v, @kind=Job, @namespace=a, @name=b, @replicas > 1)
"""

_OVERVIEW = """\
usage: karl COMMAND [OPTION...] [RULES...] [FILE...]
       karl [-format yaml|json] [-pretty] RULES...
       karl --version

Kubernetes pod placement, one line a rule:
  karl compile "AVOID pods(app=web) on node"

commands:
{commands}

RULES is a quoted rule, a file, or - for standard input. Without a command,
karl prints only the affinity, with matchLabels, as the Go karl does.
"karl help" sums up the language, and "karl help COMMAND" lists the options.
"""


def configure(parser: Parser) -> None:
    parser.add_operands("COMMAND", ", ".join(commands.SUMMARIES))


def run(arguments: Namespace) -> int:
    if not arguments.operands:
        names = f'{" ".join(commands.SUMMARIES)}; "{program.name()} help COMMAND" says more'
        lines = textwrap.fill(names, 80, initial_indent="Commands   ", subsequent_indent=" " * 11)
        output.write(f"{_CARD}\n{lines}\n")
        return status.OK
    name, *others = arguments.operands
    if len(others) > (name == "whatif"):
        raise CommandError("usage", "help takes one command")
    if name not in commands.SUMMARIES:
        raise commands.unknown(name)
    return commands.run(name, [*others, "--help"])


def overview() -> str:
    """What `karl --help` prints."""
    lines = (f"  {name:<11}{summary}" for name, summary in commands.SUMMARIES.items())
    return _OVERVIEW.format(commands="\n".join(lines))
