"""Keys and values stay strings in every reader of YAML."""

import itertools
import re

import pytest
import ruamel.yaml
import yaml

import karl

LOOKALIKES = """
    true True TRUE false y Y n N yes No on ON off null Null NULL
    0 1 007 08 0o17 0x1F 0b101 1_000 1.0 1.10 1e3 1E3 1e-3 1.5e3 1_0.5 2024-01-01
""".split()  # noqa: SIM905


def load_yaml_1_2(text):
    return ruamel.yaml.YAML(typ="safe", pure=True).load(text)


@pytest.mark.parametrize("word", LOOKALIKES)
def test_a_word_that_reads_as_another_type_is_quoted(word):
    quoted = f"(['\"]){re.escape(word)}['\"]"
    text = karl.to_yaml(f"SELECT nodes({word}={word})")
    assert re.fullmatch(f"nodeSelector:\n  {quoted}: {quoted}\n", text)


@pytest.mark.parametrize("load", [yaml.safe_load, load_yaml_1_2], ids=["YAML 1.1", "YAML 1.2"])
def test_every_short_word_from_the_letters_of_numbers_stays_a_string(load):
    edge, middle = "019beox", "01e._-"
    short = map("".join, itertools.product(edge, ["", *middle], ["", *middle], edge))
    labels = {word: word for word in (*short, *LOOKALIKES)} | {"empty": ""}
    assert load(karl.to_yaml(karl.select(karl.nodes(labels)))) == {"nodeSelector": labels}


def test_ordinary_words_are_left_plain():
    text = karl.to_yaml("SELECT nodes(a=yesterday, b=v1.2, example.com/c=nothing)")
    assert text == "nodeSelector:\n  a: yesterday\n  b: v1.2\n  example.com/c: nothing\n"


def test_the_longest_key_survives():
    labels = {".".join(["a" * 63] * 3 + ["a" * 61]) + "/" + "b" * 63: "v"}
    assert yaml.safe_load(karl.to_yaml(karl.select(karl.nodes(labels)))) == {"nodeSelector": labels}
