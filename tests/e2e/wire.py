"""Just enough of protobuf and of length-prefixed frames to speak to the server by hand."""

import io
import socket
import struct
from typing import Any

Fields = dict[int, Any]


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def delimited(content: bytes) -> bytes:
    return varint(len(content)) + content


def encode(fields: Fields) -> bytes:
    return b"".join(
        varint(number << 3) + varint(value) if isinstance(value, int) else varint(number << 3 | 2) + delimited(value)
        for number, value in fields.items()
    )


def read_varint(stream: io.BytesIO) -> int:
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte & 0x7F | read_varint(stream) << 7


def read_delimited(stream: io.BytesIO) -> bytes:
    return stream.read(read_varint(stream))


def decode(message: bytes) -> Fields:
    stream = io.BytesIO(message)
    fields: Fields = {}
    while stream.tell() < len(message):
        number, wire_type = divmod(read_varint(stream), 8)
        fields[number] = read_varint(stream) if wire_type == 0 else read_delimited(stream)
    return fields


def frame(content: bytes) -> bytes:
    return struct.pack(">i", len(content)) + content


def receive(connection: socket.socket, count: int) -> bytes:
    received = bytearray()
    while len(received) < count:
        part = connection.recv(count - len(received))
        assert part, "the server closed the connection"
        received += part
    return bytes(received)


def receive_frame(connection: socket.socket) -> io.BytesIO:
    return io.BytesIO(receive(connection, int.from_bytes(receive(connection, 4))))


def is_closed(connection: socket.socket) -> bool:
    """Waits for the server either to close or to send."""
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True
