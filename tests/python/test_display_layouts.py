"""The terminal and HTML lay out the same words."""

import re

import pytest

import karl
from karl._display import document as doc
from karl._display.terminal import render
from karl._display.wording import describe
from karl._reports import Report
from support.pictures import HOSTILE, deployment, hostile_cluster, text, texts, tree

APART = "AVOID pods(app=web) on node"
WEB = karl.apply(deployment("web", replicas=2), APART)
EMPTY = karl.Cluster.generate(zones=2, nodes_per_zone=1)
FULL = EMPTY.place(WEB).cluster
ROOMY = karl.Cluster.generate(zones=2, nodes_per_zone=2).place(WEB).cluster
WAITING = EMPTY.place("REQUIRE pods(app=web) on node", name="proxy").cluster
LOOSE = {"kind": "Pod", "metadata": {"name": "loose"}, "spec": {"nodeName": "node-1"}}
FOREIGN = deployment("batch")
FOREIGN["spec"]["template"]["spec"]["schedulerName"] = "volcano"

REPORTS = {
    "a choice": ROOMY.explain(f"{APART}; PREFER nodes(@name=node-4)", name="web"),
    "no node": FULL.cordon("node-1").explain(WEB),
    "pending pods": EMPTY.place([karl.apply(deployment("web", 3), APART), deployment("db")]),
    "freed pods": WAITING.place(WEB),
    "a note": EMPTY.place(FOREIGN),
    "capacity": ROOMY.capacity(WEB),
    "a deploy": FULL.deploy([WEB, karl.apply(deployment("api", 3), "AVOID pods(self) on node")]),
    "a rollout": ROOMY.rollout(WEB),
    "a deadlock": FULL.rollout(WEB),
    "a drain": ROOMY.add(LOOSE).drain("node-1"),
    "each outage": FULL.drain(each="zone"),
    "violations": FULL.taint("node-1", "gpu:NoExecute").violations(),
    "more nodes": FULL.grow([karl.apply(deployment("api", 3), APART), deployment("db")]),
    "no number of nodes": FULL.grow("SELECT nodes(gpu=yes)", replicas=2),
    "fewer nodes": ROOMY.shrink(),
    "suggestions": FULL.suggest(karl.apply(deployment("web", 3), APART)),
    "hostile names": hostile_cluster().explain(WEB),
}


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")


def terminal(report, shows_all=False):
    return render(report, shows_all=shows_all, colour=False)


def squeezed(words):
    return "".join(words.split()).lower()


def plain(part):
    match part:
        case doc.Styled():
            return part.text
        case doc.Names():
            return ", ".join(part.names)
        case doc.Lines():
            return plain(list(part.lines))
        case list():
            return "".join(map(plain, part))
    return "" if part is None else str(part)


def sentences(block):
    match block:
        case doc.Headline():
            return [block.title, *block.details]
        case doc.Table(headings, rows, caption, footnote) if rows:
            return [caption, list(headings), *map(list, rows), footnote]
        case doc.Items(items):
            return [line for item in items for line in (item.title, *item.lines)]
        case doc.NodeMap(only_illustrates=False):
            return [
                part
                for verdict in block.verdicts.values()
                for part in (verdict.label, verdict.figure, verdict.remark, *words_of(verdict))
            ]
    return []


def words_of(verdict):
    rules = [cause for cause, _ in verdict.reasons if cause.style == "rule"]
    return rules + [detail for _, detail in verdict.reasons]


def test_every_kind_of_report_is_tried():
    public = (getattr(karl, name) for name in karl.__all__)
    kinds = {each for each in public if isinstance(each, type) and issubclass(each, Report)}
    assert set(map(type, REPORTS.values())) == kinds


@pytest.mark.parametrize("report", REPORTS.values(), ids=REPORTS)
def test_both_layouts_hold_every_sentence(report):
    picture, screen = tree(report), terminal(report)
    assert texts(picture, "title") == screen.splitlines()[:1]
    said = [plain(each) for block in describe(report) for each in sentences(block)]
    assert len(said) > 1
    for layout in (text(picture), screen):
        assert [each for each in said if squeezed(each) not in squeezed(layout)] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("freed pods", r"PENDING BEFORE +RUNS ON\ndefault/proxy-0 +node-1"),
        ("a note", r"^\? Can't tell: another scheduler.*\nAs far as karl can see: 1 of 1"),
        (
            "a drain",
            r"1 moved, 0 Pending, 1 lost, 0 blocked\.\n\nLost: default/loose\n.*controller",
        ),
        ("violations", "default/web-0 on node-1: Kubernetes evicts it at once"),
        ("hostile names", re.escape(HOSTILE)),
    ],
)
def test_the_terminal_says(name, words):
    assert re.search(words, terminal(REPORTS[name]))


def test_a_cordon_is_one_reason_though_it_is_also_a_taint():
    cordoned = EMPTY.cordon("node-1", "node-2")
    assert terminal(cordoned.explain(WEB)).count("cordoned") == 2
    for report in (cordoned.explain(WEB), cordoned.capacity(WEB)):
        assert doc.CORDON_TAINT not in terminal(report)


def test_a_new_score_plugin_goes_by_its_own_name(monkeypatch):
    report = REPORTS["a choice"]
    fields = report.to_dict()
    for node, score in fields["scores"].items():
        score.update(NetworkCost=900 * (node == "node-4"), total=score.pop("total"))
    monkeypatch.setattr(karl.Explanation, "to_dict", lambda _: fields)
    for layout in (text(tree(report)), terminal(report)):
        assert "loses most on NetworkCost" in layout
        assert layout.count("NetworkCost") == 2


def test_the_terminal_counts_what_it_cuts_unless_it_shows_all():
    cluster = karl.Cluster.generate(nodes_per_zone=40).place(WEB, replicas=40).cluster
    report = cluster.drain(each="node")
    assert terminal(report).count("... and 10 more; --all shows them") == 2
    assert terminal(report, shows_all=True).count("Pending without") == 40
    report = EMPTY.place(deployment("web", replicas=9), rules="SELECT nodes(a=b)", name="web")
    assert " and 5 more" in terminal(report)
    assert terminal(report, shows_all=True).count("default/web-") == 9
