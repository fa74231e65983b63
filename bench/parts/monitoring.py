"""The share of a server's CPU that goes to watching itself, by a profile: two runs would differ by far more."""

import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean

from harness import BenchError, ports, report
from harness.generator import serve_with_generator
from harness.monitoring import fetch
from harness.options import Options
from harness.repeating import repeating
from harness.shapes import SHAPES, tables

SAMPLES_PER_SECOND = 5000
SECONDS = 2
SCRAPE_SECONDS = 1.0
# A sample counts if any frame of its stack is in one of these.
COLLECTING = re.compile(
    r"src/(web/|base/(per_thread|process_usage)|rpc/(call_meter|slow_log)|model/(workload|server_figures)"
    r"|regionserver/(call_subjects|census|monitor|read_watch|row_samples|workloads))"
)


def run(options: Options, folder: Path) -> str:
    profiles = {}
    profile = folder / "perf.data"
    with serve_with_generator("kasatka", options, folder) as (server, generator):
        scrape = partial(_scrape, ports.WEB + server.port_offset)
        for shape, table in tables(generator.with_flags("--seconds", SECONDS), options.seed, SHAPES[:1]):
            for command in shape.commands:
                with repeating(scrape, SCRAPE_SECONDS), _profiling(server.process.pid, profile):
                    table.run(command)
                profiles[command] = _stacks(profile, options.binary)
    addresses = {address for stacks in profiles.values() for stack in stacks for address in stack}
    collecting = _collecting(addresses, options.binary)
    if not collecting:
        raise BenchError(f"the profile shows no collecting at all; does {options.binary} have line numbers?")
    shares = {
        title: f"{fmean(not collecting.isdisjoint(stack) for stack in stacks):.1%} of {len(stacks):,} samples"
        for title, stacks in profiles.items()
    }
    return (
        f"The first table of `shapes`, with `/metrics` and `/jmx` read every {SCRAPE_SECONDS:.0f} s. "
        "The share of the server's CPU that is spent in counting, timing, sampling and reporting.\n\n"
    ) + report.listing({"kasatka": shares})


def _scrape(port: int) -> None:
    if any(fetch(port, path)[0] != 200 for path in ("/metrics", "/jmx")):
        raise BenchError("the server refused a scrape")


@contextmanager
def _profiling(pid: int, profile: Path) -> Iterator[None]:
    options = ["--quiet", "--no-buildid", "-g", "--user-callchains", "-e", "cpu-clock", "-F", str(SAMPLES_PER_SECOND)]
    with subprocess.Popen(["perf", "record", *options, "-p", str(pid), "-o", str(profile)]) as perf:
        try:
            yield
        finally:
            perf.send_signal(signal.SIGINT)
    if perf.returncode not in (0, -signal.SIGINT):
        raise BenchError("perf cannot profile the server; run as root, or set kernel.perf_event_paranoid to 1")


def _stacks(profile: Path, binary: Path) -> list[list[int]]:
    """The addresses of each sample's frames in the binary. A caller's is moved back into its call."""
    segment = re.search(r"LOAD +(\w+) (\w+) .* R E ", _output(["readelf", "-lW", str(binary)]))
    if segment is None:
        raise BenchError(f"{binary} has no code")
    bias = int(segment[2], 16) - int(segment[1], 16)
    samples = _output(["perf", "script", "-i", str(profile), "-F", "tid,ip,dso", "--no-inline"]).strip().split("\n\n")
    ours = f"({binary.resolve()})"
    return [
        [int(frame.split()[0], 16) + bias - (depth > 0) for depth, frame in enumerate(frames) if frame.endswith(ours)]
        for _, *frames in map(str.splitlines, samples)
    ]


def _collecting(addresses: set[int], binary: Path) -> set[int]:
    places = _output(["addr2line", "--addresses", "--inlines", "-e", str(binary)], "\n".join(map(hex, addresses)))
    return {int(place.split()[0], 16) for place in re.split(r"\n(?=0x)", places) if COLLECTING.search(place)}


def _output(command: list[str], given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout
