"""A pytest fixture that stands in for HBase. Copy it beside your tests."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class HBase:
    """The ports, on localhost."""

    zookeeper: int
    thrift: int
    thrift2: int
    rest: int


@pytest.fixture(scope="session")
def hbase() -> Iterator[HBase]:
    with subprocess.Popen(["kasatka", "serve", "--throwaway"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            ready = server.stdout.readline()
            ports = re.match(r"ready: ZooKeeper quorum \S+:(\d+), .*Thrift (\d+), Thrift 2 (\d+), REST (\d+)", ready)
            assert ports, "kasatka did not start; its standard error says why"
            yield HBase(*map(int, ports.groups()))
        finally:
            server.terminate()
