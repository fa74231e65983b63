"""Far more data than memory: a long load into a table of one region, and then reads, updates and a scan."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

from harness import report
from harness.options import Options
from harness.process import Process
from harness.repeating import repeating
from harness.trial import Trial, try_each
from harness.ycsb_client import STORAGE_BATCH_ROWS, YcsbClient

ROW_BYTES = 1000
ROWS_PER_GIGABYTE = 10**9 // ROW_BYTES
WARMUP_ROWS = 100_000
LOAD_SECONDS = 420  # For all but the first GB, so that a slow server still lets the part end in time.
MIXED_WARMUP_SECONDS = 2
MIXED_SECONDS = 20
BLOCK_BYTES = 64 * 1024
HOT_ONE_IN = 100
EVICTION_SECONDS = 1.0


def disk_bytes(options: Options) -> int:
    return options.gigabytes * 5 * 10**9


def run(options: Options, folder: Path) -> str:
    options = replace(options, hbase_heap="1g", kasatka_args=["--memory", "1G", *options.kasatka_args])
    return (
        f"{options.gigabytes} GB in rows of 1 KB, 1 GB of memory or heap, `hbase.wal.hsync=true`.\n\n"
        + report.listing(try_each(options, folder, _measure_all))
    )


def _measure_all(trial: Trial) -> dict[str, str]:
    with trial.on_server("hbase.wal.hsync=true") as (server, client):
        rows, figures = _load(client, server.process, trial.options.gigabytes * ROWS_PER_GIGABYTE)
        figures |= _scan(client, server.process, rows, trial.home)
        with _on_disk(trial.home):
            figures |= _read_and_update(client, server.process, rows)
        return figures | {"Peak resident memory, MB": f"{server.process.peak_resident_bytes() / 2**20:,.0f}"}


def _load(client: YcsbClient, server: Process, wanted_rows: int) -> tuple[int, dict[str, str]]:
    """Also returns how many rows went in."""
    client.create_storage()
    client.load_storage(0, WARMUP_ROWS)
    figures = {}
    by_second: list[int] = []
    rows = WARMUP_ROWS
    for title, end in [("first GB", ROWS_PER_GIGABYTE), ("rest", wanted_rows)]:
        report.progress(f"{server.name}: loading the {title}")
        cpu_before = server.cpu_seconds()
        phase = client.load_storage(rows, end, LOAD_SECONDS)
        loaded = phase.operations * STORAGE_BATCH_ROWS
        rows += loaded
        by_second += phase.operations_by_second
        regions, files = client.count_regions_and_files()
        figures[f"Load, {title}: rows/s"] = f"{loaded / phase.seconds:,.0f}"
        figures[f"Load, {title}: CPU, µs/row"] = (
            f"{(server.cpu_seconds_once_quiet() - cpu_before) * 1e6 / max(loaded, 1):.1f}"
        )
    report.progress(f"{server.name}: batches in each second: {by_second}")
    return rows, figures | {
        f"Load: GB, of which all but the first within {LOAD_SECONDS} s": f"{rows / ROWS_PER_GIGABYTE:.1f}",
        "Load: slowest second / median": _evenness(by_second),
        "Load: bytes to disk / bytes of values": f"{server.io_bytes('write_bytes') / (rows * ROW_BYTES):.1f}",
        "Load: regions at its end": str(regions),
        "Load: files per read at its end": f"{files / regions:.1f}",
    }


@contextmanager
def _on_disk(folder: Path) -> Iterator[None]:
    """Keeps the table's files out of the system's cache, in which they would all fit."""

    def evict() -> None:
        for path in folder.glob("root/**/data/default/*/*/*/*"):
            with suppress(FileNotFoundError, IsADirectoryError), path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    evict()
    with repeating(evict, EVICTION_SECONDS):
        yield


def _scan(client: YcsbClient, server: Process, rows: int, folder: Path) -> dict[str, str]:
    """A hit rate is taken over as many gets as the hot set has blocks, too few to warm it again."""
    blocks = rows // HOT_ONE_IN * ROW_BYTES // BLOCK_BYTES

    def hit_rate() -> str:
        before = server.io_bytes("rchar")
        client.read_hot_storage(rows, blocks)
        return f"{max(0.0, 1 - (server.io_bytes('rchar') - before) / BLOCK_BYTES / blocks):.1%}"

    client.read_hot_storage(rows, 20 * blocks)
    before_scan = hit_rate()
    report.progress(f"{server.name}: scanning")
    with _on_disk(folder):
        cpu_before = server.cpu_seconds()
        client.scan_storage()
        cpu_seconds = server.cpu_seconds() - cpu_before
    return {
        "Full scan: CPU, µs/row": f"{cpu_seconds * 1e6 / rows:.2f}",
        "Hot set: hit rate": before_scan,
        "Hot set: hit rate after a full scan": hit_rate(),
    }


def _read_and_update(client: YcsbClient, server: Process, rows: int) -> dict[str, str]:
    client.read_and_update_storage(rows, MIXED_WARMUP_SECONDS)  # The client has yet to compile its single puts.
    cpu_before = server.cpu_seconds()
    phase = client.read_and_update_storage(rows, MIXED_SECONDS)
    regions, files = client.count_regions_and_files()
    cpu_seconds = server.cpu_seconds_once_quiet() - cpu_before
    report.progress(f"{server.name}: pairs in each second: {phase.operations_by_second}")
    return {
        "Read and update: pairs/s": f"{phase.operations / phase.seconds:,.0f}",
        "Read and update: CPU, µs/pair": f"{cpu_seconds * 1e6 / phase.operations:.1f}",
        "Read and update: slowest second / median": _evenness(phase.operations_by_second),
        "Read and update: files per read": f"{files / regions:.1f}",
    }


def _evenness(by_second: list[int]) -> str:
    return f"{min(by_second) / max(median(by_second), 1):.2f}"
