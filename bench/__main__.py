"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import platform
import sys
from pathlib import Path

HERE = Path(__file__).parent
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


def main(chosen: list[str]) -> None:
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(NAMES)}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in chosen or NAMES:
        importlib.import_module(f"bench.bench_{name}").main()


main(sys.argv[1:])
