"""Starting, refusing to start, and stopping."""

import contextlib
import os
import signal
import socket
from pathlib import Path

import pytest
from server import (
    DISCOVERY_PORT,
    LOOPBACK,
    MASTER_PORT,
    PORTS,
    REGION_SERVER_PORT,
    TIMEOUT_SECONDS,
    Server,
    free_port_offset,
)


def contents(folder: Path) -> dict[Path, bytes | None]:
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_signal_stops_it_cleanly_and_it_starts_again(server: Server, how: signal.Signals) -> None:
    with server.connect(DISCOVERY_PORT), server.connect(MASTER_PORT):
        assert server.stop(how) == 0
    server.start()


@pytest.mark.parametrize("default_port", [DISCOVERY_PORT, MASTER_PORT, REGION_SERVER_PORT])
def test_port_in_use(unstarted: Server, default_port: int) -> None:
    port = unstarted.port(default_port)
    with socket.create_server((LOOPBACK, port)):
        error = unstarted.refusal()
    assert str(port) in error
    assert "in use" in error
    unstarted.start()


@pytest.mark.parametrize("prefix", ["", "@"])
def test_systemd_is_told_when_it_is_ready(unstarted: Server, tmp_path: Path, prefix: str) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(prefix.replace("@", "\0") + str(tmp_path / "n"))
        systemd.settimeout(TIMEOUT_SECONDS)
        unstarted.start(launcher=["env", f"NOTIFY_SOCKET={prefix}{tmp_path / 'n'}"])
        assert systemd.recv(1000).startswith(b"READY=1\nSTATUS=ZooKeeper quorum localhost:")


def test_locked_data_directory(server: Server) -> None:
    server.port_offset = free_port_offset()
    assert f"{server.data} is locked" in server.refusal()
    assert server.stop() == 0


def test_unwritable_data_directory(unstarted: Server) -> None:
    unstarted.data.mkdir(mode=0o555)
    obey_permissions = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    error = unstarted.refusal(launcher=obey_permissions if os.geteuid() == 0 else [])
    assert f"{unstarted.data}: Permission denied" in error


def test_data_directory_is_a_file(unstarted: Server) -> None:
    unstarted.data.touch()
    assert f"{unstarted.data}: Not a directory" in unstarted.refusal()


def test_foreign_folder_is_left_alone(unstarted: Server) -> None:
    unstarted.data.mkdir()
    (unstarted.data / "notes.txt").write_text("mine")
    before = contents(unstarted.data)
    error = unstarted.refusal()
    assert str(unstarted.data) in error
    assert "empty" in error
    assert contents(unstarted.data) == before


def test_newer_data_directory_is_left_alone(server: Server) -> None:
    assert server.stop() == 0
    version = server.data / "kasatka.version"
    assert version.read_text() == "2\n"
    version.write_text("3\n")
    before = contents(server.data)
    assert "newer" in server.refusal()
    assert contents(server.data) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-D", "hbase.wal.hsync"], "key=value"),
        (["-D", "hbase.wal.hsync=perhaps"], "hbase.wal.hsync is 'perhaps'"),
        (["-D", "hbase.security.authentication=kerberos"], "Kerberos needs hbase.regionserver.kerberos.principal"),
        (["--memory", "plenty"], "--memory"),
        (["--no-such-option"], "--no-such-option"),
    ],
)
def test_bad_option(unstarted: Server, options: list[str], cause: str) -> None:
    assert cause in unstarted.refusal(*options)
    assert not unstarted.data.exists()


def test_conf_file_is_checked_and_an_option_overrides_it(unstarted: Server, tmp_path: Path) -> None:
    conf = tmp_path / "hbase-site.xml"
    assert str(conf) in unstarted.refusal("--conf", conf)
    assert "is a directory" in unstarted.refusal("--conf", tmp_path)
    conf.write_text("<configuration>\n<property>\n</configuration>")
    assert f"{conf}, line 3: not well-formed" in unstarted.refusal("--conf", conf)
    conf.write_text("<configuration>\n<property><name>hbase.wal.hsync</name><vaule/></property></configuration>")
    assert "line 2: a <property> has no part <vaule>" in unstarted.refusal("--conf", conf)
    conf.write_text(
        '<configuration><property name="hbase.wal.hsync"><value> per<!---->haps </value></property></configuration>'
    )
    assert "hbase.wal.hsync is 'perhaps'" in unstarted.refusal("--conf", conf)
    conf.write_text('<configuration><property name="hbase.wal.hsync" value="perhaps"/></configuration>')
    assert "hbase.wal.hsync is 'perhaps'" in unstarted.refusal("--conf", conf)
    unstarted.start("-D", "hbase.wal.hsync=true", "--conf", conf)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--dat", "x"], "--dat"),
        (["--advertise", "fd00::2"], "brackets"),
        (["--advertise", "db:0"], "HOST:PORT"),
        (["--memory", "900T"], "at most"),
        (["--memory", "32M"], "at least 64"),
        (["-D", "hbase.regionserver.region.split.policy=Nope"], "split policy Nope"),
        (
            ["-D", "hfile.block.cache.size=0.9", "-D", "hbase.regionserver.global.memstore.size=0.4"],
            "add up to more than 1",
        ),
        (["-D", "hbase.rpc.protection=privacy"], "hbase.rpc.protection"),
        (["-D", "hbase.thrift.security.qop=auth"], "hbase.thrift.security.qop"),
        (["-D", "hbase.rest.authentication.type=kerberos"], "hbase.rest.authentication.type"),
        (["-D", "hbase.coprocessor.region.classes=org.example.Audit"], "org.example.Audit"),
    ],
)
def test_what_cannot_be_honoured_is_named(unstarted: Server, options: list[str], named: str) -> None:
    assert named in unstarted.refusal(*options)


def test_idle_heap_takes_no_huge_pages(server: Server) -> None:
    assert server.memory("RssAnon") < 10 * 2**20


def test_open_address_needs_insecure(unstarted: Server) -> None:
    # With its ports taken, a server that tried to bind would complain of that instead, and could expose nothing.
    with contextlib.ExitStack() as taken:
        for port in PORTS:
            taken.enter_context(socket.create_server((LOOPBACK, unstarted.port(port))))
        error = unstarted.refusal("--bind", "0.0.0.0")
    assert "--insecure" in error
    assert "in use" not in error
