"""Runs `kasatka serve` on loopback, with a folder and ports of its own."""

import random
import select
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

LOOPBACK = "127.0.0.1"
DISCOVERY_PORT = 2181
MASTER_PORT = 16000
REGION_SERVER_PORT = 16020
THRIFT_PORT = 9090
THRIFT2_PORT = 9091
REST_PORT = 8080
WEB_PORT = 16010
PORTS = (DISCOVERY_PORT, MASTER_PORT, REGION_SERVER_PORT, THRIFT_PORT, THRIFT2_PORT, REST_PORT, WEB_PORT)
TIMEOUT_SECONDS = 30

# These keep every port below the ephemeral range, where a client's socket could take it.
PORT_OFFSETS = range(1000, 12000)


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def free_port_offset() -> int:
    return next(offset for offset in random.sample(PORT_OFFSETS, 100) if all(is_free(port + offset) for port in PORTS))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


class Server:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary = binary
        self.data = folder / "data"
        self.port_offset = free_port_offset()
        self._log = folder / "server.log"
        self._log.touch()
        self._process: subprocess.Popen[bytes] | None = None

    def port(self, default: int) -> int:
        return default + self.port_offset

    def connect(self, default_port: int) -> socket.socket:
        return socket.create_connection((LOOPBACK, self.port(default_port)), TIMEOUT_SECONDS)

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def shell(self, script: str, *options: str) -> str:
        command: list[str | Path] = [self.binary, "shell", "-n", "--port-offset", str(self.port_offset), *options]
        result = subprocess.run(command, input=script, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def peak_memory(self) -> int:
        return self.memory("VmHWM")

    def memory(self, figure: str) -> int:
        assert self._process
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(status.partition(f"{figure}:")[2].split()[0])

    def start(self, *options: str | Path, launcher: Sequence[str] = ()) -> None:
        """Returns once the server says that it is ready."""
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                [*launcher, *self._command(options)], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            )
        stdout = self._process.stdout
        assert stdout
        assert select.select([stdout], [], [], TIMEOUT_SECONDS)[0], "the server is silent"
        assert stdout.readline().startswith(b"ready"), self.log()

    def refusal(self, *options: str | Path, launcher: Sequence[str] = ()) -> str:
        """What the server says as it refuses to start."""
        result = subprocess.run(
            [*launcher, *self._command(options)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert result.returncode > 0, result.stderr
        assert result.stdout == ""
        return result.stderr

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Returns the exit status."""
        assert self._process
        self._process.send_signal(how)
        self._process.communicate(timeout=TIMEOUT_SECONDS)
        status = self._process.returncode
        self._process = None
        return status

    def kill(self) -> None:
        if self._process:
            self.stop(signal.SIGKILL)

    def _command(self, options: Sequence[str | Path]) -> list[str | Path]:
        return [self.binary, "serve", "--data", self.data, "--port-offset", str(self.port_offset), *options]
