"""Reports placement mistakes in manifests and rules. Exits with 1 if one reaches --fail-on."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections import Counter
from typing import Any

from karl import Cluster, Finding, _core
from karl._cli import clusters, folders, inputs, options, output, status, terminal
from karl._cli.errors import CommandError, report, tell
from karl._cli.parser import Parser
from karl._cli.progress import Progress

_LEVELS = ("error", "warning", "note")
# The errors of a file that may be no manifest at all. Here they are findings, and can be ignored.
_UNREADABLE = frozenset({"invalid-document", "not-a-manifest", "unrendered-template"})


def configure(parser: Parser) -> None:
    parser.add_operands(
        "INPUT", "a manifest, a .karl file, a folder, quoted rules, or - for standard input"
    )
    parser.add_argument(
        "-o",
        "--output",
        "--format",
        choices=["text", "json", "sarif"],
        default="text",
        help="default: text",
    )
    parser.add_argument(
        "--fail-on",
        choices=[*_LEVELS, "never"],
        default="warning",
        help="the lowest level that fails; default: warning",
    )
    parser.add_argument(
        "--ignore", action="append", metavar="CODE,...", help="codes to leave out; may be repeated"
    )
    parser.add_argument("--rules", action="append", help="rules to add to each workload first")
    parser.add_argument("--replicas", type=int, metavar="N", help="overrides each workload's count")
    parser.add_argument("-n", "--namespace", metavar="NAME", help=options.NAMESPACE_HELP)
    options.add_inventory(parser)
    options.add_labels(parser)
    options.add_choice(parser)
    options.add_threads(parser)
    clusters.add_options(parser)


def run(arguments: Namespace) -> int:
    if not arguments.operands and terminal.is_terminal(sys.stdin):
        raise CommandError("usage", "nothing to check", "give files or folders, or pipe one in")
    operands = arguments.operands or [inputs.STDIN]
    inputs.check_one_stdin(
        [*operands, *(arguments.rules or []), *arguments.cluster, arguments.inventory or ""]
    )
    ignored = ",".join(arguments.ignore or []).replace(",", " ").split()
    settings = {
        "rules": inputs.read_rules(arguments.rules) if arguments.rules else None,
        "labels": options.read_labels(arguments.labels),
        "replicas": arguments.replicas,
        "cluster": (cluster := clusters.read(arguments)),
        "inventory": inputs.read_inventory(arguments.inventory),
        "ignore": [code for code in ignored if code not in _UNREADABLE],
        "namespace": arguments.namespace,
        "name": arguments.name,
        "at": arguments.at,
        "threads": arguments.threads,
        "separately": True,
        "totals": True,
    }
    gathered = _Gathered(operands)
    with Progress() as progress:
        result = _core.lint(gathered.subjects, settings | {"progress": progress})
    findings = gathered.relevant(list(map(Finding._of, result["findings"])))
    findings = [each for each in findings if each.code not in ignored]
    if gathered.subjects or not gathered.errors:
        _write(findings, arguments.output)
    if gathered.errors:
        return max(map(report, gathered.errors))
    if not findings:
        tell(f"no findings in {_what_was_checked(gathered.files, result, cluster)}\n")
    failing = (
        () if arguments.fail_on == "never" else _LEVELS[: _LEVELS.index(arguments.fail_on) + 1]
    )
    return status.BAD_INPUT if any(each.severity in failing for each in findings) else status.OK


class _Gathered:
    """What the operands stand for. One that can't be read does not hide the others."""

    def __init__(self, operands: list[str]) -> None:
        self.subjects: list[object] = []
        self.errors: list[CommandError] = []
        self.files = 0
        self._walked: set[str] = set()
        self._kindless_json: set[str] = set()
        self._seen: set[str] = set()
        # As for the other commands, quoted rules form one program.
        texts = [each for each in operands if _is_rule_text(each)]
        if texts:
            self.subjects.append(inputs.read_rules(texts))
        for operand in operands:
            if os.path.isdir(operand) and operand != inputs.STDIN:
                for path in folders.walk(operand, self.errors.append):
                    self._walked.add(terminal.printable(path))
                    self._read(path, is_met=path not in operands)
            elif not _is_rule_text(operand):
                self._read(operand)

    def _read(self, path: str, *, is_met: bool = False) -> None:
        if os.path.normpath(path) in self._seen:
            return
        self._seen.add(os.path.normpath(path))
        try:
            (subject,) = inputs.read_manifests([path])
        except CommandError as error:
            self.errors.append(error)
            return
        if path == inputs.STDIN and not subject.content.strip():
            message, hint = "standard input is empty", "did the command before the pipe fail?"
            raise CommandError("not-found", message, hint)
        # Without its NULs, UTF-16 can be searched like UTF-8.
        if path.endswith(".json") and b"kind" not in subject.content.replace(b"\0", b""):
            self._kindless_json.add(terminal.printable(path))
        self.subjects.append(subject.met_in_folder() if is_met else subject)
        self.files += 1

    def relevant(self, findings: list[Finding]) -> list[Finding]:
        """Leaves out the files that lack the chosen workload, and other data met in a folder."""
        missed = [each for each in findings if each.code == "not-found"]
        if missed and len(missed) == len(self.subjects):
            raise CommandError("not-found", missed[0].message, missed[0].hint)
        return [
            each for each in findings if each.code != "not-found" and not self._is_other_data(each)
        ]

    def _is_other_data(self, finding: Finding) -> bool:
        if finding.file not in self._walked:
            return False
        # Many tools' settings, such as tsconfig.json, are JSON with comments.
        return finding.code == "not-a-manifest" or (
            finding.code == "invalid-document" and finding.file in self._kindless_json
        )


def _is_rule_text(operand: str) -> bool:
    return (
        "(" in operand
        and not operand.endswith(inputs.FILE_SUFFIXES)
        and inputs.is_rule_text(operand)
    )


def _what_was_checked(files: int, totals: dict[str, Any], cluster: Cluster | None) -> str:
    """So that a lint of nothing can't pass for a clean one."""
    counts = {"file": files, "workload": totals["workloads"], "rule": totals["rules"]}
    checked = ", ".join(_counted(count, noun) for noun, count in counts.items())
    if cluster is None:
        return f"{checked}; no cluster"
    size = _core.cluster_describe(cluster, True)
    nodes, pods = _counted(size["nodes"], "node"), _counted(size["pods"], "pod")
    return f"{checked}; a cluster of {nodes} and {pods}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _write(findings: list[Finding], form: str) -> None:
    if form == "json":
        output.write_json([each.to_dict() for each in findings])
    elif form == "sarif":
        from karl._cli import sarif

        output.write_json(sarif.log_of(findings))
    elif findings:
        counts = Counter[str](each.severity for each in findings)
        totals = (_counted(counts[level], level) for level in _LEVELS if counts[level])
        text = "".join(f"{each}\n\n" for each in findings) + ", ".join(totals) + "\n"
        output.write(text)
