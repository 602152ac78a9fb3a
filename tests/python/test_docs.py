"""Runs every example in the manual. docs/architecture.md says how each kind is written."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import karl
from karl._cli.commands import SUMMARIES
from support import ROOT
from support.command_line import COMMAND, TIMEOUT, environment, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    """Each block, with the number of the line that opens it."""
    text = read(page)
    fences = (fence for fence in FENCE.finditer(text) if fence[1] == language)
    return [(text.count("\n", 0, fence.start()) + 1, fence[2]) for fence in fences]


def each_page_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def each_block_of(language):
    cases = [
        pytest.param(code, id=f"{page.name}:{line}")
        for page in PAGES
        for line, code in blocks(page, language)
    ]
    return pytest.mark.parametrize("code", cases)


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def shell_environment(tmp_path_factory):
    """One where `karl` and `python` have the package under test."""
    folder = tmp_path_factory.mktemp("bin")
    for name, command in ("karl", COMMAND), ("python", [sys.executable]):
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    return environment(PATH=f"{folder}{os.pathsep}{os.environ['PATH']}")


@each_block_of("karl")
def test_karl_blocks(code):
    assert len(karl.parse(code)) > 0


@each_page_with("pycon")
@pytest.mark.usefixtures("scratch_folder")
def test_python_blocks(page):
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    variables = {}
    for line, code in blocks(page, "pycon"):
        test = doctest.DocTestParser().get_doctest(code, variables, page.name, str(page), line)
        result = runner.run(test, clear_globs=False)
        assert result.attempted > 0
        assert result.failed == 0
        variables = test.globs


@each_page_with("console")
@pytest.mark.usefixtures("scratch_folder")
def test_console_blocks(page, shell_environment):
    for line, code in blocks(page, "console"):
        before, *steps = re.split(r"^\$ ", code, flags=re.MULTILINE)
        assert not before, f"the block at line {line} must begin with a command"
        for step in steps:
            command, expected = re.split(r"(?<!\\)\n", step, maxsplit=1)
            done = subprocess.run(
                command,
                shell=True,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=shell_environment,
                encoding="utf-8",
                timeout=TIMEOUT,
            )
            if not doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS):
                assert done.stdout == expected, command  # for pytest's diff
            assert done.returncode == 0 or "error" in expected, command


@each_block_of("lua")
@pytest.mark.usefixtures("scratch_folder")
def test_lua_blocks(code, lua):
    assert lua.run("-", stdin=code).splitlines() == re.findall(r"--> (.*)", code)


@pytest.mark.parametrize("file", sorted(ROOT.glob("examples/*.karl")), ids=lambda file: file.name)
def test_example_files_are_valid_and_canonical(file):
    assert run("fmt", "--check", file) == (0, "", "")


def error_table():
    """Each documented code, with its example or an empty string."""
    section = read("docs/language.md").split("\n## Errors\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `([a-z0-9-]+)` \|.*\| (?:`(.+)` )?\|$", section, re.MULTILINE))


def test_every_error_code_is_documented():
    codes = re.findall(r'X\(KARL_\w+, "(.+?)"\)', read("csrc/base/error.h"))
    assert set(error_table()) == set(codes) != set()


@pytest.mark.parametrize(("code", "example"), [row for row in error_table().items() if row[1]])
def test_the_example_of_an_error_gives_its_code(code, example):
    with pytest.raises(karl.KarlError) as raised:
        karl.compile(example)
    assert raised.value.code == code


@pytest.mark.parametrize("command", SUMMARIES)
def test_every_command_is_documented(command):
    assert f"`karl {command}" in read("docs/command.md")


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.+?\]\((docs/.+?)\)", read("README.md"), re.MULTILINE)
    assert {ROOT / path for path in listed} == set(PAGES[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", FENCE.sub("", read(page))
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCE.sub("", read(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
