"""How soon the regions of a killed server are served again, when much of their data is only in its log."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import BenchError, report
from harness.cluster import DATANODES
from harness.options import Options
from harness.process import cpu_seconds_once_quiet
from harness.report import Column
from harness.servers import CLUSTER_SUMMARY, Hdfs, serve_hdfs
from harness.trial import Trial, try_each
from harness.ycsb_client import STORAGE_BATCH_ROWS

REGIONS = 50
FLUSHED_ONE_IN = 10
DISK_BYTES_PER_ROW = 5000  # In the log, in HBase's recovered edits and in files.
COLUMNS = [
    Column("Kill until all serve, s", 2),
    Column("Kill until the log is closed, s", 2),
    Column("Log closed until all serve, s", 2),
]


def disk_bytes(options: Options) -> int:
    return options.rows * DISK_BYTES_PER_ROW * DATANODES * len(options.servers)


def run(options: Options, folder: Path) -> str:
    with serve_hdfs(folder) as hdfs:
        results = try_each(options, folder, partial(_load_and_kill, hdfs=hdfs))
    return f"{CLUSTER_SUMMARY}. No row was lost.\n\n" + report.comparison("On the killed server", COLUMNS, results)


def _load_and_kill(trial: Trial, hdfs: Hdfs) -> dict[str, Sequence[float]]:
    unflushed = _in_whole_batches(trial.options.rows)
    flushed = _in_whole_batches(unflushed // FLUSHED_ONE_IN)
    with trial.on_cluster(hdfs) as (cluster, client):
        report.progress(f"{trial.name}: loading")
        client.create_storage(regions=REGIONS)
        client.load_storage(0, flushed)  # Warms the servers that will take over, and gives each region a file.
        victim = cluster.region_servers[client.gather_storage()]
        regions_and_files = client.count_regions_and_files()
        client.load_storage(flushed, flushed + unflushed)
        cpu_seconds_once_quiet([cluster.master, *cluster.region_servers.values()])
        if client.count_regions_and_files() != regions_and_files:
            raise BenchError(f"{trial.name} flushed rows that were to be only in its log")

        report.progress(f"{trial.name}: killing {victim.name}")
        closed, served = client.time_recovery(cluster.root, victim)
        report.progress(f"{trial.name}: the log was closed after {closed:.2f} s, and all served after {served:.2f} s")
        if (found := client.count_storage_rows()) != flushed + unflushed:
            raise BenchError(f"{trial.name} has {found:,} rows of {flushed + unflushed:,}")
    return {f"{REGIONS} regions, {unflushed / 1000:g} MB unflushed": (served, closed, served - closed)}


def _in_whole_batches(rows: int) -> int:
    return max(rows - rows % STORAGE_BATCH_ROWS, STORAGE_BATCH_ROWS)
