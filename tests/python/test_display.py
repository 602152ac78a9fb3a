"""What the pictures say. tests/real/test_notebooks.py sees how a browser draws them."""

import pickle
import subprocess
import sys

import pytest

import karl
from support.command_line import environment
from support.pictures import HOSTILE, cards, find, hostile_cluster, text, texts, tree

APART = "AVOID pods(app=web) on node"
TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture
def cluster():
    return karl.Cluster.generate(zones=2, nodes_per_zone=2).taint("node-4", "gpu:NoSchedule")


def test_boxes_nest():
    cluster = karl.Cluster.generate(regions=2, zones=4, racks_per_zone=2, nodes_per_zone=2)
    region = find(tree(cluster), "region")[1]
    assert texts(find(region, "zone")[1], "place") == ["zone zone-d", "rack rack-7", "rack rack-8"]
    assert cards(region) == ["node-5", "node-6", "node-7", "node-8"]


def test_nodes_show_taints_cordons_and_the_labels_that_differ(cluster):
    cluster = cluster.cordon("node-1").label("node-2", "disk=ssd")
    expected = ["node-1 ⊘ cordoned", "node-2 disk=ssd", "node-3", "node-4 ⚑ gpu:NoSchedule"]
    assert cards(tree(cluster)) == expected


def test_a_node_without_a_zone_is_still_drawn(cluster):
    picture = tree(cluster.label("node-1", "topology.kubernetes.io/zone-"))
    assert texts(picture, "place")[-1] == "no zone"
    assert cards(find(picture, "zone")[-1]) == ["node-1"]


def test_an_empty_cluster():
    assert texts(tree(karl.Cluster()), "title") == ["A cluster of 0 nodes and 0 pods"]


def test_a_placement_tells_new_pods_from_old_and_pending_ones(cluster):
    cluster = cluster.place("REQUIRE nodes(@name=node-1)", name="db", replicas=2).cluster
    placement = cluster.place(APART, name="web", replicas=5)
    picture = tree(placement)
    assert texts(picture, "title") == ["✕ 3 of 5 new pods would run, and 2 would stay Pending"]
    assert cards(picture)[:2] == [f"node-1 + web db {TIMES}2", "node-2 + web"]
    message = placement.pending[0]["message"]
    assert texts(picture, "waiting") == [f"2 pods without a node web {TIMES}2"]
    assert texts(picture, "item") == [f"Pending: default/web-3, default/web-4 {message}"]


def test_a_workload_has_one_hue_of_its_own(cluster):
    for name in ("web", "db"):
        cluster = cluster.place("SPREAD pods(self) on zone", name=name, replicas=2).cluster
    chips = {(text(chip), chip.get("class")) for chip in find(tree(cluster), "pod")}
    assert chips == {("web", "karl-pod karl-hue0"), ("db", "karl-pod karl-hue1")}


def test_namesakes_are_told_apart(cluster):
    for namespace in ("shop", "blog"):
        cluster = cluster.place(
            "REQUIRE nodes(@name=node-1)", name="db", namespace=namespace
        ).cluster
    assert texts(find(tree(cluster), "node")[0], "pod") == ["shop/db", "blog/db"]


def test_an_explanation_gives_each_node_its_score_or_its_rule(cluster):
    cluster = cluster.place("REQUIRE nodes(@name=node-1)", name="web").cluster
    explanation = cluster.explain(f"{APART}; PREFER nodes(@name=node-3)", name="web")
    picture, scores = tree(explanation), explanation.scores
    assert texts(picture, "title") == ["✓ The next web pod would run on node-3"]
    assert texts(picture, "verdict") == [
        f"✕ rejected {APART} {explanation.rejected['node-1'][0]['detail']}",
        f"✓ fits score {scores['node-2']['total']} loses most on node preferences",
        f"★ best score {scores['node-3']['total']}",
        f"✕ rejected {explanation.rejected['node-4'][0]['detail']}",
    ]


def test_an_explanation_of_a_pending_pod_quotes_the_scheduler(cluster):
    explanation = cluster.place(APART, name="web", replicas=4).cluster.explain("default/web-3")
    expected = f"✕ Pod default/web-3 would stay Pending: no node fits {explanation.message}"
    assert texts(tree(explanation), "heading") == [expected]


def test_what_is_left_out_is_counted():
    picture = tree(karl.Cluster.generate(zones=5000, nodes_per_zone=1))
    assert len(find(picture, "zone")) == 24
    assert "and 4,976 more zones" in text(picture)
    cluster = karl.Cluster.generate(nodes_per_zone=1)
    for index in range(20):
        cluster = cluster.place("TOLERATE taints(*)", name=f"app{index}").cluster
    assert cards(tree(cluster))[0].endswith("app11 and 8 more pods")


def test_hostile_names_stay_text():
    cluster = hostile_cluster()
    manifest = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": HOSTILE},
        "spec": {"containers": [{"name": "main"}]},
    }
    findings = karl.lint(manifest, rules="AVOID pods(a=b, a=c) on node")
    for subject in (cluster, cluster.explain(manifest), cluster.place(manifest), findings):
        picture = tree(subject)
        assert HOSTILE in text(picture)
        table = {"table", "thead", "tbody", "tr", "th", "td"}
        assert {each.tag for each in picture.iter()} <= {"div", "span", "style", *table}
        assert {key for each in picture.iter() for key in each.attrib} <= {
            "class",
            "style",
            "title",
        }


def test_invisible_characters_are_spelt_out():
    picture = tree(hostile_cluster("a\u202eb\x1bc"))
    assert "a\\u202eb\\x1bc" in text(picture)
    assert not {"\u202e", "\x1b"} & set(text(picture))


def test_every_kind_of_rule_says_what_it_means():
    verbs = ("REQUIRE", "PREFER", "AVOID", "REPEL")
    rules = [f"{verb} pods(a=b) on node" for verb in (*verbs, "SPREAD", "BALANCE")]
    rules += [f"{verb} nodes(a=b)" for verb in (*verbs, "SELECT")] + ["TOLERATE taints(a)"]
    rows = [list(map(text, row)) for row in tree(karl.Rules(rules)).iterfind(".//tbody/tr")]
    assert [rule for rule, _ in rows] == list(map(str, karl.Rules(rules)))
    assert rows[2] == ["AVOID pods(a=b) on node", "must not run near these pods"]
    assert texts(tree(karl.Rule(APART)), "code") == [APART]
    assert texts(tree(karl.Rules()), "title") == ["No rules"]


def test_findings_display_and_stay_a_list():
    findings = karl.lint("AVOID pods(a=b, a=c) on node")
    assert isinstance(findings, list)
    assert findings == [findings[0]] == pickle.loads(pickle.dumps(findings))
    assert texts(tree(findings), "title") == ["1 error"]
    assert texts(tree(findings), "item") == texts(tree(findings[0]), "item")
    assert findings[0].message in text(tree(findings))
    assert texts(tree(karl.lint("SELECT nodes(a=b)")), "title") == ["✓ No findings"]


def test_a_page_is_the_same_picture_and_loads_nothing(cluster):
    html = cluster.picture().to_html()
    assert html.startswith("<!DOCTYPE html>")
    assert cluster._repr_html_() in html
    assert not any(word in html for word in ("<script", "src=", "href=", "url(", "@import"))
    assert repr(cluster.picture()) == "<karl.Picture: Cluster>"


def test_drawing_code_loads_only_when_used():
    script = "import sys, karl; karl.Cluster.generate(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    assert "karl._notebook" in modules.split()
    assert "karl._display" not in modules.split()
