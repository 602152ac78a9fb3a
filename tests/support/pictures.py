"""Reads karl's HTML back, as a tree."""

from xml.etree import ElementTree

import karl

from . import lint_cases

HOSTILE = "<img src=x onerror=alert(1)>\"'&amp;</style></div>"


def tree(subject):
    """Parsed as XML, which forgives no stray `<` or `&`, and no unclosed tag."""
    return ElementTree.fromstring(subject._repr_html_())


def find(element, name):
    return [each for each in element.iter() if f"karl-{name}" in each.get("class", "").split()]


def text(element):
    return " ".join(" ".join(element.itertext()).split())


def texts(element, name):
    return [text(each) for each in find(element, name)]


def cards(element):
    """The text of each node, without its bars."""
    return [
        " ".join(text(part) for part in node if not find(part, "gauges"))
        for node in find(element, "node")
    ]


def hints(element):
    """What hovering on each cell of a heat map shows."""
    return [each.get("title") for each in element.iter("i") if each.get("title")]


def hostile_cluster(name=HOSTILE):
    """One with that text in every name and taint. Loading refuses it in a node's label."""
    places = {f"topology.kubernetes.io/{level}": "a" for level in ("region", "zone", "rack")}
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": places},
        "spec": {"taints": [{"key": name, "value": name, "effect": "NoSchedule"}]},
    }
    pods = [
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": f"{name}{index}", "namespace": name},
            "spec": {"containers": [{"name": "main"}], **spec},
        }
        for index, spec in enumerate([{"nodeName": name}, {}])
    ]
    return karl.Cluster.generate(nodes_per_zone=1).add([node, *pods])


def sized(name, replicas=1, *, labels=None, spec=None, **requests):
    """A Deployment whose pods request these."""
    manifest = deployment(name, replicas)
    template = manifest["spec"]["template"]
    template["metadata"]["labels"] = {**template["metadata"]["labels"], **(labels or {})}
    container = {"name": "main", "image": "main", "resources": {"requests": requests}}
    template["spec"] = {"containers": [container], **(spec or {})}
    return manifest


def deployment(name, replicas=1):
    return lint_cases.deployment(replicas, name=name)
