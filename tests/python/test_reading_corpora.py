"""Real manifests, and what the API server and kubectl were recorded to do."""

import csv
import json
import re

import pytest

import karl
from support.manifests import FIELDS, load, pod, saved

REFUSED = {
    "pod-with-numeric-toleration.yaml": "invalid-field",
    "pod-with-node-inclusion-policy.yaml": "unknown-field",
    "ray-cluster-auto.yaml": "invalid-field",
    "ray-cluster-standard.yaml": "unrendered-template",
    "affinity.yaml": "unknown-field",
}
# The server stores these, but the scheduler can't evaluate them.
UNSOUND = re.compile(
    r"spread topologyKey (key .*64 long.|with spaces)"
    r'|preferred node expression value (.*64 long.|"a b")'
    r'|(required Gt|preferred Lt) "(1\.5|abc||1e3|8Gi|-1|9223372036854775808)"|combination (9|10)'
)
# kubectl turns these into integers before the server sees them.
WHOLE_FLOATS = ("node weight 50.0", "maxSkew 1.0")


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def compiled_or_none(source):
    try:
        return karl.compile(karl.decompile(source))
    except karl.KarlError:
        return None


def places_in(value, pointer=""):
    """Each mapping that has placement in Kubernetes' own schema."""
    if isinstance(value, dict):
        affinity = value.get("affinity", value)
        has_affinity = isinstance(affinity, dict) and any(
            isinstance(affinity.get(key), dict)
            for key in ("nodeAffinity", "podAffinity", "podAntiAffinity")
        )
        if has_affinity or any(value.get(field) for field in FIELDS if field != "affinity"):
            yield pointer, value
            return
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key != "affinity":
                yield from places_in(item, f"{pointer}/{key}")


@pytest.fixture(scope="module")
def files(shared):
    found = sorted(shared.glob("manifests/*/*"))
    assert len(found) == 62
    return found


def test_exactly_the_bad_manifests_are_refused(files):
    errors = {path.name: w.error for path in files for w in karl.workloads(path) if w.error}
    assert {name: error.code for name, error in errors.items()} == REFUSED
    assert all(error.file and error.line and error.path for error in errors.values())


def test_every_placement_in_the_manifests_survives_a_round_trip(files):
    count = 0
    for path in (path for path in files if path.name not in REFUSED):
        text = path.read_bytes()
        documents = load(text)
        for document in filter(None, documents if isinstance(documents, list) else [documents]):
            if document["kind"] == "PersistentVolume":  # its nodeAffinity has a schema of its own
                continue
            name = f"{document['kind']}/{document['metadata'].get('name', '')}"
            for at, holder in places_in(document):
                rules = karl.decompile(text, name=name, at=at)
                assert rules == karl.decompile(document, at=at), path
                assert karl.equivalent(karl.compile(rules), holder), path
                for mode in "add", "replace":
                    assert karl.apply(text, rules, name=name, at=at, mode=mode) == text, path
                count += 1
    assert count > 60


def test_every_workload_in_the_manifests_can_be_edited_and_restored(files):
    everywhere = "REQUIRE nodes(has new); TOLERATE taints(new:NoSchedule)"
    for path in (path for path in files if path.name not in REFUSED):
        text = path.read_bytes()
        for each in karl.workloads(path):
            choice = {"name": f"{each.kind}/{each.name or ''}", "at": each.at}
            has_selector = not each.kind.startswith(("Kafka", "Ceph", "postgresql"))
            rules = everywhere + "; SELECT nodes(new=1)" * has_selector
            edited = karl.apply(text, rules, **choice)
            assert load(edited) == karl.apply(load(text), rules, **choice) != load(text), path
            restored = karl.apply(edited, rules, mode="remove", **choice)
            assert karl.equivalent(restored, text, **choice), path


def test_the_dumps_of_one_cluster_agree(shared):
    def pods_in(name):
        found = karl.workloads(shared / "kube/dumps" / name)
        return {(w.namespace, w.name): w.rules for w in found if w.kind == "Pod"}

    pods = pods_in("cluster.yaml")
    assert pods == pods_in("raw-pods.json") == pods_in("cluster-managed-fields.json") != {}


@pytest.fixture(scope="module")
def verdicts(shared):
    return [json.loads(line) for line in (shared / "kube/verdicts.jsonl").read_bytes().splitlines()]


def test_verdicts_are_the_api_servers(verdicts):
    for case in verdicts:
        name = case["name"]
        expected = (case["valid"] and not UNSOUND.fullmatch(name)) or name in WHOLE_FLOATS
        for source in pod(case["spec"]), json.dumps(pod(case["spec"])):
            assert (compiled_or_none(source) is not None) == expected, name


def test_sound_verdicts_survive_a_round_trip(verdicts):
    for case in verdicts:
        source = pod(case["spec"])
        if (compiled := compiled_or_none(source)) is not None:
            assert karl.equivalent(source, compiled), case["name"]
            assert karl.patch(source, karl.decompile(source)) == [], case["name"]


