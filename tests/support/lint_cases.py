"""Rules with the findings that they must get, and the manifests that tests wrap them in."""

from typing import Any

HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"


def deployment(
    replicas: int = 3,
    *,
    name: str = "web",
    namespace: str | None = None,
    labels: dict[str, str] | None = None,
    kind: str = "Deployment",
    pod: dict[str, Any] | None = None,
    **spec: Any,
) -> dict[str, Any]:
    labels = labels or {"app": name}
    containers = [{"name": "main", "image": "example.com/main"}]
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, **({"namespace": namespace} if namespace else {})},
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "template": {
                "metadata": {"labels": labels},
                "spec": {"containers": containers, **(pod or {})},
            },
            **spec,
        },
    }


def levels(findings: list[Any]) -> list[str]:
    return sorted(f"{each.severity} {each.code}" for each in findings)


_EACH_REVISION = "matchLabelKeys=[pod-template-hash]"
_IN_ZONE_A = f"SELECT nodes({ZONE}=a); SPREAD pods(app=web) on zone {_EACH_REVISION}"
_DB = "REQUIRE pods(app=db) on node"
_STORE = "REQUIRE pods(app in [db,cache]) on node"
_ALONE = f"AVOID pods(app=web) on node {_EACH_REVISION}"


def _grid(*cells: str) -> str:
    """Requires two apps in two tiers, and avoids each "app,tier"."""
    avoids = ("AVOID pods(app={}, tier={}) on node".format(*cell.split(",")) for cell in cells)
    return "; ".join(["REQUIRE pods(app in [db,cache], tier in [a,b]) on node", *avoids])


