"""How many files the flushes of one busy family and two quiet ones write."""

from pathlib import Path

from harness import report
from harness.options import Options
from harness.trial import Trial, try_each

ROWS = 1_000_000
# With no compaction or split, the files that are there are those that were flushed.
ATTRIBUTES = "COMPACTION_ENABLED=false SPLIT_ENABLED=false hbase.hstore.blockingStoreFiles=1000"


def disk_bytes(_options: Options) -> int:
    return 5 * 10**9


def run(options: Options, folder: Path) -> str:
    figures = report.listing(try_each(options, folder, _load_and_count))
    return f"{ROWS:,} rows of 1 KB, of which one in 100 also has both quiet families.\n\n{figures}"


def _load_and_count(trial: Trial) -> dict[str, str]:
    with trial.on_server() as (server, client):
        client.create_storage(families=3, attributes=ATTRIBUTES)
        client.load_storage(0, ROWS)
        server.process.cpu_seconds_once_quiet()
        busy, quiet = (_count_files(trial.home, family) for family in ("f", "quiet?"))
    return {
        "Files of the busy family": str(busy),
        "Files of the quiet ones": str(quiet),
        "Share of what flushing all three together would write": f"{(busy + quiet) / (3 * busy):.2f}",
    }


def _count_files(folder: Path, family: str) -> int:
    return len(list(folder.glob(f"root/**/default/storage/*/{family}/[!.]*")))
