"""Which pods of a picture share a name and a colour."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from karl._display.document import Fields
from karl._display.phrases import full_name, workload_labels, workload_of

_ONE_VM = ("VirtualMachine/", "VirtualMachineInstance/")
_NUMBER = re.compile(r"(?<=[a-z])([-.]?)\d.*")


class Group(NamedTuple):
    name: str
    has_colour: bool = True


def groups_of(pods: Sequence[Fields], color_by: str | None) -> dict[str, Group]:
    """By "namespace/name". A pod that is in no group goes by its workload, without a colour."""
    labels = workload_labels(pods)
    is_by_workload = color_by in (None, "@workload")
    groups = {full_name(pod): Group(labels[workload_of(pod)], is_by_workload) for pod in pods}
    if color_by is None:
        vms = {full_name(pod): pod for pod in pods if is_vm(pod)}
        if len(vms) > 1:
            for name, shared in _what_vms_share(vms, labels).items():
                groups[name] = Group(shared) if shared else Group(_vm_name(vms[name]), False)
    elif not is_by_workload:
        for pod in pods:
            value = pod["namespace"] if color_by == "@namespace" else pod["labels"].get(color_by)
            if value is not None:
                groups[full_name(pod)] = Group(value or '""')
    return groups


def is_vm(pod: Fields) -> bool:
    return bool(pod["labels"].get("kubevirt.io") == "virt-launcher")


def _vm_name(vm: Fields) -> str:
    workload: str = vm["workload"] or ""
    if workload.startswith(_ONE_VM):
        return workload.partition("/")[2]
    return str(vm["labels"].get("vm.kubevirt.io/name", vm["name"]))


def _what_vms_share(
    vms: dict[str, Fields], workloads: dict[tuple[str, str], str]
) -> dict[str, str | None]:
    """A VM's Plan or pool, else a label, else the start of its name, else its namespace.

    What all VMs share tells none apart, so it comes last.
    """
    pairs = Counter(pair for vm in vms.values() for pair in _own_labels(vm))
    telling = {pair for pair, count in pairs.items() if 1 < count < len(vms)}
    # The key that sorts the most VMs comes first, so that the groups are of one kind.
    reach = Counter(pair[0] for vm in vms.values() for pair in _own_labels(vm) if pair in telling)

    def traits(vm: Fields) -> Iterable[tuple[str, int]]:
        """Each with the fewest VMs that make it a group."""
        if vm["workload"] and not vm["workload"].startswith(_ONE_VM):
            yield workloads[workload_of(vm)], 1
        for key, value in sorted(_own_labels(vm), key=lambda pair: (-reach[pair[0]], pair[0])):
            yield f"{key.rpartition('/')[2]}={value}", 2
        yield _NUMBER.sub(r"\1", _vm_name(vm), count=1) + "*", 2
        yield f"{vm['namespace']}/*", 2

    by_vm = {name: dict(traits(vm)) for name, vm in vms.items()}
    sizes = Counter(trait for own in by_vm.values() for trait in own)
    shared: dict[str, str | None] = {}
    for name, own in by_vm.items():
        groups = [trait for trait, fewest in own.items() if sizes[trait] >= fewest]
        shared[name] = min(groups, key=lambda trait: sizes[trait] == len(vms), default=None)
    # If others have a group of their own, then what all share would only mislead.
    if any(trait and sizes[trait] < len(vms) for trait in shared.values()):
        return {n: t if t and sizes[t] < len(vms) else None for n, t in shared.items()}
    return shared


def _own_labels(vm: Fields) -> list[tuple[str, str]]:
    """Without KubeVirt's, which say such things as the node that it is on."""
    return [(key, value) for key, value in vm["labels"].items() if "kubevirt.io" not in key]
