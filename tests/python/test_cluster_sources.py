"""Reading clusters from dumps, streams and tables."""

import io
import json

import pytest
import yaml

import karl
from support.manifests import Trickle

NODES = [
    {"kind": "Node", "metadata": {"name": name}, "status": {"capacity": {"pods": 2.0e0}}}
    for name in ("a", "b")
]
POD = {
    "kind": "Pod",
    "metadata": {"name": "p", "annotations": {"note": 'é\U0001f600"\n'}},
    "spec": {"nodeName": "a", "hostPID": False, "priority": -12345},
}
OBJECTS = [*NODES, POD]
BARE_NODES = [{key: node[key] for key in ("metadata", "status")} for node in NODES]
FORMS = {
    "kubectl": json.dumps({"apiVersion": "v1", "items": OBJECTS, "kind": "List"}, indent=4),
    "unescaped": json.dumps({"kind": "List", "items": OBJECTS}, ensure_ascii=False),
    "typed": json.dumps({"kind": "NodeList", "items": BARE_NODES}) + json.dumps(POD),
    "typed last": json.dumps({"items": BARE_NODES, "kind": "NodeList"}) + json.dumps(POD),
    "two lists": json.dumps({"items": NODES}) + "\n" + json.dumps({"items": [POD], "n": 12}),
    "array": json.dumps(OBJECTS),
    "lines": "\n".join(map(json.dumps, OBJECTS)),
    "yaml": yaml.safe_dump_all(OBJECTS),
    "flow": yaml.safe_dump({"kind": "List", "items": OBJECTS}, default_flow_style=True),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_in_pieces_of_any_size(text, tmp_path):
    path = tmp_path / "dump"
    path.write_text(text, encoding="utf-16")
    pieces = [Trickle(text.encode(), size) for size in range(1, 90)]
    expected = karl.Cluster(OBJECTS).to_dict()
    assert [pod["node"] for pod in expected["pods"]] == ["a"]
    for source in (text, text.encode("utf-8-sig"), io.StringIO(text), path, [path], *pieces):
        assert karl.Cluster(source).to_dict() == expected


def test_a_dump_that_is_cut_short_is_refused():
    text = FORMS["kubectl"].encode()
    for size in range(1, len(text)):
        with pytest.raises(karl.KarlError):
            karl.Cluster(Trickle(text[:size], 50))


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(("fault", "code"), [('"1x"', "invalid-number"), ("?", "invalid-document")])
def test_an_error_far_into_a_stream_has_its_place(indent, fault, code):
    bad = {"kind": "Node", "metadata": {"name": "bad"}, "status": {"capacity": {"cpu": "HERE"}}}
    text = json.dumps({"items": NODES * 200 + [bad] + NODES}, indent=indent)
    before = text[: text.index('"HERE"')].split("\n")
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(Trickle(text.replace('"HERE"', fault).encode(), 100))
    error = caught.value
    assert (error.code, error.line, error.column) == (code, len(before), len(before[-1]) + 1)


def test_a_column_far_into_a_stream_counts_characters():
    text = json.dumps({"items": [POD] * 200 + ["HERE"]}, ensure_ascii=False)
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(Trickle(text.replace('"HERE"', "?").encode(), 100))
    assert caught.value.column == text.index('"HERE"') + 1


def test_an_error_after_a_list_has_its_line():
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(FORMS["kubectl"] + '\n{"kind": "Node"}')
    assert caught.value.line == FORMS["kubectl"].count("\n") + 2


def test_an_error_from_a_file_comes_through(tmp_path):
    with pytest.raises(FileNotFoundError):
        karl.Cluster(tmp_path / "absent")
    (tmp_path / "nodes.json").symlink_to("absent")
    with pytest.raises(FileNotFoundError):
        karl.Cluster(tmp_path)


def test_progress_counts_bytes(tmp_path):
    path = tmp_path / "dump.json"
    size = path.write_text(FORMS["kubectl"])
    heard = []
    karl.Cluster(path, FORMS["yaml"], progress=lambda *args: heard.append(args))
    assert heard[-1] == ("load", *[size + len(FORMS["yaml"])] * 2)


def test_unsound_pods_are_counted():
    pods = [
        {"kind": "Pod", "metadata": {"name": f"p{i}"}, "spec": {"tolerations": 5}}
        for i in range(25)
    ]
    found = karl.Cluster(json.dumps({"items": pods})).to_dict()
    assert len(found["pods"]) == 25
    assert "default/p0" in found["notes"][0]["message"]
    assert found["notes"][-1]["message"].startswith("5 more")


def test_too_many_nodes():
    items = ",".join(f'{{"metadata":{{"name":"n{i}"}}}}' for i in range(100_001))
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(f'{{"kind":"NodeList","items":[{items}')
    assert caught.value.code == "limit-exceeded"


TABLES = """\
NAME     STATUS                     ROLES    AGE   VERSION   LABELS
node/a   Ready,SchedulingDisabled   <none>   1d    v1.34.3   disk=ssd,empty=
node/b   NotReady                   <none>   1d    v1.34.3   <none>

NAME    READY   STATUS      RESTARTS     NODE     NOMINATED NODE   LABELS
pod/p   1/1     Running     2 (3h ago)   a        <none>           app=web
pod/q   0/1     Pending     0            <none>   <none>           <none>
pod/r   0/1     Completed   0            b        <none>           <none>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n    "])
def test_tables(line_end):
    found = karl.Cluster(f"\n{TABLES}".replace("\n", line_end)).to_dict()
    a, b = found["nodes"]
    assert (a["cordoned"], a["labels"], a["allocatable"]) == (
        True,
        {"disk": "ssd", "empty": ""},
        None,
    )
    assert b["taints"] == ["node.kubernetes.io/not-ready:NoSchedule"]
    assert [(pod["name"], pod["node"]) for pod in found["pods"]] == [("p", "a"), ("q", None)]
    assert {"node-table", "pod-table"} <= {note["code"] for note in found["notes"]}


def test_a_row_that_is_out_of_line_is_refused():
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(TABLES.replace("pod/q   ", "pod/q "))
    assert (caught.value.code, caught.value.line) == ("invalid-document", 7)


def test_the_six_dumps_show_one_cluster(shared):
    def load(*names):
        return karl.Cluster(*(shared / "kube/dumps" / name for name in names))

    def outline(cluster):
        found = cluster.to_dict()
        nodes = [(node["name"], node["labels"], node["cordoned"]) for node in found["nodes"]]
        return nodes, sorted((p["namespace"], p["name"], p["node"]) for p in found["pods"])

    whole = load("cluster.yaml")
    expected = whole.to_dict()
    assert (len(expected["nodes"]), len(expected["pods"]), expected["notes"]) == (6, 20, [])
    assert load("cluster-managed-fields.json").to_dict() == expected
    raw = load("raw-pods.json", "raw-nodes.json").to_dict()
    assert (raw["nodes"], raw["pods"]) == (expected["nodes"], expected["pods"])
    assert outline(load("nodes-show-labels.txt", "pods-wide-show-labels.txt")) == outline(whole)
