"""`serve --throwaway`, and the recipes in examples/throwaway."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from harness import BINARY, ROOT, python_clients
from harness.java import compile_java
from server import LOOPBACK, REST_PORT, TIMEOUT_SECONDS, Server, free_port_offset, wait_until

RECIPES = ROOT / "examples/throwaway"
Start = Callable[..., "subprocess.Popen[str]"]


@pytest.fixture
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Where the servers make their folders."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("PATH", str(BINARY.resolve().parent), prepend=os.pathsep)
    return folder


@pytest.fixture
def start(scratch: Path) -> Iterator[Start]:
    with ExitStack() as stack:

        def launch(*options: str, launcher: tuple[str, ...] = ()) -> "subprocess.Popen[str]":
            command = [*launcher, "kasatka", "serve", "--throwaway", *options]
            server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(server.kill)
            return server

        yield launch


def ports_of(server: "subprocess.Popen[str]") -> list[int]:
    assert server.stdout
    return [int(port) for port in re.findall(r"\d{4,}", server.stdout.readline())]


def shell(discovery_port: int, script: str) -> str:
    command = ["kasatka", "shell", "-n", "-D", f"hbase.zookeeper.quorum=localhost:{discovery_port}"]
    return subprocess.check_output(command, input=script, text=True, timeout=TIMEOUT_SECONDS)


def test_many_start_at_once_and_leave_nothing(start: Start, scratch: Path) -> None:
    servers = [start() for _ in range(12)]
    ports = [ports_of(server) for server in servers]
    assert len({port for own in ports for port in own}) == 12 * 6
    for own in ports:
        shell(own[0], "create 't', 'f'")  # A second would fail.
    assert len(list(scratch.iterdir())) == 12
    for server in servers:
        server.terminate()
    assert [server.wait(TIMEOUT_SECONDS) for server in servers] == [0] * 12
    assert list(scratch.iterdir()) == []


def test_it_ends_with_a_parent_that_is_killed(start: Start, scratch: Path) -> None:
    parent = start(launcher=("sh", "-c", '"$@"; exit', "sh"))
    port = ports_of(parent)[0]
    parent.kill()
    wait_until(lambda: not any(scratch.iterdir()))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((LOOPBACK, port))


def test_it_refuses_to_start_as_an_orphan(scratch: Path) -> None:
    script = "(while [ -e /proc/$$ ]; do sleep 0.01; done; exec kasatka serve --throwaway) &"
    with subprocess.Popen(["sh", "-c", script], stderr=subprocess.PIPE, text=True, start_new_session=True) as parent:
        parent.wait(TIMEOUT_SECONDS)
        try:
            assert "has ended already" in parent.communicate(timeout=TIMEOUT_SECONDS)[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGQUIT])
def test_a_terminals_signals_leave_nothing(start: Start, scratch: Path, how: signal.Signals) -> None:
    server = start(launcher=("env", "--default-signal", "setsid"))
    assert ports_of(server)
    server.send_signal(how)
    assert server.wait(TIMEOUT_SECONDS) == 0
    assert list(scratch.iterdir()) == []


def test_it_outlasts_the_thread_that_started_it(start: Start) -> None:
    with ThreadPoolExecutor(1) as thread:
        ports = thread.submit(lambda: ports_of(start())).result()
    shell(ports[0], "create 't', 'f'")
    assert "=> true" in shell(ports[0], "exists 't'")


def test_a_port_that_is_set_is_kept(start: Start) -> None:
    port = REST_PORT + free_port_offset()
    assert port in ports_of(start("-D", f"hbase.rest.port={port}"))


def test_a_failed_start_leaves_nothing(start: Start, scratch: Path) -> None:
    assert start("--memory", "plenty").wait(TIMEOUT_SECONDS) == 1
    assert list(scratch.iterdir()) == []


def test_it_takes_no_folder_of_the_users(unstarted: Server) -> None:
    assert "leave out --data" in unstarted.refusal("--throwaway")


def test_the_recipe_for_pytest(scratch: Path, tmp_path: Path) -> None:
    python_clients.install()
    project = shutil.copytree(RECIPES, tmp_path / "project")
    clients = os.pathsep.join(folder for folder in sys.path if "kasatka-python" in folder)
    command = [sys.executable, "-m", "pytest"]
    assert "1 passed" in subprocess.check_output(
        command, cwd=project, env=os.environ | {"PYTHONPATH": clients}, text=True
    )
    assert list(scratch.iterdir()) == []


def test_the_recipe_for_junit(scratch: Path) -> None:
    classes = compile_java(ROOT / "build/throwaway-classes", sorted(RECIPES.glob("*.java")))
    command: list[str | Path] = [ROOT / "tests/java/junit", classes, "org.junit.runner.JUnitCore", "SightingsTest"]
    assert "OK (1 test)" in subprocess.check_output(command, text=True)
    wait_until(lambda: not any(scratch.glob("kasatka-*")))
