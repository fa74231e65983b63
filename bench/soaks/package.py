"""Builds the Debian packages, and runs tests/package on them."""

import os
import subprocess
from pathlib import Path

from harness import ROOT, BenchError
from harness.process import spawn

from soaks.options import Options


def disk_bytes(_options: Options) -> int:
    return 4 << 30


def run(_options: Options, folder: Path) -> str:
    if os.geteuid() != 0:
        raise BenchError("debootstrap and chroot need root; run `sudo make soak ONLY=package`")
    for step in (["scripts/install-packages", "package-test"], ["make", "--no-print-directory", "package"]):
        if subprocess.run(step, cwd=ROOT).returncode != 0:
            raise BenchError(f"{' '.join(step)} failed")
    command = ["/usr/bin/python3", "-m", "pytest", f"--basetemp={folder / 'files'}", str(ROOT / "tests/package")]
    with spawn("pytest", command, folder / "log", {}) as test:
        test.relay_and_terminate()
    return "The packages install and work in a minimal Debian root, under systemd, and as the Dockerfile runs them."
