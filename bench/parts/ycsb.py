"""YCSB's load and workloads A to F through the stock Java client, on each server in turn."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import report
from harness.measuring import COLUMNS, LEAD_IN_SHARE, measure
from harness.options import Options
from harness.process import Process
from harness.servers import serve
from harness.ycsb_client import DISK_BYTES_PER_ROW, Phase, YcsbClient, compile_client, connect

WARMUP_ROWS = 50_000
WARMUP_ROUNDS = 2


def disk_bytes(options: Options) -> int:
    return (options.rows + WARMUP_ROWS) * DISK_BYTES_PER_ROW


def run(options: Options, folder: Path, hsync: bool) -> str:
    classes = compile_client(folder)
    setting = f"hbase.wal.hsync={str(hsync).lower()}"
    results = {}
    for name in options.servers:
        with (
            serve(name, options, folder / name, [setting]) as server,
            connect(classes, server, options.threads) as client,
        ):
            report.progress(f"{name} is process {server.process.pid}, with {setting}; warming up")
            _warm_up(client, options)
            results[name] = _measure_all(client, server.process, options)
        shutil.rmtree(folder / name)
    return (
        f"{options.rows:,} rows of 1 KB, {options.threads} threads, {options.seconds:g} s a workload, `{setting}`.\n\n"
        + report.comparison("Workload", COLUMNS, results)
    )


def _warm_up(client: YcsbClient, options: Options) -> None:
    """Takes both JVMs through every path that will be measured, on memory and on files."""
    if options.warmup_seconds <= 0:
        return
    client.create()
    client.load(min(options.rows, WARMUP_ROWS))
    for _ in range(WARMUP_ROUNDS):
        client.flush()
        for workload in options.workloads:
            client.run(workload, options.warmup_seconds / WARMUP_ROUNDS / len(options.workloads))
    client.drop()


def _measure_all(client: YcsbClient, server: Process, options: Options) -> dict[str, Sequence[float]]:
    def load() -> Phase:
        phase = client.load(options.rows)
        client.flush()
        return phase

    client.create()
    results = {"load": measure("load", load, server)}
    client.read_all()
    for workload in options.workloads:
        # A new mix of calls makes a JVM compile again.
        client.run(workload, options.seconds * LEAD_IN_SHARE)
        results[workload] = measure(workload, partial(client.run, workload, options.seconds), server)
    return results
