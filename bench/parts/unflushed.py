"""What 500 MB cost in MemStores and in the cache, and how soon they are served again after a kill."""

import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from harness import BenchError, report
from harness.generator import Generator, serve_with_generator
from harness.options import Options
from harness.process import Process
from harness.report import Column

TABLE = "unflushed"
REGIONS = 16  # So that none is large enough to flush.
EAGER = "-D hbase.client.pause=1"
READ_ALL = "scan-all --in-flight 1 --seconds 0"
MEMORY_COLUMNS = [Column("Resident, MB", 0), Column("After a full garbage collection, MB", 0)]
RESTART_COLUMNS = [Column("Seconds", 2)]


def disk_bytes(options: Options) -> int:
    return options.rows * 6000


def run(options: Options, folder: Path) -> str:
    memory: dict[str, dict[str, Sequence[float]]] = {}
    restart: dict[str, dict[str, Sequence[float]]] = {}
    for name in options.servers:
        home = folder / name
        with serve_with_generator(name, options, home) as (server, generator):
            _table(generator, options).run("load")
            memory[name] = {"MemStores": _megabytes(server.process)}
            if any(file.is_file() for file in home.glob(f"root/**/data/default/{TABLE}/*/f/*")):
                raise BenchError(f"{name} flushed rows that were to be only in its log")

        started = time.perf_counter()
        with serve_with_generator(name, options, home) as (server, generator):
            table = _table(generator, options)
            table.run(f"get --batch 500 --in-flight 1 --seconds 0 {EAGER}")
            restart[name] = {"A start, and a get from every region": [time.perf_counter() - started]}
            table.run(f"flush {READ_ALL}")
            server.process.terminate()

        with serve_with_generator(name, options, home) as (server, generator):
            _table(generator, options).run(f"{READ_ALL} {EAGER}")
            memory[name]["The block cache"] = _megabytes(server.process)
        shutil.rmtree(home)
    return "\n\n".join(
        [
            f"{options.rows:,} rows of ten values of 100 B, in {REGIONS} regions.",
            report.comparison("All in", MEMORY_COLUMNS, memory),
            report.comparison("After a kill", RESTART_COLUMNS, restart),
        ]
    )


def _table(generator: Generator, options: Options) -> Generator:
    return generator.with_flags("--table", TABLE, "--rows", options.rows, "--columns", 10, "--regions", REGIONS)


def _megabytes(server: Process) -> Sequence[float]:
    server.cpu_seconds_once_quiet()
    resident = server.resident_bytes()
    if server.name == "hbase":
        subprocess.run(["jcmd", str(server.pid), "GC.run"], check=True, capture_output=True)
        server.cpu_seconds_once_quiet()
    return [resident / 2**20, server.resident_bytes() / 2**20]
