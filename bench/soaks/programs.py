"""Runs the real programs of tests/programs, on `kasatka serve` and on a cluster."""

from functools import partial
from pathlib import Path

from harness import ROOT
from harness.main import Part
from harness.process import spawn

from soaks.options import Options


def disk_bytes(_options: Options) -> int:
    return 2 * 10**9


def run(server: str, options: Options, folder: Path) -> str:
    command = [str(ROOT / "tests/programs/run"), "--server", server]
    environment = {"KASATKA_BINARY": str(options.binary), "TMPDIR": str(folder)}
    with spawn("the programs", command, folder / "log", environment) as programs:
        programs.relay_and_terminate()
    return "Every program gives the results that it gives on HBase."


PARTS = [Part(f"programs-{server}", disk_bytes, partial(run, server)) for server in ("serve", "cluster")]
