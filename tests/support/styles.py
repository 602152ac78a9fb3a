"""Writes data as YAML or JSON, in one of the many styles that people and tools use."""

import json
import re
from random import Random
from typing import Any

_PLAIN = re.compile(r"(?!(y|n|no|on|yes|true|null)$)[A-Za-z][\w./-]*")


def styled(value: Any, random: Random) -> str:
    if random.random() < 0.25:
        indent = random.choice((None, None, 2, 4, "\t"))
        separators = random.choice(((",", ":"), None))
        text = json.dumps(value, indent=indent, separators=separators) + "\n"
    else:
        text = random.choice(("", "---\n", "# héad\n\n")) + _Yaml(random).document(value)
    text = text[:-1] if random.random() < 0.1 else text
    return text.replace("\n", "\r\n") if random.random() < 0.2 else text


class _Yaml:
    """Equal containers may be written once, and then as aliases or merges."""

    def __init__(self, random: Random):
        self._random = random
        self._step = random.choice((2, 2, 3, 4))
        self._list_step = random.choice((0, self._step))
        self._flow_rate = random.choice((0, 0, 0.1, 0.4))
        self._comment_rate = random.choice((0, 0.2))
        self._anchor_rate = random.choice((0, 0, 0.3))
        self._anchors: dict[str, str] = {}
        self._count = 0

    def document(self, value: Any) -> str:
        return self._block(value, 0)

    def _block(self, value: Any, indent: int) -> str:
        text, margin = "", " " * indent
        for key in value:
            if text and self._chance(self._comment_rate):
                text += self._random.choice(("\n", f"{margin}# about: [this]\n", "#\n"))
            if isinstance(value, dict):
                step = self._list_step if isinstance(value[key], list) else self._step
                text += f"{margin}{self._flow(key)}:{self._child(value[key], indent + step)}"
            else:
                text += f"{margin}-{self._child(key, indent + 2, is_item=True)}"
        return text

    def _child(self, value: Any, indent: int, is_item: bool = False) -> str:
        """What follows the colon or the dash."""
        end = "  # ñote, {x}\n" if self._chance(self._comment_rate) else "\n"
        if value is None:
            return self._random.choice((" null", " ~", "")) + end
        if not value or not isinstance(value, (dict, list)):
            return f" {self._flow(value)}{end}"
        identity = json.dumps(value)
        if alias := self._anchors.get(identity):
            is_merged = isinstance(value, dict) and self._chance(0.5)
            return f"{end}{' ' * indent}<<: *{alias}\n" if is_merged else f" *{alias}{end}"
        anchor = ""
        if self._chance(self._anchor_rate):
            self._count += 1
            anchor = f" &a{self._count}"
        if self._chance(self._flow_rate):
            wrap = self._random.choice((" ", " ", "\n" + " " * (indent + 2)))
            text = f"{anchor} {self._flow(value, wrap)}{end}"
        elif is_item and not anchor:
            text = " " + self._block(value, indent)[indent:]
        else:
            text = anchor + end + self._block(value, indent)
        if anchor:
            self._anchors[identity] = anchor[2:]
        return text

    def _flow(self, value: Any, space: str = " ") -> str:
        if isinstance(value, dict):
            members = (f"{self._flow(key)}: {self._flow(item)}" for key, item in value.items())
            return "{" + f",{space}".join(members) + "}"
        if isinstance(value, list):
            return "[" + f",{space}".join(map(self._flow, value)) + "]"
        if isinstance(value, str) and _PLAIN.fullmatch(value) and self._chance(0.9):
            return value
        return f"'{value}'" if isinstance(value, str) and self._chance(0.5) else json.dumps(value)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
