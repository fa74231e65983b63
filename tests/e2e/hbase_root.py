"""A root directory that real HBase left, and what HBase read from it."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from server import TIMEOUT_SECONDS, Server

FIXTURE = Path(__file__).parents[1] / "fixtures/hbase-2.6.tar.gz"
SKIPS = [f"--skip-{kind}=refused-{name}" for kind in ("table", "snapshot") for name in ("cells", "features")]
ENABLED_TABLES = ["shop:orders", "clone", "merged", "tracked"]
SCAN_LINE = re.compile(r"^ (\S+) +column=(\S+), timestamp=(\d+), (?:value=(.*)|type=(\w+))$", re.MULTILINE)


class HBaseRoot:
    def __init__(self, binary: Path, folder: Path) -> None:
        subprocess.run(["tar", "--no-same-owner", "-C", folder, "-xzf", FIXTURE], check=True)
        self.binary = binary
        self.path = folder / "hbase"
        self._printed = (folder / "everything.txt").read_text()

    def raw_cells(self, table: str) -> list[str]:
        section = self._printed.partition(f"\n'{table}', ")[2].partition("\n'")[0]
        cells = re.findall("^raw (.*)$", section, re.MULTILINE)
        assert cells
        return cells

    def regions(self, table: str) -> list[str]:
        return sorted(re.findall(f"ENCODED => (\\w+), NAME => '{table},", self._printed))

    def largest(self, pattern: str) -> Path:
        return max((path for path in self.path.glob(pattern) if path.is_file()), key=lambda path: path.stat().st_size)

    def run(self, *words: str | Path, launcher: Sequence[str] = ()) -> "subprocess.CompletedProcess[str]":
        command = [*launcher, self.binary, *words]
        return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)

    def succeed(self, *words: str | Path) -> str:
        result = self.run(*words)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refuse(self, *words: str | Path) -> str:
        result = self.run(*words)
        assert result.returncode == 1, result.stdout + result.stderr
        return result.stderr


def raw_cells(server: Server, table: str) -> list[str]:
    """As HBaseRoot has them."""
    shown = server.shell(f"scan '{table}', RAW => true, VERSIONS => 100", "-Dhbase.shell.timestamp.format.epoch=true")
    return [
        f"{row}/{column}@{stamp}{f' {marker}' if marker else f'={value}'}"
        for row, column, stamp, value, marker in SCAN_LINE.findall(shown)
    ]


def contents(folder: Path) -> dict[Path, tuple[int, int, bytes]]:
    return {
        path: (path.stat().st_mode, path.stat().st_mtime_ns, path.read_bytes() if path.is_file() else b"")
        for path in [folder, *folder.rglob("*")]
    }


def flip_a_bit(file: Path, offset: int) -> None:
    data = bytearray(file.read_bytes())
    data[offset] ^= 1
    file.write_bytes(data)


def dying_at(file_bytes: int) -> list[str]:
    """A launcher under which the kernel kills a process as it writes a larger file."""
    return ["prlimit", f"--fsize={file_bytes}", "--core=0"]
