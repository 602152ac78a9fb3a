"""Writes the realistic cluster's dump, its workloads, and a new release of them, to a folder."""

import argparse
from pathlib import Path

from bench import realistic

parser = argparse.ArgumentParser(prog="python -m bench.realistic", description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("nodes", type=int, nargs="?", default=realistic.NODES)
parser.add_argument("pods", type=int, nargs="?", help="by default 30 a node")
given = parser.parse_args()
pods = given.pods or given.nodes * realistic.PODS // realistic.NODES
print(*realistic.write(given.folder, given.nodes, pods), sep="\n")
