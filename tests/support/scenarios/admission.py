"""What the API server adds to a pod before the scheduler sees it, or refuses it for."""

from .priority import start_in_turn
from .scenario import GPU, ZONE, Json, Scenario
from .stateless import resize_to

_NODE_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector"
_OVERHEAD = {"cpu": "600m", "memory": "512Mi"}
# Each item bounds one resource, since the server lists the faults of several in any order.
_LIMITS = (
    {"type": "Container", "defaultRequest": {"cpu": "1200m", "memory": "2Gi"}},
    {"type": "Container", "default": {"memory": "5Gi"}},
    {"type": "Container", "default": {"cpu": "500m"}, "defaultRequest": {"cpu": "250m"}},
    {"type": "Container", "max": {"cpu": "2"}, "defaultRequest": {"cpu": "100m"}},
    {"type": "Container", "max": {"memory": "2Gi"}},
    {"type": "Container", "min": {"memory": "400Mi"}},
    {"type": "Container", "default": {"cpu": "1"}, "maxLimitRequestRatio": {"cpu": "3"}},
)
_POD_LIMITS = ({"type": "Pod", "max": {"cpu": "2500m"}}, {"type": "Pod", "min": {"cpu": "300m"}})


def add(s: Scenario) -> None:
    for pod in s.pods:
        if "resources" not in pod["spec"] and s.chance(0.7):
            pod["spec"]["containers"][0]["resources"] = _resources(s)
    s.pick(_add_limit_range, _add_limit_range, _add_quota, _add_quota, _add_runtime_class)(s)
    for extra in _add_default_priority, _add_node_selector:
        if s.chance(0.3):
            extra(s)


def _resources(s: Scenario) -> Json:
    requests = {"cpu": s.pick("100m", "400m", "1"), "memory": s.pick("128Mi", "1Gi")}
    limits = {"cpu": s.pick("1", "3"), "memory": s.pick("1Gi", "4Gi")}
    return s.some(0.65, requests=s.some(0.8, **requests), limits=s.some(0.8, **limits))


def _add_limit_range(s: Scenario) -> None:
    limits = [s.pick(*_LIMITS)] + [s.pick(*_POD_LIMITS)] * s.chance(0.15)
    s.add("LimitRange", "limits", s.away if s.chance(0.1) else s.home, spec={"limits": limits})
    if s.chance(0.5):
        s.pick(_add_quota, _add_runtime_class)(s)


def _add_quota(s: Scenario) -> None:
    """One only, since of two that are exceeded the server names either."""
    pods = {s.pick("pods", "count/pods"): str(s.dice.randint(1, 6))}
    compute = s.pick(
        {s.pick("cpu", "requests.cpu"): s.pick("1", "2", "5")},
        {s.pick("memory", "requests.memory"): s.pick("1Gi", "3Gi"), "requests.cpu": "3"},
        {"limits.cpu": s.pick("2", "6")},
        {"limits.memory": "3Gi", "pods": "4"},
    )
    spec: Json = {"hard": s.pick(pods, compute, compute)}
    if s.chance(0.15):
        spec["hard"] = {f"requests.{GPU}": s.pick("1", "2"), "requests.ephemeral-storage": "20Gi"}
        for pod in s.pods[:3]:
            pod["spec"]["containers"][0]["resources"] = {"limits": {GPU: s.pick("1", "2")}}
    elif s.chance(0.6):
        _scope(s, spec)
    s.add("ResourceQuota", "quota", s.home, spec=spec)
    for pod in s.pods:
        # Without these, a quota on cpu or memory refuses a pod whatever its size.
        if "resources" not in pod["spec"] and spec["hard"] is compute and s.chance(0.7):
            resize_to(pod)
            limits = {"cpu": s.pick("300m", "1", "2"), "memory": s.pick("512Mi", "2Gi")}
            pod["spec"]["containers"][0]["resources"] = {"limits": limits}


def _scope(s: Scenario, spec: Json) -> None:
    everyone = s.pods + [pod for pod in s.running if "priority" not in s.themes]
    scope = s.pick(
        *("Terminating", "NotTerminating", "BestEffort", "NotBestEffort"),
        *("PriorityClass", "PriorityClass", "CrossNamespacePodAffinity"),
    )
    if scope in ("BestEffort", "CrossNamespacePodAffinity"):
        spec["hard"] = {"pods": s.pick("0", "1")}
    if scope == "PriorityClass":
        operator = s.pick("In", "In", "NotIn", "Exists", "DoesNotExist")
        values = {"values": ["batch"]} if operator.endswith("In") else {}
        test = {"scopeName": scope, "operator": operator, **values}
        spec["scopeSelector"] = {"matchExpressions": [test]}
        start_in_turn(s)
    else:
        spec["scopes"] = [scope]
    for pod in [each for each in everyone if s.chance(0.5)]:
        if scope == "PriorityClass":
            pod["spec"]["priorityClassName"] = s.pick("batch", "batch", "service")
        elif scope.endswith("Terminating"):
            pod["spec"]["activeDeadlineSeconds"] = 3600
        elif scope == "CrossNamespacePodAffinity":
            term = {"topologyKey": ZONE, "labelSelector": {}, "namespaces": [s.away]}
            soft = [{"weight": 5, "podAffinityTerm": term}]
            affinity = {"preferredDuringSchedulingIgnoredDuringExecution": soft}
            pod["spec"]["affinity"] = {"podAffinity": affinity}
        elif "status" not in pod:
            pod["spec"]["containers"][0]["resources"] = {}


def _add_runtime_class(s: Scenario) -> None:
    tolerations = [{"key": "spot", "operator": "Exists"}]
    scheduling = s.some(0.6, nodeSelector={"gen": s.pick(*"1234")}, tolerations=tolerations)
    fields = s.some(0.8, overhead={"podFixed": _OVERHEAD}, scheduling=scheduling)
    s.add("RuntimeClass", "sandbox", handler="sandbox", **fields)
    for pod in s.pods[1:]:
        pod["spec"]["runtimeClassName"] = "unknown" if s.chance(0.1) else "sandbox"
        pod["spec"] |= s.some(0.12, overhead=s.pick(_OVERHEAD, {"cpu": "1"}))
        pod["spec"] |= s.some(0.15, nodeSelector={"gen": "2"})


def _add_default_priority(s: Scenario) -> None:
    start_in_turn(s)
    policy = s.some(0.25, preemptionPolicy="Never")
    s.add("PriorityClass", "usual", value=s.pick(-1, 500), globalDefault=True, **policy)
    s.pods[0]["spec"] |= s.pick(
        {"priorityClassName": "unknown"},
        {"priority": 500},
        {"priorityClassName": "batch", "preemptionPolicy": "Never"},
    )
    if "resources" not in s.pods[1]["spec"]:
        s.pods[1]["spec"]["containers"][0]["resources"] = {"requests": {"cpu": "1900m"}}


def _add_node_selector(s: Scenario) -> None:
    zone = s.pick(*"abc")
    selector = s.pick(f"{ZONE}={zone}", f"{ZONE}={zone}", f"{ZONE}={zone}, gen=2", "")
    s.namespaces[0]["metadata"]["annotations"] = {_NODE_SELECTOR: selector}
    s.pods[-1]["spec"]["nodeSelector"] = {ZONE: s.pick(*"abc")}
