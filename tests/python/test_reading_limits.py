"""Damaged and pathological manifests. A quadratic step shows as a run that hangs."""

import json
from random import Random

import pytest

import karl
from support.large_input import apps, faults_near_and_far
from support.manifests import deployment, pod

SAMPLE = (
    '{"kind": "Pod", "metadata": {"name": "a\\u00e9\\ud83d\\ude00\\n\\/\\"é\x85", "x": [[], {}]},\n'
    '"spec": {"n": [0, -0, 10, -1.5e+3, 2E-2, true, false, null], "nodeSelector": {"a": "b"}}}'
)
PIECES = [*"{}[]\",:\\/ \t\n0123456789.eE+-utfn\x00\x1f\x7fé#'", "\\u12", "\\ud800", "null", "NaN"]


def code_of(function, *arguments, **options):
    with pytest.raises(karl.KarlError) as caught:
        function(*arguments, **options)
    return caught.value.code


def mutated(text, random):
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(text))
        text = text[:at] + random.choice(["", *PIECES]) + text[at + random.randint(0, 2) :]
    return text


def strict_json(text):
    def refuse(constant):
        raise ValueError(constant)

    return json.loads(text, parse_constant=refuse)


def summary(source):
    try:
        found = karl.workloads(source)
    except karl.KarlError as error:
        is_no_object = error.message.startswith("a manifest must be")
        return "no object" if is_no_object else error.code
    return [(w.kind, w.name, w.error.code if w.error else w.rules) for w in found]


def test_the_json_reader_agrees_with_python():
    random, counts = Random(1), {True: 0, False: 0}
    # YAML has no escapes for surrogate pairs, so it can't rescue a text that starts with one.
    for _ in range(20000):
        text = f'{{"x": "\\ud83d\\ude00", "items": [{mutated(SAMPLE, random)}]}}'
        try:
            data = strict_json(text)
        except ValueError:
            data = None
        counts[data is None] += 1
        if data is None:
            assert summary(text) in (
                "invalid-document",
                "invalid-encoding",
                "unrendered-template",
            ), text
        elif not any("\ud800" <= each <= "\udfff" for each in json.dumps(data, ensure_ascii=False)):
            assert summary(text) == summary(data), text
    assert min(counts.values()) > 3000


def test_json_that_yaml_would_misread():
    name = "\U0001f600\x85/"
    manifest = pod({}, name=name, annotations={"k" * 2000: "v"})
    for text in json.dumps(manifest), json.dumps(manifest, ensure_ascii=False, indent="\t"):
        assert [each.name for each in karl.workloads(text)] == [name]


@pytest.mark.parametrize(
    "nested",
    [
        pytest.param(lambda depth: '{"a":' * depth + "1" + "}" * depth, id="JSON"),
        pytest.param(lambda depth: "{a: " * depth + "1" + "}" * depth, id="flow"),
        pytest.param(lambda depth: "a:\n" + "- " * (depth - 1) + "1", id="block"),
    ],
)
def test_nesting_stops_at_256(nested):
    assert karl.workloads(nested(256)) == []
    for depth in 257, 500_000:
        assert code_of(karl.workloads, nested(depth)) == "limit-exceeded"


def test_many_bad_workloads_each_know_their_line():
    found = karl.workloads("kind: Pod\nspec: {nodeSelector: {a: 1}}\n---\n" * 20000)
    assert [each.error.line for each in found] == list(range(2, 60000, 3))


def test_faults_behind_aliases_know_their_places_too():
    places = [
        (each.error.line, each.error.column) for each in karl.workloads(faults_near_and_far(5000))
    ]
    assert places[::2] == [(1, 26)] * 5000
    assert places[1::2] == [(line, 46) for line in range(5, 10005, 2)]


@pytest.mark.parametrize(("count", "said"), [(100, "and 99 others"), (150, "at least 100 others")])
def test_the_count_of_workloads_that_a_selector_matches(count, said):
    findings = karl.lint(apps(count, avoided="team=shop"), cluster=karl.Cluster.generate())
    assert sum(said in each.message for each in findings) == count


def test_lint_finds_the_workloads_that_rules_select_by_any_number_of_keys():
    def requiring(number):
        return pod(karl.compile(f"REQUIRE pods(k{number} in [a,b]) on node"), labels={"c": "d"})

    targets = [pod({}, labels={f"k{number}": "ab"[number % 2]}) for number in range(100)]
    findings = karl.lint([*map(requiring, range(101)), *targets], cluster=karl.Cluster.generate())
    assert ["k100 " in each.message for each in findings] == [True]


def test_a_large_edit():
    taints = [f"TOLERATE taints(k{index})" for index in range(10000)]
    manifest = json.dumps(deployment(karl.compile(taints[::2])), indent=2)
    edited = karl.apply(manifest, taints)
    assert karl.equivalent(edited, taints)
    assert karl.apply(edited, taints[1::2], mode="remove") == manifest


def test_a_merge_patch_may_not_nest_past_256():
    def patched(depth, **options):
        manifest = '{"kind": "X", "a": ' + '{"a":' * (depth - 2) + '{"containers": []}'
        return karl.patch(manifest + "}" * (depth - 1), "AVOID pods(a=b) on node", **options)

    # The rule adds eight levels below the pod spec.
    assert str(patched(248, format="merge")).count("'a': ") == 247
    for depth in 249, 255:
        assert code_of(patched, depth, format="merge") == "limit-exceeded"
        assert len(patched(depth)) == 1


@pytest.mark.parametrize("count", [1, 300_000])
def test_an_edit_does_not_take_a_list_for_a_mapping(count):
    manifest = {"kind": "Deployment", "spec": ["template"] * count}
    assert code_of(karl.apply, manifest, "SELECT nodes(a=b)") == "invalid-field"
