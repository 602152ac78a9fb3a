"""Dumps as people have them: with logs, as folders, of any size, and incomplete."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import karl
from support.command_line import run
from support.manifests import Trickle, saved

RULE = "SELECT nodes(pool=web)"


def node(name):
    status = {"allocatable": {"pods": "9"}, "nodeInfo": {}}
    return {"metadata": {"name": name, "labels": {"pool": "web"}}, "status": status}


def pod(name, namespace="default"):
    metadata = {"name": name, "namespace": namespace, "annotations": {"a": "é\U0001f600\n- b:\n"}}
    return {"metadata": metadata, "spec": {"nodeName": "a", "containers": [{"name": "c"}]}}


def typed(kind, *items, **metadata):
    return {"kind": f"{kind}List", "apiVersion": "v1", "metadata": metadata, "items": list(items)}


def whole(kind, item):
    return {"apiVersion": "v1", "kind": kind, **item}


def to_yaml(value):
    """With keys in order, as kubectl writes it."""
    return yaml.safe_dump(json.loads(json.dumps(value)), allow_unicode=True)


NODES = typed("Node", node("a"), node("b"))
PODS = typed("Pod", pod("p"), pod("q", "shop"))
SERVICES = typed("Service", *({"metadata": {"name": name}, "spec": {}} for name in "st"))
EVENTS = typed("Event", {"involvedObject": {}}, {"involvedObject": {}})
OBJECTS = [*(whole("Node", n) for n in NODES["items"]), *(whole("Pod", p) for p in PODS["items"])]
LIST = {"apiVersion": "v1", "items": OBJECTS, "kind": "List", "metadata": {"resourceVersion": ""}}
EXPECTED = karl.Cluster(OBJECTS).to_dict()


def refusal(*sources):
    with pytest.raises(karl.KarlError) as caught:
        karl.Cluster(*sources)
    return caught.value


def log(name, text):
    title = f"logs for container c of pod default/{name} ====\n".encode()
    return b"==== START " + title + text + b"==== END " + title


def cluster_info_dump(write, separator):
    stranger = write(typed("Node", node("stranger"))).encode()
    logs = log("p", b"\xff\0: {\n---\n" + log("x", stranger) + stranger + b"no line break")
    lists = [write(each).encode() for each in (NODES, EVENTS, SERVICES, typed("Pod"), PODS)]
    return separator.join([*lists[:-1], lists[-1] + logs + log("q", b""), lists[3]])


def indented(text):
    return "".join(f"  {line}\n" for line in text.splitlines())


YAML = to_yaml(LIST)
ITEMS = to_yaml(OBJECTS)
FORMS = {
    "kubectl": YAML,
    "typed lists": f"{to_yaml(NODES)}---\n{to_yaml(PODS)}",
    "indented items": f"kind: List\nitems: # all\n\n{indented(ITEMS)}# end\napiVersion: v1\n",
    "indented": indented(YAML),
    "bare list": f"# nodes\n%YAML 1.1\n---\n{ITEMS}...\n%YAML 1.1\n--- []\n",
    "comments": YAML.replace("\n- api", "\n# next\n\n- api"),
    "anchor in an item": YAML.replace("pool: web", "pool: *p").replace("*p", "&p web", 1),
    "anchor before the items": "p: &p web\n" + YAML.replace("pool: web", "pool: *p"),
    "quote across items": YAML.replace("  kind: Node\n", '  kind: Node\n  a: "b\n- c"\n'),
    "items in a quote": f'kind: Other\na: "\nitems:\n- b"\n---\n{YAML}',
    "items of another kind": f"kind: Other\nitems:\n- 1\n- 2\n---\n{YAML}",
    "items in brackets": f"kind: List\nitems:\n  {json.dumps(OBJECTS, ensure_ascii=False)}\n",
    "JSON between dashes": "".join(f"---\n{json.dumps(o, ensure_ascii=False)}\n" for o in OBJECTS),
    "JSON with sorted keys": json.dumps(NODES, sort_keys=True) + json.dumps(PODS, sort_keys=True),
    "an old kubectl's last line": YAML + "Cluster info dumped to standard output\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize(
    "form", [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16-le", "\r\n"), ("utf-16-be", "\n")]
)
def test_every_layout_in_pieces_of_any_size(text, form):
    content = saved(text, *form)
    for source in (content, *(Trickle(content, size) for size in (1, 2, 3, 7, 50, 333))):
        assert karl.Cluster(source).to_dict() == EXPECTED


@pytest.mark.parametrize(("write", "separator"), [(json.dumps, b"\n"), (to_yaml, b"---\n")])
def test_the_logs_of_cluster_info_dump_are_passed_over(write, separator):
    content = cluster_info_dump(lambda value: write(value).rstrip("\n") + "\n", separator)
    for source in (content, *(Trickle(content, size) for size in range(1, 80))):
        assert karl.Cluster(source).to_dict() == EXPECTED
    cut = content[: content.index(b"no line break")]
    assert "ends within a container's log" in refusal(cut).message


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("later", [[], OBJECTS])
@pytest.mark.parametrize(("fault", "code"), [("1x", "invalid-number"), ("@", "invalid-document")])
def test_an_error_far_into_yaml_has_its_place(line_end, later, fault, code):
    bad = whole("Node", {"metadata": {"name": "bad"}, "status": {"capacity": {"cpu": "HERE"}}})
    text = f"{YAML}---\n" + to_yaml({**LIST, "items": [*OBJECTS * 20, bad, *later]})
    before = text[: text.index("HERE")].split("\n")
    content = saved(text.replace("HERE", fault), line_end=line_end)
    for source in content, Trickle(content, 100):
        error = refusal(source)
        assert (error.code, error.line, error.column) == (code, len(before), len(before[-1]) + 1)


def test_a_hint_counts_lines_from_the_start_of_the_file():
    error = refusal(f"{YAML}---\na: [b,\n c}}\n")
    assert error.hint == f"the fault may begin on line {error.line - 1}"


@pytest.mark.parametrize("second", [YAML, to_yaml(OBJECTS[0]), "items: []\n"])
def test_documents_that_were_joined_without_dashes(second):
    assert refusal(YAML + second).code == "duplicate-key"


def test_a_document_after_a_line_separator_is_not_lost():
    assert "within a line" in refusal(f"{YAML}\u2028---\u2028kind: Node\n").message


@pytest.mark.parametrize("value", [LIST, NODES, PODS])
def test_yaml_that_is_cut_short_anywhere_says_so(value):
    content = to_yaml(value).encode()
    for size in range(content.index(b"- ") + 2, content.rindex(b"List") + 3):
        error = refusal(content[:size])
        assert "cut short" in error.message, content[:size]


@pytest.mark.parametrize("read", [karl.Cluster, karl.lint, karl.workloads])
@pytest.mark.parametrize("text", ["apiVersion: v1\nitems:\n", YAML[: YAML.index("kind: List")]])
def test_a_list_that_is_cut_short_is_no_manifest_either(read, text):
    with pytest.raises(karl.KarlError, match="cut short"):
        read(text)


@pytest.mark.parametrize("start", ["", "items:\n- "])
def test_the_limit_on_aliases_is_for_the_whole_file(start):
    levels = ", ".join(f"&a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(5))
    document = f"---\n{start}{{kind: Node, metadata: {{name: a}}, x: [&a0 0, {levels}]}}\n"
    assert repr(karl.Cluster(document * 5)) == "<karl.Cluster: 1 nodes, 0 pods>"
    assert refusal(document * 10).code == "limit-exceeded"


def test_a_kind_that_was_taken_from_fields_is_checked():
    assert "no PodList" in refusal(to_yaml({**PODS, "kind": "OtherList"})).message


@pytest.mark.parametrize("text", ["", "\n \n", "# nothing\n---\n", "\ufeff", "null\n"])
def test_an_empty_dump_is_an_error_even_beside_others(text, tmp_path):
    path = tmp_path / "pods.json"
    path.write_text(text)
    error = refusal(NODES, path)
    assert (error.message, error.file) == ("the dump is empty", str(path))


QUESTIONS = {
    "explain": lambda cluster: cluster.explain(RULE),
    "place": lambda cluster: cluster.place(RULE),
    "capacity": lambda cluster: cluster.capacity(RULE),
    "suggest": lambda cluster: cluster.suggest(RULE),
    "rollout": lambda cluster: cluster.rollout({"kind": "Deployment"}),
    "drain": lambda cluster: cluster.drain(each="node"),
    "violations": lambda cluster: cluster.violations(),
    "lint": lambda cluster: karl.lint(RULE, cluster=cluster),
}


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
@pytest.mark.parametrize("source", [[], "[]", PODS, to_yaml({**LIST, "items": []})])
def test_no_question_is_answered_on_a_dump_without_nodes(ask, source):
    for cluster in karl.Cluster(source), karl.Cluster().add(source).add().label([], "a=b"):
        with pytest.raises(karl.KarlError, match="has no node"):
            ask(cluster)


def test_nodes_may_come_in_a_later_step():
    cluster = karl.Cluster().add(PODS).add(NODES).add([])
    assert cluster.to_dict() == EXPECTED
    assert cluster.explain(RULE).feasible
    assert "no nodes available" in cluster.remove("a", "b").explain(RULE).message


PAGES = [
    typed("Pod", pod("p"), **{"continue": "x", "remainingItemCount": 2}),
    typed("Pod", pod("q"), **{"continue": "z", "remainingItemCount": 1}),
    typed("Pod", pod("r"), **{"continue": ""}),
]


@pytest.mark.parametrize("write", [dict, json.dumps, to_yaml, lambda page: indented(to_yaml(page))])
def test_all_pages_must_be_there(write):
    first, second, last = map(write, PAGES)
    assert repr(karl.Cluster(last, NODES, first, second)) == "<karl.Cluster: 2 nodes, 3 pods>"
    assert "metadata.continue, and the last page is" in refusal(NODES, first).message
    assert "the last page is missing" in refusal(first, second, NODES).message
    assert "a later page is missing" in refusal(NODES, first, last).message


def test_a_page_as_the_clients_to_dict_gives_it():
    page = {"api_version": "v1", "kind": "PodList", "items": [], "metadata": {"_continue": "x"}}
    assert "the last page is missing" in refusal(NODES, page).message


@pytest.mark.parametrize(
    "text",
    [
        "Name:               a\nRoles:              <none>\nAnnotations:        b: 0\n",
        json.dumps(node("a")),
        json.dumps({"items": [node("a"), node("b")]}),
    ],
)
def test_what_is_no_dump_gets_the_command_for_one(text):
    assert "kubectl get nodes" in refusal(text).hint


def test_the_servers_refusal_is_no_list():
    status = {"kind": "Status", "apiVersion": "v1", "message": "pods is forbidden"}
    assert "pods is forbidden" in refusal(NODES, json.dumps(status)).message


def test_a_volume_without_a_kind_is_no_pod():
    volume = {"spec": {"accessModes": ["ReadWriteOnce"], "nodeAffinity": {"required": {}}}}
    assert not karl.workloads(volume)


STATIC_POD = whole("Pod", pod("static"))
SHOP = whole("Namespace", {"metadata": {"name": "shop"}})
FOLDERS = {
    "plain": {"a.YML": OBJECTS[:2], "b/c/d.json": PODS, "notes.txt": "?", ".git/e.json": "?"},
    "cluster-info dump": {
        "nodes.json": NODES,
        "._nodes.json": "\0",
        "default/pods.json": PODS,
        "default/events.json": EVENTS,
        "default/p/logs.txt": json.dumps(STATIC_POD),
    },
    "support bundle": {
        "b/analysis.json": [{"name": "a"}],
        "b/cluster-resources/nodes.json": NODES,
        "b/cluster-resources/groups.json": [{"name": "apps"}],
        "b/cluster-resources/pods/default.json": typed("Pod", pod("p")),
        "b/cluster-resources/pods/shop.json": [pod("q", "shop")],  # as older ones have them
        "b/cluster-resources/pods/logs/default/p/c.json": "?",
        "b/cluster-resources/auth-cani-list/pods.json": {"ResourceRules": []},
        "b/host/manifests/static.yaml": STATIC_POD,
    },
    "must-gather": {
        "i/cluster-scoped-resources/core/nodes/a.yaml": OBJECTS[0],
        "i/cluster-scoped-resources/core/nodes/b.yaml": OBJECTS[1],
        "i/cluster-scoped-resources/x.io/nodes.yaml": {"apiVersion": "x.io/v1", "kind": "Node"},
        "i/namespaces/default/core/pods.yaml": typed("Pod", OBJECTS[2]),
        "i/namespaces/default/core/services.yaml": {**typed("Service"), "items": None},
        "i/namespaces/shop/shop.yaml": SHOP,
        "i/namespaces/shop/pods/q/q.yaml": OBJECTS[3],
        "i/namespaces/shop/pods/q/metrics.json": "?",
        "i/static-pods/static.yaml": STATIC_POD,
    },
}


def write_folder(root, files):
    for name, value in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write = json.dumps if name.endswith(".json") else to_yaml
        path.write_text(value if isinstance(value, str) else write(value))
    return root


@pytest.mark.parametrize("files", FOLDERS.values(), ids=FOLDERS)
def test_folders(files, tmp_path, monkeypatch):
    root = write_folder(tmp_path / ".hidden", files)
    (root / "gone.log").symlink_to("nowhere")
    monkeypatch.chdir(root)
    for path in root, Path(), Path("../.hidden"):
        assert karl.Cluster(path).to_dict() == EXPECTED


@pytest.mark.parametrize("kind", ["cluster-info dump", "support bundle", "must-gather"])
def test_a_damaged_file_of_pods_in_a_folder_is_an_error(kind, tmp_path):
    name = next(name for name in FOLDERS[kind] if "pods" in name)
    write_folder(tmp_path, {**FOLDERS[kind], name: '{"items": [{'})
    assert refusal(tmp_path).file == str(tmp_path / name)


def test_a_folder_without_dumps(tmp_path):
    assert "no .json" in refusal(write_folder(tmp_path, {"nodes.txt": "NAME"})).message


@pytest.mark.parametrize("command", [["whatif", "violations", "--check"], ["lint", "web.karl"]])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (json.dumps(PODS), "has no node"),
        (YAML[: YAML.rindex("- api")], "cut short"),
        (json.dumps(NODES) + json.dumps(PAGES[0]), "metadata.continue"),
    ],
)
def test_no_gate_passes_on_an_incomplete_dump(command, text, cause, tmp_path):
    write_folder(tmp_path, {"dump": text, "web.karl": RULE})
    result = run(*command, "--cluster", "dump", cwd=tmp_path)
    assert result.status != 0
    assert cause in result.err


# Feeds a dump past the limit of one text, and prints how much the process grew, in MiB.
FEED = """
import itertools, resource, sys, karl
encoding, head, unit, tail = sys.argv[1:]
piece = unit.replace("PAD", "x" * 20_000).encode(encoding) * 10
count = (260 << 20) // (200_000)
ends = [("\\ufeff" + head).encode(encoding)], [tail.encode(encoding)]
pieces = itertools.chain(ends[0], itertools.repeat(piece, count), ends[1])
def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
karl.Cluster()
before = peak()
print(karl.Cluster({"$read": lambda: next(pieces, b"")}), peak() - before)
"""
A_NODE = "kind: Node\nmetadata: {name: a}\n"
LARGE = {
    "YAML": ("utf-8", "items:\n", "- {kind: Other, a: PAD}\n", f"kind: List\n---\n{A_NODE}"),
    "UTF-16": ("utf-16-le", "[", '{"kind": "Other", "a": "PAD"},', f"null]\n---\n{A_NODE}"),
    "logs": ("utf-8", f"{A_NODE}==== START logs for a\n", "PAD", "==== END logs for a\n"),
}


@pytest.mark.parametrize("form", LARGE.values(), ids=LARGE)
def test_a_dump_of_any_size_streams(form):
    output = subprocess.check_output([sys.executable, "-c", FEED, *form], text=True)
    cluster, growth = output.rsplit(maxsplit=1)
    assert cluster == "<karl.Cluster: 1 nodes, 0 pods>"
    assert int(growth) < 20
