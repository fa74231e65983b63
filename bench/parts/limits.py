"""How far Kasatka is from a server that does nothing and from the disk itself, and what a second core adds."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, report
from harness.generator import Generator, serve_with_generator
from harness.options import Options
from harness.process import Process

BUILD = ROOT / "build/release"
SECONDS = 2
REQUEST_BYTES = 150  # A get's or a scan's, with its headers.
CELL_OVERHEAD = 42  # With the key and column of `kasatka bench`.
PAGE = 4096
# The value's size, the rows in a call and the calls in flight.
EXCHANGES = [(100, 1, 1), (100, 1, 64), (100, 1000, 4), (10_000, 100, 4), (10**6, 1, 4)]
TABLE_BYTES = 200 * 10**6
SPARING_THE_CLIENT = "scan-filtered --length 20000 --in-flight 8 --connections 2"


def disk_bytes(_options: Options) -> int:
    return 5 * 10**9


def run(options: Options, folder: Path) -> str:
    subprocess.run(["cmake", "--build", BUILD, "--target", "kasatka_echo"], check=True, capture_output=True)
    with serve_with_generator("kasatka", options, folder) as (server, generator):
        generator = generator.with_flags("--seconds", SECONDS)
        tables = {
            size: generator.with_flags(
                "--table", f"t{size}", "--value-size", size, "--rows", TABLE_BYTES // (size + 100)
            )
            for size, _, _ in EXCHANGES
        }
        for table in tables.values():
            table.run("load flush scan-all --in-flight 4")
        exchanges = _exchanges(server.process, tables)
        (one_core, _), (two_cores, busy_cores) = _scale_over_cores(server.process, tables[100])
        (puts,) = tables[100].run("put --in-flight 1")
    return "\n\n".join(
        [
            "CPU in µs for each call, beside a server that only sends as many bytes back.",
            report.listing(exchanges),
            f"One client gets {puts.calls / puts.seconds:,.0f} synced puts a second, one at a time. "
            f"The disk makes {_syncs_per_second(folder / 'syncs'):,.0f} syncs of a page.",
            f"Filtered scans go through {one_core:,.0f} rows a second on one core and {two_cores:,.0f} on two: "
            f"{two_cores / one_core:.2f}x, on the {busy_cores:.2f} cores that the client leaves.",
        ]
    )


def _exchanges(server: Process, tables: dict[int, Generator]) -> dict[str, dict[str, str]]:
    figures: dict[str, dict[str, str]] = {"kasatka": {}, "Echo": {}}
    for size, rows, in_flight in EXCHANGES:
        step = "get" if rows == 1 else f"scan --length {rows}"
        before = server.cpu_seconds_once_quiet()
        (outcome,) = tables[size].run(f"{step} --in-flight {in_flight}")
        ours = (server.cpu_seconds() - before) * 1e6 / outcome.calls
        arguments = [REQUEST_BYTES, rows * (size + CELL_OVERHEAD), in_flight, SECONDS]
        echo = float(subprocess.check_output([BUILD / "bench/echo/kasatka_echo", *map(str, arguments)]))
        case = f"{step}, {size:,} B, {in_flight} in flight"
        figures["kasatka"][case], figures["Echo"][case] = f"{ours:.1f}", f"{echo:.1f}"
    return figures


def _scale_over_cores(server: Process, table: Generator) -> Iterator[tuple[float, float]]:
    """Rows a second, and how many cores the server kept busy."""
    cores = sorted(os.sched_getaffinity(0))
    for count in (1, 2):
        server.confine_to(set(cores[:count]))
        before = server.cpu_seconds()
        (outcome,) = table.run(SPARING_THE_CLIENT)
        yield outcome.rows / outcome.seconds, (server.cpu_seconds() - before) / outcome.seconds
    server.confine_to(set(cores))


def _syncs_per_second(path: Path, pages: int = 5000) -> float:
    """Over space that is already written, as in the log."""
    with path.open("wb", buffering=0) as file:
        for _ in range(pages):
            file.write(bytes(PAGE))
        os.fsync(file.fileno())
        started = time.perf_counter()
        for page in range(pages):
            os.pwrite(file.fileno(), b"x" * PAGE, page * PAGE)
            os.fdatasync(file.fileno())
        return pages / (time.perf_counter() - started)
