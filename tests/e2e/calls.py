"""HBase's RPC by hand, for what stock clients would retry, hide or never send."""

import re
import socket
from collections.abc import Callable
from dataclasses import dataclass

from server import MASTER_PORT, Server
from wire import Fields, decode, delimited, encode, frame, read_delimited, receive_frame

PREAMBLE = b"HBas\x00\x50"
APPEND = 0
PUT = 2


def greeting(
    service: bytes = b"MasterService",
    codec: bytes = b"org.apache.hadoop.hbase.codec.KeyValueCodec",
    user: bytes = b"tester",
    compressor: bytes = b"",
) -> bytes:
    version = encode({1: b"2.6.4", 2: b"", 3: b"", 4: b"", 5: b"", 6: b""})
    compression = {4: b"org.apache.hadoop.io.compress." + compressor} if compressor else {}
    return PREAMBLE + frame(encode({1: encode({1: user}), 2: service, 3: codec, 5: version} | compression))


def request(call_id: int, method: bytes = b"IsMasterRunning", body: bytes = b"", cell_bytes: int = 0) -> bytes:
    """`cell_bytes` is only what the header claims."""
    cells = {5: encode({1: cell_bytes})} if cell_bytes else {}
    return frame(delimited(encode({1: call_id, 3: method, 4: True} | cells)) + delimited(body))


@dataclass
class Failure(Exception):  # noqa: N818
    call_id: int
    java_class: str
    message: str
    retried: bool


def receive_reply(connection: socket.socket) -> tuple[bytes, bytes]:
    """The message and the cell block."""
    reply = receive_frame(connection)
    header = decode(read_delimited(reply))
    if 2 in header:
        exception = decode(header[2])
        raise Failure(header[1], exception[1].decode().rpartition(".")[2], exception[2].decode(), not exception[5])
    return read_delimited(reply), reply.read()


def mutation(row: bytes, value: bytes, kind: int = PUT, columns: int = 1) -> bytes:
    return encode({1: row, 2: kind, 3: encode({1: b"f"}) + encode({2: encode({1: b"q", 2: value})}) * columns})


class Client:
    """One connection to a table of one region, with the family f."""

    def __init__(self, server: Server, region: bytes, user: bytes = b"tester") -> None:
        self.region = encode({1: 1, 2: region})
        self.socket = server.connect(MASTER_PORT)
        self.socket.sendall(greeting(b"ClientService", user=user))

    def request(self, method: bytes, fields: Fields) -> bytes:
        return request(1, method, encode({1: self.region} | fields))

    def call(self, method: bytes, fields: Fields) -> tuple[bytes, bytes]:
        self.socket.sendall(self.request(method, fields))
        return receive_reply(self.socket)

    def multi(self, actions: bytes) -> tuple[bytes, bytes]:
        return self.call(b"Multi", {1: encode({1: self.region}) + actions})

    def put(self, row: bytes, value: bytes) -> None:
        self.call(b"Mutate", {2: mutation(row, value)})

    def get(self, row: bytes) -> bytes:
        """The row's cell block, which ends with its value."""
        return self.call(b"Get", {2: encode({1: row})})[1]


def find_region(server: Server, table: str) -> bytes:
    found = re.search(rf"{table},,\d+\.\w{{32}}\.", server.shell("scan 'hbase:meta'"))
    assert found
    return found[0].encode()


def create_table(server: Server, table: str = "t") -> bytes:
    """Returns its region."""
    server.shell(f"create '{table}', 'f'")
    return find_region(server, table)


def succeeds(call: Callable[[], object]) -> bool:
    """False if it fails in a way that a client would retry."""
    try:
        call()
    except Failure as failure:
        assert failure.retried, failure  # noqa: PT017
        return False
    return True
