"""`karl decompile` and `karl apply`, run as processes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import karl
from karl import _core
from karl._cli import main
from support import ROOT
from support.command_line import run, run_on_terminal
from support.manifests import load, patched, saved

RULE = "SELECT nodes(c=d)"
BAD = "kind: Pod\nmetadata: {name: bad}\nspec:\n  nodeSelector: {a: 1}\n"
NEAR_DB, APART = "REQUIRE pods(app=db) on zone", "AVOID pods(app=conv) on node"


def pod_text(name, *, edited=False):
    head = f"kind: Pod\nmetadata: {{name: {name}}}  # é\nspec:\n  nodeSelector:\n    a: b\n"
    return head + "    c: d\n" * edited


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "one", "two":
        Path(f"{name}.yaml").write_bytes(saved(pod_text(name)))
    Path("bad.yaml").write_text(BAD)
    shutil.copy(ROOT / "examples/plan.yaml", ".")


def read(name):
    return Path(name).read_bytes().decode()


def test_decompile_prints_one_workload_bare():
    expected = (0, "SELECT nodes(a=b)\n", "")
    assert run("decompile", "one.yaml") == expected
    assert run("decompile", input=saved(pod_text("one"), "utf-16-le", "\r\n")) == expected


def test_decompile_prints_several_under_comments():
    text = f"{pod_text('one')}---\nkind: Job\nmetadata: {{name: j, namespace: ns}}\n"
    assert run("decompile", input=saved(text)).out == (
        "# Pod/one\nSELECT nodes(a=b)\n\n# ns/Job/j: no placement\n"
    )
    assert run("decompile", "one.yaml", "plan.yaml", "--at", "target").out == (
        "# plan.yaml: Plan/erp at target\nSELECT nodes(pool=vms)\n"
    )


def test_a_name_stays_inside_its_comment():
    text = pod_text('"x\\nTOLERATE taints(*)\\e[2J"') + "---\nkind: Job\n"
    out = run("decompile", input=saved(text)).out
    assert (str(karl.parse(out)), "\x1b" in out) == ("SELECT nodes(a=b)", False)


def test_decompile_goes_on_after_a_bad_workload_or_file():
    Path("broken.yaml").write_text("a: [")
    status, out, err = run("decompile", "broken.yaml", "bad.yaml", "two.yaml")
    assert (status, out) == (1, "# two.yaml: Pod/two\nSELECT nodes(a=b)\n")
    assert "error[invalid-document]: broken.yaml:" in err
    assert "error[invalid-field]: bad.yaml:4:21:" in err


def test_decompile_as_json():
    status, out, _ = run("decompile", "-o", "json", "one.yaml", "bad.yaml")
    good, bad = json.loads(out)
    assert good == {
        "file": "one.yaml",
        "kind": "Pod",
        "namespace": None,
        "name": "one",
        "at": "/spec",
        "labels": {},
        "rules": ["SELECT nodes(a=b)"],
        "error": None,
    }
    assert (status, bad["rules"], bad["error"]["path"]) == (1, None, "spec.nodeSelector.a")


def test_decompile_says_what_there_is_to_choose():
    status, out, err = run("decompile", "one.yaml", "two.yaml", "--name", "three")
    assert (status, out) == (1, "")
    assert err.startswith("error[not-found]")
    assert "Pod/one, Pod/two" in err


def test_apply_is_a_filter():
    others = "---\n# Source: chart/service.yaml\nkind:  Service\n---\n" + BAD
    result = run("apply", "--name", "web", RULE, input=saved(pod_text("web") + others))
    assert result == (0, pod_text("web", edited=True) + others, "")


@pytest.mark.parametrize(
    "arguments", [["r.karl", "one.yaml"], ["-f", "one.yaml", "r.karl"], ["-", "one.yaml"]]
)
def test_ways_to_give_rules_and_manifests(arguments):
    Path("r.karl").write_text(RULE)
    assert run("apply", *arguments, input=RULE.encode()) == (0, pod_text("one", edited=True), "")
    assert read("one.yaml") == pod_text("one")


def test_options_reach_the_core():
    rules = "AVOID pods(self) on node"
    Path("values.yaml").write_text("web:\n  affinity: {}\n")
    options = ["--at", "/web", "--labels", "a=b", "--match-labels", "--mode", "replace"]
    expected = karl.compile(rules, labels={"a": "b"}, match_labels=True)
    assert load(run("apply", rules, "values.yaml", *options).out) == {"web": expected}


def test_several_files_print_as_one_stream():
    Path("two.yaml").write_bytes(saved(pod_text("two")[:-1], "utf-16-le"))
    first = "---\n" + pod_text("one", edited=True) + "---\n"
    assert run("apply", RULE, "one.yaml", "two.yaml").out == first + pod_text("two", edited=True)
    assert run("apply", RULE, "one.yaml", "two.yaml", "--name=one").out == first + pod_text("two")


def test_a_terminal_is_shown_plain_text():
    Path("one.yaml").write_bytes(saved(pod_text("one"), "utf-16-le", "\r\n"))
    assert run_on_terminal("apply", RULE, "one.yaml") == (0, pod_text("one", edited=True))


def test_in_place_keeps_mode_link_and_encoding():
    target = Path("one.yaml")
    target.write_bytes(saved(pod_text("one"), "utf-16-be", "\r\n"))
    target.chmod(0o640)
    Path("link.yaml").symlink_to(target)
    assert run("apply", "-i", RULE, "link.yaml") == (0, "", "")
    assert target.read_bytes() == saved(pod_text("one", edited=True), "utf-16-be", "\r\n")
    assert (Path("link.yaml").is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    inode = target.stat().st_ino
    assert run("apply", "-i", RULE, "link.yaml").status == 0
    assert target.stat().st_ino == inode


@pytest.mark.parametrize("option", [[], ["-i"], ["--diff"], ["--check"], ["--patch=json"]])
@pytest.mark.parametrize(("other", "status"), [("bad.yaml", 1), ("missing.yaml", 2)])
def test_after_an_error_nothing_is_changed_or_printed(option, other, status):
    before = sorted(os.listdir())
    assert run("apply", RULE, "one.yaml", other, *option)[:2] == (status, "")
    assert (read("one.yaml"), sorted(os.listdir())) == (pod_text("one"), before)


def test_check():
    Path("two.yaml").write_bytes(saved(pod_text("two", edited=True)))
    assert run("apply", "--check", RULE, "two.yaml") == (0, "", "")
    status, out, err = run("apply", "--check", RULE, "one.yaml", "two.yaml")
    assert (status, out, read("one.yaml")) == (1, "one.yaml\n", pod_text("one"))
    assert err.startswith("error[would-change]")


@pytest.mark.parametrize(
    ("tail", "encoding", "line_end"),
    [("", "utf-8", "\n"), ("# end\n" * 9, "utf-8-sig", "\r\n"), ("z: 1", "utf-8", "\n")],
)
def test_git_applies_the_diff(tail, encoding, line_end):
    before, after = (
        saved("# start\n" * 9 + pod_text("one", edited=edited) + tail, encoding, line_end)
        for edited in (False, True)
    )
    Path("one.yaml").write_bytes(before)
    status, out, _ = run("apply", "--diff", RULE, "one.yaml")
    assert (status, Path("one.yaml").read_bytes()) == (0, before)
    assert run("apply", "--diff", "--check", RULE, "one.yaml")[:2] == (1, out)
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=out.encode(), check=True)
    assert Path("one.yaml").read_bytes() == after
    assert run("apply", "--diff", RULE, "one.yaml") == (0, "", "")


def test_patches():
    step = {"op": "add", "path": "/spec/nodeSelector/c", "value": "d"}
    assert json.loads(run("apply", "--patch", "json", RULE, "one.yaml").out) == [step]
    out = run("apply", "--patch=merge", "--mode=remove", "SELECT nodes(a=b)", "one.yaml").out
    assert json.loads(out) == {"spec": {"nodeSelector": None}}
    assert "ambiguous" in run("apply", "--patch=json", RULE, "one.yaml", "two.yaml").err


def test_the_flags_of_kubectl_mtv_replace_each_affinity_whole():
    assert run("apply", "-i", "--at=target", "REQUIRE nodes(has old)", "plan.yaml").status == 0
    before = load(read("plan.yaml"))
    spec = {"targetAffinity": karl.affinity(NEAR_DB), "convertorAffinity": karl.affinity(APART)}
    expected = {**before, "spec": before["spec"] | spec}
    arguments = ["apply", "--target-affinity", NEAR_DB, "--convertor-affinity", APART, "plan.yaml"]
    assert load(run(*arguments).out) == expected
    for format in "json", "merge":
        assert patched(before, json.loads(run(*arguments, "--patch", format).out)) == expected


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ([], 2, "usage"),
        (["one.yaml"], 2, "usage"),
        (["-"], 2, "usage"),
        (["", "one.yaml"], 2, "usage"),
        (["-i", RULE], 2, "usage"),
        (["-i", "--check", RULE, "one.yaml"], 2, "usage"),
        (["--diff", "--patch=json", RULE, "one.yaml"], 2, "usage"),
        ([RULE, RULE, "one.yaml"], 2, "cannot-read"),
        ([RULE], 1, "not-found"),
        ([RULE, "one.yaml", "--name=two"], 1, "not-found"),
        ([RULE, "plan.yaml"], 1, "ambiguous"),
        (["TOLERATE taints(a)", "plan.yaml", "--at=target"], 1, "unsupported-rule"),
        (["--target-affinity", RULE, "plan.yaml"], 1, "not-affinity"),
        (["--target-affinity", "", "plan.yaml"], 2, "usage"),
        (["--target-affinity", APART, "one.yaml"], 1, "not-found"),
        (["--target-affinity", APART, "--mode=add", "plan.yaml"], 2, "usage"),
    ],
)
def test_refusals(arguments, status, code):
    result = run("apply", *arguments)
    assert (result.status, result.out, result.err.split(":")[0]) == (status, "", f"error[{code}]")


@pytest.mark.parametrize("arguments", [["decompile"], ["apply", RULE]])
def test_a_terminal_is_not_waited_for(arguments):
    status, shown = run_on_terminal(*arguments, NO_COLOR="1")
    assert (status, shown.split("\n")[0]) == (2, "error[usage]: no manifest given")


def test_a_manifest_past_the_limit_is_refused_and_not_cut_short(monkeypatch, capfd):
    monkeypatch.setattr(_core, "MAX_TEXT_BYTES", len(saved(pod_text("one"))) - 1)
    assert main(["apply", "-i", RULE, "one.yaml"]) == 1
    assert capfd.readouterr().err.startswith("error[limit-exceeded]: one.yaml")
    assert read("one.yaml") == pod_text("one")
