"""Prints the placement of each workload as rules. Several are printed under a comment each."""

from __future__ import annotations

from argparse import Namespace

from karl import KarlError, Workload, _core
from karl._cli import inputs, options, output, status, terminal
from karl._cli.errors import report
from karl._cli.parser import Parser
from karl._errors import error_fields


def configure(parser: Parser) -> None:
    parser.add_operands("FILE", "YAML or JSON, or - for standard input (the default)")
    options.add_choice(parser)
    parser.add_argument(
        "-o", "--output", choices=["karl", "json"], default="karl", help="default: karl"
    )


def run(arguments: Namespace) -> int:
    sources = inputs.read_manifests(arguments.operands)
    choice = {"name": arguments.name, "at": arguments.at}
    found: list[Workload] = []
    errors: list[KarlError] = []
    for source in sources:
        try:
            found += map(Workload._of, _core.workloads(source, choice))
        except KarlError as error:
            if error.code != "not-found":
                errors.append(error)
    if not found and not errors:
        # This fails, and says what there is to choose in all the files.
        _core.decompile(sources, choice)
    if arguments.output == "json":
        output.write_json(list(map(_as_json, found)))
    else:
        output.write(_as_karl(found, names_files=len(sources) > 1))
    errors += filter(None, (workload.error for workload in found))
    for each in errors:
        report(each)
    return status.BAD_INPUT if errors else status.OK


def _as_karl(found: list[Workload], *, names_files: bool) -> str:
    paragraphs = []
    for workload in found:
        if workload.error:
            continue
        lines = list(map(str, workload.rules))
        if len(found) > 1 or names_files:
            title = _title(workload, names_files) + ("" if lines else ": no placement")
            lines.insert(0, f"# {terminal.printable(title)}")
        paragraphs.append("".join(f"{line}\n" for line in lines))
    return "\n".join(paragraphs)


def _title(workload: Workload, names_file: bool) -> str:
    """As --name and --at would choose it."""
    namespace = workload.namespace if workload.kind else None
    title = "/".join(filter(None, [namespace, workload.kind, workload.name])) or "a fragment"
    if not _is_usual_place(workload.at):
        title += f" at {workload.at}"
    return f"{workload.file}: {title}" if names_file else title


def _is_usual_place(at: str) -> bool:
    return at in ("", "/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec")


def _as_json(workload: Workload) -> dict[str, object]:
    error = workload.error
    return {
        "file": workload.file,
        "kind": workload.kind,
        "namespace": workload.namespace,
        "name": workload.name,
        "at": workload.at,
        "labels": workload.labels,
        "rules": None if error else list(map(str, workload.rules)),
        "error": error_fields(error) if error else None,
    }
