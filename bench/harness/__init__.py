"""What every part of the benchmark and of the soak shares: options, servers, clients and reports."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """Why a part has failed."""
