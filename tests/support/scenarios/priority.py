"""Full nodes, priorities, budgets, and pods that wait for the room that they were promised."""

from ..kinds import manifest
from .scenario import HOST, Json, Scenario, name_of, terminate
from .stateless import APPS, add_resident, resize_to

# The recorder makes these once, since admission finds a new class only after a while.
CLASSES = [
    manifest("PriorityClass", "filler", value=-5),
    manifest("PriorityClass", "batch", value=10),
    manifest("PriorityClass", "service", value=2000),
    manifest("PriorityClass", "urgent", value=900000),
    manifest("PriorityClass", "patient", value=800000, preemptionPolicy="Never"),
]
_SYSTEM = ("system-cluster-critical", "system-node-critical")


def add(s: Scenario) -> None:
    del s.nodes[4:]
    s.residents = []
    for each in s.nodes:
        each["status"]["allocatable"] |= {"cpu": "4", "memory": "32Gi"}
        for cpu in s.pick(["3"], ["2", "1"], ["1", "1", "1"], ["500m", "2", "500m", "750m"]):
            resident = add_resident(s, name_of(each), most_rules=s.pick(0, 0, 0, 1))
            resize_to(resident, cpu=cpu)
            _rank(resident, s.pick(None, None, "filler", "batch", "batch", "service", "urgent"))
            if s.chance(0.04):
                _rank(resident, _SYSTEM[0])
            if s.chance(0.08):
                terminate(resident)
    for pod in s.pods:
        resize_to(pod, cpu=s.pick("200m", "1", "1500m", "2", "2", "3", "4", "4100m"))
        _rank(pod, s.pick(None, "batch", "service", "service", "urgent", "urgent", "urgent"))
        if s.chance(0.18):
            _rank(pod, s.pick("patient", "filler", *_SYSTEM))
        if s.chance(0.1):
            pod["status"] = {"nominatedNodeName": s.node_name()}
    start_in_turn(s)
    for index in range(s.pick(0, 1, 2, 3)):
        _add_budget(s, f"budget-{index}")
    if s.chance(0.45):
        _add_nominee(s)


def start_in_turn(s: Scenario) -> None:
    """Start times that differ are the last thing that spares preemption a draw."""
    running = s.running
    for pod, minute in zip(running, s.dice.sample(range(60), len(running)), strict=True):
        status = pod.setdefault("status", {})
        status |= {"phase": "Running", "startTime": f"2025-03-01T08:{minute:02}:00Z"}


def _rank(pod: Json, priority_class: str | None) -> None:
    if priority_class:
        pod["spec"]["priorityClassName"] = priority_class


def _add_budget(s: Scenario, name: str) -> None:
    allowed = s.pick(0, 0, 1, 2)
    by_app = {"matchLabels": {"app": s.pick(*APPS)}}
    selector = s.pick(by_app, by_app, {"matchLabels": {"rev": s.pick("1", "2")}}, {})
    status = {
        "observedGeneration": 1,
        "expectedPods": 5,
        "currentHealthy": 5,
        "desiredHealthy": 5 - allowed,
        "disruptionsAllowed": allowed,
    }
    if s.chance(0.2):
        status["disruptedPods"] = {name_of(s.pick(*s.running)): "2025-03-01T09:00:00Z"}
    spec = {"maxUnavailable": allowed, "selector": selector}
    s.add("PodDisruptionBudget", name, s.pick(s.home, s.home, s.away), spec=spec, status=status)


def _add_nominee(s: Scenario) -> None:
    """It stays Pending, and preempts no further, for as long as its victim terminates."""
    victim = s.pick(*s.running)
    node_name = victim["spec"]["nodeName"]
    _rank(victim, "filler")
    terminate(victim)
    victim["status"]["conditions"] = [
        {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}
    ]
    nominee = add_resident(s, node_name)
    resize_to(nominee, cpu="1250m")
    _rank(nominee, s.pick("batch", "service", "urgent"))
    del nominee["spec"]["nodeName"]
    nominee["spec"] |= {"nodeSelector": {HOST: node_name}, "tolerations": [{"operator": "Exists"}]}
    nominee["spec"] |= s.some(0.25, schedulingGates=[{"name": "example.com/hold"}])
    nominee["status"] = {"nominatedNodeName": node_name}
    resize_to(s.pods[0], cpu="200m")
    if s.chance(0.4):
        s.pods[1]["status"] = {"nominatedNodeName": node_name}
