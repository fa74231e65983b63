"""The default ports, and an offset at which they are free."""

import random
import socket
from collections.abc import Sequence

from harness import BenchError

LOOPBACK = "127.0.0.1"
ZOOKEEPER = 2181
NAMENODE = 8020
MASTER = 16000
REGION_SERVER = 16020
MOST_OF_A_ROLE = 4  # Each server of a role takes the next port.
ALL = [ZOOKEEPER, NAMENODE, *(first + n for first in (MASTER, REGION_SERVER) for n in range(MOST_OF_A_ROLE))]
OFFSETS = range(1000, 12000)  # These keep every port below the ephemeral range.


def free_offset() -> int:
    for offset in random.sample(OFFSETS, 100):
        if not taken(offset):
            return offset
    raise BenchError("found no free ports")


def taken(offset: int) -> Sequence[int]:
    return [port + offset for port in ALL if not _is_free(port + offset)]


def _is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
