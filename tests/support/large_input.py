"""Makes large input.

`python -m support.large_input CALL N` evaluates the call, with `n`, karl's functions and these in
scope, and prints its error if it has one.
"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any

import karl

TWO_TERMS = "REQUIRE nodes(a=1) or nodes(b=2)\n"


def words(count: int, ending: str = "") -> str:
    return ",".join(f"n{number}{ending}" for number in range(count))


def labels(count: int, value: Any = "v") -> dict[str, Any]:
    return {f"example.com/k{number}": value for number in range(count)}


def nested(depth: int, wrap: Any) -> Any:
    value: Any = []
    for _ in range(depth):
        value = wrap(value)
    return value


def containing_itself() -> dict[str, Any]:
    manifest: dict[str, Any] = {"kind": "Pod"}
    manifest["spec"] = manifest
    return manifest


def anchors(count: int, shape: str) -> str:
    """Each `*a` in the shape stands for the value before it."""
    return "a: &a0 {a: b}\n" + "".join(
        f"a{n}: &a{n + 1} {shape.replace('*a', f'*a{n}')}\n" for n in range(count)
    )


def _table(heading: str, cells: str, count: int) -> bytes:
    row = f"#{{:03}}  {cells}\n"
    rows = [row.format(number).encode() for number in range(1000)]
    block = b"".join(rows)
    blocks = [block] * (count // 1000) + [b"".join(rows[: count % 1000])]
    numbered = (each.replace(b"#", b"%04d" % number) for number, each in enumerate(blocks))
    return f"NAME     {heading}\n".encode() + b"".join(numbered)


def node_table(count: int) -> bytes:
    return _table("ROLES  LABELS", "-      a=b", count)


def pod_table(count: int) -> bytes:
    return _table("READY  STATUS  NODE  LABELS", "-      -       n     <none>", count)


def scaled(kind: str, name: str = "web", spec: Any = None, **counts: Any) -> dict[str, Any]:
    template = {
        "metadata": {"labels": {"app": name, "team": "shop"}},
        "spec": {"containers": [], **(spec or {})},
    }
    return {"kind": kind, "metadata": {"name": name}, "spec": {**counts, "template": template}}


def apps(count: int, avoided: str = "app=NAME") -> str:
    """Each avoids its own pods, and prefers some that are nowhere."""
    spec = karl.compile(f"AVOID pods({avoided}) on node; PREFER pods(app=x-NAME) on node")
    text = json.dumps(scaled("Deployment", "NAME", spec))
    return "".join(text.replace("NAME", f"a{number}") for number in range(count))


def faults_near_and_far(count: int) -> str:
    """Every other pod's fault lies at an anchor on the first line."""
    pair = "- {kind: Pod, spec: *a}\r\n- {kind: Pod, é: é, spec: {nodeSelector: {a: 1}}}\r\n"
    return "a: &a {nodeSelector: {a: 1}}\r\nkind: List\r\nitems:\r\n" + pair * count


def matching_its_labels(count: int) -> dict[str, Any]:
    term = {"topologyKey": "a", "labelSelector": {}, "matchLabelKeys": list(labels(count))}
    affinity = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    metadata = {"name": "web", "labels": labels(count)}
    return {"kind": "Pod", "metadata": metadata, "spec": {"containers": [], "affinity": affinity}}


def stored_with_merged_keys(count: int) -> dict[str, Any]:
    pod = matching_its_labels(count)
    pod["metadata"]["uid"] = "1"
    ((term,),) = pod["spec"]["affinity"]["podAffinity"].values()
    tests = [{"key": key, "operator": "In", "values": ["v"]} for key in labels(count)]
    term["labelSelector"] = {"matchExpressions": tests}
    return pod


def explain(**container: Any) -> object:
    return karl.Cluster.generate().explain({"kind": "Pod", "spec": {"containers": [container]}})


def remove_alternatives(count: int) -> object:
    """Every term has every alternative, so that each pair must be looked at."""
    common = words(32, "=v")
    terms = " or ".join(f"nodes({common}, own=v{number})" for number in range(count))
    rule = " or ".join(f"nodes({common})" for _ in range(count))
    return karl.apply(karl.compile(f"REQUIRE {terms}"), f"REQUIRE {rule}", mode="remove")


def many(count: int, kind: str, **fields: Any) -> list[dict[str, Any]]:
    return [{"kind": kind, "metadata": {"name": f"n{number}"}, **fields} for number in range(count)]


def with_claims(replicas: int, count: int) -> dict[str, Any]:
    return scaled("StatefulSet", replicas=replicas, volumeClaimTemplates=many(count, "Claim"))


def pools(count: int) -> karl.Cluster:
    nodes = many(count, "Node")
    for node in nodes:
        node["metadata"]["labels"] = {"pool": node["metadata"]["name"]}
    return karl.Cluster(nodes)


def spread_over_zones(count: int) -> karl.Cluster:
    """Workloads of 100 pods each, which have nowhere to go when a zone is cordoned."""
    spec = karl.compile("SPREAD pods(app=NAME) on zone")
    text = json.dumps(scaled("Deployment", "NAME", spec, replicas=100))
    manifests = "".join(text.replace("NAME", f"a{number}") for number in range(count // 100))
    return karl.Cluster.generate(zones=3, max_pods=count).place(manifests).cluster


def selecting_and_spreading(count: int) -> list[str]:
    spreads = [f"SPREAD pods(a=b) on a.b/k{number}" for number in range(count)]
    return [*spreads, f"REQUIRE nodes({words(7 * count, '!=v')})"]


def _tolerations(count: int) -> tuple[str, list[str]]:
    rules = [f"TOLERATE taints(k{number})" for number in range(count)]
    return karl.to_yaml(rules), rules[::2]


def edit_beside_aliases(count: int, aliases: int) -> object:
    text, half = _tolerations(count)
    return karl.apply(f"{text}a: &a 1\nb: [{'*a,' * aliases}]\n", half, mode="remove")


if __name__ == "__main__":
    scope = {name: getattr(karl, name) for name in karl.__all__} | globals()
    scope |= {
        "n": int(sys.argv[2]),
        "Path": Path,
        "count": itertools.count,
        "repeat": itertools.repeat,
    }
    try:
        eval(sys.argv[1], scope)
    except karl.KarlError as error:
        print(f"{error.code}: {error.message}")
