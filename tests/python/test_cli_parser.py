"""How the command reads its options, and how little it loads to do so."""

import subprocess
import sys

import pytest

from karl._cli.commands import parser_of
from karl._cli.errors import CommandError
from support.command_line import environment


def parse(*argv):
    return parser_of("apply").read(list(argv))


def test_options_may_stand_among_the_operands():
    arguments = parse("a", "-if", "x", "-", "--name=y", "b")
    assert (arguments.operands, arguments.filename) == (["a", "-", "b"], ["x"])
    assert (arguments.in_place, arguments.name) == (True, "y")


@pytest.mark.parametrize("first", [[], ["a"]])
def test_all_after_two_dashes_is_an_operand(first):
    rest = ["--check", "--", "-h"]
    assert parse(*first, "--", *rest).operands == [*first, *rest]


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["--che"], 'unknown option "--che"\n'),
        (["--token=secret"], 'unknown option "--token"\n'),
        (["--token", "secret"], 'unknown option "--token"\n'),
        (["--mode", "c"], "--mode: invalid choice"),
        (["--name", "--", "a"], "--name: expected one argument"),
        (["--check", "-i"], "not allowed with argument --check"),
    ],
)
def test_a_mistake_is_named(argv, said):
    with pytest.raises(CommandError, match=said) as caught:
        parse(*argv)
    assert str(caught.value).endswith('hint: see "karl apply --help"')


@pytest.mark.parametrize("arguments", [["compile", "-o", "json", "--labels", "a=b"], []])
def test_compiling_loads_nothing_that_is_slow_to_load(arguments):
    script = (
        "import sys; from karl._cli import main; "
        "assert main() == 0; print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-S", "-c", script, *arguments, "AVOID pods(a=b) on node"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    assert not {"karl._public", "rich", "typing", "json", "difflib"} & set(done.stderr.split())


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
