"""Starts either server on loopback."""

import random
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, BenchError
from harness.options import ServerOptions
from harness.process import Process, spawn

PEER = str(ROOT / "peer/peer")
DEFAULT_PORTS = (2181, 16000, 16020)
PORT_OFFSETS = range(1000, 12000)  # These keep every port below the ephemeral range.


@dataclass(frozen=True)
class Server:
    process: Process
    port_offset: int
    startup_seconds: float


@contextmanager
def serve(name: str, options: ServerOptions, folder: Path, settings: list[str]) -> Iterator[Server]:
    """Yields the server once it is ready. Settings are KEY=VALUE, and the folder may hold an earlier run's data."""
    folder.mkdir(exist_ok=True)
    data, log = str(folder / "root"), folder / "server.log"
    offset = _free_port_offset()
    if name == "kasatka":
        command = [str(options.binary), "serve", "--data", data, "--port-offset", str(offset)]
        command += [word for setting in settings for word in ("-D", setting)] + options.kasatka_args
        environment = {}
    else:
        command = [PEER, "hbase", data, *settings, *options.hbase_settings]
        environment = {"PEER_OFFSET": str(offset), "PEER_JAVA_OPTS": f"-Xmx{options.hbase_heap} -XX:+UseG1GC"}

    started = time.perf_counter()
    with spawn(name, command, log, environment) as process:
        if name == "kasatka":
            process.read_until(lambda line: line.startswith("ready"))
        else:
            process.wait_for_log("Master has completed initialization")
        yield Server(process, offset, time.perf_counter() - started)


def _free_port_offset() -> int:
    for offset in random.sample(PORT_OFFSETS, 100):
        if all(_is_free(port + offset) for port in DEFAULT_PORTS):
            return offset
    raise BenchError("found no free ports")


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
