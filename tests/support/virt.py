"""Nodes that run KubeVirt, and VMs and Plans to put on them."""

import re

MASQUERADE = {
    "domain": {"devices": {"interfaces": [{"name": "default", "masquerade": {}}]}},
    "networks": [{"name": "default", "pod": {}}],
}
DEVICES = {f"devices.kubevirt.io/{name}": "1k" for name in ("kvm", "tun", "vhost-net")}


UNITS = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


def amounts(requests):
    """CPU in thousandths, and the others in units."""
    found = {}
    for name, text in requests.items():
        digits, unit = re.fullmatch(r"(\d+)(\D*)", text).groups()
        found[name] = int(digits) * (1 if unit == "m" else 1000 if name == "cpu" else UNITS[unit])
    return found


def merged(base, more):
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return more
    return base | {key: merged(base.get(key), value) for key, value in more.items()}


def node(name, zone="a", labels=None, **room):
    own = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/arch": "amd64",
        "topology.kubernetes.io/zone": zone,
        "kubevirt.io/schedulable": "true",
        "kubevirt.io/cpumanager": "true",
        "machine-type.node.kubevirt.io/q35": "true",
    }
    usual = {"cpu": "16", "memory": "32Gi", "pods": "110", "ephemeral-storage": "100Gi"}
    return {
        "kind": "Node",
        "metadata": {
            "name": name,
            "labels": {key: value for key, value in (own | (labels or {})).items() if value},
        },
        "status": {"allocatable": usual | DEVICES | room},
    }


def kubevirt(version=None, **configuration):
    return {
        "apiVersion": "kubevirt.io/v1",
        "kind": "KubeVirt",
        "metadata": {"name": "kubevirt", "namespace": "kubevirt"},
        "spec": {"configuration": configuration},
        "status": {"observedKubeVirtVersion": version} if version else {},
    }


def vm(name="vm", size="u1.medium", *, labels=None, annotations=None, owner=None, **spec):
    """`spec` goes into the template, and `owner` into the VirtualMachine's own spec."""
    own = {"runStrategy": "Always"} | ({"instancetype": {"name": size}} if size else {})
    template = {
        "metadata": {"labels": labels or {}, "annotations": annotations or {}},
        "spec": merged(MASQUERADE, spec),
    }
    return {
        "apiVersion": "kubevirt.io/v1",
        "kind": "VirtualMachine",
        "metadata": {"name": name},
        "spec": {key: value for key, value in (own | (owner or {})).items() if value is not None}
        | {"template": template},
    }


def plan(*vms, **spec):
    items = [{"name": each} if isinstance(each, str) else each for each in vms]
    return {
        "apiVersion": "forklift.konveyor.io/v1beta1",
        "kind": "Plan",
        "metadata": {"name": "wave"},
        "spec": {"targetNamespace": "vms", "vms": items} | spec,
    }


def vsphere(name, cpus=2, mebibytes=4096, state="poweredOn", **more):
    fields = {"cpuCount": cpus, "coresPerSocket": 1, "memoryMB": mebibytes, "powerState": state}
    return {"id": f"vm-{name}", "name": name} | fields | more
