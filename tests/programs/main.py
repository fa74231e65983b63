"""Runs programs that were written for HBase, each against a fresh server."""

import argparse
import signal
import sys
import tempfile
import time
from pathlib import Path

from catalog import PROGRAMS
from harness import BenchError, ports
from harness.cluster import Site
from host import SERVERS, hosting


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/programs/run", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="PROGRAM", help=f"of {', '.join(PROGRAMS)}; by default all")
    add("--server", choices=SERVERS, default="serve", help="`hbase` checks the tests themselves (default: serve)")
    add("--port-offset", type=int, help="by default, one that is free")
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - PROGRAMS.keys():
        parser.error(f"there is no program {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that unwinding deletes the data.

    failed = []
    for name in options.names or PROGRAMS:
        started = time.monotonic()
        try:
            with (
                tempfile.TemporaryDirectory(prefix=f"kasatka-{name}-") as folder,
                hosting(options.server, Site(Path(folder), options.port_offset or ports.free_offset())) as host,
            ):
                PROGRAMS[name](host)
            print(f"{name}: passed in {time.monotonic() - started:.0f} s", flush=True)
        except BenchError as error:
            print(f"{name}: FAILED: {error}", flush=True)
            failed.append(name)
    if failed:
        print(f"programs: failed {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
