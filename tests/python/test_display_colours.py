"""What pods are named and coloured by, and the look of a doubt."""

from pathlib import Path

import pytest

import karl
from karl._display.terminal import render
from support.command_line import run
from support.pictures import cards, deployment, find, hints, sized, text, texts, tree

TIMES = "\N{MULTIPLICATION SIGN}"
RELEASE = [
    sized("web", 2, labels={"team": "shop"}),
    sized("api", labels={"team": "shop"}),
    sized("db", labels={"team": "data"}),
    sized("stray"),
]


def chips(subject):
    """The text and the hue of each on the nodes."""
    found = (chip for node in find(tree(subject), "node") for chip in find(node, "pod"))
    return {text(chip): chip.get("class").partition("karl-hue")[2] or None for chip in found}


def vms(*specs):
    """Launchers as a dump has them, each of a name, a namespace and labels."""
    pods = [
        {
            "kind": "Pod",
            "metadata": {
                "name": f"virt-launcher-{name}-x7k2p",
                "namespace": namespace,
                "labels": {"kubevirt.io": "virt-launcher", "kubevirt.io/nodeName": name[0], **own},
                "ownerReferences": [
                    {"kind": "VirtualMachineInstance", "name": name, "controller": True}
                ],
            },
            "spec": {"nodeName": "node-1", "containers": [{"name": "compute"}]},
        }
        for name, namespace, own in specs
    ]
    return karl.Cluster.generate(nodes_per_zone=1).add(pods)


@pytest.fixture
def one_node():
    return karl.Cluster.generate(nodes_per_zone=1).place(RELEASE).cluster


def test_pods_go_by_a_label_of_the_users_choice(one_node):
    picture = one_node.picture(color_by="team")
    assert chips(picture) == {f"shop {TIMES}3": "0", "data": "1", "stray": None}
    assert "pods, by the label team" in text(tree(picture))
    assert chips(one_node.picture(color_by="@namespace")) == {f"default {TIMES}5": "0"}
    assert chips(one_node.picture(color_by="@workload")) == chips(one_node)


def test_a_label_that_no_pod_has_is_an_error(one_node):
    with pytest.raises(karl.KarlError, match='no pod has the label "teem"; "color_by" takes'):
        one_node.picture(color_by="teem")
    with pytest.raises(karl.KarlError, match="a string"):
        one_node.picture(color_by=["team"])


def test_a_cell_has_the_colour_of_most_of_its_pods():
    cluster = karl.Cluster.generate(nodes_per_zone=50)
    cluster = cluster.place(RELEASE, rules="REQUIRE nodes(@name=node-07)").cluster
    cluster = cluster.place(sized("etl", labels={"team": "data"})).cluster.remove("pod/api-0")
    agent = sized("agent", labels={"team": "ops"}) | {"kind": "DaemonSet"}
    del agent["spec"]["replicas"]
    cluster = cluster.place(agent).cluster
    zone = find(tree(cluster.picture(color_by="team")), "zone")[0]
    assert [hints(each) for hue in ("hue0", "hue1") for each in find(zone, hue)] == [
        ["node-01 pods 2, CPU 0%, memory 0% 1 of data"],
        ["node-07 pods 5, CPU 0%, memory 0% 2 of shop 1 of data"],
    ]


def test_the_command_colours_its_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = "place", "AVOID pods(self) on node", "--zones=1", "--labels=team=shop", "--color-by"
    assert run(*command, "team", "--html", "a.html").status == 0
    assert "pods, by the label team" in Path("a.html").read_text(encoding="utf-8")
    assert "--color-by needs --html" in run(*command, "team").err
    assert "--color-by takes the key of a label" in run(*command, "teem", "--html", "b.html").err
    assert not Path("b.html").exists()


def test_of_many_workloads_the_new_and_the_large_get_a_colour():
    release = [deployment(f"app{index}") for index in range(12)] + [deployment("large", 3)]
    cluster = karl.Cluster.generate(nodes_per_zone=4).place(release).cluster
    hues = chips(cluster.place(deployment("new")))
    assert {name for name, hue in hues.items() if hue is None} == {"app10", "app11"}


@pytest.mark.parametrize(
    ("specs", "expected"),
    [
        (
            [
                (n, "vms", {"tier": t, "app": n, "site": "x"})
                for n, t in zip("abcd", "ffgg", strict=True)
            ],
            {f"tier=f {TIMES}2": "0", f"tier=g {TIMES}2": "1"},
        ),
        (
            [(name, "vms", {}) for name in ("web-01", "web-02-prod", "sql1", "sql2", "dns")],
            {f"web-* {TIMES}2": "0", f"sql* {TIMES}2": "1", "dns": None},
        ),
        (
            [("ant", "hr", {}), ("asp", "hr", {}), ("cat", "it", {})],
            {f"hr/* {TIMES}2": "0", "cat": None},
        ),
        ([("web1", "vms", {}), ("web2", "vms", {})], {f"web* {TIMES}2": "0"}),
    ],
    ids=["a label", "a name", "a namespace", "all alike"],
)
def test_vms_go_by_what_they_share(specs, expected):
    assert chips(vms(*specs)) == expected


def test_each_zone_says_why_and_blames_no_empty_node():
    cluster = karl.Cluster.generate(zones=2, nodes_per_zone=2)
    rule = "SELECT nodes(topology.kubernetes.io/zone=zone-a)"
    picture = tree(cluster.place(deployment("db"), rules=rule).cluster.drain(each="zone"))
    assert f"stopped by {rule} (2 nodes)" in texts(picture, "item")[0]
    needed, spare = find(picture, "zone")
    assert texts(needed, "place") == ["zone zone-a", "✕ needed 1 pod would be Pending"]
    assert texts(spare, "place") == ["zone zone-b", "✓ can be lost"]
    assert cards(picture)[1:] == ["node-2", "node-3", "node-4"]


def test_a_doubt_looks_like_neither_yes_nor_no():
    claim = {"name": "data", "persistentVolumeClaim": {"claimName": "unseen"}}
    db = sized("db", spec={"volumes": [claim]})
    cluster = karl.Cluster.generate().taint("node-3", "gpu:NoSchedule")
    running = cluster.place(db).cluster
    for report in (cluster.explain(db), cluster.deploy(db), running.drain(each="node")):
        assert not report.certain
        picture = tree(report)
        assert find(picture, "heading")[0] in find(picture, "unsure")
        assert render(report, shows_all=False, colour=True).startswith("\x1b[1;35m? Can't tell")
    for report in (cluster.explain(db), cluster.deploy(db)):
        for layout in (text(tree(report)), render(report, shows_all=False, colour=False)):
            assert not set("✓✕★") & set(layout)
    verdicts = texts(tree(running.drain(each="node")), "verdict")
    assert verdicts == ["? can't tell", "✓ can be lost", "✓ can be lost"]


def test_a_pod_that_its_kubelet_rejects_is_not_called_pending():
    pinned = sized("big", cpu="9", spec={"nodeName": "node-1"})
    cluster = karl.Cluster.generate()
    for report in (cluster.place(pinned), cluster.explain(pinned), cluster.capacity(pinned)):
        screen = render(report, shows_all=False, colour=False)
        assert "would fail" in screen
        assert "Pending" not in screen