# For three replicas with the label app=web: the one finding, and rules that get it.
FIRING = {
    "error contradictory-selector": [
        "REQUIRE nodes(disk=ssd); AVOID nodes(disk=ssd)",
        "REQUIRE pods(a=x, a=y) on node",
        "REPEL pods(has a, not has a) on node",
        "AVOID pods(a in [x,y], a not in [y,x]) on node",
        "AVOID pods(none) on node",
        "SPREAD pods(app=web, app=db) on node",
        "AVOID pods(app=db) on node namespaceSelector=(team=a, team=b)",
        "REQUIRE pods(app=web) on node mismatchLabelKeys=[app]",
        "REQUIRE nodes(n > 8, n < 4)",
        "REQUIRE nodes(n > 8, n < 9)",
        "REQUIRE nodes(n < 0)",
        "REQUIRE nodes(n > 9223372036854775807)",
        "REQUIRE nodes(n > 8, n in [8,large])",
        "REQUIRE nodes(n > 8, not has n)",
        "REQUIRE nodes(@name=a, @name=b)",
        "REQUIRE nodes(none)",
        "PREFER nodes(a=x, a=y)",
        "REPEL nodes(a=x, a=y)",
        "SELECT nodes(disk=ssd); REQUIRE nodes(disk=hdd)",
        "SELECT nodes(cores=4); REQUIRE nodes(cores > 4)",
        "SELECT nodes(a=1, b=2); AVOID nodes(a=1, b=2)",
    ],
    "warning contradictory-selector": [
        "REQUIRE nodes(a=x, a=y) or nodes(b=1)",
        "REQUIRE nodes(none) or nodes(b=1)",
        "SELECT nodes(disk=ssd); REQUIRE nodes(disk=hdd) or nodes(b=1)",
        "REQUIRE nodes(disk=hdd) or nodes(b=1); REQUIRE nodes(disk=ssd)",
        "SELECT nodes(disk=ssd); AVOID nodes(disk!=hdd, b=1)",
    ],
    "error contradictory-rules": [
        f"{_DB}; AVOID pods(app=db) on node",
        f"{_DB}; AVOID pods(app in [cache,db]) on node",
        f"{_DB}; AVOID pods(app not in [web]) on node",
        f"{_DB}; REQUIRE pods(tier=x) on zone; AVOID pods(tier=x, app=db) on node",
        f"{_DB}; AVOID pods(app=db) on node namespaceSelector=(*)",
        f"{_DB} namespaces=[a]; AVOID pods(app=db) on node namespaces=[b,a]",
        f"{_DB} namespaceSelector=(t=a); AVOID pods(app=db) on node namespaceSelector=(has t)",
        f"{_STORE}; AVOID pods(app=db) on node; AVOID pods(app=cache) on node",
        f"{_DB}; AVOID pods(app=db, has tier) on node; AVOID pods(app=db, not has tier) on node",
        _grid("db,a", "db,b", "cache,a", "cache,b"),
    ],
    "warning contradictory-rules": [
        f"{_DB}; AVOID pods(app=db) on zone",
        "REQUIRE pods(app=db) on zone; AVOID pods(app=db) on region",
        f"{_STORE}; AVOID pods(app=db) on node; AVOID pods(app=cache) on zone",
    ],
    "error require-needs-same-pod": [
        f"{_DB}; REQUIRE pods(app=cache) on node",
        f"{_DB}; REQUIRE pods(not has app) on zone",
        "; ".join(f"REQUIRE pods(a in [{pair}]) on node" for pair in ("1,2", "2,3", "1,3")),
        f"{_DB} namespaces=[a]; REQUIRE pods(tier=x) on node namespaces=[b]",
    ],
    "error spread-counts-nothing": [
        "SPREAD pods(none) on zone",
        "SPREAD pods(*) on zone",
        "BALANCE pods(*) on zone",
        "SPREAD pods(*) on zone matchLabelKeys=[release]",
    ],
    "warning self-selector-mismatch": [
        "SPREAD pods(app=web-api) on zone",
        "BALANCE pods(app=web, has tier) on node",
    ],
    "note self-selector-mismatch": [
        "AVOID pods(app=web-api) on node",
        "REPEL pods(app=wbe) on node",
        "AVOID pods(app.kubernetes.io/name=web) on node",
    ],
    "warning ored-node-terms": [
        "REQUIRE nodes(pool not in [batch]) or nodes(pool not in [gpu])",
        "REQUIRE nodes(os=linux, pool!=batch) or nodes(os=linux, pool!=gpu)",
        "REQUIRE nodes(p not in [a,b]) or nodes(p not in [b,c]) or nodes(p not in [a,c])",
        "REQUIRE nodes(@name!=a) or nodes(@name!=b)",
        "REQUIRE nodes(has gpu) or nodes(not has gpu)",
        "REQUIRE nodes(cores > 4) or nodes(cores < 16)",
        "AVOID nodes(pool=batch, pool=gpu)",
        "AVOID nodes(has gpu, not has gpu)",
    ],
    "error replicas-exceed-domains": [
        f"SELECT nodes({HOSTNAME}=a); {_ALONE}",
        f"REQUIRE nodes(@name in [a,b]); {_ALONE}",
        f'REQUIRE nodes(pdu in [a,b]); AVOID pods(app=web) on "pdu" {_EACH_REVISION}',
    ],
    "note rollout-deadlock": ["AVOID pods(app=web) on node", "AVOID pods(has app) on node"],
    "warning spread-single-domain": [
        _IN_ZONE_A,
        f"{_IN_ZONE_A} nodeAffinityPolicy=Ignore",
        f"{_IN_ZONE_A} minDomains=3 maxSkew=3",
        f"REQUIRE nodes({ZONE} in [a,b], {ZONE}!=b); BALANCE pods(self) on zone {_EACH_REVISION}",
        f"REQUIRE nodes(@name=n1); SPREAD pods(self) on node {_EACH_REVISION}",
    ],
    "error min-domains-unreachable": [
        f"{_IN_ZONE_A} minDomains=3",
        f"REQUIRE nodes({ZONE}=a) or nodes({ZONE}=b)\n"
        f"SPREAD pods(self) on zone minDomains=3 {_EACH_REVISION}",
    ],
    "note spread-counts-old-revision": ["SPREAD pods(app=web) on node"],
    "warning deprecated-label": [
        "REPEL pods(app=web) on failure-domain.beta.kubernetes.io/zone",
        "REQUIRE nodes(beta.kubernetes.io/arch=amd64)",
        "SELECT nodes(beta.kubernetes.io/os=linux)",
    ],
    "warning impossible-label-value": [
        "SELECT nodes(kubernetes.io/arch=x86_64)",
        "SELECT nodes(kubernetes.io/os=Linux)",
        "REQUIRE nodes(kubernetes.io/arch in [amd64,aarch64])",
        "PREFER nodes(karpenter.sh/capacity-type=ON_DEMAND)",
        "AVOID nodes(eks.amazonaws.com/capacityType=spot)",
    ],
    "warning misspelt-label": [
        "REPEL pods(app=web) on kuberetes.io/hostname",
        "REPEL pods(app=web) on kubernetes.io/zone",
        "REPEL pods(app=web) on topology.kubernetes.io/hostname",
        "SELECT nodes(topology.kubernetes.io/Zone=a)",
        "PREFER nodes(node.kubernetes.io/instancetype=large)",
    ],
    "warning duplicate-rule": [
        "AVOID pods(app=db) on node; AVOID pods(app in [db]) on node",
        "PREFER pods(a=1, b in [x,y]) on zone; PREFER pods(b in [y,x], a=1) on zone weight=5",
        "PREFER pods(app=db) on zone; REPEL pods(app=db) on zone weight=5",
        "PREFER nodes(a=1); PREFER nodes(a=1)",
        "PREFER nodes(a=1); REPEL nodes(a=1)",
        "PREFER nodes(has a); PREFER nodes(not has a)",
        "PREFER nodes(a!=1); REPEL nodes(a=1)",
        "PREFER nodes(a=1, has b, c!=2); REPEL nodes(a=1, has b, c!=2)",
        "TOLERATE taints(a=b:NoSchedule, a=b:NoSchedule)",
    ],
    "note anti-affinity-as-spread": [f"AVOID pods(app=web) on zone {_EACH_REVISION}"],
}

