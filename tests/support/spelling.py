"""Writes a rule in any of the ways that the language reads."""

import re
from collections.abc import Iterable
from random import Random

from .model import NAME, Rule, Selector, Taint

TOPOLOGY_NAMES = {
    "kubernetes.io/hostname": "node",
    "topology.kubernetes.io/zone": "zone",
    "topology.kubernetes.io/region": "region",
    "topology.kubernetes.io/rack": "rack",
}


class Speller:
    """Varies case, spaces, quotes, synonyms, comments and line ends, but never the meaning."""

    def __init__(self, random: Random) -> None:
        self._random = random

    def program(self, rules: Iterable[Rule]) -> str:
        ends = ("\n", "\n", "; ", ";", "\r\n", "\n\n", " # a note; with (syntax\n")
        return "".join(self.rule(rule) + self._random.choice(ends) for rule in rules)

    def rule(self, rule: Rule) -> str:
        spell = self._taint if rule.target == "taints" else self._selector
        targets = [
            self._keyword(rule.target) + self._list(map(spell, each), "()")
            for each in rule.alternatives
        ]
        words = [self._keyword(rule.verb), self._either(" or ", "\nOR ", " or\n  ").join(targets)]
        if rule.topology:
            words += [self._keyword("on"), self._topology(rule.topology)]
        options = [self._option(name, value) for name, value in rule.options.items()]
        self._random.shuffle(options)
        return self._either(" ", "  ", "\t").join(words + options)

    def _selector(self, selector: Selector) -> str:
        operator, values = selector.operator, selector.values
        if operator in ("self", "*", "none"):
            return self._keyword(operator)
        key = NAME if selector.key == NAME else self._word(selector.key)
        if operator == "has":
            return f"{self._keyword('has')} {key}"
        if operator == "not has":
            return self._either(f"{self._keyword('not has')} {key}", f"!{key}")
        if operator in ("<", ">"):
            return key + self._padded(operator) + values[0]
        if operator == "=":
            return key + self._padded(self._either("=", "==")) + self._word(values[0])
        if operator == "not in" and len(values) == 1 and self._random.random() < 0.3:
            return key + self._padded("!=") + self._word(values[0])
        keyword = self._keyword(self._either(operator, operator.replace(" ", "")))
        return f"{key} {keyword} {self._list(map(self._word, values), self._either('[]', '()'))}"

    def _taint(self, taint: Taint) -> str:
        text = "*" if taint.key == "*" else self._word(taint.key)
        if taint.value is not None:
            text += self._padded("=") + self._word(taint.value)
        return f"{text}:{self._keyword(taint.effect)}" if taint.effect else text

    def _topology(self, key: str) -> str:
        if key in TOPOLOGY_NAMES and self._random.random() < 0.8:
            return self._keyword(TOPOLOGY_NAMES[key])
        return self._word(key) if re.search("[./]", key) else f'"{key}"'

    def _option(self, name: str, value: object) -> str:
        if not isinstance(value, list):
            text = self._keyword(str(value))
        elif name == "namespaceSelector":
            text = self._list(map(self._selector, value), "()")
        else:
            text = self._list(map(self._word, value), "[]")
        return self._keyword(name) + self._padded("=") + text

    def _list(self, items: Iterable[str], brackets: str) -> str:
        inside = self._either(", ", ",", " , ", ",\n  ").join(items) + self._either("", ",", " ")
        return brackets[0] + self._either("", " ", "\n") + inside + brackets[1]

    def _word(self, word: str) -> str:
        quote = self._either("", '"', "'") if word else self._either('"', "'")
        return quote + word + quote

    def _keyword(self, keyword: str) -> str:
        return self._either(keyword, keyword.lower(), keyword.upper())

    def _padded(self, sign: str) -> str:
        return self._either(sign, f" {sign} ")

    def _either(self, usual: str, *others: str) -> str:
        return usual if self._random.random() < 0.7 else self._random.choice(others)
