"""`kasatka copy-snapshot`, and snapshots that come from HBase."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from hbase_root import HBaseRoot, dying_at, flip_a_bit, raw_cells
from server import Server, wait_until


def copy(name: str, source: Path, target: Path, *flags: str) -> list[str | Path]:
    return ["copy-snapshot", name, "--from", source, "--to", target, *flags]


def store_files(root: Path) -> list[Path]:
    return list(root.glob("archive/data/*/*/*/*/*"))


def test_backup_and_restore_while_it_serves(hbase_root: HBaseRoot, server: Server, tmp_path: Path) -> None:
    backup = tmp_path / "backup"
    server.shell("create 't', 'f'; put 't', 'a', 'f:q', 1; put 't', 'z', 'f:q', 2; snapshot 't', 'monday'")
    server.shell("split 't', 'm'; put 't', 'b', 'f:q', 3; snapshot 't', 'tuesday'")
    cells = raw_cells(server, "t")
    assert "would copy" in hbase_root.succeed(*copy("monday", server.data, backup, "--dry-run"))
    assert not backup.exists()
    hbase_root.succeed(*copy("monday", server.data, backup))
    hbase_root.succeed(*copy("tuesday", server.data, backup))
    assert re.search(r"(\d+) files?, .*: \1 already there", hbase_root.succeed(*copy("tuesday", server.data, backup)))
    assert all(file.stat().st_nlink == 1 for file in store_files(backup))

    server.shell("delete_snapshot 'tuesday'; delete_snapshot 'monday'; truncate 't'; snapshot 't', 'monday'")
    wait_until(lambda: not store_files(server.data))
    assert "another snapshot named monday" in hbase_root.refuse(*copy("monday", backup, server.data))
    hbase_root.succeed(*copy("tuesday", backup, server.data))
    server.shell("disable 't'; restore_snapshot 'tuesday'; enable 't'")
    assert raw_cells(server, "t") == cells
    assert len(cells) == 3

    server.stop()
    server.data = backup
    server.start()
    server.shell("clone_snapshot 'tuesday', 'u'; delete_snapshot 'monday'")
    assert raw_cells(server, "u") == cells


def test_a_copy_that_was_killed_is_unseen_and_goes_on(hbase_root: HBaseRoot, server: Server) -> None:
    hbase_root.succeed(*copy("of-gone", hbase_root.path, server.data))
    command = copy("after-split", hbase_root.path, server.data)
    largest = hbase_root.largest("data/shop/orders/*/*/*").stat().st_size
    assert hbase_root.run(*command, launcher=dying_at(largest - 1)).returncode == -signal.SIGXFSZ
    assert "after-split" not in server.shell("list_snapshots")
    arrived = set(server.data.glob("archive/data/shop/*/*/*/*"))
    server.shell("delete_snapshot 'of-gone'")
    wait_until(lambda: not (server.data / "archive/data/default").exists())
    assert set(store_files(server.data)) == arrived  # The cleaner has run, and spared them.

    hbase_root.succeed(*command)
    server.shell("clone_snapshot 'after-split', 'orders'")
    expected = [cell for cell in hbase_root.raw_cells("shop:orders") if not cell.startswith("late/")]
    assert raw_cells(server, "orders") == expected


def test_refusals_write_nothing(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    source, target = hbase_root.path, tmp_path / "backup"
    assert "which has after-split, before-split" in hbase_root.refuse(*copy("typo", source, target))
    assert "illegal character" in hbase_root.refuse(*copy("a/../of-gone", source, target))
    assert "permissions on cells" in hbase_root.refuse(*copy("refused-cells", source, target, "--no-verify"))
    assert "MOB" in hbase_root.refuse(*copy("refused-features", source, target))
    flipped = hbase_root.largest("archive/data/default/gone/*/f/*")
    flip_a_bit(flipped, 100)
    assert flipped.name in hbase_root.refuse(*copy("of-gone", source, target))
    assert not target.exists()
    (target / "photos").mkdir(parents=True)
    assert "is not empty" in hbase_root.refuse(*copy("restored", source, target))


def test_cells_that_not_all_may_see_are_not_cloned(hbase_root: HBaseRoot, unstarted: Server) -> None:
    """They come in as with HBase's ExportSnapshot, which asks no one."""
    snapshot, table = ".hbase-snapshot/refused-cells", "data/default/refused-cells"
    shutil.copytree(hbase_root.path / snapshot, unstarted.data / snapshot)
    shutil.copytree(hbase_root.path / table, unstarted.data / "archive" / table)
    unstarted.start()
    for command in ("clone_snapshot 'refused-cells', 'leak'", "restore_snapshot 'refused-cells'"):
        script = f"begin\n{command}\nrescue => error\nputs error.message\nend"
        assert "permissions on cells" in unstarted.shell(script)
    assert "0 row(s)" in unstarted.shell("list")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_root_does_not_shut_a_server_out_of_its_archive(hbase_root: HBaseRoot, server: Server) -> None:
    os.chown(server.data / "data", 65534, 65534)
    assert "sudo -u '#65534'" in hbase_root.refuse(*copy("of-gone", hbase_root.path, server.data))
