"""Files as Windows, editors and templates save them: the clean file's result, or the cause."""

import codecs
import json

import pytest

import karl
from support import ROOT
from support.command_line import run
from support.manifests import call_in_lua, load, saved

EXAMPLES = ROOT / "examples"
MANIFEST = (EXAMPLES / "web.yaml").read_text()
DUMP = (EXAMPLES / "cluster.yaml").read_text()
TABLE = """\
NAME   STATUS   ROLES    AGE   VERSION   LABELS
a      Ready    <none>   1d    v1.34.3   pool=web
b      Ready    <none>   1d    v1.34.3   <none>
"""
ADDED = "SELECT nodes(disk=ssd); AVOID pods(app=db) on zone; TOLERATE taints(gpu)"


def reader_of_manifests(at=None):
    return lambda content: (
        karl.decompile(content, at=at),
        karl.decompile(karl.apply(content, ADDED, at=at), at=at),
    )


def read_cluster(content):
    return karl.Cluster(content).to_dict()


# Each has a label pool=web, or pool: web.
FILES = {
    "rules": ((EXAMPLES / "web.karl").read_text(), karl.compile),
    "YAML": (MANIFEST, reader_of_manifests()),
    "JSON": (json.dumps(load(MANIFEST)[0], indent=2) + "\n", reader_of_manifests()),
    "values": (
        "web:\n  replicas: 2\n  nodeSelector:\n    pool: web\n  affinity: {}\n",
        reader_of_manifests("/web"),
    ),
    "YAML dump": (DUMP, read_cluster),
    "JSON dump": (json.dumps(load(DUMP), indent=2) + "\n", read_cluster),
    "table": (TABLE, read_cluster),
}


def mixed_line_ends(text):
    return "".join(line + ("\n", "\r\n")[at % 2] for at, line in enumerate(text.splitlines()))


