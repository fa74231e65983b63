"""What no real client sends: each broken frame gets an error that names the cause, and harms no other connection."""

import gzip
import socket
import struct
from collections.abc import Iterator

import pytest
from calls import PREAMBLE, Failure, greeting, receive_reply, request
from server import MASTER_PORT, Server
from wire import decode, delimited, frame, is_closed, read_delimited, receive_frame

MAX_REQUEST_BYTES = 4096
GARBAGE = b"\xff" * 12


def receive_failure(connection: socket.socket) -> Failure:
    with pytest.raises(Failure) as caught:
        receive_reply(connection)
    assert not caught.value.retried
    return caught.value


def expect_running(connection: socket.socket, call_id: int) -> None:
    reply = receive_frame(connection)
    assert decode(read_delimited(reply)) == {1: call_id}
    assert decode(read_delimited(reply)) == {1: True}


@pytest.fixture
def connection(unstarted: Server) -> Iterator[socket.socket]:
    """A new connection. One that was opened before it must still work afterwards."""
    unstarted.start("-D", f"hbase.ipc.max.request.size={MAX_REQUEST_BYTES}")
    with unstarted.connect(MASTER_PORT) as bystander:
        bystander.sendall(greeting() + request(1))
        expect_running(bystander, 1)
        with unstarted.connect(MASTER_PORT) as connection:
            yield connection
        bystander.sendall(request(2))
        expect_running(bystander, 2)
    assert unstarted.stop() == 0


FATAL = {
    "magic": (b"hello there\n", "HBas"),
    "version": (b"HBas\x07\x50", "version"),
    "authentication": (b"HBas\x00\x01", "authentication"),
    "connection header": (PREAMBLE + frame(GARBAGE), "header"),
    "service": (greeting(service=b"NoSuchService") + request(1), "NoSuchService"),
    "codec": (greeting(codec=b"org.example.NoSuchCodec"), "NoSuchCodec"),
    "compressor": (greeting(compressor=b"BZip2Codec"), "BZip2Codec"),
    "request header": (greeting() + frame(delimited(GARBAGE)), "header"),
    "header overruns frame": (greeting() + frame(b"\x7f\x08"), "header"),
}


@pytest.mark.parametrize(("sent", "cause"), FATAL.values(), ids=FATAL)
def test_broken_framing_ends_the_connection(connection: socket.socket, sent: bytes, cause: str) -> None:
    connection.sendall(sent)
    assert cause in receive_failure(connection).message
    assert is_closed(connection)


@pytest.mark.parametrize("claimed_bytes", [MAX_REQUEST_BYTES + 1, 2**31 - 1])
def test_oversized_request_is_refused_before_it_has_arrived(connection: socket.socket, claimed_bytes: int) -> None:
    connection.sendall(greeting() + struct.pack(">i", claimed_bytes) + request(7, body=bytes(2000))[4:])
    failure = receive_failure(connection)
    assert (failure.call_id, failure.java_class) == (7, "RequestTooBigException")
    assert "hbase.ipc.max.request.size" in failure.message


BAD_CALLS = {
    "unknown method": (request(7, b"NoSuchMethod"), "NoSuchMethod"),
    "unprintable method": (request(7, b"two\nlines"), "two\\x0Alines"),
    "malformed body": (request(7, b"GetTableDescriptors", GARBAGE), "GetTableDescriptors"),
}


@pytest.mark.parametrize(("sent", "cause"), BAD_CALLS.values(), ids=BAD_CALLS)
def test_bad_call_fails_alone(connection: socket.socket, sent: bytes, cause: str) -> None:
    connection.sendall(greeting() + sent)
    failure = receive_failure(connection)
    assert failure.call_id == 7
    assert cause in failure.message
    connection.sendall(request(8))
    expect_running(connection, 8)


def test_cell_block_overruns_its_frame(connection: socket.socket) -> None:
    connection.sendall(greeting() + request(7, cell_bytes=1000))
    assert "cell block" in receive_failure(connection).message


BAD_COMPRESSION = {
    "cut gzip": (b"GzipCodec", gzip.compress(bytes(100))[:12] + struct.pack("<i", 100), "not compressed with GZ"),
    "cut snappy": (b"SnappyCodec", struct.pack(">ii", 100, 50), "not compressed with SNAPPY"),
    "large gzip": (b"GzipCodec", gzip.compress(bytes(MAX_REQUEST_BYTES + 1)), "once decompressed"),
    "large lz4": (b"Lz4Codec", struct.pack(">i", MAX_REQUEST_BYTES + 1), "once decompressed"),
}


@pytest.mark.parametrize(("compressor", "cells", "cause"), BAD_COMPRESSION.values(), ids=BAD_COMPRESSION)
def test_bad_compressed_cells_fail_alone(
    connection: socket.socket, compressor: bytes, cells: bytes, cause: str
) -> None:
    connection.sendall(greeting(compressor=compressor) + frame(request(7, cell_bytes=len(cells))[4:] + cells))
    assert cause in receive_failure(connection).message
    connection.sendall(request(8))
    expect_running(connection, 8)


def test_call_may_arrive_a_byte_at_a_time(connection: socket.socket) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    for byte in greeting() + request(7):
        connection.sendall(bytes([byte]))
    expect_running(connection, 7)


def test_client_may_leave_within_a_frame(connection: socket.socket) -> None:
    connection.sendall(greeting() + request(7)[:-1])
    connection.shutdown(socket.SHUT_WR)
    assert is_closed(connection)
