"""What regions cost that each have a file and no requests."""

import time
from pathlib import Path

from harness import report
from harness.options import Options
from harness.trial import Trial, try_each

REGIONS = {"kasatka": 10_000, "hbase": 1_000}  # HBase could not make more in the time that a part has.
ROWS = 10_000  # One for each prefix, so some for each region.
IDLE_SECONDS = 20
POLL_SECONDS = 0.5


def disk_bytes(_options: Options) -> int:
    return 2 * 10**9


def run(options: Options, folder: Path) -> str:
    return "Each region has one small file.\n\n" + report.listing(try_each(options, folder, _create_and_idle))


def _create_and_idle(trial: Trial) -> dict[str, str]:
    regions = REGIONS[trial.name]
    with trial.on_server() as (server, client):
        server.process.cpu_seconds_once_quiet()
        empty_bytes = server.process.resident_bytes()
        started = time.perf_counter()
        client.create_storage(regions=regions)
        create_seconds = time.perf_counter() - started
        client.load_storage(0, ROWS)
        server.process.terminate()

    report.progress(f"{trial.name}: starting again")
    with trial.on_server() as (server, client):
        ready = time.perf_counter()
        open_seconds = server.startup_seconds
        while client.count_regions_and_files()[0] < regions:
            time.sleep(POLL_SECONDS)
            open_seconds = server.startup_seconds + time.perf_counter() - ready
        cpu_before = server.process.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        return {
            "Regions": f"{regions:,}",
            "Creating them, s": f"{create_seconds:.1f}",
            "From a start until all are open, s": f"{open_seconds:.1f}",
            "Memory for each, KB": f"{(server.process.resident_bytes() - empty_bytes) / regions / 1024:.1f}",
            "Idle CPU, % of a core": f"{(server.process.cpu_seconds() - cpu_before) / IDLE_SECONDS * 100:.2f}",
        }
