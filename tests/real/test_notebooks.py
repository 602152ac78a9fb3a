"""The example notebooks in a real kernel, and their pictures in a real browser."""

import html
import json
import re

import nbformat
import pytest
from nbclient import NotebookClient
from pygments.lexers import get_lexer_for_filename

from support import ROOT
from support.browser import TIMEOUT, chromium, screenshot
from support.pictures import HOSTILE, hostile_cluster

NOTEBOOKS = ROOT / "examples/notebooks"
# What each notebook's prose says that its pictures show.
TITLES = {
    "tour.ipynb": ["6 of 7 new pods would run, and 1 would stay Pending", "would survive the loss"],
    "pending.ipynb": ["would stay Pending: no node fits", "mildest first", "would finish"],
    "migration.ipynb": [
        "56 of 56 new pods would run",
        "would survive each of 6",
        "1 of 6 drains would be blocked",
    ],
}
THEMES = {
    "light": "body{background:#fff;color:#212121}",
    # Jupyter's dark theme is a style sheet: the browser's own preference stays light.
    "dark": "body{background:#111;color:#fff}",
}
PROBE = f"<script>{(ROOT / 'tests/real/probe.js').read_text()}</script>"


def measure(pictures, *, style="", width=1000, dark=False):
    document = f'<!DOCTYPE html><meta charset="utf-8"><style>{style}</style>{pictures}{PROBE}'
    dom = chromium(document, "--dump-dom", size=(width, 800), dark=dark)
    return json.loads(html.unescape(re.search(r"<body>(\{.*\})", dom, re.DOTALL)[1]))


def execute(notebook, **options):
    resources = {"metadata": {"path": NOTEBOOKS}}
    NotebookClient(notebook, timeout=TIMEOUT, resources=resources, **options).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.fixture(scope="module")
def outputs():
    return {name: execute(nbformat.read(NOTEBOOKS / name, as_version=4)) for name in TITLES}


def pictures_in(outputs):
    return "".join(output.get("data", {}).get("text/html", "") for output in outputs)


def test_every_notebook_is_tested_and_holds_no_output():
    assert {path.name for path in NOTEBOOKS.glob("*.ipynb")} == set(TITLES)
    for name in TITLES:
        notebook = nbformat.read(NOTEBOOKS / name, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize("name", TITLES)
def test_a_notebook_runs_and_shows_what_it_says(outputs, name):
    assert [output.text for output in outputs[name] if output.get("name") == "stderr"] == []
    # IPython falls back to plain text, with a traceback, if drawing fails.
    assert [output for output in outputs[name] if output.output_type == "error"] == []
    for title in TITLES[name]:
        assert title in pictures_in(outputs[name])


def test_a_bad_cell_shows_a_caret_and_no_stack():
    cells = map(nbformat.v4.new_code_cell, ["%load_ext karl", "%%karl\nAVOID pods(a=b) on zoen"])
    (error,) = execute(nbformat.v4.new_notebook(cells=list(cells)), allow_errors=True)
    assert any("^" in line for line in error.traceback)
    assert not any(".py" in line for line in error.traceback)


@pytest.mark.parametrize(("theme", "width"), [("light", 1100), ("dark", 500)])
def test_the_pictures_fit_and_can_be_read(outputs, theme, width):
    pictures = "".join(map(pictures_in, outputs.values()))
    seen = measure(pictures, style=THEMES[theme], width=width)
    assert seen["nodes"] == pictures.count('class="karl-node') > 50
    assert seen["cells"] == pictures.count("<i title=") > 1200
    assert seen["outside"] == []
    assert seen["contrast"] >= 4.5  # WCAG's level AA


def test_hostile_names_stay_text_in_a_browser():
    seen = measure(hostile_cluster()._repr_html_())
    assert HOSTILE in seen["names"]
    assert seen["tags"] == ["div", "span", "style"]
    assert seen["outside"] == []


def test_a_page_follows_the_browsers_theme(tmp_path):
    for dark in (False, True):
        screenshot(
            hostile_cluster().picture().to_html(),
            tmp_path / f"{dark}.png",
            dark=dark,
            size=(800, 600),
        )
    assert (tmp_path / "True.png").read_bytes() != (tmp_path / "False.png").read_bytes()


def test_pygments_finds_the_installed_lexer():
    assert get_lexer_for_filename("web.karl").name == "KARL"
