"""Runs the chosen parts, each in a folder of its own and under a deadline."""

import os
import shutil
import signal
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Generic, TypeVar

from harness import BenchError, report
from harness.options import ServerOptions

PART_DEADLINE_SECONDS = 19 * 60  # Leaves a minute of the promised 20 for cleaning up.

OptionsT = TypeVar("OptionsT", bound=ServerOptions)


@dataclass(frozen=True)
class Part(Generic[OptionsT]):
    name: str
    disk_bytes: Callable[[OptionsT], int]
    run: Callable[[OptionsT, Path], str]  # Given an empty folder, returns its report in Markdown.


def main(parts: list[Part[OptionsT]], parse_options: Callable[[list[str]], OptionsT]) -> int:
    options = parse_options([part.name for part in parts])
    # Both signals become exceptions, so that unwinding ends our processes and deletes our data.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGALRM, _raise_timeout)
    status = 0
    try:
        chosen = _select(parts, os.environ.get("ONLY", ""))
        print(report.machine(), flush=True)
        for part in chosen:
            try:
                text = _run(part, options)
            except (BenchError, OSError) as error:
                text = f"Failed: {error}"
                status = 1
            print(f"\n## {part.name}\n\n{text}", flush=True)
    except BenchError as error:
        report.progress(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def _select(parts: list[Part[OptionsT]], only: str) -> list[Part[OptionsT]]:
    if not only:
        return parts
    chosen: list[Part[OptionsT]] = []
    for name in only.split(","):
        matches = [part for part in parts if f"{part.name}-".startswith(f"{name}-")]
        if not matches:
            raise BenchError(f"ONLY={name} names no part; there are {', '.join(part.name for part in parts)}")
        chosen += matches
    return chosen


def _run(part: Part[OptionsT], options: OptionsT) -> str:
    options.data.mkdir(parents=True, exist_ok=True)
    needed, free = part.disk_bytes(options), shutil.disk_usage(options.data).free
    if free < needed:
        raise BenchError(f"{options.data} has {free / 1e9:.1f} GB free, and this part needs {needed / 1e9:.1f} GB")
    with tempfile.TemporaryDirectory(prefix=f"{part.name}-", dir=options.data) as folder:
        signal.alarm(PART_DEADLINE_SECONDS)
        try:
            return part.run(options, Path(folder))
        finally:
            signal.alarm(0)


def _raise_timeout(_signal: int, _frame: FrameType | None) -> None:
    raise BenchError(f"the part did not end within {PART_DEADLINE_SECONDS // 60} minutes")
