"""One real control plane for the whole run. Without its programs the tests fail; none skips."""

from collections.abc import Iterator

import pytest

from support.control_plane import ControlPlane


@pytest.fixture(scope="session")
def kube() -> Iterator[ControlPlane]:
    with ControlPlane() as control_plane:
        yield control_plane


@pytest.fixture
def namespace(kube: ControlPlane) -> str:
    """A namespace that no other test uses."""
    return kube.create_namespace()
