"""Changes the placement of one workload in each file, and leaves every other byte as it is.
With a policy, which has FOR lines, or with a folder, it changes every workload that matches.
The first operand is the rules, unless --target-affinity or --convertor-affinity gives them."""

from __future__ import annotations

import sys
from argparse import Namespace

from karl import KarlError, _core
from karl._cli import edits, inputs, options, output, status, terminal
from karl._cli.edits import Step
from karl._cli.errors import CommandError, report, tell
from karl._cli.inputs import Input
from karl._cli.parser import Parser
from karl._cli.repository import Repository, is_folder

_PLAN_PLACES = ("target", "convertor")
_EXAMPLE = 'try karl apply "AVOID pods(self) on node" web.yaml'


def configure(parser: Parser) -> None:
    parser.usage = "karl apply [OPTION...] RULES [FILE|FOLDER...]"
    parser.add_operands(
        "RULES FILE",
        "quoted rules or a .karl file; then manifests or folders, by default standard input",
    )
    parser.add_argument(
        "-f", "--filename", action="append", default=[], metavar="FILE", help="one more manifest"
    )
    options.add_mode(parser)
    parser.add_argument("-n", "--namespace", metavar="NAME", help=options.NAMESPACE_HELP)
    options.add_choice(parser)
    options.add_labels(parser)
    options.add_match_labels(parser)
    for place in _PLAN_PLACES:
        summary = f"replace the whole {place}Affinity of a Forklift Plan"
        parser.add_argument(f"--{place}-affinity", action="append", metavar="RULES", help=summary)
    result = parser.add_mutually_exclusive_group()
    result.add_argument(
        "-i", "--in-place", action="store_true", help="rewrite the files; after any error, none"
    )
    result.add_argument(
        "--check", action="store_true", help="list the files that would change; exit 1 if any"
    )
    result.add_argument("--patch", choices=["json", "merge"], help="print the edit as a patch")
    parser.add_argument("--diff", action="store_true", help="print the edit as a unified diff")


def run(arguments: Namespace) -> int:
    wanted, files = _sort_operands(arguments)
    _check_usage(arguments, [operand for rules, _ in wanted for operand in rules], files)
    shared = {
        "name": arguments.name,
        "namespace": arguments.namespace,
        "labels": options.read_labels(arguments.labels),
        "match_labels": arguments.match_labels,
    }
    steps = [Step(_read_rules(rules), shared | own) for rules, own in wanted]
    is_printed = not (arguments.in_place or arguments.check or arguments.diff or arguments.patch)
    # Files of different encodings can't share a stream, and a terminal shows only UTF-8.
    as_saved = not is_printed or (len(files) <= 1 and not terminal.is_terminal(sys.stdout))
    is_piped = files in ([], [inputs.STDIN])
    if any(map(is_folder, files)) or (_is_policy(steps) and not (is_piped or arguments.patch)):
        return _edit_every_workload(Repository(files), steps[0], arguments, as_saved=as_saved)
    sources = inputs.read_manifests(files)
    if is_piped and not sources[0].content.strip():
        hint = "did the command before the pipe fail?"
        raise CommandError("not-found", "standard input is empty", hint)
    results = _edit_each(sources, steps, as_saved=as_saved, has_name=arguments.name is not None)
    if not results:
        return status.BAD_INPUT
    if arguments.patch:
        _print_patch(list(results), steps, arguments.patch)
    elif is_printed:
        _print_manifests([results.get(each) or inputs.as_utf8(each.content) for each in sources])
    else:
        changes = {source: new for source, new in results.items() if new != source.content}
        _deliver(changes, arguments)
    return status.OK


def _is_policy(steps: list[Step]) -> bool:
    texts = _core.parse(steps[0].rules, False)
    return "only_affinity" not in steps[0].options and any(x.startswith("FOR ") for x in texts)


def _edit_every_workload(
    repository: Repository, step: Step, arguments: Namespace, *, as_saved: bool
) -> int:
    changes = repository.edited(step, as_saved=as_saved)
    if repository.errors:
        return max(map(report, repository.errors))
    tell(repository.summary(len(changes)))
    if arguments.in_place or arguments.check or arguments.diff:
        _deliver(changes, arguments)
    else:
        shown = bytes if as_saved else inputs.as_utf8
        _print_manifests([changes.get(each) or shown(each.content) for each in repository.files])
    return status.OK


