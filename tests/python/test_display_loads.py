"""How full nodes are: as bars, as a heat map and in the terminal, before and after."""

import re

import pytest

import karl
from karl._display.terminal import render
from support.pictures import HOSTILE, cards, find, hints, hostile_cluster, sized, text, texts, tree

APART = "AVOID pods(app=web) on node"
ON_FIRST = "REQUIRE nodes(@name=node-1)"
DB = sized("db", cpu="6", memory="8Gi")


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")


@pytest.fixture
def busy():
    return karl.Cluster.generate(nodes_per_zone=2).place(DB).cluster


def screen(report):
    lines = render(report, shows_all=False, colour=False).splitlines()
    return [re.sub(" +", " ", line).strip() for line in lines]


def node(name, zone="a", labels=None, **allocatable):
    labels = {"topology.kubernetes.io/zone": zone, "kubernetes.io/hostname": name, **(labels or {})}
    room = {"cpu": "8", "memory": "32Gi", "pods": "110", **allocatable}
    return {
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "status": {"allocatable": room},
    }


def large(count=60):
    pools = ({"pool": "big" if index % 3 else "small"} for index in range(count))
    return karl.Cluster([node(f"n{i:02}", "ab"[i % 2], pool) for i, pool in enumerate(pools)])


def test_a_node_shows_its_shares(busy):
    assert texts(tree(busy), "gauges") == ["CPU 75% memory 25%", "CPU 0% memory 0%"]
    assert [each.get("style") for each in find(find(tree(busy), "node")[0], "fill")] == [
        "width:75%",
        "width:25%",
    ]
    assert any(line.startswith("node-1 zone-a 75% 25% ✕") for line in screen(busy.explain(DB)))


def test_the_terminal_puts_the_shares_under_a_long_name():
    name = "ip-10-0-0-1.ec2.internal"
    lines = screen(karl.Cluster([node(name)]).place(DB).cluster.explain(APART))
    assert lines[3:] == ["NODE VERDICT WHY", f"{name} ★ best", "a", "CPU 75%, memory 25%"]


def test_only_a_full_node_shows_100(busy):
    cluster = busy.place(sized("a", cpu="1999m"), rules=ON_FIRST).cluster
    assert texts(tree(cluster), "gauges")[0] == "CPU 99% memory 25%"
    cluster = cluster.place(sized("b", cpu="1m"), rules=ON_FIRST).cluster
    assert texts(tree(cluster), "gauges")[0] == "CPU 100% memory 25%"


@pytest.mark.parametrize("gpu", ["nvidia.com/gpu", "nvidia.com/mig-1g.5gb", "gpu.intel.com/xe"])
def test_gpus_show_where_there_are_any(gpu):
    cluster = karl.Cluster([node("a", **{gpu: "4"}), node("b", **{"example.com/dongle": "1"})])
    placement = cluster.place("TOLERATE taints(a)", requests={gpu: 3})
    assert texts(tree(placement.cluster), "gauges") == [
        "CPU 0% memory 0% GPUs 75%",
        "CPU 0% memory 0%",
    ]
    assert "ZONE NODE CPU MEMORY GPUS OTHER NEW PODS" in screen(placement)


def test_a_node_that_is_out_of_pod_slots_looks_full():
    cluster = karl.Cluster.generate(nodes_per_zone=1, max_pods=4)
    cluster = cluster.place(ON_FIRST, replicas=4).cluster
    assert texts(tree(cluster), "gauges") == ["CPU 0% memory 0% pods 100%"]


def test_a_node_of_unknown_size_shows_no_share():
    rows = "".join(f"n{index:<6}Ready    <none>   1d    v1.34.0   a=b\n" for index in range(50))
    table = "NAME   STATUS   ROLES    AGE   VERSION   LABELS\n" + rows
    picture = tree(karl.Cluster(table))
    assert find(picture, "gauges") == []
    assert hints(picture)[0] == "n0 pods 0"
    assert "size unknown" in text(picture)


def test_a_drain_shows_before_and_after(busy):
    report = busy.drain("node-1")
    picture = tree(report)
    assert texts(picture, "gauges") == [
        "CPU 75% → 0% memory 25% → 0%",
        "CPU 0% → 75% memory 0% → 25%",
    ]
    totals = "Before → after nodes 2 → 1 pods 1 Pending 0 CPU 37% → 75% memory 12% → 25%"
    assert texts(picture, "totals") == [totals]
    assert screen(report)[3:7] == [
        "ZONE NODE PODS CPU MEMORY",
        "zone-a node-1 1 → 0 75% → 0% 25% → 0%",
        "zone-a node-2 0 → 1 0% → 75% 0% → 25%",
        "all 2 → 1 nodes 1 37% → 75% 12% → 25%",
    ]


