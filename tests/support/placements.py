"""Seeded placements, made from Kubernetes' schema without karl, and ways to spoil them."""

import copy
from random import Random
from typing import Any

from .programs import EFFECTS, KEYS, NAMESPACES, NODE_NAMES, POLICIES, TOPOLOGIES, VALUES

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
SET_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
WRONG_VALUES = (
    *(None, "", "a b", "-a", "a/b/c", "x" * 64, "UPPER", "in", "5", 0, -1, 101, 2**31, True, 1.5),
    *([], {}, ["a"], ["a", "a"], [None], [{}], {"a": "b"}, *SET_OPERATORS, "Gt", "Equal", *EFFECTS),
)
FIELD_NAMES = ("key", "value", "values", "weight", "matchLabels", "namespaces", "minDomains", "x")


class Placements:
    """Sound placements, with the defaults, nulls and empty containers that people write."""

    def __init__(self, seed: int, keys: tuple[str, ...] = KEYS, values: tuple[str, ...] = VALUES):
        self.random = Random(seed)
        self._keys, self._values = keys, values

    def placement(self) -> dict[str, Any]:
        kinds = [(key, when) for key in TOPOLOGIES for when in ("DoNotSchedule", "ScheduleAnyway")]
        spreads = self.random.sample(kinds, self.random.randint(0, 2))
        affinity = self._few(
            nodeAffinity=self._node_affinity(),
            podAffinity=self._pod_affinity(),
            podAntiAffinity=self._pod_affinity(),
        )
        return self._few(
            nodeSelector=self._labels(),
            affinity=affinity,
            tolerations=self._list(self._toleration),
            topologySpreadConstraints=[self._spread(*each) for each in spreads],
        )

    def spoilt(self, placement: dict[str, Any]) -> dict[str, Any]:
        """With one change below the top, which may or may not make it invalid."""
        placement = copy.deepcopy(placement)
        slots = [slot for slot in _slots(placement) if slot[0] is not placement]
        if slots:
            container, key = self.random.choice(slots)
            action = self.random.random()
            if action < 0.2:
                del container[key]
            elif action < 0.3 and isinstance(container, list):
                container.append(container[key])
            else:
                is_new = action < 0.3
                key = self.random.choice(FIELD_NAMES) if is_new else key
                container[key] = copy.deepcopy(self.random.choice(WRONG_VALUES))
        return placement

    def _node_affinity(self) -> dict[str, Any]:
        preferred = self._list(lambda: {"weight": self._weight(), "preference": self._node_term()})
        required = {"nodeSelectorTerms": self._list(self._node_term, least=1)}
        return self._few(**{REQUIRED: required, PREFERRED: preferred})

    def _node_term(self) -> dict[str, Any]:
        term = {"matchExpressions": self._list(lambda: self._requirement("Gt", "Lt"))}
        if self.random.random() < 0.2:
            operator, name = self.random.choice(("In", "NotIn")), self.random.choice(NODE_NAMES)
            term["matchFields"] = [{"key": "metadata.name", "operator": operator, "values": [name]}]
        return term

    def _pod_affinity(self) -> dict[str, Any]:
        soft = self._list(lambda: {"weight": self._weight(), "podAffinityTerm": self._pod_term()})
        return self._few(**{REQUIRED: self._list(self._pod_term), PREFERRED: soft})

    def _pod_term(self) -> dict[str, Any]:
        term = {"topologyKey": self.random.choice(TOPOLOGIES)} | self._few(
            labelSelector=self._selector(),
            namespaces=self._list(lambda: self.random.choice(NAMESPACES)),
            namespaceSelector=self._selector(),
        )
        if term.get("labelSelector") is not None:
            term |= self._few(matchLabelKeys=["revision"], mismatchLabelKeys=["tenant"])
        return term

    def _spread(self, key: str, when: str) -> dict[str, Any]:
        spread = {"maxSkew": self._weight(), "topologyKey": key, "whenUnsatisfiable": when}
        spread |= self._few(
            labelSelector=self._selector(),
            nodeAffinityPolicy=self.random.choice(POLICIES),
            nodeTaintsPolicy=self.random.choice(POLICIES),
        )
        if when == "DoNotSchedule":
            spread |= self._few(minDomains=self.random.randint(1, 3))
        if spread.get("labelSelector") is not None:
            spread |= self._few(matchLabelKeys=["revision"])
        return spread

    def _toleration(self) -> dict[str, Any]:
        key = self.random.choice(self._keys)
        if self.random.random() < 0.5:
            toleration = {"operator": "Exists"} | self._few(key=key, value="")
        else:
            value = self.random.choice(self._values)
            toleration = {"key": key} | self._few(operator="Equal", value=value)
        toleration |= self._few(effect=self.random.choice((*EFFECTS, "")))
        if toleration.get("effect") == "NoExecute":
            toleration |= self._few(tolerationSeconds=self.random.choice((-1, 0, 300)))
        return toleration

    def _selector(self) -> dict[str, Any]:
        return self._few(matchLabels=self._labels(), matchExpressions=self._list(self._requirement))

    def _requirement(self, *more_operators: str) -> dict[str, Any]:
        operator = self.random.choice((*SET_OPERATORS, *more_operators))
        requirement = {"key": self.random.choice(self._keys), "operator": operator}
        if operator in ("Gt", "Lt"):
            return requirement | {"values": [self.random.choice(("0", "8", "007"))]}
        if operator in ("In", "NotIn"):
            return requirement | {"values": self._list(lambda: self.random.choice(self._values), 1)}
        return requirement | self._few(values=[])

    def _labels(self) -> dict[str, str]:
        choose = self.random.choice
        return dict(self._list(lambda: (choose(self._keys), choose(self._values))))

    def _weight(self) -> int:
        return self.random.choice((1, 50, 100))

    def _list(self, make: Any, least: int = 0) -> list[Any]:
        return [make() for _ in range(max(least, self.random.choice((0, 1, 1, 2, 2))))]

    def _few(self, **fields: Any) -> dict[str, Any]:
        kept = [name for name in fields if self.random.random() < 0.6]
        self.random.shuffle(kept)
        return {name: fields[name] if self.random.random() < 0.95 else None for name in kept}


def _slots(value: Any) -> list[tuple[Any, Any]]:
    if not isinstance(value, (dict, list)):
        return []
    keys = list(value) if isinstance(value, dict) else range(len(value))
    return [slot for key in keys for slot in [(value, key), *_slots(value[key])]]
