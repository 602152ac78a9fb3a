"""Calls the Lua binding from Python, so that one test can compare the two."""

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from . import ROOT

INTERPRETERS = ("lua5.4", "luajit")


@dataclass(frozen=True)
class Lua:
    """An interpreter that finds the checkout's build of the rock."""

    interpreter: str

    def environment(self) -> dict[str, str]:
        build = ROOT / os.environ.get("KARL_LUA_BUILD", "build") / self.interpreter
        return {
            **os.environ,
            "LUA_PATH": f"{ROOT}/lua/?.lua;{ROOT}/lua/?/init.lua;{ROOT}/tests/?.lua;;",
            "LUA_CPATH": f"{build}/?.so;;",
        }

    def run(self, *arguments: str, stdin: str = "") -> str:
        """The interpreter's standard output."""
        return subprocess.run(
            [self.interpreter, *arguments],
            input=stdin,
            stdout=subprocess.PIPE,
            env=self.environment(),
            encoding="utf-8",
            check=True,
        ).stdout

    def call_each(self, function: str, calls: Iterable[Sequence[Any]]) -> list[Any]:
        """`karl[function]` of each list of arguments. A failure gives `{"error": FIELDS}`."""
        lines = "".join(json.dumps(arguments) + "\n" for arguments in calls)
        output = self.run(str(ROOT / "tests/support/call_each.lua"), function, stdin=lines)
        return [json.loads(line) for line in output.split("\n")[:-1]]