def test_scalars_mean_what_they_mean_to_kubectl(shared):
    for row in table(shared / "kube/yaml-scalars.tsv"):
        scalar, value, key = (
            row[each] for each in ("scalar", "create_in_nodeSelector", "create_as_nodeSelector_key")
        )
        expected = (
            None if value.startswith("refused") else {"nodeSelector": {"a": json.loads(value)}}
        )
        assert compiled_or_none(f"nodeSelector:\n  a: {scalar}\n") == expected, scalar

        as_key = compiled_or_none(f"nodeSelector:\n  {scalar}: a\n")
        if key != json.dumps(scalar):
            assert as_key is None, f"kubectl refuses or changes the key {scalar}"
        else:
            assert as_key == {"nodeSelector": {scalar: "a"}}, scalar


def test_numbers_mean_what_they_mean_to_kubectl(shared):
    for row in table(shared / "kube/yaml-scalars.tsv"):
        text = (
            f"tolerations:\n- key: a\n  effect: NoExecute\n  tolerationSeconds: {row['scalar']}\n"
        )
        compiled, value = compiled_or_none(text), row["kubectl_value"]
        if re.fullmatch(r"-?\d+", value) and int(value) < 2**63:
            assert compiled["tolerations"][0]["tolerationSeconds"] == int(value), row["scalar"]
        else:
            assert (compiled is not None) == (value == "null"), row["scalar"]


def weighted(weight):
    term = f"[{{weight: {weight}, preference: {{}}}}]"
    return f"nodeAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: {term}}}"


PLAIN, AS_JSON = "nodeSelector:\n  a: b\n", '{"nodeSelector": {"a": "b"}}'
ANCHOR = "x: &x {a: merged, c: d}\n"
DOCUMENTS = {
    "alias": ANCHOR + "nodeSelector: *x",
    "merge key": ANCHOR + "nodeSelector: {<<: *x, e: f}",
    "merge key, then own key a: own": ANCHOR + "nodeSelector: {<<: *x, a: own}",
    "merge list [{a: first}, {a: last}]": "nodeSelector: {<<: [{a: first}, {a: last}]}",
    "alias to an anchor in an earlier document": ANCHOR + "---\nnodeSelector: *x",
    "!!str true": "nodeSelector: {a: !!str true}",
    "nodeSelector entry with no value": "nodeSelector:\n  a:\n",
    "tab indentation": "nodeSelector:\n\ta: b\n",
    **{f"weight: {each}": weighted(each) for each in ("50.0", "1e2", "010", '"50"')},
    "flow style after ---": "---\n{nodeSelector: {a: b}}",
    "flow style without ---": "{nodeSelector: {a: b}}",
    "CRLF": saved(PLAIN, "utf-8", "\r\n"),
    "CRLF, two documents": saved(f"{PLAIN}---\n{PLAIN}", "utf-8", "\r\n"),
    "UTF-8 BOM": saved(PLAIN, "utf-8-sig"),
    "UTF-8 BOM, JSON": saved(AS_JSON, "utf-8-sig"),
    "UTF-16LE BOM, CRLF": saved(PLAIN, "utf-16-le", "\r\n"),
    "UTF-16LE BOM, CRLF, two documents": saved(f"{PLAIN}---\n{PLAIN}", "utf-16-le", "\r\n"),
    "UTF-16LE BOM, JSON": saved(AS_JSON, "utf-16-le"),
    "UTF-16BE BOM": saved(PLAIN, "utf-16-be"),
    "UTF-16LE without BOM": PLAIN.encode("utf-16-le"),
}
# kubectl takes these, and loses a label without a word.
LOSSY = {
    "duplicate map key (a: first, a: last)": "nodeSelector: {a: first, a: last}",
    "duplicate field (nodeSelector {a: b}, then {c: d})": PLAIN + "nodeSelector: {c: d}",
    "duplicate field in JSON (nodeSelector {a: b}, then {c: d})": (
        AS_JSON[:-1] + ', "nodeSelector": {"c": "d"}}'
    ),
    "keys y and on (y: first, on: last)": "nodeSelector: {y: first, on: last}",
    "own key a: own, then merge key": ANCHOR + "nodeSelector: {a: own, <<: *x}",
}
NOT_PLACEMENT = "anchor held in an unknown top-level field"


def as_recorded(source):
    try:
        found = [karl.compile(each.rules) for each in karl.workloads(source)]
    except karl.KarlError:
        return "refused"
    weights = [{"weight": int(each)} for each in re.findall(r"'weight': (\d+)", str(found))]
    shown = weights or [each["nodeSelector"] for each in found]
    return "accepted: " + " ".join(map(json.dumps, shown))


def test_documents_mean_what_they_mean_to_kubectl(shared):
    rows = {r["case"]: r["kubectl_create_file"] for r in table(shared / "kube/yaml-documents.tsv")}
    assert set(rows) == {*DOCUMENTS, *LOSSY, NOT_PLACEMENT}
    for case, source in DOCUMENTS.items():
        assert as_recorded(source) == re.sub("^refused.*", "refused", rows[case]), case
    for case, source in LOSSY.items():
        assert as_recorded(source) == "refused", case
