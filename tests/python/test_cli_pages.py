"""`--html` replaces no file but a page of karl's own."""

import os
from pathlib import Path

import pytest

from karl._cli import pages
from karl._cli.errors import CommandError
from support.command_line import run

RULE = "AVOID pods(self) on node"
MANIFEST = "kind: Pod\nmetadata: {name: web}\nspec: {}\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("web.yaml").write_text(MANIFEST)
    Path("api.yaml").write_text(MANIFEST)


@pytest.mark.parametrize("command", [["place"], ["explain"], ["whatif", "capacity"]])
def test_a_forgotten_name_costs_no_manifest(command):
    status, out, err = run(*command, "--html", "web.yaml", "api.yaml", "--zones", "1")
    assert (status, out) == (2, "")
    assert err.startswith("error[cannot-write]: web.yaml: the page would replace a file that")
    assert Path("web.yaml").read_text() == MANIFEST


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_judged_by_what_it_leads_to(link):
    link("web.yaml", "page.html")
    assert run("place", RULE, "--zones", "1", "--html", "page.html").status == 2
    assert Path("web.yaml").read_text() == MANIFEST


def test_a_file_that_appears_during_the_work_is_kept_and_so_is_another_page():
    other = "<!DOCTYPE html>\n<html><head><title>Mine</title></head><body><title>karl: "
    pages.check("index.html", [])
    Path("index.html").write_text(other)
    with pytest.raises(CommandError, match="did not write"):
        pages.save("index.html", "new")
    assert Path("index.html").read_text() == other


def test_an_input_is_kept_even_if_empty():
    Path("none.karl").touch()
    result = run("place", "web.yaml", "--rules", "none.karl", "--zones=1", "--html", "./none.karl")
    assert "would replace an input" in result.err
    assert Path("none.karl").read_text() == ""


def test_an_empty_file_and_an_earlier_page_are_replaced_whole():
    Path("page").touch()
    for zones, name in ("9", "page"), ("1", "page"), ("1", "fresh"):
        assert run("place", RULE, "--zones", zones, "--html", name).status == 0
    assert Path("page").read_bytes() == Path("fresh").read_bytes()


def test_a_page_can_go_to_a_pipe():
    assert "</html>" in run("place", RULE, "--zones", "1", "--html", "/dev/stdout").out
