"""What a code scanning service shows about each code, beside a finding's own message."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Rule(NamedTuple):
    level: Literal["error", "warning", "note"]  # the usual one; each result has its own
    title: str
    effect: str  # Markdown, as is the remedy
    remedy: str


def rule_of(code: str) -> Rule:
    """Any code but a check's is that of the error which kept an input from being checked."""
    return CHECKS.get(code) or Rule(
        "error",
        f"Input that can't be checked: {code.replace('-', ' ')}",
        "karl could not read this input, so its placement was not checked.",
        "Correct what the message names. Render a template first, and lint the result.",
    )


CHECKS = {
    "contradictory-selector": Rule(
        "error",
        "A selector that nothing can match",
        "The tests exclude each other, so no node or pod passes them all.",
        "Drop the test that is wrong, or make the tests alternatives.",
    ),
    "contradictory-rules": Rule(
        "error",
        "Required pods are avoided too",
        "Every pod that the affinity asks for is ruled out by an anti-affinity.",
        "Narrow one of the selectors, or avoid on a smaller topology than you require.",
    ),
    "require-needs-same-pod": Rule(
        "error",
        "Required affinities that no one pod meets",
        "One pod must match all required pod affinity terms, and none can.",
        "Keep one term required, and make the others preferred.",
    ),
    "spread-counts-nothing": Rule(
        "error",
        "A spread constraint that counts no pod",
        "With an absent or empty `labelSelector` the constraint spreads nothing.",
        "Select the workload's own pods.",
    ),
    "unevaluable-rule": Rule(
        "error",
        "A rule that the scheduler can't evaluate",
        "The API server stores the rule, but the scheduler can't use it.",
        "Use a valid label key, and a whole number with `Gt` and `Lt`.",
    ),
    "self-selector-mismatch": Rule(
        "warning",
        "A selector that misses its own pods",
        "The rule does not match the workload's pods, so it does not keep them apart.",
        "Make the selector agree with the labels of the pod template.",
    ),
    "ored-node-terms": Rule(
        "warning",
        "Node terms that undo each other",
        "`nodeSelectorTerms` are ORed, and each lets in what another keeps out.",
        "Put the tests that must all hold in one term.",
    ),
    "rollout-deadlock": Rule(
        "note",
        "An update that can get stuck",
        "No old pod may stop before a new one runs, and the new one has nowhere to go.",
        "Allow `maxUnavailable: 1`, or keep a domain to spare.",
    ),
    "spread-single-domain": Rule(
        "warning",
        "Nothing to spread over",
        "The pods can reach only one domain of this topology.",
        "Let them into more domains, or spread on another key.",
    ),
    "min-domains-unreachable": Rule(
        "error",
        "Fewer domains than minDomains",
        "Each domain then takes `maxSkew` pods, and the rest stay Pending.",
        "Lower `minDomains`, or let the pods into more domains.",
    ),
    "spread-counts-old-revision": Rule(
        "note",
        "A spread that counts old pods",
        "During an update the old pods count too, so the new ones can end uneven.",
        "Add `pod-template-hash` to `matchLabelKeys`.",
    ),
    "deprecated-label": Rule(
        "warning",
        "A deprecated node label",
        "Nodes may lack this label.",
        "Use the label that replaced it.",
    ),
    "misspelt-label": Rule(
        "warning",
        "A misspelt label",
        "The key is a slip away from a well-known one, and nodes are unlikely to have it.",
        "Use the well-known key.",
    ),
    "impossible-label-value": Rule(
        "warning",
        "A value that no node has",
        "Nodes spell this value of a well-known label otherwise, so the test matches none.",
        "Use the value that nodes have, such as `amd64` for `x86_64`.",
    ),
    "topology-has-no-effect": Rule(
        "warning",
        "A topology on a node rule",
        "A node rule tests only the node itself, so `on` does nothing there.",
        "Leave out the topology, or write a rule about pods.",
    ),
    "duplicate-rule": Rule(
        "warning",
        "A repeated or opposed rule",
        "The rule is there twice, or is undone by its opposite.",
        "Keep one of the two.",
    ),
    "anti-affinity-as-spread": Rule(
        "note",
        "Anti-affinity that caps the replicas",
        "There can be no more replicas than racks, zones or regions.",
        "Use a topology spread constraint.",
    ),
    "invalid-placement": Rule(
        "error",
        "Placement that Kubernetes refuses or drops",
        "The API server refuses this field, or drops it without a word.",
        "Correct the field's name, position or value.",
    ),
    "forklift-reserved-label": Rule(
        "warning",
        "A label that migrated VMs won't have",
        "Forklift overwrites or leaves out this label on a VM's pod, so the rule misses the VMs.",
        "Select on a label of your own, from `targetLabels`.",
    ),
    "forklift-renamed-vm": Rule(
        "warning",
        "A name that the VM loses",
        "The rule uses a name that Forklift changes in the migration.",
        "Use the name that the VM has afterwards.",
    ),
    "vm-cannot-migrate": Rule(
        "warning",
        "A VM that can't live-migrate",
        "No other node passes the VM's rules, so it holds up a drain.",
        "Let it onto a second node, or set `evictionStrategy: None`.",
    ),
    "no-matching-node": Rule(
        "error",
        "No node matches",
        "No node of the cluster has these labels, or each that has is tainted or cordoned.",
        "Correct the labels, label a node, or tolerate the taint.",
    ),
    "no-matching-pod": Rule(
        "error",
        "No pod matches",
        "No pod of the cluster or the input matches the selector.",
        "Correct the selector, or deploy those pods first.",
    ),
    "namespace-scope": Rule(
        "warning",
        "A rule that looks in the wrong namespace",
        "The pods that it is about are in a namespace that it does not cover.",
        "Add that namespace to `namespaces`, or use a `namespaceSelector`.",
    ),
    "topology-key-missing": Rule(
        "warning",
        "Nodes lack the topology label",
        "Required affinity and hard spread reject such nodes; other rules let them pass.",
        "Label the nodes, or use a key that they have.",
    ),
    "replicas-exceed-domains": Rule(
        "error",
        "More replicas than domains",
        "Required anti-affinity allows one replica in each domain, so the rest stay Pending.",
        "Use a topology spread constraint, add domains, or run fewer replicas.",
    ),
    "spread-counts-tainted-nodes": Rule(
        "error",
        "A spread that counts tainted nodes",
        "A domain that the pods can't enter stays empty, which caps all the others.",
        "Set `nodeTaintsPolicy: Honor`.",
    ),
    "blocked-by-existing-pod": Rule(
        "error",
        "Running pods close every node",
        "The anti-affinity of running pods, or towards them, leaves no node.",
        "Narrow that anti-affinity, or add nodes.",
    ),
    "selector-too-broad": Rule(
        "note",
        "A selector that matches other workloads",
        "A rule that separates the replicas keeps them from other workloads too.",
        "Select only the workload's own pods.",
    ),
    "dead-label-key": Rule(
        "warning",
        "A label key that the pods never have",
        "Kubernetes passes over such a key in `matchLabelKeys` and `mismatchLabelKeys`.",
        "Give the pods that label, or drop the key.",
    ),
}
