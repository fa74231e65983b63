"""The slowest calls at half of HBase's peak rate, while the table is compacted over and over."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from harness import report
from harness.generator import serve_and_warm_up
from harness.options import Options
from harness.report import Column

MIX = "get:50,put:50"
RUNS_OF_SECONDS = 3
MOST_COMPACTIONS = 1000
COLUMNS = [Column("p50, ms", 2), Column("p99, ms", 2), Column("p99.9, ms", 2), Column("Slowest, ms", 1)]


def disk_bytes(options: Options) -> int:
    return options.rows * 50_000  # HBase keeps each compaction's inputs for minutes.


def run(options: Options, folder: Path) -> str:
    results: dict[str, dict[str, Sequence[float]]] = {name: {} for name in options.servers}
    rate = 0.0
    for name in sorted(options.servers):  # HBase first.
        with serve_and_warm_up(name, options, folder / name) as (server, generator):
            table = generator.with_flags("--rows", options.rows, "--columns", 10)
            table.run("load flush scan-all --in-flight 8 --seconds 0")
            peak = table.run(f"{MIX} {MIX} --seconds {options.seconds / 2}")[-1]
            rate = rate or peak.calls / peak.seconds / 2
            server.process.cpu_seconds_once_quiet()

            report.progress(f"{name}: {rate:,.0f} calls/s")
            paced = f"{MIX} --rate {rate} --in-flight 1000 --seconds"
            with table.start("compact " * MOST_COMPACTIONS):
                (busy,) = table.run(f"{paced} {options.seconds * RUNS_OF_SECONDS}")
            server.process.cpu_seconds_once_quiet()
            (calm,) = table.run(f"{paced} {options.seconds}")
            for case, outcome in {"With compactions": busy, "Without": calm}.items():
                results[name][case] = [outcome.p50_ms, outcome.p99_ms, outcome.p999_ms, outcome.max_ms]
        shutil.rmtree(folder / name)
    return (
        f"{rate:,.0f} calls/s, half gets and half synced puts, over {options.rows:,} rows of 1 KB. "
        "A call's time runs from when it was due.\n\n"
    ) + report.comparison("", COLUMNS, results)
