"""The ground of every scenario: nodes, pods and their rules, Services and controllers."""

from random import Random

from ..kinds import manifest
from ..scheduler import container, node, pod
from .scenario import GPU, ZONE, Json, Scenario, terminate

PODS_A_SCENARIO = 4
APPS = ("web", "db", "cache")
RULES = (
    "AVOID pods(self) on node",
    "AVOID pods(app={app}) on {key}",
    "REQUIRE pods(app in [{app}, {own}]) on {key}",
    "REQUIRE pods(app={own}) on zone; REQUIRE pods(has rev) on zone",
    "PREFER pods(app={app}) on {key} weight={weight}",
    "REPEL pods(app={own}) on {key} weight={weight} matchLabelKeys=[rev]",
    "REPEL pods(has app) on zone weight={weight} namespaceSelector=(not has team)",
    "SPREAD pods(self) on zone maxSkew={small} minDomains={small} nodeTaintsPolicy=Honor",
    "SPREAD pods(app={own}) on node maxSkew={small} matchLabelKeys=[rev]",
    "BALANCE pods(self) on zone maxSkew={small} nodeAffinityPolicy=Ignore",
    "BALANCE pods(app={app}) on node maxSkew={small}",
    "BALANCE pods(self) on rack",
    "REQUIRE nodes(gen > 1) or nodes(not has gen)",
    "PREFER nodes(gen < {small}) weight={weight}",
    "TOLERATE taints(spot)",
    "AVOID pods(app={own}) on {key} mismatchLabelKeys=[rev]",
    "PREFER pods(has rev) on {key} weight={weight} namespaceSelector=(team=ops)",
    "TOLERATE taints(node.kubernetes.io/unschedulable)",
)
_RARE_TAINTS = (
    {"key": "dedicated", "value": "db", "effect": "NoSchedule"},
    {"key": "old", "effect": "PreferNoSchedule"},
    {"key": "node.kubernetes.io/not-ready", "effect": "NoExecute"},
)


def random_node(dice: Random, index: int) -> Json:
    labels = {
        ZONE: dice.choice("abc"),
        "topology.kubernetes.io/rack": dice.choice("12345"),
        "gen": dice.choice("1234"),
    }
    effects = [dice.choice(["NoSchedule", "PreferNoSchedule"])] * (dice.random() < 0.25)
    return node(
        f"n{index:02}",
        {key: value for key, value in labels.items() if dice.random() < 0.92},
        [{"key": "spot", "effect": effect} for effect in effects],
        cpu=dice.choice(["2", "3900m", "16"]),
        memory=dice.choice(["3Gi", "7.3Gi", "64G"]),
        pods=dice.choice(["3", "110", "110"]),
    )


def random_pod(dice: Random, revision: int, most_rules: int = 4) -> Json:
    own = dice.choice(APPS)
    rules = (
        rule.format(
            own=own,
            app=dice.choice([app for app in APPS if app != own]),
            key=dice.choice(["node", "zone", "rack"]),
            weight=dice.randint(1, 100),
            small=dice.randint(1, 4),
        )
        for rule in dice.sample(RULES, dice.randint(0, most_rules))
    )
    sizes = {"cpu": f"{dice.randint(0, 700)}m", "memory": f"{dice.randint(0, 900)}Mi"}
    spec = {"containers": [container(**{k: v for k, v in sizes.items() if dice.random() < 0.7})]}
    if dice.random() < 0.2:
        spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
    if dice.random() < 0.2:
        spec["initContainers"] = [container("side", cpu="50m") | {"restartPolicy": "Always"}]
    if dice.random() < 0.15:
        spec["resources"] = {"requests": dice.choice([{"cpu": "1"}, {"memory": "2Gi"}])}
    return pod(own, ";".join(rules), {"app": own, "rev": str(revision)}, **spec)