def with_line(line):
    def change(text):
        lines = text.splitlines(keepends=True)
        lines.insert(len(lines) * 2 // 3, line + "\n")
        return "".join(lines).encode()

    return change


HARMLESS = {
    "CRLF": lambda text: saved(text, line_end="\r\n"),
    "CR": lambda text: saved(text, line_end="\r"),
    "CRLF converted twice": lambda text: saved(text, line_end="\r\r\n"),
    "mixed line ends": lambda text: mixed_line_ends(text).encode(),
    "Notepad": lambda text: saved(text.rstrip(), "utf-8-sig", "\r\n"),
    "PowerShell": lambda text: saved(text, "utf-16-le", "\r\n"),
    "UTF-16BE": lambda text: saved(text, "utf-16-be"),
    "trailing spaces": lambda text: saved(text, line_end="  \n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
}
# With what the error shows of each: a character's name, or the line itself.
HARMFUL = {
    "UTF-32": (lambda text: text.encode("utf-32"), "a NUL"),
    "UTF-32BE": (lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be"), "a NUL"),
    "unmarked UTF-16": (lambda text: text.encode("utf-16-le"), "a NUL"),
    "UTF-16 cut short": (lambda text: saved(text, "utf-16-le")[:-1], "UTF-16LE, but is damaged"),
    "half a pair": (lambda text: saved(text, "utf-16-be") + b"\xdc\0\0\n", "BE, but is damaged"),
    "UTF-16 appended": (
        lambda text: text.encode() + saved(text, "utf-16-le"),
        "save the file as UTF-8",
    ),
    "Ctrl-Z": (lambda text: f"{text}\x1a".encode(), "invisible character (U+001A)"),
    "colour": (lambda text: f"\x1b[1m{text}\x1b[0m".encode(), "an escape character"),
    "fence": (lambda text: f"```yaml\n{text}```\n".encode(), "```"),
    "prompt": (lambda text: f"$ cat file\n{text}".encode(), "^"),
    "conflict": (with_line("<<<<<<< HEAD\n=======\n>>>>>>> main"), "^"),
    "half a conflict": (with_line(">>>>>>> main"), ">>>>>>> main"),
}


def complaint(read, content):
    with pytest.raises(karl.KarlError) as caught:
        read(content)
    return str(caught.value)


@pytest.mark.parametrize("form", HARMLESS)
@pytest.mark.parametrize("kind", FILES)
def test_the_result_is_the_clean_files(kind, form):
    text, read = FILES[kind]
    assert read(HARMLESS[form](text)) == read(text.encode())


@pytest.mark.parametrize("form", HARMFUL)
@pytest.mark.parametrize("kind", FILES)
def test_the_cause_is_named(kind, form):
    (text, read), (change, cause) = FILES[kind], HARMFUL[form]
    assert cause in complaint(read, change(text))


@pytest.mark.parametrize("placeholder", ["{{ .Values.pool }}", "${POOL}", "<no value>"])
@pytest.mark.parametrize("kind", FILES)
def test_a_value_left_by_a_template(kind, placeholder):
    text, read = FILES[kind]
    for before, after in ("pool=", ""), ("pool: ", ""), ('"pool": "', '"'):
        quote = '"' if (kind, before) == ("YAML dump", "pool: ") else ""
        text = text.replace(f"{before}web{after}", f"{before}{quote}{placeholder}{quote}{after}")
    assert "template" in complaint(read, text.encode())


@pytest.mark.parametrize("line", ["{{- if .Values.spot }}", "{% if spot %}"])
@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "table"])
def test_a_line_left_by_a_template(kind, line):
    text, read = FILES[kind]
    assert "template" in complaint(read, with_line(line)(text))


@pytest.mark.parametrize(
    ("kind", "old", "new", "cause"),
    [
        ("rules", "pool=web", "pool=“web”", "curly quote"),
        ("YAML", "pool: web", "pool: “web”", "“"),
        ("YAML dump", "pool: web", "pool: “web”", "“"),
        ("JSON", '"apiVersion"', "“apiVersion”", "“"),
        ("JSON dump", '"pool"', "“pool”", "“"),
        ("YAML", ": ", ":\xa0", "no-break space"),
        ("YAML", "  ", "\xa0\xa0", "no-break space"),
        ("JSON", ": ", ":\xa0", "no-break space"),
        ("table", "  ", "\xa0\xa0", "no-break space"),
        ("YAML", "  ", "\t", "a tab"),
        ("table", "   ", "\t", "a tab"),
        ("YAML", "# The", "\u200b# The", "a zero-width space (U+200B)"),
        ("rules", "pool=web", "pool=\u200bweb", "a zero-width space (U+200B)"),
        ("JSON", ": ", ":\u2003", "an unusual space (U+2003)"),
        ("YAML", "---", "\ufeff---", "byte order mark"),
        ("YAML", "---\n", "---\n\ufeff", "byte order mark"),
        ("JSON", "\n}\n", "\n}\n\ufeff{}", "byte order mark"),
    ],
)
def test_a_look_alike_is_named(kind, old, new, cause):
    text, read = FILES[kind]
    assert cause in complaint(read, text.replace(old, new).encode())


@pytest.mark.parametrize(("old", "new"), [(" ", "\xa0"), (" ", "\t"), ("\nTOL", "\n\ufeffTOL")])
def test_rules_take_any_blank(old, new):
    text, read = FILES["rules"]
    assert read(text.replace(old, new)) == read(text)


def test_a_legacy_code_page_is_named_by_its_byte():
    content = MANIFEST.replace("capacity", "café").encode("cp1252")
    assert "the byte 0xE9 is not UTF-8" in complaint(karl.decompile, content)


def test_a_string_may_hold_anything():
    notes = "notes: |\n  ```\n  <<<<<<< HEAD\n  $ ls\n  “a”\xa0b\n"
    assert karl.decompile(notes + MANIFEST) == karl.decompile(MANIFEST)


def test_an_invisible_character_is_given_with_its_column():
    assert "column 3 of this line has a tab (U+0009)" in complaint(karl.decompile, "a:\n  \tb: c")


@pytest.mark.parametrize(
    ("header", "after", "left"),
    [
        ("|+", "\n\n", ""),
        (">2+", "  \n", ""),
        ("|", "\n", "\n"),
        ("|-", " " * 12 + "\n", "\n"),
        ("|", " " * 12 + "# why\n", "  # why\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_removing_the_lines_after_a_block_scalar_leaves_it_unchanged(header, after, left, line_end):
    start = f"kind: Pod\nspec:\n  containers:\n  - args:\n    - {header}\n      ls\n\n"
    placement = "  nodeSelector:\n    a: b\n  tolerations:\n  - {key: c, operator: Exists}\n"
    end = "  hostPID: true\n"
    text = (start + placement + after + end).replace("\n", line_end)
    edited = karl.apply(text, "SELECT nodes(a=b); TOLERATE taints(c)", mode="remove")
    assert edited == (start + left + end).replace("\n", line_end)


@pytest.mark.parametrize("kind", ["YAML", "JSON"])
def test_lua_agrees(lua, kind):
    text, _ = FILES[kind]
    calls = [[change(text)] for change in HARMLESS.values()]
    clean, *results = call_in_lua(lua, "decompile", "text", [[text.encode()], *calls])
    assert "SELECT nodes(pool=web)" in str(clean)
    assert results == [clean] * len(calls)
    results = call_in_lua(lua, "decompile", "text", [[each(text)] for each, _ in HARMFUL.values()])
    for result, (_, cause) in zip(results, HARMFUL.values(), strict=True):
        assert cause in result["error"]["text"]


@pytest.mark.parametrize(("kind", "command"), [("YAML", ["apply", ADDED]), ("rules", ["fmt"])])
def test_rewriting_keeps_the_form_and_spares_what_it_cannot_read(tmp_path, kind, command):
    text, _ = FILES[kind]
    text = text.replace("AVOID", "avoid")
    edited = run(*command, input=text.encode()).out
    assert edited != text
    forms = ["CRLF", "CR", "PowerShell", "UTF-16BE"]
    for form in forms:
        (tmp_path / form).write_bytes(HARMLESS[form](text))
    assert run(*command, "-i", *forms, cwd=tmp_path).status == 0
    for form in forms:
        assert (tmp_path / form).read_bytes() == HARMLESS[form](edited), form

    for form, (change, _) in HARMFUL.items():
        (tmp_path / form).write_bytes(change(text))
    status, _, err = run(*command, "-i", *HARMFUL, cwd=tmp_path)
    assert status == 1
    for form, (change, cause) in HARMFUL.items():
        assert f" {form}:" in err
        assert cause in err
        assert (tmp_path / form).read_bytes() == change(text)
