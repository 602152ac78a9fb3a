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
# With the words that name each cause.
HARMFUL = {
    "UTF-32": (lambda text: text.encode("utf-32"), "UTF-32"),
    "UTF-32BE": (lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be"), "UTF-32"),
    "unmarked UTF-16": (lambda text: text.encode("utf-16-le"), "unmarked UTF-16"),
    "UTF-16 cut short": (lambda text: saved(text, "utf-16-le")[:-1], "UTF-16, but is damaged"),
    "UTF-16 appended": (lambda text: text.encode() + saved(text, "utf-16-le"), "changes to UTF-16"),
    "Ctrl-Z": (lambda text: f"{text}\x1a".encode(), "Ctrl-Z"),
    "colour": (lambda text: f"\x1b[1m{text}\x1b[0m".encode(), "colour codes"),
    "fence": (lambda text: f"```yaml\n{text}```\n".encode(), "Markdown fence"),
    "prompt": (lambda text: f"$ cat file\n{text}".encode(), "shell's prompt"),
    "conflict": (with_line("<<<<<<< HEAD\n=======\n>>>>>>> main"), "merge conflict"),
    "half a conflict": (with_line(">>>>>>> main"), "merge conflict"),
}


def complaint(read, content):
    with pytest.raises(karl.KarlError) as caught:
        read(content)
    return f"{caught.value.message}\n{caught.value.hint}"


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
        ("JSON", '"apiVersion"', "“apiVersion”", "curly quote"),
        ("JSON dump", '"pool"', "“pool”", "curly quote"),
        ("YAML", "- key", "\N{EN DASH} key", "typographic dash"),
        ("YAML", ": ", ":\xa0", "no-break space"),
        ("YAML", "  ", "\xa0\xa0", "no-break space"),
        ("JSON", ": ", ":\xa0", "no-break space"),
        ("table", "  ", "\xa0\xa0", "no-break space"),
        ("YAML", "  ", "\t", "a tab"),
        ("table", "   ", "\t", "a tab"),
        ("YAML", "# The", "\u200b# The", "invisible character"),
        ("YAML", "---", "\ufeff---", "byte order mark"),
        ("YAML", "---\n", "---\n\ufeff", "byte order mark"),
        ("JSON", "\n}\n", "\n}\n\ufeff{}", "byte order mark"),
        ("JSON dump", '{\n  "api', 'Warning: v1 is deprecated\n{\n  "api', "warning of kubectl"),
        ("JSON", '{\n  "api', '// web\n{\n  "api', "comments"),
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


def test_signs_within_a_string_are_no_mishap():
    notes = "notes: |\n  ```\n  <<<<<<< HEAD\n  $ ls\n  “a”\xa0b\n"
    assert karl.decompile(notes + MANIFEST) == karl.decompile(MANIFEST)
    assert "Markdown" not in complaint(karl.decompile, notes + "a: [")


def test_a_stray_line_is_pointed_at():
    with pytest.raises(karl.KarlError) as caught:
        karl.decompile("<<<<<<< HEAD\n" + MANIFEST)
    assert (caught.value.code, caught.value.line, caught.value.column) == ("invalid-document", 1, 1)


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
        assert any(f" {form}:" in line and cause in line for line in err.splitlines()), form
        assert (tmp_path / form).read_bytes() == change(text)
