"""How long `karl compile` takes, beside a Python that does nothing."""

import os
import resource
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bench.measure import ROOT, heading, median_pair, report_cost

RULE = "AVOID pods(app=web) on node"
ROUNDS = 101


def install(folder: Path) -> None:
    """From a wheel, into an environment with nothing else that runs as Python starts."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    with_swig = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    build = ["wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT]
    subprocess.run([*pip, *build], env=with_swig, check=True)
    into = ["--python", folder / "bin/python", "install", "--no-deps", *folder.glob("*.whl")]
    subprocess.run([*pip, *into], env=without_python_settings(), check=True)


def without_python_settings() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}


def cpu_time(*command: str | Path) -> float:
    def of_children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = of_children()
    subprocess.run(command, env=without_python_settings(), stdout=subprocess.DEVNULL, check=True)
    return of_children() - before


def measure(folder: Path) -> None:
    cases = {
        "karl compile RULE": (["compile", RULE], 3.5),
        "the same, with options": (["compile", RULE, "-o", "json", "--labels", "app=web"], 3.5),
        "karl RULE": ([RULE], None),
    }
    karl, python = folder / "bin/karl", folder / "bin/python"
    for name, (arguments, goal) in cases.items():
        pairs = [
            (cpu_time(karl, *arguments), cpu_time(python, "-c", "pass")) for _ in range(ROUNDS)
        ]
        report_cost(name, *median_pair(pairs), at_most=goal)


def main() -> None:
    heading("The command from start to end, beside python -c pass")
    with tempfile.TemporaryDirectory() as folder:
        install(Path(folder))
        measure(Path(folder))
