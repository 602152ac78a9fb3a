"""What karl's plugin for Helm 4 runs: applies a policy to each workload on standard input.
Helm hides standard error, so an error comes out as YAML that Helm refuses, and quotes."""

from __future__ import annotations

import json
from argparse import Namespace

from karl import KarlError
from karl._cli import commands, inputs, options, output, rendered, status
from karl._cli.errors import CommandError, report, text_of
from karl._cli.parser import Parser


def configure(parser: Parser) -> None:
    parser.add_operands("POLICY", "a .karl file, or quoted rules")
    options.add_mode(parser)
    parser.add_argument(
        "-n", "--namespace", metavar="NAME", help="the release's, for workloads that name none"
    )
    options.add_match_labels(parser)


def dispatch(argv: list[str]) -> int:
    """Reads the command line too, so that a mistake there is seen."""
    try:
        return run(commands.parser_of("postrender").read(argv))
    except (KarlError, CommandError) as error:
        report(error)
        output.write(_refused_document(f"\n\nkarl: error[{error.code}]: {text_of(error)}\n\n"))
        # After any other status, Helm would not read the document.
        return status.OK


def run(arguments: Namespace) -> int:
    if not arguments.operands:
        raise CommandError("usage", "no policy given", "add --post-renderer-args policy.karl")
    inputs.check_one_stdin([*arguments.operands, inputs.STDIN])
    policy = inputs.read_rules(arguments.operands)
    (manifests,) = inputs.read_manifests([])
    manifests.name = "<rendered chart>"
    settings = {name: getattr(arguments, name) for name in ("mode", "namespace", "match_labels")}
    hint = "add --post-renderer-args=--namespace=NAME; Helm does not pass on its own"
    output.write(rendered.edited(manifests, policy, settings, hint).content)
    return status.OK


def _refused_document(message: str) -> str:
    """No YAML reader can take this text for an integer, and Helm's says so by quoting it."""
    return f"error: !!int {json.dumps(message, ensure_ascii=False)}\n"
