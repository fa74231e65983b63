"""How the master's work grows with the cluster. The servers are simulated, so there is no HBase to compare."""

import subprocess
from pathlib import Path

from harness import ROOT, report
from harness.options import Options
from harness.process import spawn

BUILD = ROOT / "build/release"
TARGET = "kasatka_master_simulation"
SERVERS = [250, 500, 1000]
REGIONS_PER_SERVER = 200
REGIONS_PER_TABLE = 1000


def disk_bytes(_options: Options) -> int:
    return 0


def run(_options: Options, folder: Path) -> str:
    subprocess.run(["cmake", "--build", str(BUILD), "--target", TARGET], check=True, stdout=subprocess.DEVNULL)
    figures = {}
    for servers in SERVERS:
        regions = servers * REGIONS_PER_SERVER
        figures[f"{servers:,} servers"] = _simulate(folder, servers, regions, regions // REGIONS_PER_TABLE)
    figures[f"{servers:,}, one table"] = _simulate(folder, servers, regions, 1)
    return (
        f"Seconds, with {REGIONS_PER_SERVER} regions for each server, in tables of {REGIONS_PER_TABLE:,}.\n\n"
        + report.listing(figures)
    )


def _simulate(folder: Path, servers: int, regions: int, tables: int) -> dict[str, str]:
    report.progress(f"simulating {servers} servers with {regions} regions in {tables} tables")
    command = [str(BUILD / "bench/simulation" / TARGET), str(servers), str(regions), str(tables)]
    figures = {}
    with spawn("the simulation", command, folder / "simulation.log", {}) as process:
        while (line := process.read_until(bool).rstrip()) != "done":
            step, seconds = line.split("\t")
            figures[step] = seconds
    return figures
