"""Runs WideRowTest from tests/java at full size."""

from pathlib import Path

from harness import ROOT
from harness.main import PART_DEADLINE_SECONDS
from harness.process import spawn

from soaks.options import Options

# Holds the log, the flushed files, and a compaction's output beside its inputs.
DISK_BYTES_PER_CELL = 600


def disk_bytes(options: Options) -> int:
    return options.cells * DISK_BYTES_PER_CELL


def run(options: Options, folder: Path) -> str:
    properties = {
        "kasatka.wide.cells": options.cells,
        "kasatka.timeout.seconds": PART_DEADLINE_SECONDS,
        "java.io.tmpdir": folder,
    }
    environment = {
        "KASATKA_BINARY": str(options.binary),
        "PEER_JAVA_OPTS": " ".join(f"-D{key}={value}" for key, value in properties.items()),
    }
    with spawn("WideRowTest", [str(ROOT / "tests/java/run"), "WideRowTest"], folder / "log", environment) as test:
        test.relay_and_terminate()
    return f"A row of {options.cells:,} cells is scanned in bounded memory, and a get of it is refused."
