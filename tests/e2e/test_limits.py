"""Each limit of docs/reliability.md is refused at once, within a small memory, and holds up no other client."""

import contextlib
import resource
import socket
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pytest
from calls import APPEND, Client, Failure, create_table, mutation, receive_reply, request, succeeds
from server import MASTER_PORT, Server, wait_until
from wire import decode, encode, is_closed

MB = 1 << 20
MEMORY = 256 * MB
FILTERS = b"org.apache.hadoop.hbase.filter."


@dataclass
class Table:
    server: Server
    region: bytes
    clients: contextlib.ExitStack

    def connect(self) -> Client:
        client = Client(self.server, self.region)
        self.clients.enter_context(client.socket)
        return client

    def fill(self, rows: int, value_bytes: int) -> None:
        client = self.connect()
        for row in range(rows):
            client.put(b"row%04d" % row, bytes(value_bytes))
        client.socket.close()

    def expect_service(self) -> None:
        client = self.connect()
        client.put(b"bystander", b"served")
        assert client.get(b"bystander").endswith(b"served")
        client.socket.close()


Start = Callable[..., Table]


@pytest.fixture
def start(unstarted: Server) -> Iterator[Start]:
    """Starts a server with these settings. Afterwards it must still serve, and have stayed near its memory."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as clients:
        table = Table(unstarted, b"", clients)

        def start(*settings: str) -> Table:
            unstarted.start("--memory", str(MEMORY), *(f"-D{setting}" for setting in settings))
            table.region = create_table(unstarted)
            return table

        yield start
    table.clients = contextlib.ExitStack()
    wait_until(lambda: succeeds(table.expect_service))
    assert unstarted.peak_memory() < 2 * MEMORY  # Each thread may hold a reply. With no limits it would be gigabytes.
    assert unstarted.stop() == 0


def refusal(call: Callable[[], object]) -> Failure:
    with pytest.raises(Failure) as caught:
        call()
    return caught.value


def test_connections_past_the_limit_are_told_why(start: Start) -> None:
    table = start("kasatka.max.connections=20")
    for _ in range(20):
        table.connect()
    with table.server.connect(MASTER_PORT) as extra:
        failure = refusal(lambda: receive_reply(extra))
        assert "kasatka.max.connections" in failure.message
        assert failure.retried
        assert is_closed(extra)
    wait_until(lambda: "refusing connections" in table.server.log())


def test_silent_connections_make_way_and_busy_ones_stay(start: Start) -> None:
    table = start()
    busy = table.connect()
    silent = [table.clients.enter_context(table.server.connect(MASTER_PORT)) for _ in range(2100)]

    def admits_another() -> bool:
        busy.get(b"row")
        with contextlib.suppress(ConnectionError):
            return succeeds(table.expect_service)
        return False

    wait_until(admits_another)
    assert is_closed(silent[0])
    assert busy.get(b"bystander").endswith(b"served")


def test_clients_that_stall_within_large_requests(start: Start) -> None:
    table = start()
    unfinished = struct.pack(">i", 200 * MB) + request(1, b"Mutate", bytes(8 * MB))[4:]
    stalled = [table.connect() for _ in range(60)]
    for client in stalled:
        with contextlib.suppress(ConnectionError):
            client.socket.sendall(unfinished)
        table.expect_service()
    failure = refusal(lambda: receive_reply(stalled[8].socket))
    assert (failure.java_class, failure.retried) == ("CallQueueTooBigException", True)
    assert "hbase.ipc.server.max.callqueue.size" in failure.message
    writer = table.connect()
    wait_until(lambda: succeeds(lambda: writer.put(b"large", bytes(5 * MB))))


def test_one_stalled_large_request_keeps_out_no_middling_call(start: Start) -> None:
    table = start()
    table.connect().socket.sendall(struct.pack(">i", 200 * MB) + request(1, b"Mutate", bytes(40 * MB))[4:])
    client = table.connect()
    client.put(b"middling", bytes(MB))
    assert client.get(b"middling").endswith(bytes(MB))


def test_a_request_larger_than_the_room_for_all_gets_in_alone(start: Start) -> None:
    client = start("hbase.ipc.server.max.callqueue.size=1M").connect()
    client.put(b"large", bytes(8 * MB))
    wait_until(lambda: succeeds(lambda: client.get(b"large")))


@pytest.mark.parametrize(
    ("method", "fields"),
    [(b"Get", {2: encode({1: b"row0000"})}), (b"Scan", {2: b"", 4: 1000, 5: True})],
    ids=["get", "scan"],
)
def test_clients_that_never_read(start: Start, method: bytes, fields: dict[int, object]) -> None:
    table = start()
    table.fill(rows=10, value_bytes=MB)
    for _ in range(60):
        deaf = table.connect()
        deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.socket.sendall(deaf.request(method, fields) * 50)
        table.expect_service()
    reader = table.connect()
    wait_until(lambda: succeeds(lambda: reader.get(b"row0001")) and "slow to send or to read" in table.server.log())


def test_idle_connections_give_back_their_buffers(start: Start) -> None:
    table = start()
    absent = {2: encode({1: b"absent", 3: encode({1: b"padding", 2: bytes(3 * MB)})})}
    for _ in range(200):
        table.connect().call(b"Get", absent)


def test_calls_that_wait_for_a_thread(start: Start) -> None:
    table = start("hbase.regionserver.handler.count=1", "hbase.ipc.server.max.callqueue.size=5M")
    table.fill(rows=1, value_bytes=1)
    client = table.connect()
    client.put(b"slow", b"a" * 40)
    pattern = encode({1: FILTERS + b"RegexStringComparator", 2: encode({1: b"^(a|aa)+\\d", 2: 0, 3: b"UTF-8"})})
    slow = encode({1: FILTERS + b"ValueFilter", 2: encode({1: encode({1: 2, 2: pattern})})})
    padding = encode({1: b"padding", 2: bytes(5 * MB)})  # Too large to be run on the event loop.
    call = client.request(b"Get", {2: encode({1: b"slow", 3: padding, 4: slow})})
    callers = [table.connect() for _ in range(8)]
    for caller in callers:
        caller.socket.sendall(call)
    assert client.get(b"row0000")
    failures = [refusal(partial(receive_reply, caller.socket)) for caller in callers]
    assert "CallQueueTooBigException" in {failure.java_class for failure in failures}


def test_scanners_past_the_limit_wait_for_idle_ones(start: Start) -> None:
    table = start("kasatka.max.scanners=5")
    table.fill(rows=3, value_bytes=1)
    client = table.connect()

    def open_scanner() -> int:
        return int(decode(client.call(b"Scan", {2: b"", 4: 1})[0])[2])

    first = open_scanner()
    with pytest.raises(Failure, match=r"kasatka\.max\.scanners") as caught:
        [open_scanner() for _ in range(100)]
    assert caught.value.retried
    assert b"row0002" in client.call(b"Scan", {2: b"", 4: 10})[1], "one that ends at once needs no place"
    wait_until(lambda: succeeds(open_scanner))
    assert refusal(lambda: client.call(b"Scan", {3: first, 4: 1})).java_class == "UnknownScannerException"


def test_idle_scanners_hold_no_blocks(start: Start) -> None:
    table = start()
    table.fill(rows=4, value_bytes=2 * MB)
    table.server.shell("flush 't'")
    client = table.connect()
    scanners = [decode(client.call(b"Scan", {2: encode({8: False}), 4: 1})[0])[2] for _ in range(250)]
    assert b"row0001" in client.call(b"Scan", {3: scanners[-1], 4: 1})[1]


def test_replies_stop_growing(start: Start) -> None:
    table = start()
    table.fill(rows=20, value_bytes=MB)
    client = table.connect()
    assert len(client.call(b"Scan", {2: encode({10: 1 << 40}), 4: 1000})[1]) < 4 * MB
    for action in encode({3: encode({1: b"row0000"})}), encode({2: mutation(b"row0000", b"!", APPEND)}):
        message, cells = client.multi(encode({3: action}) * 1000)
        assert len(cells) < 4 * MB
        assert b"MultiActionResultTooLarge" in message


def test_an_atomic_batch_takes_time_in_proportion_to_its_size(start: Start) -> None:
    """Were it the square, this would outlast the client's timeout."""
    client = start().connect()
    appends = (
        encode({1: b"r", 2: APPEND, 3: encode({1: b"f", 2: encode({1: b"%d" % n, 2: b"!"})})}) for n in range(40_000)
    )
    client.multi(encode({2: True}) + b"".join(encode({3: encode({2: append})}) for append in appends))
    assert client.get(b"r").count(b"\x04!") == 40_000


