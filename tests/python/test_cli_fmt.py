"""`karl fmt`."""

import os
from pathlib import Path

import pytest

from support.command_line import run

UNTIDY = "# café\navoid pods( app = web ) on NODE # why\n"
TIDY = "# café\nAVOID pods(app=web) on node  # why\n"
SAVED_FORMS = [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n")]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text, encoding="utf-8", newline="\n"):
    Path(name).write_text(text, encoding=encoding, newline=newline)
    return Path(name)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_stdout_is_plain_utf8(form):
    assert run("fmt", save("a.karl", UNTIDY, *form)) == (0, TIDY, "")


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_check_lists_only_untidy_files_however_they_are_saved(form):
    status, out, err = run("fmt", "--check", save("a", TIDY, *form), save("b", UNTIDY, *form))
    assert (status, out) == (1, "b\n")
    assert err.startswith("error[not-formatted]: 1 input is")


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_in_place_keeps_encoding_and_line_ends(form):
    assert run("fmt", "-i", save("a", UNTIDY, *form)) == (0, "", "")
    assert Path("a").read_bytes() == save("b", TIDY, *form).read_bytes()


def test_check_passes_tidy_text_and_stdin():
    assert run("fmt", "--check", "SELECT nodes(a=b)", "-", input=TIDY.encode()) == (0, "", "")


def test_files_that_conflict_are_each_fine_alone():
    files = save("a", "select nodes(k=a)"), save("b", "select nodes(k=b)")
    assert run("fmt", *files) == (0, "SELECT nodes(k=a)\nSELECT nodes(k=b)\n", "")
    assert run("compile", *files).status == 1


@pytest.mark.parametrize("mode", [[], ["-i"], ["--check"]])
def test_every_bad_file_is_reported_and_none_is_changed(mode):
    files = save("good", UNTIDY), save("bad", "oops"), save("worse", "\noops")
    before = folder()
    status, out, err = run("fmt", *mode, *files)
    assert (status, out) == (1, "good\n" if mode == ["--check"] else "")
    assert "bad:1:1" in err
    assert "worse:2:1" in err
    assert folder() == before


@pytest.mark.parametrize("others", [["-"], ["SELECT nodes(a=b)"], ["--check"], ["gone.karl"]])
def test_in_place_takes_only_files(others):
    assert run("fmt", "-i", save("a", UNTIDY), *others).status == 2
    assert folder() == {"a": UNTIDY.encode()}


def test_a_tidy_file_is_not_touched():
    file = save("a", TIDY)
    os.utime(file, (1, 1))
    assert run("fmt", "-i", file).status == 0
    assert file.stat().st_mtime == 1
