"""The command line. Its defaults are the full soak."""

import random
from dataclasses import dataclass

from harness.options import ServerOptions, new_parser, positive


@dataclass(frozen=True)
class Options(ServerOptions):
    seed: int
    operations: int
    differences: int
    cells: int
    crashes: int


def parse_options(part_names: list[str]) -> Options:
    parser = new_parser("Runs the tests that take too long for `make test`.", part_names)
    add = parser.add_argument
    add("--seed", type=int, default=random.randrange(10**9), help="the first seed")
    add("--operations", type=positive, default=1_000_000, help="differential: how many to compare")
    add("--differences", type=positive, default=5, help="differential: stop at this many kinds of difference")
    add("--cells", type=positive, default=10_000_000, help="wide-row: the cells in the row")
    add("--crashes", type=positive, default=100_000, help="simulation: how many to get through")
    parser.set_defaults(hbase_heap="2g")
    return Options(**vars(parser.parse_args()))