def nested_filter(depth: int) -> bytes:
    nested = encode({1: FILTERS + b"FirstKeyOnlyFilter", 2: b""})
    for _ in range(depth):
        nested = encode({1: FILTERS + b"SkipFilter", 2: encode({1: nested})})
    return nested


def group_nest(depth: int) -> bytes:
    return b"\x7b" * depth + b"\x7c" * depth


TOO_MUCH: dict[str, tuple[Callable[[Client], object], str]] = {
    "nested filters": (lambda client: client.call(b"Get", {2: encode({1: b"r", 4: nested_filter(5000)})}), "256 deep"),
    "nested messages": (lambda client: client.call(b"Get", {2: group_nest(1_000_000)}), "well-formed"),
    "large filter": (
        lambda client: client.call(b"Get", {2: encode({1: b"r", 4: encode({1: b"x", 2: bytes(17 * MB)})})}),
        "a filter has",
    ),
    "countless parts": (lambda client: client.multi(encode({3: encode({2: b""})}) * 5_000_000), "so many parts"),
    "row key in every cell": (
        lambda client: client.call(b"Mutate", {2: mutation(bytes(30_000), b"", columns=100_000)}),
        "copies of the row key",
    ),
}


@pytest.mark.parametrize(("send", "cause"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_request_that_would_unfold_too_far(start: Start, send: Callable[[Client], object], cause: str) -> None:
    client = start().connect()
    failure = refusal(lambda: send(client))
    assert cause in failure.message
    assert not failure.retried
    assert client.get(b"absent") == b""
