"""The built server, under a wall clock that shifted_clock.cc sets back."""

import re
import signal
from pathlib import Path

from server import Server


def test_a_clock_that_steps_back_hides_no_write(unstarted: Server, tmp_path: Path) -> None:
    server, offset = unstarted, tmp_path / "offset"
    library = server.binary.parent / "tests/e2e/libshifted_clock.so"
    faked = ["env", f"LD_PRELOAD={library}", f"HOURS_BEHIND={offset}"]

    def write_and_read(hours_behind: int, script: str) -> list[str]:
        offset.write_bytes(bytes(hours_behind))
        return re.findall("value=(.*)", server.shell(script + "\nget 't', 'r'"))

    server.start(launcher=faked)
    assert write_and_read(0, "create 't', 'f'\nput 't', 'r', 'f:q', 'first'") == ["first"]
    assert write_and_read(1, "put 't', 'r', 'f:q', 'second'") == ["second"]
    assert write_and_read(2, "deleteall 't', 'r'") == []
    assert write_and_read(3, "put 't', 'r', 'f:q', 'third'") == ["third"]
    for hours_behind, how in [(4, signal.SIGKILL), (5, signal.SIGTERM)]:
        server.stop(how)
        offset.write_bytes(bytes(hours_behind))
        server.start(launcher=faked)
        assert write_and_read(hours_behind, f"put 't', 'r', 'f:q', '{hours_behind}'") == [str(hours_behind)]

    times = re.findall(r"^\S+ \S+", server.log(), re.MULTILINE)
    assert times[-1] < times[0], "the server's clock was not faked"
