"""Input at a limit compiles, and input just past it gets an error that names the limit."""

import pytest

import karl

MIB = 1 << 20
TWO_TERMS = "REQUIRE nodes(a=1) or nodes(b=2)\n"


def words(count):
    return ",".join(f"n{number}" for number in range(count))


def refusal(rules, **options):
    with pytest.raises(karl.KarlError) as caught:
        karl.compile(rules, **options)
    assert caught.value.code == "limit-exceeded"
    return caught.value.message


def node_affinity(rules):
    (field,) = karl.affinity(rules)["nodeAffinity"].values()
    return field


def test_bytes_of_text():
    assert karl.compile("#" * MIB) == {}
    assert "1 MiB" in refusal("#" * (MIB + 1))
    assert "1 MiB" in refusal("#" + "é" * (MIB // 2))
    assert "1 MiB" in refusal(["#" * (MIB // 2)] * 3)


def test_rules():
    rule = "TOLERATE taints(k)\n"
    assert len(karl.compile(rule * 10_000)["tolerations"]) == 10_000
    assert "10,000" in refusal(rule * 10_001)
    assert "10,000" in refusal([rule] * 10_001)


def test_required_node_terms():
    assert len(node_affinity(TWO_TERMS * 10)["nodeSelectorTerms"]) == 1024
    assert "1,024" in refusal(TWO_TERMS * 11)
    assert "1,024" in refusal(f"REQUIRE nodes(@name in [{words(1025)}])")


@pytest.mark.parametrize("doublings", [32, 64, 5000])
def test_a_product_too_large_to_count_is_refused_before_it_is_expanded(doublings):
    assert "1,024" in refusal(TWO_TERMS * doublings)


def test_each_soft_rule_has_its_own_limit():
    assert len(node_affinity([f"PREFER nodes(@name in [{words(1024)}])"] * 2)) == 2048
    assert "1,024" in refusal(f"PREFER nodes(@name in [{words(1025)}])")


def test_words_after_expansion():
    assert "1,000,000" in refusal(f"{TWO_TERMS * 10}REQUIRE nodes(c in [{words(1000)}])")
    labels = {f"k{number}": "v" for number in range(1000)}
    assert "1,000,000" in refusal("AVOID pods(self) on node\n" * 1000, labels=labels)


def test_a_small_list_that_unfolds_without_end():
    rules = []
    for _ in range(50):
        rules = [rules] * 1000
    assert "values" in refusal(rules)