def add(s: Scenario) -> None:
    s.namespaces = [manifest("Namespace", s.home), manifest("Namespace", s.away)]
    s.namespaces[1]["metadata"]["labels"] = {"team": "ops"}
    s.nodes = [_node(s, index) for index in range(s.dice.randint(3, 6))]
    # Beside another theme, fewer rules leave the decision to that.
    is_alone = s.themes == ["stateless"]
    for _ in range(s.dice.randint(4, 10) if is_alone else s.dice.randint(2, 5)):
        resident = add_resident(s, s.node_name(), most_rules=s.pick(0, 2))
        if s.chance(0.08):
            resident["status"] = {"phase": s.pick("Succeeded", "Failed")}
        elif s.chance(0.08):
            terminate(resident)
    for index in range(PODS_A_SCENARIO):
        s.pods.append(_pod(s, f"new-{index}", s.home, 4 if is_alone else s.pick(0, 1, 2)))
    for app in APPS:
        if s.chance(0.3):
            s.add("Service", app, s.home, spec={"selector": {"app": app}, "clusterIP": "None"})
    if s.chance(0.3):
        _add_owner(s, s.pick(*s.pods))


def add_resident(s: Scenario, node_name: str, most_rules: int = 0) -> Json:
    resident = _pod(s, f"old-{len(s.residents)}", s.pick(s.home, s.home, s.away), most_rules)
    resident["spec"]["nodeName"] = node_name
    # No kubelet runs two pods with one host port. The scheduler would free it if either went.
    neighbours = [each["spec"] for each in s.residents if each["spec"].get("nodeName") == node_name]
    if any("ports" in spec["containers"][0] for spec in neighbours):
        resident["spec"]["containers"][0].pop("ports", None)
    s.residents.append(resident)
    return resident


def resize_to(target: Json, **requests: str) -> None:
    """Makes these the whole of a pod's requests."""
    target["spec"].pop("initContainers", None)
    target["spec"].pop("resources", None)
    del target["spec"]["containers"][1:]
    target["spec"]["containers"][0]["resources"] = {"requests": requests}


def _node(s: Scenario, index: int) -> Json:
    drawn = random_node(s.dice, index)
    drawn["spec"]["taints"] += [taint for taint in _RARE_TAINTS if s.chance(0.05)]
    if s.themes != ["stateless"] and s.chance(0.75):
        drawn["spec"]["taints"] = [
            t for t in drawn["spec"]["taints"] if t["effect"] != "NoSchedule"
        ]
        drawn["status"]["allocatable"]["pods"] = "110"
    drawn["spec"] |= s.some(0.05, unschedulable=True)
    drawn["status"]["allocatable"] |= s.some(0.5, **{GPU: "2", "ephemeral-storage": "20Gi"})
    return drawn


def _pod(s: Scenario, name: str, namespace: str, most_rules: int) -> Json:
    drawn = random_pod(s.dice, s.pick(1, 2), most_rules)
    drawn["metadata"] |= {"name": name, "namespace": namespace}
    spec = drawn["spec"]
    if s.chance(0.15):
        limits = s.pick({GPU: "1"}, {"ephemeral-storage": "12Gi"}, {"cpu": "250m"})
        spec["containers"].append(container("extra") | {"resources": {"limits": limits}})
    if s.chance(0.12):
        spec.setdefault("initContainers", []).append(container("setup", cpu="900m"))
    if most_rules and s.chance(0.1):
        spec["nodeSelector"] = {"gen": s.pick(*"1234")}
    return drawn


def _add_owner(s: Scenario, owned: Json) -> None:
    """Its selector feeds the default spread constraints."""
    kind, labels = s.pick("ReplicaSet", "StatefulSet"), {"app": owned["metadata"]["labels"]["app"]}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container()]}}
    s.add(kind, "owner", s.home, spec={"selector": {"matchLabels": labels}, "template": template})
    owned["metadata"]["ownerReferences"] = [
        {"apiVersion": "apps/v1", "kind": kind, "name": "owner", "uid": "1", "controller": True}
    ]
