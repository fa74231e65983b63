"""How many files the flushes of one busy family and two quiet ones write."""

import shutil
from pathlib import Path

from harness import report
from harness.options import Options
from harness.servers import serve
from harness.ycsb_client import compile_client, connect

ROWS = 1_000_000
# With no compaction or split, the files that are there are those that were flushed.
ATTRIBUTES = "COMPACTION_ENABLED=false SPLIT_ENABLED=false hbase.hstore.blockingStoreFiles=1000"


def disk_bytes(_options: Options) -> int:
    return 5 * 10**9


def run(options: Options, folder: Path) -> str:
    classes = compile_client(folder)
    figures = {}
    for name in options.servers:
        with serve(name, options, folder / name, []) as server, connect(classes, server, options.threads) as client:
            client.create_storage(families=3, attributes=ATTRIBUTES)
            client.load_storage(0, ROWS)
            server.process.cpu_seconds_once_quiet()
            busy, quiet = (_count_files(folder / name, family) for family in ("f", "quiet?"))
            figures[name] = {
                "Files of the busy family": str(busy),
                "Files of the quiet ones": str(quiet),
                "Share of what flushing all three together would write": f"{(busy + quiet) / (3 * busy):.2f}",
            }
        shutil.rmtree(folder / name)
    return f"{ROWS:,} rows of 1 KB, of which one in 100 also has both quiet families.\n\n" + report.listing(figures)


def _count_files(folder: Path, family: str) -> int:
    return len(list(folder.glob(f"root/**/default/storage/*/{family}/[!.]*")))
