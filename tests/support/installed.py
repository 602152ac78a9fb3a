"""The main job, for an installed karl to do away from the checkout."""

import os
import re
import subprocess
from pathlib import Path

from . import ROOT

(VERSION,) = re.findall('KARL_VERSION "(.+)"', (ROOT / "csrc/karl.h").read_text(encoding="utf-8"))
LICENSE = (ROOT / "LICENSE").read_bytes()

# Editing YAML takes libyaml, the parser and the compiler, and placing takes the scheduler.
RULE = "AVOID pods(self) on node"
POD = "kind: Pod\nmetadata:\n  labels: {app: web}  # mine\nspec:\n  hostname: web\n"
EDITED = f"""{POD}\
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - web
        topologyKey: kubernetes.io/hostname
"""
PYTHON_JOB = f"""
import karl
placed = karl.Cluster.generate(zones=3, nodes_per_zone=1).place({RULE!r}, replicas=5)
print(karl.__version__, len(placed.pending))
print(karl.apply({POD!r}, {RULE!r}), end="")
"""
LUA_JOB = f"""
local karl = require("karl")
local cluster = karl.Cluster.generate({{ zones = 3, nodes_per_zone = 1 }})
print(karl.version .. " " .. #cluster:place({RULE!r}, {{ replicas = 5 }}).pending)
io.write((karl.apply({POD!r}, {RULE!r})))
assert(require("karl.webhook").review)
"""
JOB_OUTPUT = f"{VERSION} 2\n{EDITED}"


def run(*command: str | Path, cwd: Path, stdin: str = "", **variables: str | Path) -> str:
    """Without the variables that could lead back to the checkout, or to the make that runs this."""
    leads_back = ("PYTHONPATH", "LUA_", "MAKE", "MFLAGS")
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(leads_back)}
    environment = inherited | variables
    return subprocess.check_output(command, cwd=cwd, env=environment, input=stdin, text=True)
