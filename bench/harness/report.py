"""Markdown for stdout, and progress for stderr."""

import os
import platform
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

TITLES = {"kasatka": "Kasatka", "hbase": "HBase"}


@dataclass(frozen=True)
class Column:
    title: str
    decimals: int
    more_is_better: bool = False


def comparison(heading: str, columns: Sequence[Column], results: dict[str, dict[str, Sequence[float]]]) -> str:
    """Tabulates results[server][case], which holds a figure for each column, with ratios if both servers ran."""
    rows = [[heading, "Server", *(column.title for column in columns)], ["---", "---", *("---:" for _ in columns)]]
    for case in next(iter(results.values())):
        for server, cases in results.items():
            figures = (f"{figure:,.{column.decimals}f}" for column, figure in zip(columns, cases[case], strict=True))
            rows.append([case, TITLES[server], *figures])
        if len(results) == len(TITLES):
            rows.append(
                [case, "**Advantage**", *map(_ratio, columns, results["kasatka"][case], results["hbase"][case])]
            )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def listing(figures: dict[str, dict[str, str]]) -> str:
    """Tabulates figures[server][name], for those of which a ratio would say little."""
    rows = [["", *(TITLES.get(server, server) for server in figures)], ["---", *("---:" for _ in figures)]]
    rows += [[name, *(one[name] for one in figures.values())] for name in next(iter(figures.values()))]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def machine() -> str:
    model = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0].strip(": \t")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {model or platform.machine()}, {memory / 2**30:.0f} GB, Linux {platform.release()}."


def progress(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def _ratio(column: Column, kasatka: float, hbase: float) -> str:
    """Above 1 where Kasatka is better."""
    numerator, denominator = (kasatka, hbase) if column.more_is_better else (hbase, kasatka)
    return f"**{numerator / denominator:.1f}x**" if denominator else "-"
