"""`kubectl karl`, through the real kubectl."""

import re
import subprocess
import sysconfig

import pytest

from karl._cli.commands import SUMMARIES
from support.command_line import TIMEOUT, environment, run
from support.control_plane import find_program


def kubectl(*arguments, **options):
    return subprocess.run(
        [find_program("kubectl"), *arguments],
        env=environment(PATH=sysconfig.get_path("scripts")),
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        **options,
    )


def test_it_is_the_same_command():
    done = kubectl("karl", "apply", "SELECT nodes(a=b)", input="nodeSelector: {a: c}\n")
    assert (done.returncode, done.stdout) == (0, "nodeSelector: {a: b}\n")
    assert kubectl("karl", "lint", "REQUIRE nodes(a > 2, a < 1)").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--help"], "usage: kubectl karl COMMAND"),
        (["help"], "kubectl karl help COMMAND"),
        (["diff", "--help"], "usage: kubectl karl diff "),
        (["whatif", "drain", "--help"], "usage: kubectl karl whatif drain "),
        (["lnit"], 'did you mean "kubectl karl lint"?'),
        (["lint", "--wrong"], 'see "kubectl karl lint --help"'),
        (["apply", "a.yaml"], "try kubectl karl apply "),
    ],
)
def test_help_and_errors_name_it_as_it_was_typed(arguments, said):
    done = kubectl("karl", *arguments)
    shown = " ".join((done.stdout + done.stderr).split())
    assert said in shown
    assert not re.search(f"(?<!kubectl )karl ({'|'.join(SUMMARIES)}|-)", shown)
    assert "kubectl karl" not in "".join(run(*arguments)[1:])
