"""The archive of the Helm plugin. tests/real installs and runs its folder."""

import tarfile

from support import ROOT


def test_the_archive_unpacks_to_the_plugin(dist):
    with tarfile.open(dist["helm"]) as archive:
        packed = archive.extractfile("helm-plugin/plugin.yaml").read()
    assert packed == (ROOT / "helm-plugin/plugin.yaml").read_bytes()
