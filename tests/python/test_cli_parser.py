"""How the command reads its options, and how little it loads to do so."""

import argparse
import itertools
import subprocess
import sys

import pytest

from karl._cli.errors import CommandError
from karl._cli.parser import HelpWanted, Parser
from support.command_line import environment


def declare(parser):
    parser.add_argument("-o", "--output", "--format", choices=["a", "b"], default="a", help="")
    parser.add_argument("-f", "--file-name", action="append", default=[], help="")
    parser.add_argument("--seed", type=int, help="")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("-i", "--in-place", action="store_true", help="")
    either.add_argument("--check", action="store_true", help="")
    return parser


def parse(*argv):
    return vars(declare(Parser("try", None)).parse(list(argv)))


def test_options_mean_what_they_do_to_argparse():
    peer = declare(argparse.ArgumentParser(allow_abbrev=False))
    peer.add_argument("operands", nargs="*", default=[])
    words = "-o -ob -o=b --format=b -f -fx --file-name= --seed -1 -i --check --che --check=1 - b"
    accepted = 0
    for argv in itertools.product(words.split(), repeat=3):
        try:
            expected = vars(peer.parse_intermixed_args(argv))
        except SystemExit:
            with pytest.raises(CommandError):
                parse(*argv)
        else:
            assert parse(*argv) == expected, argv
            accepted += 1
    assert accepted > 500


def test_short_flags_can_be_joined():
    assert parse("-if", "x") == parse("-ifx") == parse("--in-place", "--file-name", "x")


def test_all_after_two_dashes_is_an_operand():
    assert parse("a", "--", "--check", "--", "-h")["operands"] == ["a", "--check", "--", "-h"]
    with pytest.raises(HelpWanted):
        parse("a", "-h", "--")


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["--che"], 'unknown option "--che"'),
        (["-o", "c"], '-o takes a or b, not "c"'),
        (["--seed", "1.5"], '--seed takes a whole number, not "1.5"'),
        (["--seed", "--check"], "--seed needs a value"),
        (["--seed", "--", "1"], "--seed needs a value"),
        (["--check=no"], "--check takes no value"),
        (["--check", "-i"], "-i and --check can't be used together"),
    ],
)
def test_a_mistake_is_named(argv, said):
    with pytest.raises(CommandError) as caught:
        parse(*argv)
    assert str(caught.value) == f'{said}\nhint: see "karl try --help"'


@pytest.mark.parametrize("arguments", [["compile", "-o", "json", "--labels", "a=b"], []])
def test_compiling_loads_next_to_nothing_of_the_standard_library(arguments):
    script = (
        "import os, sys; old = set(sys.modules); from karl._cli import main; "
        "assert main() == 0; print(*set(sys.modules) - old, file=sys.stderr)"
    )
    command = [sys.executable, "-S", "-c", script, *arguments, "AVOID pods(a=b) on node"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    loaded = set(done.stderr.split())
    assert loaded & sys.stdlib_module_names <= {"__future__", "errno"}
    assert "karl._public" not in loaded


@pytest.mark.parametrize(
    "first_use",
    [
        "assert 'Rules' in dir(karl)",
        "assert 'Rules' in karl.__all__",
        "from karl import *; Rules",
        "assert not hasattr(karl, 'Rulez')",
        "karl.load_ipython_extension",
    ],
)
def test_the_public_names_load_however_they_are_first_asked_for(first_use):
    script = f"import karl; {first_use}; assert karl.parse and '__getattr__' not in vars(karl)"
    subprocess.run([sys.executable, "-c", script], env=environment(), check=True)
