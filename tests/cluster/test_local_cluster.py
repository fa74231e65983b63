"""The script behind `make cluster`."""

import signal
import subprocess
from pathlib import Path

from harness import BINARY, ROOT, ports
from harness.node import Node, running

TIMEOUT_SECONDS = 60


def test_ctrl_c_stops_all_and_a_second_run_finds_the_data(tmp_path: Path) -> None:
    offset = ports.free_offset()
    command = [str(ROOT / "scripts/cluster"), str(tmp_path / "data"), "--port-offset", str(offset)]
    cluster = Node("cluster", tmp_path, command)

    def shell_as_directed(script: str) -> str:
        directed = (tmp_path / "cluster.log").read_text().splitlines()[-1].split()
        assert directed[:2] == [str(BINARY), "shell"]
        return subprocess.check_output([*directed, "-n"], input=script, text=True, timeout=TIMEOUT_SECONDS)

    with running([cluster]):
        shell_as_directed("create 't', 'f', SPLITS => ['m']\nput 't', 'r', 'f:q', 'kept'\n")
        rival = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        assert rival.returncode == 1
        assert "another cluster is running" in rival.stderr
        cluster.process.send_signal(signal.SIGINT)
        assert cluster.await_exit() == 0
    assert not ports.taken(offset)

    with running([cluster]):
        assert "value=kept" in shell_as_directed("get 't', 'r'\n")
