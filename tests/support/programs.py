"""Seeded, valid programs that between them use the whole language."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from .model import NAME, Program, Rule, Selector, Taint
from .spelling import TOPOLOGY_NAMES, Speller

# Among the usual words are keywords, the longest legal words, and what YAML takes for other types.
KEYS = (
    *("app", "tier", "Disk", "example.com/team", "a.b_c-d", "k" * 63),
    *("has", "in", "not", "or", "on", "self", "none", "true", "1", "null"),
)
VALUES = (
    *("web", "db", "Web", "v1.2_3-x", "", "v" * 63, "in", "or", "self", "none"),
    *("true", "y", "no", "1", "007", "1.0", "1e3", "0x1F", "null", "2024-01-01", "1_000"),
)
NODE_NAMES = ("n1", "n2", "n3", "worker-4.example.com")
NAMESPACES = ("default", "prod", "kube-system", "123", "no")
TOPOLOGIES = (*TOPOLOGY_NAMES, "kubernetes.io/arch", "example.com", "cell", "zone")
BOUNDS = (0, 1, 7, 8, 1000)
EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
POLICIES = ("Honor", "Ignore")
# For matchLabelKeys and mismatchLabelKeys. No selector uses them.
REVISION_KEYS = ("pod-template-hash", "example.com/revision", "tenant", "yes")


class Generator:
    """Smaller sets of `keys` and `values` make it likelier that a rule matches something."""

    def __init__(self, seed: int, keys: Sequence[str] = KEYS, values: Sequence[str] = VALUES):
        self.random = Random(seed)
        self._keys, self._values = keys, values

    def program(self) -> Program:
        """Up to six rules of any kind."""
        kinds = (self.pod_rule, self.node_rule, self.spread_rule, self.toleration_rule)
        chosen = self.random.choices(kinds, (3, 3, 2, 1), k=self.random.randint(1, 6))
        return self.program_of([make() for make in chosen])

    def node_program(self) -> Program:
        return self.program_of([self.node_rule() for _ in range(self.random.randint(1, 3))])

    def program_of(self, rules: list[Rule]) -> Program:
        """Drops each rule that might conflict with an earlier one, or pass the limit on terms."""
        kept, claimed, terms = [], set(), 1
        for rule in rules:
            claims = _claims(rule)
            if not claims & claimed and terms * _most_terms(rule) <= 200:
                kept.append(rule)
                claimed |= claims
                terms *= _most_terms(rule)
        return Program(kept, Speller(self.random).program(kept), self.labels())

    def labels(self) -> dict[str, str]:
        return {key: self.random.choice(self._values) for key in self._some(self._keys)}

    def pod_rule(self) -> Rule:
        verb = self.random.choice(("REQUIRE", "PREFER", "AVOID", "REPEL"))
        selectors = self._pod_selectors()
        options = self._weight(verb) | self._few(
            namespaces=self._some(NAMESPACES),
            namespaceSelector=[Selector("*")] if self._chance(0.3) else self._label_selectors(),
        )
        if selectors != [Selector("none")]:
            keys = self.random.sample(REVISION_KEYS, 3)
            options |= self._few(
                matchLabelKeys=keys[: self.random.randint(1, 2)], mismatchLabelKeys=keys[2:]
            )
        return Rule(verb, "pods", [selectors], self.random.choice(TOPOLOGIES), options)

    def spread_rule(self) -> Rule:
        verb = self.random.choice(("SPREAD", "BALANCE"))
        selectors = self._pod_selectors()
        options = self._few(
            maxSkew=self.random.choice((1, 2, 5, 2**31 - 1)),
            nodeAffinityPolicy=self.random.choice(POLICIES),
            nodeTaintsPolicy=self.random.choice(POLICIES),
        )
        if verb == "SPREAD":
            options |= self._few(minDomains=self.random.randint(1, 5))
        if selectors != [Selector("none")]:
            options |= self._few(matchLabelKeys=self._some(REVISION_KEYS))
        return Rule(verb, "pods", [selectors], self.random.choice(TOPOLOGIES), options)

    def node_rule(self) -> Rule:
        verb = self.random.choice(("REQUIRE", "REQUIRE", "PREFER", "AVOID", "REPEL", "SELECT"))
        if verb == "SELECT":
            alternatives = [[Selector("=", key, (value,)) for key, value in self.labels().items()]]
        else:
            count = self.random.randint(1, 3) if verb == "REQUIRE" else 1
            negated = verb in ("AVOID", "REPEL")
            alternatives = [self._node_selectors(negated) for _ in range(count)]
        topology = self.random.choice(TOPOLOGIES) if self._chance(0.1) else None
        return Rule(verb, "nodes", alternatives, topology, self._weight(verb))

    def toleration_rule(self) -> Rule:
        options = self._few(seconds=self.random.choice((0, -1, 300, 2**40)))
        taints = []
        for key in self._some((*self._keys, "*")):
            value = self.random.choice(self._values) if key != "*" and self._chance(0.5) else None
            effect = "NoExecute" if options else self.random.choice((*EFFECTS, None))
            taints.append(Taint(key, value, effect))
        return Rule("TOLERATE", "taints", [taints], None, options)

    def _pod_selectors(self) -> list[Selector]:
        if self._chance(0.15):
            return [Selector(self.random.choice(("*", "none", "self")))]
        return [Selector("self")] * self._chance(0.15) + self._label_selectors()

    def _node_selectors(self, negated: bool) -> list[Selector]:
        if not negated and self._chance(0.05):
            return [Selector("none")]
        selectors = self._label_selectors()
        if self._chance(0.3):
            operator = self.random.choice(("=", "in", "not in"))
            names = self._some(NODE_NAMES, 1 if operator == "=" else 3)
            selectors += [Selector(operator, NAME, tuple(names))]
        if self._chance(0.1):
            selectors += [Selector("in", NAME, tuple(self.random.choices(NODE_NAMES, k=3)))]
        if not negated and self._chance(0.3):
            key, bound = self.random.choice(self._keys), self.random.choice(BOUNDS)
            selectors += [Selector(self.random.choice("<>"), key, (str(bound),))]
        return self._some(selectors, len(selectors))

    def _label_selectors(self) -> list[Selector]:
        return [self._label_selector() for _ in range(self.random.randint(1, 3))]

    def _label_selector(self) -> Selector:
        operator = self.random.choice(("=", "=", "in", "not in", "has", "not has"))
        values = [] if "has" in operator else self._some(self._values, 1 if operator == "=" else 3)
        return Selector(operator, self.random.choice(self._keys), tuple(values))

    def _weight(self, verb: str) -> dict[str, Any]:
        is_given = verb in ("PREFER", "REPEL") and self._chance(0.8)
        return {"weight": self.random.randint(1, 100)} if is_given else {}

    def _few(self, **options: Any) -> dict[str, Any]:
        return {name: value for name, value in options.items() if self._chance(0.25)}

    def _some(self, items: Sequence[Any], most: int = 3) -> list[Any]:
        return self.random.sample(items, self.random.randint(1, min(most, len(items))))

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def programs(count: int, seed: int = 0) -> Iterator[Program]:
    generator = Generator(seed)
    return (generator.program() for _ in range(count))


def _claims(rule: Rule) -> set[tuple[str, str | None]]:
    """What only one rule of a program may set."""
    if rule.verb == "SELECT":
        return {(rule.verb, selector.key) for selector in rule.alternatives[0]}
    return {(rule.verb, rule.topology)} if rule.verb in ("SPREAD", "BALANCE") else set()


def _most_terms(rule: Rule) -> int:
    """A bound on the factor by which a rule multiplies the required node terms."""
    if rule.target != "nodes" or rule.verb not in ("REQUIRE", "AVOID"):
        return 1
    total = 0
    for selectors in rule.alternatives:
        names = [len(each.values) for each in selectors if each.key == NAME]
        total += len(selectors) + sum(names) if rule.verb == "AVOID" else 3 ** len(names)
    return total
