import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from server import Server

DEFAULT_BINARY = Path(__file__).parents[2] / "build/release/kasatka"


@pytest.fixture
def unstarted(tmp_path: Path) -> Iterator[Server]:
    """A server for the test to start with options of its own."""
    server = Server(Path(os.environ.get("KASATKA_BINARY", DEFAULT_BINARY)).resolve(), tmp_path)
    yield server
    server.kill()
    print(server.log())  # pytest shows it if the test failed.


@pytest.fixture
def server(unstarted: Server) -> Server:
    unstarted.start()
    return unstarted
