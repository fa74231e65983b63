"""How soon a server is ready, and how much memory it then idles in."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from harness import report
from harness.options import Options
from harness.report import Column
from harness.servers import serve
from harness.trial import Trial, try_each
from harness.ycsb_client import DISK_BYTES_PER_ROW

STARTS = {"kasatka": 9, "hbase": 3}
EXISTING_ROWS = 50_000
COLUMNS = [Column("Ready after, ms", 0), Column("Idle memory, MB", 1)]


def disk_bytes(options: Options) -> int:
    return _rows(options) * DISK_BYTES_PER_ROW


def run(options: Options, folder: Path) -> str:
    results = try_each(options, folder, _start_empty_and_filled)
    starts = " and ".join(f"{STARTS[name]} starts of {report.TITLES[name]}" for name in options.servers)
    return f"Medians of {starts}.\n\n" + report.comparison("Folder", COLUMNS, results)


def _rows(options: Options) -> int:
    return min(options.rows, EXISTING_ROWS)


def _start_empty_and_filled(trial: Trial) -> dict[str, Sequence[float]]:
    report.progress(f"{trial.name}: starting on an empty folder")
    empty = _medians(trial, keep_data=False)
    rows = _rows(trial.options)
    with trial.on_server() as (server, client):
        client.create()
        client.load(rows)
        client.flush()
        server.process.terminate()
    report.progress(f"{trial.name}: starting on an existing folder")
    return {"empty": empty, f"{rows:,} rows": _medians(trial, keep_data=True)}


def _medians(trial: Trial, keep_data: bool) -> Sequence[float]:
    milliseconds, megabytes = [], []
    for _ in range(STARTS[trial.name]):
        with serve(trial.name, trial.options, trial.home, []) as server:
            server.process.cpu_seconds_once_quiet()
            milliseconds.append(server.startup_seconds * 1e3)
            megabytes.append(server.process.resident_bytes() / 2**20)
            if keep_data:
                server.process.terminate()
        if not keep_data:
            shutil.rmtree(trial.home)
    return median(milliseconds), median(megabytes)
