"""These tests need root, and `make package` first. `make soak ONLY=package` runs them."""

from pathlib import Path

import pytest
from debian_root import DebianRoot, deb


@pytest.fixture(scope="session")
def minimal(tmp_path_factory: pytest.TempPathFactory) -> DebianRoot:
    """To be copied."""
    return DebianRoot.bootstrap(tmp_path_factory.mktemp("minimal") / "root")


@pytest.fixture(scope="session")
def installed(minimal: DebianRoot, tmp_path_factory: pytest.TempPathFactory) -> DebianRoot:
    """The same, with the server's package."""
    root = minimal.copy(tmp_path_factory.mktemp("installed") / "root")
    root.install(deb("kasatka"))
    return root


@pytest.fixture
def root(installed: DebianRoot, tmp_path: Path) -> DebianRoot:
    return installed.copy(tmp_path / "root")
