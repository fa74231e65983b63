import os
import uuid
from collections.abc import Iterator
from pathlib import Path

import pytest
from hbase_root import HBaseRoot
from server import Server
from transfer import Transfer

DEFAULT_BINARY = Path(__file__).parents[2] / "build/release/kasatka"
BINARY = Path(os.environ.get("KASATKA_BINARY", DEFAULT_BINARY)).resolve()


@pytest.fixture
def unstarted(tmp_path: Path) -> Iterator[Server]:
    """A server for the test to start with options of its own."""
    server = Server(BINARY, tmp_path)
    yield server
    server.kill()
    print(server.log())  # pytest shows it if the test failed.


@pytest.fixture
def server(unstarted: Server) -> Server:
    unstarted.start()
    return unstarted


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    server = Server(BINARY, tmp_path_factory.mktemp("server"))
    server.start("-D", "hbase.wal.hsync=false")
    yield server
    server.kill()


@pytest.fixture
def transfer(shared_server: Server, tmp_path: Path) -> Transfer:
    return Transfer(shared_server, f"t{uuid.uuid4().hex[:12]}", tmp_path)


@pytest.fixture
def hbase_root(tmp_path: Path) -> HBaseRoot:
    return HBaseRoot(BINARY, tmp_path)
