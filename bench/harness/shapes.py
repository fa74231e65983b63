"""Tables of many shapes, and what `kasatka bench` does to each."""

import random
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.generator import Generator

SIZE_VARIATION = 0.15
TEXT_BYTES = 4 * 10**6
LONE = "--in-flight 1"
CROWD = "--connections 256 --in-flight 256"
FEW = "--in-flight 4"
LOAD = "load flush"
READS = ("get", "scan", "slice")


@dataclass(frozen=True)
class Shape:
    title: str
    rows: int
    value_bytes: int
    commands: Sequence[str]  # In order. The first loads the table.
    flags: str = ""
    has_text: bool = False


def _coded(codec: str, encoding: str) -> Shape:
    flags = f"--columns 10 --family COMPRESSION={codec} --family DATA_BLOCK_ENCODING={encoding}"
    return Shape(f"text, {codec} and {encoding}", 100_000, 100, [LOAD, "compact", "get", "scan"], flags, has_text=True)


SHAPES = [
    Shape(
        "8 B",
        1_000_000,
        8,
        [
            LOAD,
            "get",
            f"get {LONE}",
            f"get {CROWD}",
            "get --batch 100",
            "get-missing",
            "scan --length 10",
            "scan --length 1000",
            "scan-reversed",
            "scan-filtered --length 1000",
            f"scan-all {FEW}",
            "put",
            f"put {LONE}",
            f"put {CROWD}",
            "put --batch 100",
            "increment",
            "check-and-put",
        ],
    ),
    Shape("100 B, in MemStore", 300_000, 100, ["load", "get", "scan", "scan-reversed"]),
    Shape(
        "10 of 100 B, one region",
        150_000,
        100,
        [LOAD, "compact", "get", "get-column", "scan", "get:50,put:50 --zipfian", "scan:95,put:5 --zipfian"],
        "--columns 10 --regions 1",
    ),
    Shape("10 KB", 30_000, 10_000, [LOAD, "get", f"get --batch 100 {FEW}", f"scan {FEW}", "put", f"put {LONE}"]),
    Shape("1 MB", 400, 10**6, [LOAD, "get", "scan --length 10", "put"], FEW),
    Shape(
        "50,000 of 20 B", 20, 20, [LOAD, "get-column", "slice --length 10", "slice --length 1000"], "--columns 50000"
    ),
    Shape("50 versions", 20_000, 100, [LOAD, "get", "get-versions", "scan"], "--versions 50"),
    Shape("90% deleted", 500_000, 100, [LOAD, "get", "scan --length 1000"], "--deleted 90"),
    _coded("GZ", "FAST_DIFF"),
    _coded("SNAPPY", "ROW_INDEX_V1"),
    Shape("salted", 300_000, 100, [LOAD, "get", "scan"], "--salt 8"),
    Shape("1,000 regions", 500_000, 100, [LOAD, "get", "get --batch 100", "scan", "put"], "--regions 1000"),
]


def only_reads(command: str) -> bool:
    return all(name.startswith(READS) for name in command.split()[0].split(","))


def tables(generator: Generator, seed: int, shapes: Sequence[Shape]) -> Iterator[tuple[Shape, Generator]]:
    """Yields a generator for each shape, with sizes that the seed has moved a little."""
    text = generator.folder / "text"
    text.write_bytes(_real_text())
    for shape in shapes:
        chance = random.Random(f"{seed} {shape.title}")
        rows, value_bytes = (
            round(size * chance.uniform(1 - SIZE_VARIATION, 1 + SIZE_VARIATION))
            for size in (shape.rows, shape.value_bytes)
        )
        table = generator.with_flags("--table", f"t{chance.getrandbits(32)}", "--seed", seed, *shape.flags.split())
        table = table.with_flags("--rows", rows, "--value-size", value_bytes)
        yield shape, table.with_flags("--values", text) if shape.has_text else table


def _real_text() -> bytes:
    """The source of Python's own library."""
    return b"".join(path.read_bytes() for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))[:TEXT_BYTES]
