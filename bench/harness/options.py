"""The command line. Its defaults are the published benchmark; the options are for profiling."""

import argparse
import random
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY, ROOT

SERVERS = ["kasatka", "hbase"]
# YCSB's recommended order: the two workloads that add rows come last.
WORKLOADS = ["A", "B", "C", "F", "D", "E"]


@dataclass(frozen=True)
class ServerOptions:
    binary: Path
    kasatka_args: list[str]
    hbase_settings: list[str]
    hbase_heap: str
    data: Path


@dataclass(frozen=True)
class Options(ServerOptions):
    servers: list[str]
    workloads: list[str]
    rows: int
    threads: int
    seconds: float
    warmup_seconds: float
    gigabytes: int
    seed: int
    cases: re.Pattern[str]


def new_parser(description: str, part_names: list[str]) -> argparse.ArgumentParser:
    """Knows the options of ServerOptions."""
    parser = argparse.ArgumentParser(
        description=description,
        epilog=f"ONLY=NAME[,NAME] in the environment picks parts, by name or first word: {', '.join(part_names)}.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--binary", type=Path, default=BINARY, help="the kasatka binary, also from KASATKA_BINARY")
    add("--kasatka-args", type=shlex.split, default=[], help="as in --kasatka-args='-D key=value'")
    add("--hbase-settings", nargs="+", default=[], metavar="KEY=VALUE", help="more settings for HBase")
    add("--hbase-heap", default="8g", help="HBase's largest heap")
    add("--data", type=Path, default=ROOT / "build/bench", help="a folder on the disk to use")
    return parser


def parse_options(part_names: list[str]) -> Options:
    parser = new_parser("Measures Kasatka beside real HBase, and prints Markdown.", part_names)
    add = parser.add_argument
    add("--servers", nargs="+", choices=SERVERS, default=SERVERS, help="the servers to measure")
    add("--workloads", nargs="*", choices=WORKLOADS, default=WORKLOADS, type=str.upper, help="run after the load")
    add("--rows", type=positive, default=500_000, help="rows of 1 KB to load")
    add("--threads", type=positive, default=32, help="client threads")
    add("--seconds", type=float, default=8.0, help="measured time of each workload")
    add("--warmup-seconds", type=float, default=30.0, help="warm-up on a table that is then dropped")
    add("--gigabytes", type=positive, default=10, help="of values that the sustained part loads")
    add("--seed", type=int, default=random.randrange(10_000), help="of the sizes and values in the shapes part")
    add("--cases", type=re.compile, default="", metavar="REGEX", help="the cases of the shapes part to run")
    return Options(**vars(parser.parse_args()))


def positive(text: str) -> int:
    if int(text) <= 0:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)
