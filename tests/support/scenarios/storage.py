"""Claims, volumes and disks, for the four volume plugins."""

from .scenario import HOST, ZONE, Json, Scenario, name_of, terminate

DISKS, POOLS, EBS = "disks.example.com", "pools.example.com", "ebs.csi.aws.com"
_ONCE, _LATE = "ReadWriteOnce", "WaitForFirstConsumer"
_BETA_ZONE = "failure-domain.beta.kubernetes.io/zone"
_REGION = "topology.kubernetes.io/region"


def add(s: Scenario) -> None:
    for each in s.nodes:
        each["metadata"]["labels"] |= s.some(0.3, **{_REGION: s.pick("north", "south")})
    _add_classes(s)
    # Each scenario dwells on a few uses, so that the cluster holds only what those need.
    uses = [_bound, _delayed]
    for prepare, use in s.dice.sample(_SETTINGS, 2):
        prepare(s)
        uses += [use, use]
    for pod in s.pods:
        for _ in range(s.pick(1, 1, 1, 2, 2, 3)):
            s.pick(*uses)(s, pod)
        if s.chance(0.12):
            _unusable(s, pod)
        elif s.chance(0.25):
            _ephemeral(s, pod)
    # From a dump without volumes, karl can't tell that the cluster has none.
    if not any(each["kind"] == "PersistentVolume" for each in s.objects):
        _volume(s, "eager", "1Gi")


