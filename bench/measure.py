"""Timing and reporting."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parent.parent


def paired_times(
    ours: Callable[[], object], peer: Callable[[], object], rounds: int
) -> tuple[float, float]:
    """The CPU seconds of each, from the round with the median ratio.

    The two take turns, so that a slow spell of the machine hits both.
    """
    pairs = [(cpu_time(ours), cpu_time(peer)) for _ in range(rounds)]
    return median_pair(pairs)


def median_pair(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]


def cpu_time(run: Callable[[], object]) -> float:
    gc.collect(0)
    start = time.process_time()
    run()
    return time.process_time() - start


def wall_time(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def cost_in_fresh_process(setup: str, statement: str, rounds: int) -> tuple[float, int]:
    """The least CPU seconds that `statement` takes, and the bytes it adds to peak memory.

    In a used process a small input would reuse pages that a large one must fault in.
    """
    program = f"""
import re, time
def status(field):
    return int(re.search(field + r":\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024
{setup}
open("/proc/self/clear_refs", "w").write("5")
before, start = status("VmRSS"), time.process_time()
result = {statement}
print(time.process_time() - start, status("VmHWM") - before)
"""
    runs = [
        subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).split()
        for _ in range(rounds)
    ]
    return min(float(seconds) for seconds, _ in runs), min(int(size) for _, size in runs)


def lua_environment(interpreter: str) -> dict[str, str]:
    return {
        **os.environ,
        "LUA_PATH": f"{ROOT}/lua/?.lua;{ROOT}/lua/?/init.lua;;",
        "LUA_CPATH": f"{ROOT}/build/{interpreter}/?.so;;",
    }


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def heading(title: str) -> None:
    print(f"\n{title}")


def report_cost(name: str, ours: float, peer: float, at_most: float | None = None) -> None:
    """How many times the peer's time karl takes."""
    goal = "" if at_most is None else _goal(ours / peer <= at_most, f"at most {at_most:g}x")
    _row(name, ours, peer, f"{ours / peer:.2f}x the time{goal}")


def report_speedup(name: str, ours: float, peer: float, at_least: float | None = None) -> None:
    """How many times faster than the peer karl is."""
    goal = "" if at_least is None else _goal(peer / ours >= at_least, f"at least {at_least:g}x")
    _row(name, ours, peer, f"{peer / ours:,.2f}x faster{goal}")


def _goal(is_met: bool, goal: str) -> str:
    return f" (goal: {goal}, {'met' if is_met else 'MISSED'})"


def _row(name: str, ours: float, peer: float, verdict: str) -> None:
    print(f"  {name:<46} {duration(ours):>9} {duration(peer):>9}  {verdict}", flush=True)
