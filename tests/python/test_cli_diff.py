"""`karl diff`: folders, streams, the three formats and the exit status."""

import json
from xml.etree import ElementTree

import cmarkgfm
import pytest

import karl
from support.command_line import run, run_on_terminal

SSD, HDD = "SELECT nodes(disk=ssd)", "SELECT nodes(disk=hdd)"


def pod(rules, name="web"):
    return json.dumps({"kind": "Pod", "metadata": {"name": name}, "spec": karl.compile(rules)})


@pytest.fixture
def diff(tmp_path):
    """Runs the command on the folders `old` and `new`, given as their files' texts."""

    def compare(old, new, *options):
        for side, files in {"old": old, "new": new}.items():
            for name, text in files.items():
                (tmp_path / side / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / side / name).write_text(text)
        return run("diff", "old", "./new/", *options, cwd=tmp_path)

    return compare


def outline(result):
    return [(each["action"], each["old_file"], each["file"]) for each in json.loads(result.out)]


def test_the_text_lists_each_change_and_counts_them(diff):
    old = {"a.yaml": pod(SSD), "b.yaml": pod(SSD, "gone")}
    new = {"c.yaml": pod(HDD), "d.yaml": pod(HDD, "fresh")}
    assert diff(old, new) == (
        0,
        f"new/c.yaml: Pod/web: changed\n- {SSD}\n+ {HDD}\n\n"
        f"new/d.yaml: Pod/fresh: new\n+ {HDD}\n\n"
        f"old/b.yaml: Pod/gone: deleted\n- {SSD}\n\n"
        "1 new, 1 changed, 1 deleted\n",
        "",
    )
    assert diff(old, new, "--check").status == 1


def test_a_workload_may_move_to_another_file_or_within_its_overlay(diff):
    old = {"db.yaml": pod(SSD, "db"), "a/web.yaml": pod(SSD), "b/web.yaml": pod(HDD)}
    new = {"x/y.json": pod(SSD, "db"), "a/z.yaml": pod(SSD), "b/all.yaml": pod(HDD)}
    assert diff(old, new, "--check") == (0, "no change of placement in 3 workloads\n", "")


def test_overlays_that_swap_their_rules_both_change(diff):
    old = {"web.yaml": pod(SSD), "old/web.yaml": pod(HDD)}
    new = {"web.yaml": pod(HDD), "old/web.yaml": pod(SSD)}
    assert outline(diff(old, new, "-o", "json")) == [
        ("update", "old/web.yaml", "new/web.yaml"),
        ("update", "old/old/web.yaml", "new/old/web.yaml"),
    ]


def test_a_move_between_overlays_is_shown_though_the_rules_are_the_same(diff):
    old = {"base/web.yaml": pod(""), "test/web.yaml": pod(SSD), "test.yaml": "nodeSelector: {a: b}"}
    new = {"base/web.yaml": pod(""), "prod/web.yaml": pod(SSD), "prod.yaml": "nodeSelector: {a: b}"}
    assert diff(old, new).out == (
        "new/prod.yaml: moved from old/test.yaml\n\n"
        "new/prod/web.yaml: Pod/web: moved from old/test/web.yaml\n\n2 moved\n"
    )


def test_overlays_are_followed_into_a_renamed_folder(diff):
    old = {"overlays/a/web.yaml": pod(SSD), "overlays/b/web.yaml": pod(HDD)}
    new = {"envs/a/web.yaml": pod(SSD), "envs/b/web.yaml": pod(HDD)}
    assert outline(diff(old, new, "-o", "json")) == [
        ("move", f"old/overlays/{each}/web.yaml", f"new/envs/{each}/web.yaml") for each in "ab"
    ]


def test_a_file_that_breaks_is_not_taken_for_deleted_workloads(diff):
    result = diff({"web.yaml": pod(SSD)}, {"web.yaml": "kind: [\n"}, "-o", "json")
    assert (result.status, outline(result)) == (1, [("unreadable", None, "new/web.yaml")])
    assert json.loads(result.out)[0]["error"]["code"] == "invalid-document"


