"""A server that can be started, ended and started again."""

import os
import signal
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness import BenchError
from harness.process import Process

# A node does not outlive us, however we end.
TIED = ["setpriv", "--pdeathsig", "KILL"]


def says_ready(process: Process) -> bool:
    return process.has_logged("^ready")


@dataclass
class Node:
    name: str
    folder: Path  # Each start adds its stdout and stderr to NAME.log there.
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    is_ready: Callable[[Process], bool] = says_ready
    clean_status: int = 0  # After SIGTERM.
    _process: Process | None = field(default=None, init=False)

    @property
    def is_started(self) -> bool:
        return self._process is not None

    @property
    def process(self) -> Process:
        if not self._process:
            raise BenchError(f"{self.name} is not running")
        return self._process

    def launch(self) -> None:
        if self._process:
            raise BenchError(f"{self.name} is already running")
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / f"{self.name}.log"
        with log.open("a") as output:
            log_start = output.tell()
            child = subprocess.Popen(
                [*TIED, *self.command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                text=True,
                env=os.environ | self.environment,
                start_new_session=True,  # Out of reach of Ctrl-C, so that we choose the order of stopping.
            )
        self._process = Process(self.name, child, log, log_start)

    def await_ready(self) -> None:
        self.process.wait_until("become ready", lambda: self.is_ready(self.process))

    def await_exit(self) -> int:
        status = self.process.wait()
        self._process = None
        return status


def start(nodes: Sequence[Node]) -> None:
    """Starts them side by side, and returns once all are ready."""
    for node in nodes:
        node.launch()
    for node in nodes:
        node.await_ready()


def stop(nodes: Iterable[Node]) -> None:
    """Sends SIGTERM to those that run, and expects clean exits."""
    for node in _signal(nodes, signal.SIGTERM):
        process = node.process
        if (status := node.await_exit()) != node.clean_status:
            raise process.failure(f"exited with status {status}")


def kill(nodes: Iterable[Node]) -> None:
    for node in _signal(nodes, signal.SIGKILL):
        node.await_exit()


@contextmanager
def running(nodes: Sequence[Node]) -> Iterator[None]:
    """Starts them, and kills those that run when the block ends."""
    try:
        start(nodes)
        yield
    finally:
        kill(nodes)


def _signal(nodes: Iterable[Node], number: signal.Signals) -> list[Node]:
    started = [node for node in nodes if node.is_started]
    for node in started:
        node.process.send_signal(number)
    return started
