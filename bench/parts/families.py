"""How many files the flushes of one busy family and two quiet ones write."""

import shutil
from pathlib import Path

from harness import report
from harness.options import Options
from harness.servers import serve
from harness.ycsb_client import compile_client, connect

ROWS = 1_000_000
# With no compaction or split, the files that are there are those that were flushed. Kasatka has no such policy, so
# HBase shows what flushing all three together writes.
ATTRIBUTES = "COMPACTION_ENABLED=false SPLIT_ENABLED=false hbase.hstore.blockingStoreFiles=1000"
ALL_TOGETHER = "FLUSH_POLICY=org.apache.hadoop.hbase.regionserver.FlushAllStoresPolicy"


def disk_bytes(_options: Options) -> int:
    return 5 * 10**9


def run(options: Options, folder: Path) -> str:
    classes = compile_client(folder)
    figures = {}
    for name in options.servers:
        with serve(name, options, folder / name, []) as server, connect(classes, server, options.threads) as client:
            client.create_storage(families=3, attributes=f"{ATTRIBUTES} {ALL_TOGETHER if name == 'hbase' else ''}")
            client.load_storage(0, ROWS)
            server.process.cpu_seconds_once_quiet()
            figures[name] = {"Files flushed": str(client.count_regions_and_files()[1])}
        shutil.rmtree(folder / name)
    return (
        f"{ROWS:,} rows of 1 KB, of which one in 100 also has both quiet families. "
        "HBase flushes all three together.\n\n" + report.listing(figures)
    )
