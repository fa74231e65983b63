"""What a phase of the client costs a server."""

from collections.abc import Callable, Sequence

from harness import report
from harness.process import Process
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


def measure(name: str, run_phase: Callable[[], Phase], server: Process) -> Sequence[float]:
    """The CPU window runs from quiet to quiet, so that it holds all the background work of this phase and no other."""
    server.cpu_seconds_once_quiet()
    cpu_before = server.cpu_seconds()
    server.reset_peak_resident()
    report.progress(f"{server.name} {name}: measuring")
    phase = run_phase()
    cpu_us = (server.cpu_seconds_once_quiet() - cpu_before) * 1e6 / phase.operations
    throughput = phase.operations / phase.seconds
    report.progress(f"{server.name} {name}: {throughput:,.0f} operations/s, {cpu_us:.1f} µs of CPU each")
    return throughput, cpu_us, phase.p50_ms, phase.p99_ms, phase.p999_ms, server.peak_resident_bytes() / 2**20
