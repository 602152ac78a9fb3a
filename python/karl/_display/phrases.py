"""Counts, names and groups, for the wording and the layouts alike."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from karl._display.document import Fields

Key = TypeVar("Key")
Member = TypeVar("Member")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_of(names: Sequence[str], most: int) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def full_name(pod: Fields) -> str:
    return f"{pod['namespace']}/{pod['name']}"


def short_name(workload: str) -> str:
    return workload.split("/", 1)[-1]


def workload_of(pod: Fields) -> tuple[str, str]:
    return pod["namespace"], pod["workload"] or pod["name"]


def workload_labels(pods: Iterable[Fields]) -> dict[tuple[str, str], str]:
    """The shortest names that tell the pods' workloads apart, in order of arrival."""
    labels = {each: short_name(each[1]) for each in dict.fromkeys(map(workload_of, pods))}
    for name, namesakes in grouped(labels, labels.__getitem__).items():
        if len(namesakes) > 1:
            namespaces_differ = len(dict(namesakes)) == len(namesakes)
            for namespace, whole in namesakes:
                labels[namespace, whole] = f"{namespace}/{name if namespaces_differ else whole}"
    return labels


def grouped(members: Iterable[Member], key: Callable[[Member], Key]) -> dict[Key, list[Member]]:
    groups: dict[Key, list[Member]] = {}
    for member in members:
        groups.setdefault(key(member), []).append(member)
    return groups
