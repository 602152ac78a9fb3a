"""`karl compile`, `relax` and `help`, and how operands become rules."""

import json
from pathlib import Path

import pytest

import karl
from karl._cli.commands import SUMMARIES
from support.command_line import run

RULE = "AVOID pods(app=web) on node"
OTHER = "PREFER nodes(disk=ssd) weight=5"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_compile_prints_yaml():
    assert run("compile", RULE) == (0, karl.to_yaml(RULE), "")


def test_json_is_indented_by_two():
    expected = json.dumps(karl.compile(RULE), indent=2) + "\n"
    assert run("compile", "-o", "json", RULE) == (0, expected, "")


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_bare_and_match_labels(form):
    out = run("compile", RULE, "--bare", "--match-labels", "-o", form).out
    assert out.lstrip('{\n "').startswith("podAntiAffinity")
    assert "matchLabels" in out


def test_arguments_files_and_stdin_form_one_program_around_options():
    Path("rules").write_text(OTHER)
    result = run("compile", RULE, "-o", "json", "rules", "-", input=b"TOLERATE taints(a)")
    assert json.loads(result.out) == karl.compile([RULE, OTHER, "TOLERATE taints(a)"])


def test_piped_stdin_is_the_default():
    assert run("compile", input=RULE.encode()).out == karl.to_yaml(RULE)


def test_an_empty_argument_is_rule_text_and_not_stdin():
    assert run("compile", "", input=RULE.encode()) == (0, "{}\n", "")


@pytest.mark.parametrize("name", [RULE, "-o.karl"])
def test_an_existing_file_is_a_file_whatever_its_name(name):
    Path(name).write_text(OTHER)
    assert run("compile", "--", name).out == karl.to_yaml(OTHER)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(encoding):
    Path("a.karl").write_bytes(f"# é\r\n{RULE}\r\n".encode(encoding))
    assert run("compile", "a.karl").out == karl.to_yaml(RULE)


@pytest.mark.parametrize(("name", "hints"), [("AVOID", True), ("my rules (old).karl", False)])
def test_a_missing_file(name, hints):
    status, out, err = run("compile", name)
    assert (status, out) == (2, "")
    assert err.startswith(f"error[cannot-read]: {name}: No such file")
    assert ("quote" in err) == hints


def test_an_error_shows_its_code_file_and_place():
    Path("a.karl").write_text(f"{RULE}\nAVOID pods(a=b) on zoen\n")
    status, out, err = run("compile", OTHER, "a.karl")
    assert (status, out) == (1, "")
    assert err.startswith("error[unknown-topology]: a.karl:2:20: ")
    assert "\n    AVOID pods(a=b) on zoen\n" + " " * 23 + "^^^^\nhint: " in err


def test_an_error_names_stdin():
    assert "<stdin>:1:1: " in run("compile", input=b"oops").err


def test_labels_may_be_listed_and_repeated():
    rule = "AVOID pods(self) on node"
    result = run("compile", rule, "--labels", "a=1, b=2", "--labels=a=1,c=")
    assert result.out == karl.to_yaml(rule, labels={"a": "1", "b": "2", "c": ""})


def test_the_core_judges_labels():
    status, _, err = run("compile", RULE, "--labels", "a=b=c")
    assert status == 1
    assert err.startswith("error[invalid-value]")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["compile", "--labels", "a=1", "--labels", "a=2"], 'gives "a" two values'),
        (["compile", "--labels", "a=1,a=2"], 'gives "a" two values'),
        (["compile", "--labels", "app"], "key=value"),
        (["compile", "--labels", ""], "key=value"),
        (["compile", "-o", "xml"], "xml"),
        (["compile", "--match"], "--match"),
        (["compile", "-", "-"], "only once"),
        (["compil", "-o", "json", RULE], 'did you mean "karl compile"?'),
        (["format", "a.karl"], 'did you mean "karl fmt"?'),
        (["-pretty", "compile", RULE], "must come first"),
        (["help", "relx"], 'did you mean "karl relax"?'),
        (["help", "fmt", "relax"], "one command"),
    ],
)
def test_a_bad_command_line(arguments, said):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert err.startswith("error[usage]: ")
    assert said in err


def test_relax_keeps_comments_and_sees_across_inputs():
    result = run("relax", "BALANCE pods(a=old) on zone", "SPREAD pods(a=new) on zone # why")
    assert result == (0, "BALANCE pods(a=new) on zone  # why\n", "")


def test_version():
    assert run("--version") == (0, f"karl {karl.__version__}\n", "")


def test_the_card_fits_one_screen():
    status, out, _ = run("help")
    assert status == 0
    assert len(out.splitlines()) < 24
    assert max(map(len, out.splitlines())) <= 80


def test_the_rules_on_the_card_are_valid():
    rows = run("help").out.split("\n\n")[0].splitlines()[1:]
    rules = [f"{verb} {row[18:44]}" for row in rows for verb in row[:18].split()]
    assert len({str(karl.Rule(rule)).split()[0] for rule in rules}) == 8


@pytest.mark.parametrize("command", SUMMARIES)
def test_every_command_has_help(command):
    result = run("help", command)
    assert result.out.startswith(f"usage: karl {command} ")
    assert result == run(command, "--help") == (0, result.out, "")
