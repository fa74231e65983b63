"""What a phase of the client costs a server."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness import report
from harness.process import Process, cpu_seconds_once_quiet
from harness.report import Column
from harness.ycsb_client import Phase

LEAD_IN_SHARE = 0.25
COLUMNS = [
    Column("Operations/s", 0, more_is_better=True),
    Column("Server CPU, µs/op", 1),
    Column("p50, ms", 2),
    Column("p99, ms", 2),
    Column("p99.9, ms", 2),
    Column("Peak memory, MB", 0),
]
HDFS_COLUMN = Column("HDFS CPU, µs/op", 1)


@dataclass(frozen=True)
class Subject:
    """The processes that count as the server, and the HDFS under them, which adds HDFS_COLUMN to COLUMNS."""

    name: str
    processes: Sequence[Process]
    hdfs: Process | None = None


def measure(name: str, run_phase: Callable[[], Phase], server: Subject) -> Sequence[float]:
    """The CPU window runs from quiet to quiet, so that it holds all the background work of this phase and no other."""
    cpu_seconds_once_quiet(server.processes)
    cpu_before = sum(process.cpu_seconds() for process in server.processes)
    hdfs_before = server.hdfs.cpu_seconds() if server.hdfs else 0
    for process in server.processes:
        process.reset_peak_resident()
    report.progress(f"{server.name} {name}: measuring")
    phase = run_phase()
    cpu_us = (cpu_seconds_once_quiet(server.processes) - cpu_before) * 1e6 / phase.operations
    throughput = phase.operations / phase.seconds
    report.progress(f"{server.name} {name}: {throughput:,.0f} operations/s, {cpu_us:.1f} µs of CPU each")
    megabytes = sum(process.peak_resident_bytes() for process in server.processes) / 2**20
    figures = [throughput, cpu_us, phase.p50_ms, phase.p99_ms, phase.p999_ms, megabytes]
    if server.hdfs:
        figures.append((server.hdfs.cpu_seconds() - hdfs_before) * 1e6 / phase.operations)
    return figures
