"""What it costs a server to take replicated rows."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import BenchError, report
from harness.options import Options
from harness.process import Process
from harness.replication import Ask, compile_programs, program
from harness.report import Column
from harness.servers import serve

SETTINGS = ["hbase.wal.hsync=true"]
COLUMNS = [Column("Rows/s", 0, more_is_better=True), Column("Server CPU, µs/row", 2)]
DISK_BYTES_PER_ROW = 12_000


@dataclass(frozen=True)
class Case:
    value_bytes: int
    batch_rows: int
    share_of_rows: float  # Of --rows.

    def __str__(self) -> str:
        return f"{self.value_bytes:,} bytes, {self.batch_rows:,} rows a batch"


# A source that is behind sends large batches, and one that keeps up small ones.
CASES = [Case(100, 5000, 4), Case(100, 20, 0.4), Case(10_000, 1000, 0.2)]


def disk_bytes(options: Options) -> int:
    return options.rows * DISK_BYTES_PER_ROW


def run(options: Options, folder: Path) -> str:
    compile_programs()
    results = {name: _try(name, options, folder / name) for name in options.servers}
    summary = f"One cell in each row, into four regions, with `{SETTINGS[0]}`. The CPU includes flushing it all."
    return f"{summary}\n\n{report.comparison('Values', COLUMNS, results)}"


def _try(name: str, options: Options, folder: Path) -> dict[str, Sequence[float]]:
    with serve(name, options, folder, SETTINGS) as server, program("Feeder", server.port_offset, folder) as ask:
        report.progress(f"{name}: warming up")
        for case in CASES:
            _measure(case, options.rows // 2, server.process, ask)
        report.progress(f"{name}: measuring")
        figures = {str(case): _measure(case, options.rows, server.process, ask) for case in CASES}
    shutil.rmtree(folder)
    return figures


def _measure(case: Case, scale: int, server: Process, ask: Ask) -> Sequence[float]:
    rows = max(int(scale * case.share_of_rows), 1)
    ask("create")
    cpu_before = server.cpu_seconds_once_quiet()
    started = time.perf_counter()
    ask(f"feed {rows} {case.value_bytes} {case.batch_rows}")
    seconds = time.perf_counter() - started
    ask("flush")
    cpu_seconds = server.cpu_seconds_once_quiet() - cpu_before
    if (found := ask("count")[0]) != rows:
        raise BenchError(f"{server.name} has {found:,} rows of {rows:,}")
    ask("drop")
    return rows / seconds, cpu_seconds * 1e6 / rows