def test_nodes_that_come_and_go_are_drawn(busy):
    grown = tree(busy.grow(sized("api", 2, cpu="5")))
    assert cards(grown) == ["node-1 db", "node-2 + api", "node-1-new-1 + api + new node"]
    shrunk = tree(busy.shrink())
    assert cards(shrunk) == ["node-1 db must stay default/db-0 would be Pending", "node-2 ✓ can go"]
    assert texts(shrunk, "gauges")[1] == "CPU 0% → gone memory 0% → gone"


def test_a_victim_is_drawn_where_it_was_and_where_it_goes(busy):
    urgent = sized("urgent", cpu="4", spec={"priority": 10})
    picture = tree(busy.deploy(urgent, rules=ON_FIRST))
    assert cards(picture) == ["node-1 + urgent ✕ db", "node-2 → db"]


def test_a_large_cluster_has_a_cell_for_each_node_by_zone_and_pool():
    cluster = large().place(DB, rules="REQUIRE nodes(@name=n04)").cluster
    picture = tree(cluster.cordon("n00").taint("n02", "a:NoSchedule"))
    assert find(picture, "node") == []
    zone = find(picture, "zone")[0]
    assert texts(zone, "place") == ["zone a · nodes 30, pods 1"]
    big, small = find(zone, "pool")
    assert (text(big), text(small)) == (
        "pool big CPU 3%, memory 1%",
        "pool small CPU 0%, memory 0%",
    )
    assert hints(big)[:2] == [
        "n04 pods 1, CPU 75%, memory 25%",
        "n02 pods 0, CPU 0%, memory 0% tainted a:NoSchedule",
    ]
    assert hints(find(big, "heat3")[0]) == hints(big)[:1]
    assert hints(find(small, "out")[0]) == ["n00 pods 0, CPU 0%, memory 0% cordoned"]
    assert sorted(hint.split()[0] for hint in hints(picture)) == [f"n{i:02}" for i in range(60)]


def test_a_heat_map_counts_each_reason_and_tells_it_on_hover():
    cluster = large().place(sized("web"), rules="REQUIRE nodes(@name=n03)").cluster
    picture = tree(cluster.explain(f"{APART}; SELECT nodes(pool=big); PREFER nodes(@name=n01)"))
    assert texts(find(picture, "outcomes")[0], "entry") == [
        "★ best · n01 · the scheduler's choice",
        "✓ fits · 39 nodes · allowed, but scores lower",
        "✕ rejected · 20 nodes · SELECT nodes(pool=big)",
        f"✕ rejected · n03 · {APART}",
    ]
    (hint,) = (each for each in hints(picture) if each.startswith("n03"))
    assert hint.endswith("rejected the node has pool=small default/web-0 runs on this node")


def test_a_heat_map_has_each_node_at_one_place_before_and_after():
    cluster = large().place(DB, rules="PREFER nodes(@name=n04)").cluster
    picture = tree(cluster.drain("n04", delete=True))
    pairs = [each for each in find(picture, "pair") if find(each, "cells")]
    assert len(pairs) == 4
    for before, after in pairs:
        assert [h.split()[0] for h in hints(before)] == [h.split()[0] for h in hints(after)]
    assert hints(find(pairs[0], "absent")[0]) == ["n04 drained"]
    assert "fuller than before · n" in text(picture)


def test_the_terminal_sums_up_many_changes_by_zone():
    report = large().deploy(sized("web", 40, cpu="4"), rules=APART)
    assert "all 60 0 → 40 0% → 33% 0%" in screen(report)


def test_a_page_of_5000_nodes_is_small_and_reads_no_pod(monkeypatch):
    cluster = karl.Cluster.generate(zones=2, nodes_per_zone=2500)
    placement = cluster.place(APART, name="web", replicas=100)
    monkeypatch.delattr(karl.Cluster, "to_dict")
    explanation = placement.cluster.explain(APART, name="web")
    assert len(hints(tree(explanation))) == 5000
    assert len(explanation.picture().to_html()) < 500_000
    assert screen(placement)[0] == texts(tree(placement), "title")[0]


def test_many_pools_and_cells_are_cut():
    pools = karl.Cluster([node(f"n{index}", labels={"pool": f"p{index}"}) for index in range(50)])
    assert texts(tree(pools), "pool")[-1].startswith("39 other pools")
    assert len(hints(tree(pools))) == 50
    picture = tree(karl.Cluster.generate(nodes_per_zone=10_002))
    assert len(hints(picture)) == 5001
    assert "Each cell is one node in 2" in text(picture)


@pytest.mark.parametrize("name", [HOSTILE, "a\u202e\x1b"])
def test_hostile_names_stay_text_in_a_heat_map(name):
    cluster = hostile_cluster(name).add([node(f"n{index}") for index in range(50)])
    reports = [cluster.explain(APART), cluster.drain(name, delete=True)]
    for subject in (cluster, cluster.picture(color_by="@namespace"), *reports):
        picture = tree(subject)
        shown = name.encode("unicode_escape").decode()
        assert any(hint.startswith(shown) for hint in hints(picture))
        assert picture.find(".//img") is None
        assert not {"\u202e", "\x1b"} & set(subject._repr_html_())