def _add_classes(s: Scenario) -> None:
    def add_class(name: str, provisioner: str, mode: str = _LATE, **fields: object) -> Json:
        return s.add(
            "StorageClass", name, provisioner=provisioner, volumeBindingMode=mode, **fields
        )

    zones = [{"matchLabelExpressions": [{"key": ZONE, "values": _zones(s)}]}]
    add_class("eager", DISKS, "Immediate")
    add_class("in-tree", "kubernetes.io/aws-ebs")
    # A new claim of an Immediate class would wait for a provisioner, and none runs here.
    defaults = [
        add_class("standard", DISKS),
        add_class("zonal", DISKS, allowedTopologies=zones),
        add_class("local", "kubernetes.io/no-provisioner"),
        add_class("pooled", POOLS),
    ]
    for each in s.dice.sample(defaults, s.pick(0, 1, 1, 1, 2)):
        each["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}


def _zones(s: Scenario) -> list[str]:
    return s.dice.sample("abc", s.pick(1, 1, 2))


def _mount(pod: Json, **source: Json) -> None:
    volumes = pod["spec"].setdefault("volumes", [])
    volumes.append({"name": f"v{len(volumes)}", **source})


def _mount_claim(pod: Json, claim: Json) -> None:
    _mount(pod, persistentVolumeClaim={"claimName": name_of(claim)})


def _claim_spec(s: Scenario, storage_class: str | None, mode: str = _ONCE) -> Json:
    size = {"requests": {"storage": s.pick("1Gi", "8Gi", "20G", "60Gi")}}
    named = {} if storage_class is None else {"storageClassName": storage_class}
    return {"accessModes": [mode], "resources": size, **named}


def _claim(s: Scenario, pod: Json, storage_class: str, mode: str = _ONCE) -> Json:
    name, namespace = f"claim-{len(s.objects)}", pod["metadata"]["namespace"]
    spec = _claim_spec(s, storage_class, mode)
    claim = s.add("PersistentVolumeClaim", name, namespace, spec=spec)
    _mount_claim(pod, claim)
    return claim


def _volume(s: Scenario, storage_class: str, size: str, mode: str = _ONCE) -> Json:
    name = f"volume-{len(s.objects)}"
    spec = {"storageClassName": storage_class, "capacity": {"storage": size}, "accessModes": [mode]}
    if storage_class == "local":
        spec |= {"local": {"path": "/disk"}, "nodeAffinity": _reach(HOST, [s.node_name()])}
    elif storage_class == "in-tree":
        spec["awsElasticBlockStore"] = {"volumeID": f"vol-{len(s.objects)}"}
    else:
        spec["csi"] = {"driver": DISKS, "volumeHandle": name}
    return s.add("PersistentVolume", name, spec=spec, status={"phase": "Available"})


def _reach(key: str, values: list[str], by: str = "matchExpressions") -> Json:
    term = {by: [{"key": key, "operator": "In", "values": values}]}
    return {"required": {"nodeSelectorTerms": [term]}}


def _reserve(volume: Json, claim: Json) -> None:
    volume["spec"]["claimRef"] = {key: claim["metadata"][key] for key in ("namespace", "name")}


def _bind(s: Scenario, claim: Json) -> Json:
    spec = claim["spec"]
    size = spec["resources"]["requests"]["storage"]
    volume = _volume(s, spec["storageClassName"], size, spec["accessModes"][0])
    _reserve(volume, claim)
    spec["volumeName"] = name_of(volume)
    claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    claim["status"] = volume["status"] = {"phase": "Bound"}
    return volume


def _bound(s: Scenario, pod: Json) -> None:
    volume = _bind(s, _claim(s, pod, s.pick("standard", "standard", "eager", "local")))
    if s.chance(0.35):
        key = s.pick(ZONE, ZONE, _BETA_ZONE, _REGION)
        volume["metadata"]["labels"] = {key: "north" if key == _REGION else "__".join(_zones(s))}
    elif s.chance(0.08):
        volume["spec"]["nodeAffinity"] = _reach("metadata.name", [s.node_name()], "matchFields")
    elif s.chance(0.8):
        volume["spec"].setdefault("nodeAffinity", _reach(ZONE, _zones(s)))


def _delayed(s: Scenario, pod: Json) -> None:
    claim = _claim(s, pod, s.pick("standard", "zonal"))
    if s.chance(0.25):
        claim["metadata"]["annotations"] = {"volume.kubernetes.io/selected-node": s.node_name()}


def _ephemeral(s: Scenario, pod: Json) -> None:
    spec = _claim_spec(s, s.pick(None, None, None, "", "zonal", "local", "pooled"))
    _mount(pod, ephemeral={"volumeClaimTemplate": {"spec": spec}})


def _unusable(s: Scenario, pod: Json) -> None:
    fault = s.pick("missing", "lost", "deleted", "unbound", "half-bound", "no volume")
    claim = _claim(s, pod, s.pick("eager", "unknown", "") if fault == "unbound" else "standard")
    if fault == "missing":
        s.objects.remove(claim)
    elif fault != "unbound":
        volume = _bind(s, claim)
        if fault == "deleted":
            terminate(claim)
        elif fault == "half-bound":
            del claim["metadata"]["annotations"], claim["status"]
        else:
            s.objects.remove(volume)
            claim["status"] = {"phase": "Lost" if fault == "lost" else "Bound"}


def _add_spare_volumes(s: Scenario) -> None:
    # Of two volumes of one size, the scheduler would take either.
    for size in s.dice.sample(range(2, 120), s.dice.randint(7, 11)):
        mode = "ReadOnlyMany" if s.chance(0.1) else _ONCE
        volume = _volume(s, s.pick("local", "local", "local", "zonal"), f"{size}Gi", mode)
        volume["metadata"]["labels"] = s.some(0.5, speed="fast")
        volume["spec"] |= s.some(0.15, volumeMode="Block")
        if s.chance(0.08):
            volume["status"] = {"phase": "Released"}
        elif s.chance(0.08):
            volume["spec"]["claimRef"] = {"namespace": s.away, "name": "other"}
        elif s.chance(0.08):
            terminate(volume)


def _local(s: Scenario, pod: Json) -> None:
    claim = _claim(s, pod, "local")
    claim["spec"] |= s.some(0.15, selector={"matchLabels": {"speed": "fast"}}, volumeMode="Block")
    if s.chance(0.15):
        _reserve(_volume(s, "local", s.pick("10Gi", "200Gi")), claim)


def _add_attach_limits(s: Scenario) -> None:
    if s.minor >= 37 and s.chance(0.6):
        s.add("CSIDriver", DISKS, spec={"preventPodSchedulingIfMissing": True})
    for each in s.nodes:
        name = name_of(each)
        # Where limits were kept before there were CSINodes.
        each["status"]["allocatable"] |= s.some(0.25, **{f"attachable-volumes-csi-{DISKS}": "1"})
        if s.chance(0.15):
            continue
        drivers = [
            {"name": driver, "nodeID": name, **s.some(0.9, allocatable={"count": s.pick(1, 2, 3)})}
            for driver in (DISKS, EBS)
            if s.chance(0.85)
        ]
        migrated = {"storage.alpha.kubernetes.io/migrated-plugins": "kubernetes.io/aws-ebs"}
        s.add("CSINode", name, spec={"drivers": drivers})["metadata"]["annotations"] = migrated
    for resident in s.running[:6]:
        volume = _bind(s, _claim(s, resident, s.pick("standard", "standard", "in-tree")))
        if s.chance(0.3):
            _attach(s, volume, resident["spec"]["nodeName"])
    for _ in range(s.pick(0, 1, 2)):
        _attach(s, _volume(s, "eager", "1Gi"), s.node_name())


def _attach(s: Scenario, volume: Json, node_name: str) -> None:
    source = {"persistentVolumeName": name_of(volume)}
    attacher = DISKS if "csi" in volume["spec"] else EBS
    spec = {"attacher": attacher, "nodeName": node_name, "source": source}
    s.add("VolumeAttachment", f"attachment-{len(s.objects)}", spec=spec)


def _attached(s: Scenario, pod: Json) -> None:
    shareable = [
        volume["persistentVolumeClaim"]
        for resident in s.running
        if resident["metadata"]["namespace"] == s.home
        for volume in resident["spec"].get("volumes", [])
        if "persistentVolumeClaim" in volume
    ]
    if shareable and s.chance(0.25):
        _mount(pod, persistentVolumeClaim=s.pick(*shareable))
    elif s.chance(0.15):
        _mount(
            pod,
            **s.pick({"csi": {"driver": DISKS}}, {"awsElasticBlockStore": {"volumeID": "vol-0"}}),
        )
    else:
        claim = _claim(s, pod, s.pick("standard", "standard", "in-tree"))
        if s.chance(0.6):
            _bind(s, claim)


def _add_capacities(s: Scenario) -> None:
    s.add("CSIDriver", POOLS, spec={"storageCapacity": s.chance(0.9)})
    # Of two that reach one node, the scheduler would score either.
    key, values = s.pick((ZONE, "abc"), (HOST, [name_of(each) for each in s.nodes]))
    for value in values:
        s.add(
            "CSIStorageCapacity",
            f"capacity-{value}",
            s.away,
            storageClassName="standard" if s.chance(0.1) else "pooled",
            **s.some(0.9, nodeTopology={"matchLabels": {key: value}}),
            **s.some(0.9, capacity=s.pick("5Gi", "19Gi", "70Gi", "1Ti")),
            **s.some(0.25, maximumVolumeSize=s.pick("4Gi", "18Gi", "64Gi")),
        )


def _pooled(s: Scenario, pod: Json) -> None:
    _claim(s, pod, "pooled")


def _add_disk_users(s: Scenario) -> None:
    for resident in s.running[:6]:
        _mount(resident, **_disk(s))


def _disk(s: Scenario) -> Json:
    name, access = s.pick("one", "one", "two"), s.some(0.4, readOnly=True)
    monitors = s.dice.sample(["m1", "m2", "m3"], s.pick(1, 2))
    iqn = f"iqn.2025-01.com.example:{name}"
    return s.pick(
        {"awsElasticBlockStore": {"volumeID": "vol-a" if name == "one" else "vol-b", **access}},
        {"gcePersistentDisk": {"pdName": name, **access}},
        {"iscsi": {"targetPortal": "storage.example", "iqn": iqn, "lun": 0, **access}},
        {"rbd": {"monitors": monitors, "image": name, **s.some(0.3, pool="rbd"), **access}},
    )


def _inline_or_exclusive(s: Scenario, pod: Json) -> None:
    if s.chance(0.65):
        _mount(pod, **_disk(s))
        return
    claim = _claim(s, pod, "standard", s.pick("ReadWriteOncePod", "ReadWriteOncePod", _ONCE))
    _bind(s, claim)
    neighbours = [each for each in s.residents if each["metadata"]["namespace"] == s.home]
    if neighbours and s.chance(0.7):
        _mount_claim(s.pick(*neighbours), claim)


# What a cluster may hold, and the kind of volume that meets it.
_SETTINGS = (
    (_add_spare_volumes, _local),
    (_add_attach_limits, _attached),
    (_add_capacities, _pooled),
    (_add_disk_users, _inline_or_exclusive),
)