def _sort_operands(
    arguments: Namespace,
) -> tuple[list[tuple[list[str], dict[str, object]]], list[str]]:
    """The rule operands and own options of each step, and the manifests."""
    operands: list[str] = arguments.operands
    wanted: list[tuple[list[str], dict[str, object]]] = [
        (rules, {"at": place, "mode": "replace", "only_affinity": True})
        for place in _PLAN_PLACES
        if (rules := getattr(arguments, f"{place}_affinity"))
    ]
    if wanted:
        if arguments.mode or arguments.at is not None:
            message = "--target-affinity and --convertor-affinity take no --mode or --at"
            raise CommandError("usage", message, "give the rules as an operand instead")
        return wanted, operands + arguments.filename
    if not operands or _names_manifest(operands[0]):
        raise CommandError("usage", "the first operand must be the rules", _EXAMPLE)
    own = {"at": arguments.at, "mode": arguments.mode}
    return [(operands[:1], own)], operands[1:] + arguments.filename


def _names_manifest(operand: str) -> bool:
    return operand.endswith(inputs.MANIFEST_SUFFIXES) and not inputs.is_rule_text(operand)


def _check_usage(arguments: Namespace, rules: list[str], files: list[str]) -> None:
    inputs.check_one_stdin(rules + (files or [inputs.STDIN]))
    if arguments.in_place and (not files or inputs.STDIN in files):
        raise CommandError("usage", "--in-place takes files, not standard input")
    if any(map(is_folder, files)):
        if arguments.target_affinity or arguments.convertor_affinity:
            raise CommandError("usage", "--target-affinity and --convertor-affinity take no folder")
        if not (arguments.in_place or arguments.check or arguments.diff) or arguments.patch:
            raise CommandError("usage", "a folder needs --diff, --check or --in-place")
    if arguments.diff and arguments.patch:
        raise CommandError("usage", "--diff and --patch can't be used together")


def _read_rules(operands: list[str]) -> list[Input]:
    """Checks them too, so that a mistake is reported once, and before waiting for input."""
    rules = inputs.read_rules(operands)
    # A script whose $RULES is unset must not seem to have worked.
    if not _core.parse(rules, False):
        raise CommandError("usage", "no rule given", _EXAMPLE)
    return rules


def _edit_each(
    sources: list[Input], steps: list[Step], *, as_saved: bool, has_name: bool
) -> dict[Input, bytes]:
    """The new content of each file that holds the workload; after reporting errors, of none."""
    results, errors = {}, []
    for source in sources:
        try:
            results[source] = edits.edited(source, steps, as_saved=as_saved).content
        except KarlError as error:
            errors.append(error)
    if has_name and results:
        errors = [error for error in errors if error.code != "not-found"]
    for each in errors:
        report(each)
    return {} if errors else results


def _print_manifests(texts: list[bytes]) -> None:
    if len(texts) > 1:
        # Before the first too, or kubectl would take a stream that opens with JSON for JSON.
        texts = [b"---\n" * (not text.startswith(b"---")) + text for text in texts]
        texts = [text if text.endswith(b"\n") else text + b"\n" for text in texts]
    output.write(b"".join(texts))


def _print_patch(sources: list[Input], steps: list[Step], format: str) -> None:
    if len(sources) > 1:
        message = f"a patch is for one object, and {len(sources)} files hold one"
        raise CommandError("ambiguous", message, "give one file")
    output.write_json(edits.patch(sources[0], steps, format))


def _deliver(changes: dict[Input, bytes], arguments: Namespace) -> None:
    if arguments.in_place:
        from karl._cli.in_place import Edit, rewrite

        rewrite(Edit(each.path, each.content, new) for each, new in changes.items() if each.path)
    for source, new in changes.items():
        name = terminal.printable(source.name or "")
        if arguments.diff:
            from karl._cli import diff

            output.write(diff.unified(name, source.content, new))
        elif arguments.check:
            output.write(f"{name}\n")
    if arguments.check and changes:
        message = "1 file" if len(changes) == 1 else f"{len(changes)} files"
        hint = "--diff shows the edit, and --in-place makes it"
        raise CommandError("would-change", f"{message} would change", hint)
