"""Running pods whose status holds other requests than their spec."""

from ..scheduler import container
from .scenario import Json, Scenario, name_of
from .stateless import add_resident, resize_to


def add(s: Scenario) -> None:
    for each in s.nodes:
        each["status"]["allocatable"] |= {"cpu": "4", "memory": "8Gi", "pods": "110"}
        resident = add_resident(s, name_of(each))
        spec = resident["spec"]
        resize_to(resident, **_requests(s))
        spec["containers"] += [container("second", **_requests(s))] * s.pick(0, 1)
        if s.chance(0.4):
            first = container("first", **_requests(s)) | s.some(0.6, restartPolicy="Always")
            spec["initContainers"] = [first]
        started = f"2025-03-01T07:{len(s.residents):02}:00Z"
        status = resident["status"] = {"phase": "Running", "startTime": started}
        status["containerStatuses"] = [_status(s, c) for c in spec["containers"]]
        status["initContainerStatuses"] = [_status(s, c) for c in spec.get("initContainers", [])]
        if s.chance(0.5):
            reason = s.pick("Infeasible", "Infeasible", "Deferred")
            status["conditions"] = [
                {"type": "PodResizePending", "status": "True", "reason": reason}
            ]
        if s.chance(0.3):
            spec["resources"] = {"requests": {"cpu": "3"}}
            whole = {"cpu": s.pick("1", "3500m"), "memory": "1Gi"}
            status |= s.some(0.8, resources={"requests": whole}, allocatedResources=_requests(s))
    for pod in s.pods:
        resize_to(pod, cpu=s.pick("300m", "1", "1500m", "2500m"), memory=s.pick("1Gi", "4Gi"))


def _requests(s: Scenario) -> dict[str, str]:
    return {"cpu": s.pick("100m", "500m", "1")} | s.some(0.8, memory=s.pick("256Mi", "2Gi"))


def _status(s: Scenario, of: Json) -> Json:
    actual = {"requests": _requests(s)}
    return {"name": of["name"], **s.some(0.8, resources=actual, allocatedResources=_requests(s))}
