"""Child processes, and what Linux knows of their CPU time and memory."""

import ctypes
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness import BenchError

QUIET_WINDOW_SECONDS = 1.0
QUIET_CPU_SECONDS = 0.035
LOG_TAIL_LINES = 20
PATIENCE_SECONDS = 120
POLL_SECONDS = 0.02


class Process:
    def __init__(self, name: str, child: "subprocess.Popen[str]", log: Path, log_start: int = 0) -> None:
        self.name = name
        self.pid = child.pid
        self._child = child
        self._log = log
        self._log_start = log_start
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

    def lines(self) -> Iterator[str]:
        """Its stdout until it exits, which it must do with status 0."""
        assert self._child.stdout
        yield from self._child.stdout
        if self._child.wait() != 0:
            raise self.failure(f"exited with status {self._child.returncode}")

    def relay(self) -> None:
        for line in self.lines():
            print(line, end="", flush=True)

    def relay_and_terminate(self) -> None:
        """The same for one that has servers of its own to end if we are interrupted, which a kill would not let it."""
        try:
            self.relay()
        finally:
            self.terminate()

    def wait_until(self, what: str, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.check_alive()
            if time.monotonic() > deadline:
                raise self.failure(f"did not {what} within {PATIENCE_SECONDS} s")
            time.sleep(POLL_SECONDS)

    def has_logged(self, pattern: str) -> bool:
        return re.search(pattern, self._read_log(), re.MULTILINE) is not None

    def send_signal(self, number: signal.Signals) -> None:
        self._child.send_signal(number)

    def wait(self) -> int:
        try:
            return self._child.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            raise self.failure(f"did not exit within {PATIENCE_SECONDS} s") from None

    def terminate(self) -> int:
        self._child.terminate()
        return self._child.wait()

    def cpu_seconds(self) -> float:
        """User and system time of all threads, ended ones too."""
        self.check_alive()
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def cpu_seconds_once_quiet(self) -> float:
        return cpu_seconds_once_quiet([self])

    def confine_to(self, cores: set[int]) -> None:
        for thread in (self._proc / "task").iterdir():
            os.sched_setaffinity(int(thread.name), cores)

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
        tail = self._read_log().splitlines()[-LOG_TAIL_LINES:]
        return BenchError("\n    ".join([f"{self.name} {what}\n", *tail]))

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def check_alive(self) -> None:
        if not self.is_alive():
            raise self.failure(f"exited with status {self._child.returncode}")

    def _read_log(self) -> str:
        return self._log.read_bytes()[self._log_start :].decode(errors="replace")

    def _status_bytes(self, field: str) -> int:
        self.check_alive()
        status = (self._proc / "status").read_text()
        return 1024 * int(status.partition(f"{field}:")[2].split()[0])


def cpu_seconds_once_quiet(processes: Sequence[Process], windows: int = 1) -> float:
    """Waits for background work to end in all, and returns their CPU time without that of the idle wait."""
    while True:
        before = [process.cpu_seconds() for process in processes]
        time.sleep(windows * QUIET_WINDOW_SECONDS)
        spent = [one.cpu_seconds() - was for one, was in zip(processes, before, strict=True)]
        if max(spent) < windows * QUIET_CPU_SECONDS:
            return sum(before)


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
