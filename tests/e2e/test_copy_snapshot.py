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


@pytest.mark.parametrize("is_cut_short", [False, True])
def test_a_backup_repairs_a_table(hbase_root: HBaseRoot, server: Server, tmp_path: Path, is_cut_short: bool) -> None:
    server.shell("create 't', 'f'; put 't', 'a', 'f:q', 1; snapshot 't', 'good'")
    cells = raw_cells(server, "t")
    hbase_root.succeed(*copy("good", server.data, tmp_path / "backup"))
    server.shell("delete_snapshot 'good'")
    server.stop()
    (file,) = server.data.glob("data/default/t/*/f/*")
    if is_cut_short:
        os.truncate(file, 100)
    else:
        flip_a_bit(file, 40)
    server.start()
    assert ": 1 repaired" in hbase_root.succeed(*copy("good", tmp_path / "backup", server.data))
    server.shell("clone_snapshot 'good', 'u'; disable 't'; enable 't'")
    assert raw_cells(server, "t") == raw_cells(server, "u") == cells != []
    server.shell("disable 't'; restore_snapshot 'good'; enable 't'")
    assert raw_cells(server, "t") == cells


def test_a_backup_inherits_no_damage(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    command = copy("of-gone", hbase_root.path, tmp_path / "backup")
    hbase_root.succeed(*command)
    original = hbase_root.largest("archive/data/default/gone/*/f/*")
    file = tmp_path / "backup" / original.relative_to(hbase_root.path)
    good = file.read_bytes()
    flip_a_bit(file, 100)
    assert "repaired" not in hbase_root.succeed(*command, "--no-verify")
    assert "1 repaired" in hbase_root.succeed(*command, "--dry-run")
    assert "1 repaired" in hbase_root.succeed(*command)
    assert file.read_bytes() == good

    flip_a_bit(original, 100)
    assert "repaired" not in hbase_root.succeed(*command)
    assert file.read_bytes() == good
    os.truncate(file, 100)
    assert str(original) in hbase_root.refuse(*command, "--no-verify")


def test_a_file_that_hbase_serves_is_not_replaced(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    hbase_root.succeed(*copy("after-split", hbase_root.path, tmp_path / "backup"))
    files = [
        hbase_root.path / file.relative_to(tmp_path / "backup/archive") for file in store_files(tmp_path / "backup")
    ]
    live = next(file for file in files if file.exists())
    flip_a_bit(live, 100)
    command = copy("after-split", tmp_path / "backup", hbase_root.path)
    assert f"{live} is damaged. Disable the table shop:orders" in hbase_root.refuse(*command)
    live.unlink()
    assert ": 1 copied" in hbase_root.succeed(*command)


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
    (source / ".hbase-snapshot/before-split/.snapshotinfo").unlink()
    assert "before-split/.snapshotinfo is missing" in hbase_root.refuse(*copy("before-split", source, target))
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
