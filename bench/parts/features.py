"""The calls that YCSB does not make, each on a small and a large input, through the stock Java client."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import report
from harness.measuring import COLUMNS, LEAD_IN_SHARE, Subject, measure
from harness.options import Options
from harness.trial import Trial, try_each

# The reads come first, while all is in one file. A size counts rows, or the columns of a slice.
CASES = [
    (feature, size)
    for feature, sizes in {
        "GET_BATCH": (10, 1000),
        "REVERSED_SCAN": (100, 10_000),
        "COLUMN_VALUE_FILTER": (100, 100_000),
        "REGEX_FILTER": (100, 100_000),
        "FUZZY_ROW_FILTER": (100, 100_000),
        "WIDE_ROW_SLICE": (10, 10_000),
        "AGGREGATE_SUM": (100, 100_000),
        "INCREMENT": (1,),
        "INCREMENT_BATCH": (100,),
        "APPEND": (1,),
        "CHECK_AND_PUT": (1,),
        "CHECK_AND_PUT_BATCH": (100,),
        "ROW_MUTATIONS": (1,),
        "PUT_BATCH": (10, 1000),
    }.items()
    for size in sizes
]
SHARE_OF_SECONDS = 0.4  # There are three times as many cases as YCSB has.


def disk_bytes(_options: Options) -> int:
    return 3 * 10**9


def run(options: Options, folder: Path) -> str:
    seconds = options.seconds * SHARE_OF_SECONDS
    results = try_each(options, folder, partial(_measure_all, seconds=seconds))
    return f"{options.threads} threads, {seconds:g} s a case, `hbase.wal.hsync=true`.\n\n" + report.comparison(
        "Call", COLUMNS, results
    )


def _measure_all(trial: Trial, seconds: float) -> dict[str, Sequence[float]]:
    results = {}
    with trial.on_server("hbase.wal.hsync=true") as (server, client):
        subject = Subject(trial.name, [server.process])
        client.load_events()
        for feature, size in CASES:
            case = feature.lower().replace("_", " ") + (f", {size:,}" if size > 1 else "")
            client.run_feature(feature, size, trial.options.warmup_seconds / len(CASES) + seconds * LEAD_IN_SHARE)
            results[case] = measure(case, partial(client.run_feature, feature, size, seconds), subject)
    return results
