"""Every kind of call on tables of many shapes, through `kasatka bench`."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from harness import report
from harness.generator import Generator, Outcome, serve_and_warm_up
from harness.options import Options
from harness.process import Process
from harness.report import Column
from harness.shapes import SHAPES, only_reads, tables

COLUMNS = [Column("Rows/s", 0, more_is_better=True), Column("Server CPU, µs/row", 2)]
SHARE_OF_SECONDS = 0.2  # There are ten times as many cases as YCSB has.


def disk_bytes(_options: Options) -> int:
    return 15 * 10**9


def run(options: Options, folder: Path) -> str:
    results = {name: _measure_all(name, options, folder / name) for name in options.servers}
    return (
        f"The seed is {options.seed}. Each case runs for {options.seconds * SHARE_OF_SECONDS:g} s and is then measured "
        f"for as long, with `hbase.wal.hsync=true`.{_means(results)}\n\n"
    ) + report.comparison("Table and command", COLUMNS, results)


def _measure_all(name: str, options: Options, folder: Path) -> dict[str, Sequence[float]]:
    results = {}
    shapes = [one for one in SHAPES if any(options.cases.search(f"{one.title}: {each}") for each in one.commands)]
    with serve_and_warm_up(name, options, folder) as (server, generator):
        timed = generator.with_flags("--seconds", options.seconds * SHARE_OF_SECONDS)
        for shape, table in tables(timed, options.seed, shapes):
            table.run("create")
            for command in shape.commands:
                case = f"{shape.title}: {command}"
                if command.startswith("load") or options.cases.search(case):
                    results[case] = _measure(server.process, table, command)
                    report.progress(f"{name} {case}: {results[case][0]:,.0f} rows/s, {results[case][1]:.2f} µs each")
            if shape is not shapes[-1]:
                table.run("drop")
    shutil.rmtree(folder)
    return results


def _measure(server: Process, table: Generator, command: str) -> Sequence[float]:
    outcomes, cpu_seconds = (_measure_reads if only_reads(command) else _measure_writes)(server, table, command)
    rows = outcomes[0].rows
    return [rows / sum(outcome.seconds for outcome in outcomes), cpu_seconds * 1e6 / rows]


def _measure_reads(server: Process, table: Generator, command: str) -> tuple[list[Outcome], float]:
    """Twice on the same connections, so that finding the regions does not count."""
    with table.start(f"{command.split()[0]} {command}") as outcomes:
        next(outcomes)
        before = server.cpu_seconds()
        return [next(outcomes)], server.cpu_seconds() - before


def _measure_writes(server: Process, table: Generator, command: str) -> tuple[list[Outcome], float]:
    """From quiet to quiet, so that their flushes and compactions count."""
    if not command.startswith(("load", "compact")):
        table.run(command)
    before = server.cpu_seconds_once_quiet()
    return table.run(command), server.cpu_seconds_once_quiet() - before


def _means(results: dict[str, dict[str, Sequence[float]]]) -> str:
    if len(results) == 1:
        return ""
    pairs = [(ours, results["hbase"][case]) for case, ours in results["kasatka"].items()]
    throughput = geometric_mean(ours[0] / theirs[0] for ours, theirs in pairs)
    cpu = geometric_mean(theirs[1] / ours[1] for ours, theirs in pairs)
    return f" The geometric means of the {len(pairs)} cases are {throughput:.1f}x in throughput and {cpu:.1f}x in CPU."
