"""What the Python binding takes, gives and raises."""

import io
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import MappingProxyType

import pytest

import karl

RULE = "SELECT nodes(disk=ssd)"
COMPILED = {"nodeSelector": {"disk": "ssd"}}
OF_SELF = "AVOID pods(self) on node"


def error_of(function, *arguments, **options):
    with pytest.raises(karl.KarlError) as caught:
        function(*arguments, **options)
    return caught.value


class Text(str):
    pass


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(Text, id="str subclass"),
        pytest.param(str.encode, id="bytes"),
        pytest.param(lambda text: text.encode("utf-16"), id="UTF-16"),
        pytest.param(io.StringIO, id="text file"),
        pytest.param(lambda text: io.BytesIO(text.encode("utf-8-sig")), id="binary file"),
        pytest.param(karl.Rule, id="Rule"),
        pytest.param(karl.parse, id="Rules"),
        pytest.param(lambda text: ["", (karl.Rule(text), [])], id="nested"),
        pytest.param(lambda text: iter([text]), id="iterator"),
    ],
)
def test_rules_come_in_many_forms(make):
    assert karl.compile(make(RULE)) == COMPILED


def test_an_error_in_a_file_names_it(tmp_path):
    path = tmp_path / "web.karl"
    path.write_text(f"{RULE}\nAVOID pods(a=b) on zoen\n")
    error = error_of(karl.compile, [RULE, path])
    assert (error.file, error.line, error.column) == (str(path), 2, 20)
    assert str(error).startswith(f"{path}:2:20: ")


def test_items_of_a_list_count_their_lines_as_if_joined():
    assert error_of(karl.compile, [f"{RULE}\n{RULE}", "oops"]).line == 3


def test_labels_come_from_any_mapping():
    compiled = karl.compile(OF_SELF, labels=MappingProxyType({Text("app"): Text("web")}))
    assert compiled == karl.compile("AVOID pods(app=web) on node")


@pytest.mark.parametrize("function", [karl.compile, karl.affinity, karl.to_json, karl.parse])
@pytest.mark.parametrize("rules", [None, 5, 1.5, True, {"a": "b"}, [RULE, None], len], ids=repr)
def test_rules_of_the_wrong_type_are_refused(function, rules):
    assert error_of(function, rules).code == "invalid-argument"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"labels": "app=web"}, "invalid-argument"),
        ({"labels": {"app": 1}}, "invalid-value"),
        ({"labels": {"app": ["web"]}}, "invalid-value"),
        ({"labels": {"app": "a b"}}, "invalid-value"),
        ({"labels": {1: "web"}}, "invalid-key"),
        ({"labels": {}}, "unresolved-self"),
        ({"match_labels": "no"}, "invalid-argument"),
        ({"bare": "no"}, "invalid-argument"),
        ({"indent": -1}, "invalid-argument"),
        ({"indent": "2"}, "invalid-argument"),
        ({"indent": 2**70}, "invalid-argument"),
    ],
    ids=str,
)
def test_bad_options_are_refused(options, code):
    assert error_of(karl.to_json, OF_SELF, **{"labels": {"a": "b"}, **options}).code == code


@pytest.mark.parametrize("rules", [b"\xff", b"\xff\xfe#\x00\x00", "\ud800"], ids=ascii)
def test_malformed_unicode_is_refused(rules):
    assert error_of(karl.compile, rules).code == "invalid-encoding"


def test_a_list_that_holds_itself_is_refused():
    rules = [RULE]
    rules.append(rules)
    assert error_of(karl.compile, rules).code == "limit-exceeded"


def test_an_exception_from_an_argument_passes_through():
    def rules():
        yield RULE
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        karl.compile([RULE, rules()])


def test_a_list_may_be_emptied_while_it_is_read():
    def empty_the_list():
        rules.clear()
        yield RULE

    # Built here, so that the list holds the only reference.
    rules = [RULE + " " * len(RULE), empty_the_list(), RULE + " " * len(RULE)]
    assert karl.compile(rules) == COMPILED


def test_an_error_is_a_value_error_that_survives_pickling():
    error = error_of(karl.compile, "AVOID pods(a=b) on zoen")
    restored = pickle.loads(pickle.dumps(error))
    assert isinstance(restored, ValueError)
    assert (type(restored), str(restored), vars(restored)) == (type(error), str(error), vars(error))
    assert (restored.code, restored.file, restored.path) == ("unknown-topology", None, None)


def test_a_report_is_short_and_safe_to_print():
    error = error_of(karl.compile, f'SELECT nodes({"a=b, " * 999}c="\x1b[2J{"x" * 999}")')
    _, excerpt, caret, *_ = str(error).split("\n")
    assert excerpt[caret.index("^") - 2 :].startswith('c="')
    assert len(str(error)) < 700
    assert "\x1b" not in str(error)


def containers(value):
    if isinstance(value, (dict, list)):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def test_results_share_no_container():
    text = "REQUIRE nodes(a=1) or nodes(b=2); REQUIRE nodes(c=3); AVOID pods(*) on node"
    found = list(containers([karl.compile(text), karl.compile(text)]))
    assert len(set(map(id, found))) == len(found)


@pytest.mark.parametrize("indent", [0, 1, 4])
def test_indent_is_as_in_the_json_module(indent):
    text = "AVOID pods(*) on node; REQUIRE nodes(a in [1,2])"
    assert karl.to_json(text, indent=indent) == json.dumps(karl.compile(text), indent=indent)


def test_the_affinity_of_no_rule_is_empty():
    assert (karl.affinity(""), karl.to_json("", bare=True), karl.to_yaml("")) == ({}, "{}", "{}\n")


def test_calls_keep_no_references():
    text, value = f"{OF_SELF} # {id(karl)}", f"v{id(karl)}"
    rules, labels = [text], {"app": value}
    watched = (text, value, rules, labels, next(iter(karl.compile(RULE))))
    before = list(map(sys.getrefcount, watched))
    for _ in range(100):
        karl.compile([RULE, rules], labels=labels)
        with pytest.raises(karl.KarlError):
            karl.compile([rules, "oops"], labels=labels)
    assert list(map(sys.getrefcount, watched)) == before


def test_threads_do_not_disturb_each_other():
    values = [str(number) for number in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(karl.compile, (f"SELECT nodes(a={each})" for each in values)))
    assert [result["nodeSelector"]["a"] for result in results] == values


def test_import_loads_only_the_standard_library():
    script = (
        "import sys; old = set(sys.modules); from karl import *; print(*set(sys.modules) - old)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    # SWIG registers its table of types as a module.
    assert {name for name in packages if not name.startswith("swig_runtime_data")} == {"karl"}
