"""Remakes docs/explain.png. Needs Chromium. Run: PYTHONPATH=tests python tools/readme_picture.py"""

import karl
from karl._display import page
from support import ROOT
from support.browser import screenshot

RULES = "AVOID pods(app=web) on node; PREFER pods(app=cache) on zone"

cluster = karl.Cluster.generate(regions=["eu-west"], zones=3, nodes_per_zone=2)
cluster = cluster.taint("node-6", "gpu:NoSchedule")
for name, nodes in {"cache": [3], "db": [2, 5], "web": [1, 3]}.items():
    for node in nodes:
        cluster = cluster.place(f"REQUIRE nodes(@name=node-{node})", name=name).cluster

screenshot(page(cluster.explain(RULES, name="web")), ROOT / "docs/explain.png", size=(960, 490))
