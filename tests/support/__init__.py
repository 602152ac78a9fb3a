"""What the test suites and the benchmarks share. Nothing here needs pytest."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
