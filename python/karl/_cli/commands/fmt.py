"""Prints rules in canonical form, with their comments. Each input is formatted on its own."""

from argparse import Namespace

from karl import KarlError, _core
from karl._cli import inputs, options, output, status, terminal
from karl._cli.errors import CommandError, report
from karl._cli.inputs import Input
from karl._cli.parser import Parser


def configure(parser: Parser) -> None:
    options.add_rules(parser)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check", action="store_true", help="list the inputs that would change; exit 1 if any"
    )
    mode.add_argument(
        "-i", "--in-place", action="store_true", help="rewrite the files; after any error, none"
    )


def run(arguments: Namespace) -> int:
    if arguments.in_place:
        _require_files(arguments.operands)
    sources = inputs.read_rules(arguments.operands)
    formatted = _format_each(sources, as_saved=arguments.check or arguments.in_place)
    if arguments.check:
        _check(formatted)
    if len(formatted) < len(sources):
        return status.BAD_INPUT
    if arguments.in_place:
        _rewrite(formatted)
    elif not arguments.check:
        output.write(b"".join(formatted.values()))
    return status.OK


def _require_files(operands: list[str]) -> None:
    if not operands or inputs.STDIN in operands or any(map(inputs.is_rule_text, operands)):
        raise CommandError("usage", "--in-place takes files, not rule text or standard input")


def _format_each(sources: list[Input], *, as_saved: bool) -> dict[Input, bytes]:
    """Reports each bad input and leaves it out, so that one run shows them all."""
    formatted = {}
    for source in sources:
        try:
            formatted[source] = _core.format(source, False, as_saved)
        except KarlError as error:
            report(error)
    return formatted


def _check(formatted: dict[Input, bytes]) -> None:
    untidy = [source for source, text in formatted.items() if not _is_tidy(source, text)]
    for source in untidy:
        name = source.name or source.content.decode(errors="surrogateescape")
        output.write(terminal.printable(name) + "\n")
    if untidy:
        message = "1 input is" if len(untidy) == 1 else f"{len(untidy)} inputs are"
        hint = '"karl fmt" prints the canonical form, and with -i saves it'
        raise CommandError("not-formatted", f"{message} not in canonical form", hint)


def _is_tidy(source: Input, text: bytes) -> bool:
    # Unlike a file, an argument needs no final line break.
    return source.content == text or (source.name is None and source.content + b"\n" == text)


def _rewrite(formatted: dict[Input, bytes]) -> None:
    from karl._cli.in_place import Edit, rewrite

    rewrite(Edit(each.path, each.content, text) for each, text in formatted.items() if each.path)
