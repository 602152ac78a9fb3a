"""examples/migration/drs.py, with tables as people write them."""

import runpy

import pytest

import karl
from support import ROOT

FOLDER = ROOT / "examples/migration"
HEADER = "rule,type,strength,vms,hosts\n"


@pytest.fixture
def plans_of(tmp_path):
    def make(text):
        (tmp_path / "drs.csv").write_text(text, encoding="utf-8")
        make_plans = runpy.run_path(FOLDER / "drs.py")["make_plans"]
        return make_plans(FOLDER / "inventory.json", tmp_path / "drs.csv")

    return make


@pytest.mark.parametrize("delimiter", ",;\t")
def test_case_spaces_and_empty_rows_make_no_difference(plans_of, delimiter):
    text = "\ufeffRule, Type, Strength, VMs, Hosts\n,,,,\nSeparate SQL, Apart, Must, SQL_*\n"
    plans = plans_of(text.replace(",", delimiter))
    rules = karl.decompile(plans, name="separate-sql", at="target")
    assert str(rules) == "AVOID pods(has drs/separate-sql) on node"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the first line must be"),
        ("Our rules\n" + HEADER, ":1: the first line must be"),
        (HEADER + "a,separate,must,SQL_*,", ":2: 'separate must' is no type"),
        (HEADER + "a,apart,must,SQL_*,\na,on,must,SQL_*,b=c", ":3: another rule has the name a"),
        (HEADER + "a,on,must,SQL_*,b=c,d=e", ":2: too many cells"),
        (HEADER + "a,on,must,SQL_*,", ":2: .*expected a selector"),
        (HEADER + "a,apart,must,sql_*,", ":2: 'sql_.' matches no VM"),
    ],
)
def test_a_mistake_is_named_with_its_line(plans_of, text, message):
    with pytest.raises(ValueError, match=message):
        plans_of(text)
