"""Runs `kasatka bench` on either server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness import ports, report
from harness.options import Options, ServerOptions
from harness.process import Process, spawn
from harness.servers import Server, serve

# The session timeout is how long HBase waits for its own ghost after a kill.
SETTINGS = ["hbase.wal.hsync=true", "zookeeper.session.timeout=6000"]
PATIENCE = "hbase.client.retries.number=100000"  # HBase refuses writes while it flushes, and reads while it starts.
WARMUP = (
    "get:9,get-column:3,get-missing:3,put:9,increment:3,check-and-put:3 scan:9,scan-filtered:3,scan-reversed,slice:3"
)


@dataclass(frozen=True)
class Outcome:
    step: str
    seconds: float
    calls: int
    rows: int
    p50_ms: float
    p99_ms: float
    p999_ms: float
    max_ms: float


@dataclass(frozen=True)
class Generator:
    """A command is steps, and then flags beside those that it has."""

    options: ServerOptions
    port_offset: int
    folder: Path
    flags: tuple[str, ...] = ()

    def with_flags(self, *flags: object) -> "Generator":
        return replace(self, flags=(*self.flags, *map(str, flags)))

    def run(self, command: str) -> list[Outcome]:
        with self.start(command) as outcomes:
            return list(outcomes)

    @contextmanager
    def start(self, command: str) -> Iterator[Iterator[Outcome]]:
        """Yields each step's outcome as it ends."""
        quorum = f"hbase.zookeeper.quorum={ports.LOOPBACK}:{ports.ZOOKEEPER + self.port_offset}"
        words = [str(self.options.binary), "bench", "--json", "--keep", "-D", quorum, "-D", PATIENCE]
        words += [*self.flags, *command.split()]
        with spawn(f"kasatka bench {command}", words, self.folder / "generator.log", {}) as process:
            yield _outcomes(process)


@contextmanager
def serve_with_generator(name: str, options: Options, folder: Path) -> Iterator[tuple[Server, Generator]]:
    """A second block finds the data of the first."""
    with serve(name, options, folder, SETTINGS) as server:
        yield server, Generator(options, server.port_offset, folder)


@contextmanager
def serve_and_warm_up(name: str, options: Options, folder: Path) -> Iterator[tuple[Server, Generator]]:
    """Takes HBase's JVM through every kind of call, on memory and on files."""
    with serve_with_generator(name, options, folder) as (server, generator):
        if name == "hbase" and options.warmup_seconds > 0:
            report.progress("warming HBase up")
            steps = f"load {WARMUP} flush {WARMUP} compact drop"
            generator.run(f"{steps} --columns 3 --rows 200000 --seconds {options.warmup_seconds / 4}")
        yield server, generator


def _outcomes(process: Process) -> Iterator[Outcome]:
    return (Outcome(**json.loads(line)) for line in process.lines())
