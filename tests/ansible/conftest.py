"""Every test here runs on both versions of Ansible."""

import pytest

from support.ansible import VERSIONS, Ansible


@pytest.fixture(scope="module", params=VERSIONS)
def ansible(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Ansible:
    return Ansible(request.param, tmp_path_factory.mktemp("ansible"))
