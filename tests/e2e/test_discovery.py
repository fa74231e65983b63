"""The read-only ZooKeeper endpoint, at which clients find the server."""

import io
import socket
import struct
import uuid
from collections.abc import Iterator
from enum import IntEnum

import pytest
from server import DISCOVERY_PORT, MASTER_PORT, REGION_SERVER_PORT, Server
from wire import Fields, decode, frame, is_closed, receive_frame

NO_NODE = -101
NOT_READ_ONLY = -119
PING_XID = -2
STAT = struct.Struct(">4q3iq2iq")
DATA_LENGTH, CHILD_COUNT = 8, 9  # Places in a stat.


class Op(IntEnum):
    CREATE = 1
    DELETE = 2
    EXISTS = 3
    GET_DATA = 4
    SET_DATA = 5
    GET_CHILDREN = 8
    PING = 11
    GET_CHILDREN_AND_STAT = 12
    CLOSE = -11


def read_int(stream: io.BytesIO) -> int:
    return int.from_bytes(stream.read(4), signed=True)


def read_bytes(stream: io.BytesIO) -> bytes:
    return stream.read(max(read_int(stream), 0))


def read_names(stream: io.BytesIO) -> list[str]:
    return [read_bytes(stream).decode() for _ in range(read_int(stream))]


class Session:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        connection.sendall(frame(struct.pack(">iqiq", 0, 0, 30_000, 0) + frame(bytes(16)) + b"\x00"))
        _, self.timeout_millis, self.id = struct.unpack(">iiq", receive_frame(connection).read(16))

    def call(self, op: Op, body: bytes = b"", xid: int = 1) -> tuple[int, io.BytesIO]:
        """Returns the error code and the rest of the reply."""
        self.connection.sendall(frame(struct.pack(">ii", xid, op) + body))
        reply = receive_frame(self.connection)
        answered_xid, _, error = struct.unpack(">iqi", reply.read(16))
        assert answered_xid == xid
        return error, reply

    def try_read(self, op: Op, path: str) -> tuple[int, io.BytesIO]:
        return self.call(op, frame(path.encode()) + b"\x01")  # With a watch.

    def read(self, op: Op, path: str) -> io.BytesIO:
        error, reply = self.try_read(op, path)
        assert error == 0
        return reply

    def message_at(self, path: str) -> Fields:
        data = read_bytes(self.read(Op.GET_DATA, path))
        if data.startswith(b"\xff"):  # HBase may put the writer's id first.
            data = data[5 + int.from_bytes(data[1:5]) :]
        assert data.startswith(b"PBUF")
        return decode(data[4:])


@pytest.fixture
def session(server: Server) -> Iterator[Session]:
    with server.connect(DISCOVERY_PORT) as connection:
        yield Session(connection)


def test_session_opens_pings_and_closes(server: Server, session: Session) -> None:
    assert session.timeout_millis > 0
    with server.connect(DISCOVERY_PORT) as other:
        assert session.id not in (0, Session(other).id)
    assert session.call(Op.PING, xid=PING_XID)[0] == 0
    assert session.call(Op.CLOSE)[0] == 0
    assert is_closed(session.connection)


def test_master_meta_and_region_server_share_one_address(server: Server, session: Session) -> None:
    name = decode(session.message_at("/hbase/master")[1])
    assert name[2] in (server.port(MASTER_PORT), server.port(REGION_SERVER_PORT))
    assert decode(session.message_at("/hbase/meta-region-server")[1]) == name
    assert read_names(session.read(Op.GET_CHILDREN, "/hbase/rs")) == [f"{name[1].decode()},{name[2]},{name[3]}"]


def test_cluster_id_outlives_a_restart(server: Server, session: Session) -> None:
    before = uuid.UUID(session.message_at("/hbase/hbaseid")[1].decode())
    assert server.stop() == 0
    server.start()
    with server.connect(DISCOVERY_PORT) as connection:
        assert Session(connection).message_at("/hbase/hbaseid")[1].decode() == str(before)


def test_state_of_a_table_is_found_by_its_name_alone(server: Server, session: Session) -> None:
    enabled, disabled = {1: 0}, {1: 1}
    server.shell("create_namespace 'n'; create 'n:t', 'f'; create 't', 'f'; disable 't'")
    assert session.message_at("/hbase/table/n:t") == enabled
    assert session.message_at("/hbase/table/t") == disabled
    server.shell("drop 't'")
    for path in ("/hbase/table/t", "/hbase/table/", "/hbase/table"):
        assert session.try_read(Op.GET_CHILDREN, path)[0] == NO_NODE


def test_children_and_stats_agree(session: Session) -> None:
    assert "hbase" in read_names(session.read(Op.GET_CHILDREN, "/"))
    reply = session.read(Op.GET_CHILDREN_AND_STAT, "/hbase")
    names = read_names(reply)
    assert {"hbaseid", "master", "meta-region-server", "rs"} <= set(names)
    assert STAT.unpack(reply.read())[CHILD_COUNT] == len(names)
    for name in names:
        reply = session.read(Op.GET_DATA, f"/hbase/{name}")
        data, stat = read_bytes(reply), reply.read()
        assert STAT.unpack(stat)[DATA_LENGTH] == len(data)
        assert session.read(Op.EXISTS, f"/hbase/{name}").read() == stat


@pytest.mark.parametrize("op", [Op.EXISTS, Op.GET_DATA, Op.GET_CHILDREN])
def test_missing_node(session: Session, op: Op) -> None:
    assert session.try_read(op, "/hbase/absent")[0] == NO_NODE


def test_writes_are_refused(session: Session) -> None:
    master = session.message_at("/hbase/master")
    any_version = struct.pack(">i", -1)
    open_to_all = struct.pack(">ii", 1, 31) + frame(b"world") + frame(b"anyone")
    writes = {
        Op.CREATE: frame(b"/hbase/new") + frame(b"x") + open_to_all + bytes(4),
        Op.SET_DATA: frame(b"/hbase/master") + frame(b"x") + any_version,
        Op.DELETE: frame(b"/hbase/master") + any_version,
    }
    for op, body in writes.items():
        assert session.call(op, body)[0] == NOT_READ_ONLY
    assert session.try_read(Op.EXISTS, "/hbase/new")[0] == NO_NODE
    assert session.message_at("/hbase/master") == master


@pytest.mark.parametrize("sent", [b"hello there\n", b"\xff\xff\xff\xff", frame(b"\0")])
def test_garbage_ends_only_its_own_connection(server: Server, session: Session, sent: bytes) -> None:
    with server.connect(DISCOVERY_PORT) as connection:
        connection.sendall(sent)
        assert is_closed(connection)
    assert session.call(Op.PING, xid=PING_XID)[0] == 0
