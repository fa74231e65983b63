"""Runs all of HBase's own tests on a cluster, of which `make test` runs a few."""

from pathlib import Path

from harness import ROOT
from harness.process import spawn

from soaks.options import Options


def disk_bytes(_options: Options) -> int:
    return 5 * 10**9


def run(options: Options, folder: Path) -> str:
    environment = {"KASATKA_BINARY": str(options.binary), "TMPDIR": str(folder)}
    with spawn("HBase's tests", [str(ROOT / "tests/hbase/run"), "--cluster"], folder / "log", environment) as tests:
        tests.relay_and_terminate()
    return "HBase's tests pass on a master and three region servers, and Hadoop's client reads every file."
