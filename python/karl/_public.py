"""Every public name. `karl` loads them from here."""

from karl._builder import (
    ALL,
    NONE,
    SELF,
    Label,
    Selector,
    Target,
    any_of,
    avoid,
    balance,
    label,
    nodes,
    pods,
    prefer,
    repel,
    require,
    select,
    spread,
    tolerate,
)
from karl._cluster import Cluster
from karl._compile import affinity, compile, to_json, to_yaml
from karl._diff import Change, diff
from karl._edit import apply, patch
from karl._errors import KarlError
from karl._lint import Finding, Findings, lint
from karl._manifests import Workload, decompile, equivalent, workloads
from karl._notebook import Picture
from karl._notebook import load_ipython_extension as load_ipython_extension
from karl._reports import Explanation, Placement
from karl._rules import Rule, Rules, parse
from karl._sizing import Growth, Shrinkage
from karl._whatifs import Capacity, Deploy, Drain, Rollout, Suggestions, Violations

__all__ = [
    "ALL",
    "NONE",
    "SELF",
    "Capacity",
    "Change",
    "Cluster",
    "Deploy",
    "Drain",
    "Explanation",
    "Finding",
    "Findings",
    "Growth",
    "KarlError",
    "Label",
    "Picture",
    "Placement",
    "Rollout",
    "Rule",
    "Rules",
    "Selector",
    "Shrinkage",
    "Suggestions",
    "Target",
    "Violations",
    "Workload",
    "affinity",
    "any_of",
    "apply",
    "avoid",
    "balance",
    "compile",
    "decompile",
    "diff",
    "equivalent",
    "label",
    "lint",
    "nodes",
    "parse",
    "patch",
    "pods",
    "prefer",
    "repel",
    "require",
    "select",
    "spread",
    "to_json",
    "to_yaml",
    "tolerate",
    "workloads",
]