# These leave no trace in a manifest.
FIRING_AS_WRITTEN = {
    "warning topology-has-no-effect": ["PREFER nodes(disk=ssd) on zone"],
    "warning duplicate-rule": [
        "REQUIRE nodes(a=1); REQUIRE nodes(a in [1])",
        "SELECT nodes(a=1); SELECT nodes(a=1)",
        "REQUIRE nodes(a=1) or nodes(a=1)",
    ],
}

# Each is one step from a finding.
SOUND = [
    "",
    "REQUIRE nodes(kubernetes.io/arch in [amd64,x86_64])",
    "SELECT nodes(kubernetes.io/arch=loong64, example.com/arch=x86_64)",
    "REQUIRE nodes(disk=ssd); AVOID nodes(disk=hdd)",
    "REQUIRE nodes(n > 8, n < 10)",
    "REQUIRE nodes(n > 3, n < 5, n!=4)",
    "REQUIRE nodes(n > 8, n in [09,large])",
    "REQUIRE nodes(a!=x, not has a)",
    "SELECT nodes(cores=8); REQUIRE nodes(cores > 4)",
    "SELECT nodes(disk=ssd); PREFER nodes(has gpu)",
    "AVOID pods(a in [x,y], a!=x) on node",
    "AVOID pods(app=db) on node namespaces=[a] namespaceSelector=(team=a, team=b)",
    f"{_DB}; AVOID pods(app=db, role=primary) on node",
    "REQUIRE pods(app in [db,cache]) on node; AVOID pods(app=db) on node",
    "REQUIRE pods(app=db) on zone; AVOID pods(app=db) on node",
    f"{_DB} namespaces=[a,b]; AVOID pods(app=db) on node namespaces=[a]",
    f"{_DB} namespaceSelector=(*); AVOID pods(app=db) on node",
    f"{_DB}; AVOID pods(app=db) on node {_EACH_REVISION}",
    f"{_DB}; REQUIRE pods(tier=x) on node",
    f"{_DB}; PREFER pods(app=cache) on node",
    f"{_DB}; REQUIRE pods(tier=x) on node namespaces=[b]",
    f"SPREAD pods(*) on zone {_EACH_REVISION}",
    f"SPREAD pods(app in [web,web-api], not has canary) on zone {_EACH_REVISION}",
    "AVOID pods(app=db) on node",
    "AVOID pods(app=web, role=batch) on node",
    "AVOID pods(has app) on node mismatchLabelKeys=[app]",
    "AVOID nodes(pool=batch, spot=true)",
    "REQUIRE nodes(pool not in [batch,gpu])",
    "REQUIRE nodes(pool!=spot, disk=ssd) or nodes(pool=spot)",
    "REQUIRE nodes(not has spot) or nodes(spot!=true)",
    "REQUIRE nodes(cores < 4) or nodes(cores > 16)",
    f"AVOID pods(app=web) on node {_EACH_REVISION}",
    "REPEL pods(app=web) on zone",
    f"SELECT nodes({ZONE}=a); SPREAD pods(app=web) on node {_EACH_REVISION}",
    f"REQUIRE nodes({ZONE}=a) or nodes(has gpu); SPREAD pods(self) on zone {_EACH_REVISION}",
    f"REQUIRE nodes({ZONE} in [a,b,c]); SPREAD pods(self) on zone minDomains=3 {_EACH_REVISION}",
    "REQUIRE nodes(beta.kubernetes.io/os=linux) or nodes(kubernetes.io/os=linux)",
    "PREFER nodes(has node-role.kubernetes.io/master, has node-role.kubernetes.io/controlplane)",
    "SELECT nodes(kubernetes.io/role=a, topology.gke.io/zone=a, topology.kubernetes.io/node=a)",
    'REPEL pods(app=web) on "zone"',
    "REQUIRE nodes(disk=ssd) on node",
    "PREFER pods(app=db) on zone; REPEL pods(app=db) on node",
    "AVOID pods(app=db) on node; AVOID pods(app=db) on node namespaces=[data]",
    f"SPREAD pods(self) on zone maxSkew=3 {_EACH_REVISION}\n"
    f"BALANCE pods(self) on zone {_EACH_REVISION}",
    "TOLERATE taints(a=b:NoSchedule, a=b:NoExecute, a:NoSchedule)",
    "REQUIRE nodes(@name=n1)",
    "AVOID nodes(a=1, b=2); REQUIRE nodes(a=1)",
    "AVOID nodes(a=1, b=2); SELECT nodes(a=1)",
    "AVOID nodes(a=1, b=2); AVOID nodes(a=2, b=2)",
    "REQUIRE nodes(@name in [a,b]); AVOID nodes(@name=a)",
    "REQUIRE nodes(a=1) or nodes(a=2); REQUIRE nodes(a=1, b=1) or nodes(a=2, b=2)",
    "PREFER nodes(a=1); REPEL nodes(a=1, b=2)",
    "REPEL nodes(a=1); REPEL nodes(a=1, b=2)",
    f"REQUIRE nodes(@name in [a,b,c]); {_ALONE}",
    f'REQUIRE nodes(@name=a); AVOID pods(app=web) on "pdu" {_EACH_REVISION}',
    _grid("db,a", "db,b", "cache,a"),
    f"{_STORE}; AVOID pods(app=db) on node; AVOID pods(app=cache) on node namespaces=[a]",
    "REQUIRE pods(app in [db,cache]) on x/row; REQUIRE pods(has app) on x/pdu\n"
    "AVOID pods(app=db) on x/row; AVOID pods(app=cache) on x/pdu",
]
