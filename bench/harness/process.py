"""Child processes, and what Linux knows of their CPU time and memory."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import BenchError

QUIET_WINDOW_SECONDS = 1.0
QUIET_CPU_SECONDS = 0.035
LOG_TAIL_LINES = 20


class Process:
    def __init__(self, name: str, child: "subprocess.Popen[str]", log: Path) -> None:
        self.name = name
        self.pid = child.pid
        self._child = child
        self._log = log
        self._proc = Path(f"/proc/{child.pid}")

    def send(self, line: str) -> None:
        assert self._child.stdin
        print(line, file=self._child.stdin, flush=True)

    def read_until(self, wanted: Callable[[str], bool]) -> str:
        """Returns the first such line on stdout."""
        assert self._child.stdout
        for line in self._child.stdout:
            if wanted(line):
                return line
        raise self.failure(f"exited with status {self._child.wait()}")

    def relay(self) -> None:
        """Prints its stdout until it exits, which it must do with status 0."""
        assert self._child.stdout
        for line in self._child.stdout:
            print(line, end="", flush=True)
        if self._child.wait() != 0:
            raise self.failure(f"exited with status {self._child.returncode}")

    def wait_for_log(self, text: str) -> None:
        while text not in self._log.read_text(errors="replace"):
            self.check_alive()
            time.sleep(0.02)

    def terminate(self) -> int:
        self._child.terminate()
        return self._child.wait()

    def cpu_seconds(self) -> float:
        """User and system time of all threads, ended ones too."""
        self.check_alive()
        after_name = (self._proc / "stat").read_text().rpartition(")")[2].split()
        user_ticks, system_ticks = after_name[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")

    def cpu_seconds_once_quiet(self) -> float:
        """Waits for background work to end, and returns the CPU time without that of the idle wait."""
        while True:
            before = self.cpu_seconds()
            time.sleep(QUIET_WINDOW_SECONDS)
            if self.cpu_seconds() - before < QUIET_CPU_SECONDS:
                return before

    def resident_bytes(self) -> int:
        return self._status_bytes("VmRSS")

    def peak_resident_bytes(self) -> int:
        return self._status_bytes("VmHWM")

    def io_bytes(self, counter: str) -> int:
        """As /proc has them: `rchar` is what it has asked to read, and `write_bytes` what it has sent to the disk."""
        return int(dict(line.split(": ") for line in (self._proc / "io").read_text().splitlines())[counter])

    def reset_peak_resident(self) -> None:
        (self._proc / "clear_refs").write_text("5")

    def failure(self, what: str) -> BenchError:
        tail = self._log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
        return BenchError("\n    ".join([f"{self.name} {what}\n", *tail]))

    def check_alive(self) -> None:
        if self._child.poll() is not None:
            raise self.failure(f"exited with status {self._child.returncode}")

    def _status_bytes(self, field: str) -> int:
        self.check_alive()
        status = (self._proc / "status").read_text()
        return 1024 * int(status.partition(f"{field}:")[2].split()[0])


@contextmanager
def spawn(name: str, command: list[str], log: Path, environment: dict[str, str]) -> Iterator[Process]:
    """Runs a command with its stderr in the log, and kills it when the block ends."""
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            env=os.environ | environment,
        ) as child,
    ):
        try:
            yield Process(name, child, log)
        finally:
            child.kill()
