"""Terminals, pipes, signals and locales: the command stays calm in all of them."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import karl
from karl._cli import commands, main
from support.command_line import COMMAND, TIMEOUT, environment, run, run_on_terminal

RULE = "AVOID pods(app=web) on node"
BAD_RULE = "AVIOD pods(app=web) on node"
MANY_RULES = f"{RULE}\n".encode() * 9000  # more than a pipe holds
SET_TITLE = "\x1b]0;title\x07"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *arguments], env=environment(), **pipes, **options)


def test_errors_are_coloured_on_a_terminal():
    status, shown = run_on_terminal("compile", BAD_RULE)
    assert status == 1
    assert shown.startswith("\x1b[1;31merror[unknown-verb]:\x1b[0m")


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_declined(variables):
    assert run_on_terminal("compile", BAD_RULE, **variables) == (1, run("compile", BAD_RULE).err)


def test_a_terminal_is_not_waited_on():
    status, shown = run_on_terminal("compile")
    assert status == 2
    assert "no rules given" in shown


@pytest.mark.parametrize(
    "arguments",
    [
        ["fmt", f"{RULE} # {SET_TITLE}"],
        ["relax", f"{RULE} # {SET_TITLE}"],
        ["compile", f"{BAD_RULE} # {SET_TITLE}"],
        ["compile", f"missing{SET_TITLE}"],
        ["compile", f"bad{SET_TITLE}"],
        ["compile", f"--{SET_TITLE}"],
        ["compile", "--labels", SET_TITLE],
        ["fmt", "--check", f"untidy{SET_TITLE}"],
        ["help", SET_TITLE],
        ["-format", SET_TITLE],
    ],
)
def test_control_codes_never_reach_a_terminal(arguments):
    Path(f"bad{SET_TITLE}").write_text(BAD_RULE)
    Path(f"untidy{SET_TITLE}").write_text(RULE.lower())
    _, shown = run_on_terminal(*arguments, NO_COLOR="1")
    assert "]0;title" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_comment_is_escaped_for_a_terminal_but_exact_in_a_pipe():
    comment = "# é\t\x9b\u202e\udcff\n"
    content = comment.encode(errors="surrogateescape")
    assert run_on_terminal("fmt", content) == (0, "# é\t\\x9b\\u202e\\xff\n")
    assert run("fmt", content).out == comment


@pytest.mark.parametrize(
    ("argument", "status", "said"),
    [
        (b"AVOID pods(a=\xff) on node", 1, "error[invalid-encoding]"),
        (b"caf\xe9.karl", 2, "caf\\xe9.karl: No such file"),
        (b".", 2, "Is a directory"),
        (b"/dev/zero", 1, "error[limit-exceeded]"),
    ],
)
def test_odd_operands(argument, status, said):
    result = run("compile", argument)
    assert result.status == status
    assert said in result.err


def test_a_long_input_is_refused_and_never_cut_short():
    text = "#" * 5_000_000 + f"\n{RULE}"
    assert "error[limit-exceeded]" in run("compile", input=text.encode("utf-16")).err


def test_an_ascii_locale():
    ascii_only = environment(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert run("fmt", "# café".encode(), env=ascii_only) == (0, "# café\n", "")
    assert "# café" in run("fmt", "oops # café".encode(), env=ascii_only).err


@pytest.mark.parametrize(
    ("descriptor", "operand", "expected"),
    [
        (0, "-", (2, "", "error[cannot-read]: <stdin>: Bad file descriptor\n")),
        (1, RULE, (2, "", "error[cannot-write]: <stdout>: Bad file descriptor\n")),
        (2, BAD_RULE, (1, "", "")),
    ],
)
def test_a_closed_stream(descriptor, operand, expected):
    assert run("compile", operand, preexec_fn=lambda: os.close(descriptor)) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["compile", RULE], ["compile", "--help"]])
def test_a_full_disk(arguments):
    with open("/dev/full", "wb") as full:
        result = run(*arguments, stdout=full)
    assert result == (2, "", "error[cannot-write]: <stdout>: No space left on device\n")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert run("compile", RULE, stdout=pipe) == (141, "", "")


def test_non_blocking_pipes_lose_nothing():
    def unblock():
        os.set_blocking(0, False)
        os.set_blocking(1, False)

    result = run("compile", input=MANY_RULES, preexec_fn=unblock)
    assert result == (0, karl.to_yaml(MANY_RULES), "")


def test_ctrl_c_ends_quietly():
    with start("compile") as child:
        # This returns only once the command is reading.
        child.stdin.write(MANY_RULES)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=TIMEOUT) == (b"", b"")
    assert child.returncode == 130


@pytest.mark.parametrize(
    ("fault", "code"), [(MemoryError, "out-of-memory"), (KeyError, "internal")]
)
def test_an_unexpected_fault_is_a_message(monkeypatch, capfd, fault, code):
    def fail(*_):
        raise fault

    monkeypatch.setattr(commands, "run", fail)
    assert main(["compile"]) == 2
    assert f"error[{code}]: " in capfd.readouterr().err


@pytest.mark.parametrize("mode", ["", "1"])
def test_an_unexpected_fault_never_shows_its_text(mode):
    script = (
        "import os, karl._cli as c; c.commands.run = lambda *_: int(os.environ['TOKEN']); "
        "exit(c.main(['compile']))"
    )
    variables = environment(TOKEN="hunter2", PYTHONDEVMODE=mode)
    done = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True)
    assert done.returncode == 2
    assert b"error[internal]: ValueError in <string>, line 1" in done.stderr
    assert (b"in _run_and_report" in done.stderr) == bool(mode)
    assert b"hunter2" not in done.stderr


def test_a_command_imports_only_what_it_needs():
    log = run("compile", RULE, env=environment(PYTHONVERBOSE="1")).err
    assert "import 'karl._cli.commands.compile'" in log
    for module in "commands.fmt", "classic", "in_place":
        assert f"import 'karl._cli.{module}'" not in log
