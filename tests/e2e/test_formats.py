"""What earlier builds stored opens whole."""

import re
import subprocess
from pathlib import Path

import pytest
from server import Server

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*.tar.gz"))


def unpack(fixture: Path, server: Server) -> None:
    subprocess.run(["tar", "--no-same-owner", "-C", server.data.parent, "-xzf", fixture], check=True)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_every_write_is_there(unstarted: Server, fixture: Path) -> None:
    unpack(fixture, unstarted)
    unstarted.start()
    shown = unstarted.shell("scan 't', VERSIONS => 3\nenable 'disabled'\nscan 'disabled'\n")
    assert re.findall("value=(.*)", shown) == ["in the log", "flushed", "only in the log", "kept"]


def test_the_current_format_has_a_fixture(server: Server) -> None:
    version = (server.data / "kasatka.version").read_text().strip()
    assert f"format-{version}.tar.gz" in [fixture.name for fixture in FIXTURES]
