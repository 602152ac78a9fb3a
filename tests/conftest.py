"""Fixtures for every suite."""

import os
import signal
from pathlib import Path

import pytest

from support import ROOT
from support.lua import INTERPRETERS, Lua

# A run in the background begins with Ctrl-C ignored, and would pass that on to what it tests.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared() -> Path:
    """Reference material that may lie beside the checkout. It is no part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir() or "KARL_WITHOUT_SHARED" in os.environ:
        pytest.skip("the reference material in ../shared is absent")
    return folder


@pytest.fixture(params=INTERPRETERS)
def lua(request: pytest.FixtureRequest) -> Lua:
    """Each Lua interpreter in turn."""
    return Lua(request.param)