def test_mending_a_file_is_shown_and_does_not_fail(diff):
    result = diff({"web.yaml": "kind: [\n"}, {"web.yaml": pod(SSD)})
    assert result.status == 0
    assert result.out.startswith("old/web.yaml: can't tell\n! old: old/web.yaml:")


def test_an_unread_file_counts_if_it_changes_and_may_hold_placement(diff):
    def files(word):
        template = "{{- if .Values.%s }}\n%s: {{ a }}\n{{- end }}"
        return {
            "Chart.yaml": "name: a",
            "templates/same.yaml": template % ("a", "affinity"),
            "templates/service.yaml": template % (word, "port"),
            "templates/_pod.tpl": template % (word, "tolerations"),
            "tsconfig.json": f"{{ // {word}\n",
            "policy.karl": f"TOLERATE taints({word})",
        }

    result = diff(files("a"), files("b"), "-o", "json")
    assert result.status == 0
    assert outline(result) == [
        ("unreadable", f"old/{name}", f"new/{name}")
        for name in ("policy.karl", "templates/_pod.tpl")
    ]


def test_two_files_or_streams_are_compared_whatever_their_names(tmp_path):
    (tmp_path / "a.yaml").write_text("nodeSelector: {disk: ssd}")
    result = run("diff", "a.yaml", "-", cwd=tmp_path, input=b"nodeSelector: {disk: hdd}")
    assert result.out == f"<stdin>: changed\n- {SSD}\n+ {HDD}\n\n1 changed\n"
    assert run("diff", "/dev/null", "a.yaml", cwd=tmp_path).out.startswith("a.yaml: new\n")


@pytest.mark.parametrize(
    ("operands", "status", "said"),
    [
        (["a.yaml"], 2, "takes OLD and NEW"),
        (["-", "-"], 2, "only once"),
        (["a.yaml", "missing"], 2, "missing: No such file"),
        (["a.yaml", "-"], 1, "standard input is empty"),
        (["/dev/null", "/dev/null"], 1, "neither OLD nor NEW"),
        (["bad.yaml", "bad.yaml"], 1, "error[invalid-document]: bad.yaml:"),
    ],
)
def test_a_side_that_is_missing_or_broken_is_never_no_change(tmp_path, operands, status, said):
    (tmp_path / "a.yaml").write_text(pod(SSD))
    (tmp_path / "bad.yaml").write_text("kind: [")
    result = run("diff", *operands, cwd=tmp_path)
    assert (result.status, result.out) == (status, "")
    assert said in result.err


def test_users_text_stays_text_in_markdown(diff):
    name = "`` <img src=x> [a](http://b) @all\n# c `"
    faulty = "kind: Pod\nspec: {nodeSelector: {a: '\n  ``` <b>'}}"
    new = {"*a*`.yaml": pod(SSD, name), "b.yaml": faulty}
    markdown = diff({"x.yaml": ""}, new, "-o", "markdown").out
    page = ElementTree.fromstring(f"<a>{cmarkgfm.github_flavored_markdown_to_html(markdown)}</a>")
    assert {each.tag for each in page.iter()} == {"a", "h3", "p", "pre", "code"}
    assert len(list(page.iter("a"))) == 1
    *_, file, workload, rules = (each.text for each in page.iter("code"))
    assert (file, workload) == ("new/*a*`.yaml", "Pod/" + name.replace("\n", "\\n"))
    assert rules == f"+ {SSD}\n"


def test_markdown_fits_in_a_comment_and_says_what_it_leaves_out(diff):
    new = {"a.json": "".join(pod(SSD, f"web-{n}") for n in range(2000)), "z.yaml": "affinity: ["}
    markdown = diff({"x.yaml": ""}, new, "-o", "markdown").out
    assert len(markdown) < 65_536
    assert "`new/z.yaml`: can't tell" in markdown
    assert f"**{2000 - markdown.count(SSD):,} more**" in markdown


def test_a_name_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "a.json").write_text(pod(SSD, "\x1b[2J"))
    _, shown = run_on_terminal("diff", "/dev/null", tmp_path / "a.json")
    assert "Pod/\\x1b[2J" in shown
    assert f"\x1b[1;32m+ {SSD}\x1b[0m" in shown
