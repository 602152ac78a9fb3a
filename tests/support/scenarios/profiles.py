"""A KubeSchedulerConfiguration with a few profiles."""

from .scenario import GPU, HOST, ZONE, Json, Scenario
from .stateless import APPS, add_resident, resize_to

_SCORERS = (
    *("TaintToleration", "NodeAffinity", "NodeResourcesFit", "PodTopologySpread"),
    *("InterPodAffinity", "NodeResourcesBalancedAllocation", "ImageLocality"),
)
_FILTERS = ("TaintToleration", "NodeAffinity", "NodePorts", "NodeResourcesFit", "InterPodAffinity")


def add(s: Scenario) -> None:
    names = ["default-scheduler", "packer", "spreader"][: s.pick(1, 2, 3, 3)]
    s.configuration["profiles"] = [_profile(s, name) for name in names]
    for pod in s.pods:
        pod["spec"] |= s.some(0.85, schedulerName=s.pick(*names))
        if s.chance(0.3):
            pod["spec"]["containers"][0]["resources"].setdefault("limits", {})[GPU] = "1"
    if "priority" not in s.themes:
        _add_admirer(s)
    if not any(each["kind"] == "Service" for each in s.objects):
        for app in APPS[:2]:
            s.add("Service", app, s.home, spec={"selector": {"app": app}, "clusterIP": "None"})


def _add_admirer(s: Scenario) -> None:
    """A running pod whose own terms score the nodes for those that come later."""
    admirer = add_resident(s, s.node_name())
    resize_to(admirer, cpu="300m")
    admirer["status"] = {"phase": "Running", "startTime": "2025-03-01T06:00:00Z"}
    term = {"labelSelector": {}, "namespaces": [s.home]}
    soft = {"weight": 7, "podAffinityTerm": term | {"topologyKey": HOST}}
    admirer["spec"]["affinity"] = {
        "podAffinity": {
            "requiredDuringSchedulingIgnoredDuringExecution": [term | {"topologyKey": ZONE}],
            "preferredDuringSchedulingIgnoredDuringExecution": [soft],
        }
    }


def _profile(s: Scenario, name: str) -> Json:
    arguments = {"NodeResourcesFit": _fit(s)} | s.some(
        0.35,
        NodeResourcesBalancedAllocation={"resources": _resources(s, 1)},
        PodTopologySpread=_default_constraints(s),
        NodeAffinity={"addedAffinity": _added_affinity(s)},
        InterPodAffinity=s.some(
            0.6, hardPodAffinityWeight=s.pick(0, 5, 100), ignorePreferredTermsOfExistingPods=True
        ),
    )
    settings = [{"name": plugin, "args": args} for plugin, args in arguments.items()]
    return {"schedulerName": name, "pluginConfig": settings, **s.some(0.7, plugins=_plugins(s))}


def _resources(s: Scenario, heaviest: int) -> list[Json]:
    names = s.dice.sample(["cpu", "memory", GPU, "ephemeral-storage"], s.pick(1, 2, 3, 4))
    return [{"name": name, "weight": s.dice.randint(1, heaviest)} for name in names]


def _fit(s: Scenario) -> Json:
    kind = s.pick("LeastAllocated", "MostAllocated", "RequestedToCapacityRatio")
    strategy = {"type": kind, **s.some(0.6, resources=_resources(s, 5))}
    if kind == "RequestedToCapacityRatio":
        points = sorted(s.dice.sample(range(0, 101, 5), s.pick(2, 3, 4)))
        shape = [{"utilization": point, "score": s.dice.randint(0, 10)} for point in points]
        strategy["requestedToCapacityRatio"] = {"shape": shape}
    ignored = s.some(0.2, ignoredResources=[GPU, "cpu"], ignoredResourceGroups=["example.com"])
    return s.some(0.85, scoringStrategy=strategy) | ignored


def _default_constraints(s: Scenario) -> Json:
    constraints = [
        {
            "topologyKey": key,
            "maxSkew": s.pick(1, 1, 2),
            "whenUnsatisfiable": s.pick("DoNotSchedule", "ScheduleAnyway"),
        }
        for key in s.dice.sample([HOST, ZONE], s.pick(0, 1, 2))
    ]
    return {"defaultingType": "List", "defaultConstraints": constraints}


def _added_affinity(s: Scenario) -> Json:
    def term(key: str, values: str) -> Json:
        test = {"key": key, "operator": s.pick("In", "NotIn"), "values": s.dice.sample(values, 2)}
        return {"matchExpressions": [test]}

    return s.some(
        0.65,
        requiredDuringSchedulingIgnoredDuringExecution={"nodeSelectorTerms": [term("gen", "1234")]},
        preferredDuringSchedulingIgnoredDuringExecution=[
            {"weight": s.dice.randint(1, 100), "preference": term(ZONE, "abc")}
        ],
    )


def _plugins(s: Scenario) -> Json:
    first, second, third = s.dice.sample(_SCORERS, 3)
    weighted = [{"name": first, "weight": s.dice.randint(2, 9)}, {"name": second}]
    return s.pick(
        {"score": {"enabled": weighted}},
        {"score": {"disabled": [{"name": third}]}},
        {"score": {"disabled": [{"name": "*"}], "enabled": weighted}},
        {"multiPoint": {"enabled": weighted, "disabled": [{"name": third}]}},
        {"multiPoint": {"enabled": weighted}, "score": {"enabled": [{"name": first, "weight": 1}]}},
        {"multiPoint": {"disabled": [{"name": s.pick(*_FILTERS)}]}},
        {"filter": {"disabled": [{"name": s.pick(*_FILTERS)}]}},
        {"postFilter": {"disabled": [{"name": "DefaultPreemption"}]}},
    )
