"""The small commands: `kasatka hfile`, `kasatka check` and `kasatka settings`."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from server import TIMEOUT_SECONDS, Server

DOCS = Path(__file__).parents[2] / "docs"


def kasatka(server: Server, *arguments: str | Path, script: str = "") -> subprocess.CompletedProcess[str]:
    command = [server.binary, *arguments]
    return subprocess.run(command, input=script, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


@pytest.fixture
def hfile(unstarted: Server) -> Path:
    unstarted.start()
    script = """
        create 't', {NAME => 'f', COMPRESSION => 'ZSTD', DATA_BLOCK_ENCODING => 'FAST_DIFF', BLOOMFILTER => 'ROWCOL'}
        put 't', 'a', 'f:q', 'one', 5
        put 't', "b\\x1B", 'f:q', 'two', 6
        put 't', "b\\x1B", 'f:r', 'three', 7
    """
    done = kasatka(unstarted, "shell", "-n", "--port-offset", str(unstarted.port_offset), script=script)
    assert done.returncode == 0, done.stdout
    assert unstarted.stop() == 0
    (file,) = unstarted.data.glob("data/default/t/*/f/*")
    return file


def fields(output: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(\S.*?)  +(.*)$", output))


def test_hfile_prints_metadata_statistics_and_cells(unstarted: Server, hfile: Path) -> None:
    expected = {
        "Cells": "3",
        "Last row": r"b\x1B",
        "Compression": "ZSTD",
        "Block encoding": "FAST_DIFF",
        "Bloom filter": "ROWCOL",
    }
    assert fields(kasatka(unstarted, "hfile", hfile).stdout).items() >= expected.items()
    expected = {"Rows": "2", "Value bytes": "min 3, mean 3.7, max 5", "Largest row": r"b\x1B"}
    assert fields(kasatka(unstarted, "hfile", "--stats", hfile).stdout).items() >= expected.items()
    assert kasatka(unstarted, "hfile", "--cells", "--verify", hfile).stdout.splitlines() == [
        "K: a/f:q/5/Put/vlen=3/seqid=1 V: one",
        r"K: b\x1B/f:q/6/Put/vlen=3/seqid=2 V: two",
        r"K: b\x1B/f:r/7/Put/vlen=5/seqid=3 V: three",
        "Verified 3 cells",
    ]


def test_hfile_names_the_place_of_damage(unstarted: Server, hfile: Path) -> None:
    whole = hfile.read_bytes()
    for damaged, cause in [
        (whole[:40] + bytes([whole[40] ^ 1]) + whole[41:], "at offset 0: a block fails its checksum"),
        (whole[:-1], "cut short"),
        (b"", "cut short"),
    ]:
        hfile.write_bytes(damaged)
        done = kasatka(unstarted, "hfile", "--verify", hfile)
        assert done.returncode == 1
        assert str(hfile) in done.stderr
        assert cause in done.stderr


def test_a_client_is_told_of_the_file_that_keeps_a_region_shut(unstarted: Server, hfile: Path) -> None:
    hfile.write_bytes(hfile.read_bytes()[:1000])
    unstarted.start()
    done = kasatka(unstarted, "shell", "-n", "--port-offset", str(unstarted.port_offset), script="scan 't'")
    assert done.returncode == 1
    assert f"{hfile.name} ends at offset 1000" in done.stdout + done.stderr


def test_the_manual_of_settings_is_current(unstarted: Server) -> None:
    assert kasatka(unstarted, "settings").stdout == (DOCS / "configuration.md").read_text()


def test_a_mistyped_key_is_named_with_the_nearest_real_one(unstarted: Server) -> None:
    unstarted.start("-D", "hbase.wal.hsnyc=false", "-D", "hbase.cluster.distributed=false", "-D", "hbase.rpc.timeout=9")
    assert "hbase.wal.hsnyc is not a setting, and is ignored. Did you mean hbase.wal.hsync?" in unstarted.log()
    assert "no use for these settings: hbase.cluster.distributed\n" in unstarted.log()


def test_check_names_a_missing_file(unstarted: Server, hfile: Path) -> None:
    check = ["check", "--port-offset", str(unstarted.port_offset), "-D", "hbase.client.retries.number=0"]
    assert kasatka(unstarted, *check).returncode == 2

    unstarted.start()
    healthy = kasatka(unstarted, *check)
    assert (healthy.returncode, healthy.stdout) == (0, "tables: 1, regions: 1, files: 1, problems: 0\n")
    assert unstarted.stop() == 0

    hfile.unlink()
    unstarted.start()
    damaged = kasatka(unstarted, *check)
    assert damaged.returncode == 1
    assert re.search(f"is not served: .*{hfile.name}", damaged.stdout)


@pytest.mark.usefixtures("hfile")
def test_repair_rebuilds_a_lost_catalog_once_the_server_has_stopped(unstarted: Server) -> None:
    shell = ["shell", "-n", "--port-offset", str(unstarted.port_offset)]
    repair: list[str | Path] = ["check", "--repair", "--data", unstarted.data]
    unstarted.start()
    assert kasatka(unstarted, *shell, script="put 't', 'c', 'f:q', 'only in the log'").returncode == 0
    assert "is locked" in kasatka(unstarted, *repair).stderr
    unstarted.kill()
    shutil.rmtree(unstarted.data / "data/hbase")
    assert "kasatka check --repair" in unstarted.refusal()

    assert "found the table t with 1 regions" in kasatka(unstarted, *repair).stdout
    unstarted.start()
    scanned = kasatka(unstarted, *shell, script="scan 't'").stdout
    assert re.findall("value=(.*)", scanned) == ["one", "two", "three", "only in the log"]


def test_a_wrong_place_for_the_data_is_refused(unstarted: Server, tmp_path: Path) -> None:
    assert "not a URL" in kasatka(unstarted, "serve", "--data", f"{tmp_path}/hdfs://namenode/kasatka").stderr
    (tmp_path / "empty").mkdir()
    repaired = kasatka(unstarted, "check", "--repair", "--data", tmp_path / "empty")
    assert repaired.returncode == 2
    assert "neither a catalog nor tables" in repaired.stderr
