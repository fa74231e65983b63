"""What the benchmark, the soak and the local cluster share: options, servers, clients and reports."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEER = str(ROOT / "peer/peer")
BINARY = Path(os.environ.get("KASATKA_BINARY", ROOT / "build/release/kasatka"))


class BenchError(Exception):
    """Why a part has failed."""
