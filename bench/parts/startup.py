"""How soon a server is ready, and how much memory it then idles in."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from harness import report
from harness.options import Options
from harness.report import Column
from harness.servers import serve
from harness.ycsb_client import DISK_BYTES_PER_ROW, compile_client, connect

STARTS = {"kasatka": 9, "hbase": 3}
EXISTING_ROWS = 50_000
COLUMNS = [Column("Ready after, ms", 0), Column("Idle memory, MB", 1)]


def disk_bytes(options: Options) -> int:
    return _rows(options) * DISK_BYTES_PER_ROW


def run(options: Options, folder: Path) -> str:
    classes = compile_client(folder)
    results = {}
    for name in options.servers:
        home = folder / name
        report.progress(f"{name}: starting on an empty folder")
        empty = _medians(name, options, home, keep_data=False)
        _fill(name, options, home, classes)
        report.progress(f"{name}: starting on an existing folder")
        results[name] = {"empty": empty, f"{_rows(options):,} rows": _medians(name, options, home, keep_data=True)}
        shutil.rmtree(home)
    starts = " and ".join(f"{STARTS[name]} starts of {report.TITLES[name]}" for name in options.servers)
    return f"Medians of {starts}.\n\n" + report.comparison("Folder", COLUMNS, results)


def _rows(options: Options) -> int:
    return min(options.rows, EXISTING_ROWS)


def _fill(name: str, options: Options, home: Path, classes: Path) -> None:
    with serve(name, options, home, []) as server:
        with connect(classes, server, options.threads) as client:
            client.create()
            client.load(_rows(options))
            client.flush()
        server.process.terminate()


def _medians(name: str, options: Options, home: Path, keep_data: bool) -> Sequence[float]:
    milliseconds, megabytes = [], []
    for _ in range(STARTS[name]):
        with serve(name, options, home, []) as server:
            server.process.cpu_seconds_once_quiet()
            milliseconds.append(server.startup_seconds * 1e3)
            megabytes.append(server.process.resident_bytes() / 2**20)
            if keep_data:
                server.process.terminate()
        if not keep_data:
            shutil.rmtree(home)
    return median(milliseconds), median(megabytes)
