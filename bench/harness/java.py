"""Compiles programs that use HBase's client."""

import subprocess
from pathlib import Path

from harness import PEER, ROOT, BenchError


def compile_java(classes: Path, sources: list[Path]) -> Path:
    """Returns the folder of classes. On first use this fetches HBase's jars, so call it before timing HBase."""
    try:
        classpath = subprocess.check_output([PEER, "classpath"], text=True).strip()
        subprocess.check_call([ROOT / "tests/java/compile", classes, classpath, *sources])
    except subprocess.CalledProcessError as error:
        raise BenchError(f"cannot compile {sources[0].parent}: {error.cmd[0]} failed") from error
    return classes
