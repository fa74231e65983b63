"""`kasatka migrate`, on a root directory that real HBase left."""

import hashlib
import os
import re
import shutil
import signal
from collections.abc import Callable
from pathlib import Path

import pytest
from hbase_root import ENABLED_TABLES, SKIPS, HBaseRoot, contents, dying_at, flip_a_bit, raw_cells
from server import Server, wait_until


def migrate(source: HBaseRoot, target: Path, *flags: str) -> list[str | Path]:
    return ["migrate", "--from", source.path, "--to", target, *SKIPS, *flags]


def assert_serves_the_same(server: Server, source: HBaseRoot) -> None:
    for table in ENABLED_TABLES:
        assert raw_cells(server, table) == source.raw_cells(table), table
    assert "problems: 0" in source.succeed("check", f"--port-offset={server.port_offset}")


def add_stray_region(source: HBaseRoot, made_at: int) -> str:
    """A folder with cells, for all the rows of `tracked`, that hbase:meta does not know. Returns its name."""
    name = hashlib.md5(f"tracked,,{made_at}".encode()).hexdigest()
    folder = source.path / "data/default/tracked" / name
    shutil.copytree(source.largest("archive/data/default/gone/*/f/*").parent, folder / "f")
    varint = bytes(made_at >> shift & 0x7F | 0x80 for shift in range(0, 49, 7)) + b"\0"
    info = b"\x08" + varint + b"\x12\x12\n\x07default\x12\x07tracked"
    (folder / ".regioninfo").write_bytes(b"PBUF" + bytes([len(info)]) + info)
    return name


def test_everything_arrives(hbase_root: HBaseRoot, unstarted: Server) -> None:
    said = hbase_root.succeed(*migrate(hbase_root, unstarted.data))
    assert "migrated 5 tables, 9 regions and 4 snapshots" in said
    assert re.findall(r"table (\S+) has timestamps in the future", said) == ["shop:orders"]
    assert "stays behind" not in said
    unstarted.start("-D", "hbase.security.authorization=true")
    assert_serves_the_same(unstarted, hbase_root)
    for table in ENABLED_TABLES:
        folder = unstarted.data / "data" / (table.replace(":", "/") if ":" in table else f"default/{table}")
        assert sorted(path.name for path in folder.glob("[!.]*")) == hbase_root.regions(table)

    assert "default hbase shop vacant 4 row(s)" in " ".join(unstarted.shell("list_namespace").split())
    assert "team => 'sales'" in unstarted.shell("describe_namespace 'shop'")
    grants = unstarted.shell("user_permission; user_permission '@shop'; user_permission 'shop:orders'")
    for grant in (r"ann .*ADMIN", r"@staff +shop,.*READ,CREATE", r"bob +shop,shop:orders,a,q.*READ,WRITE"):
        assert re.search(grant, grants), grants
    assert "true" in unstarted.shell("is_disabled 'restored.v-1'").split()
    unstarted.shell("enable 'restored.v-1'; clone_snapshot 'of-gone', 'back'")
    assert raw_cells(unstarted, "back") == raw_cells(unstarted, "restored.v-1") != []

    unstarted.shell("put 'shop:orders', 'late', 'a:q', 'newer'")
    assert "value=newer" in unstarted.shell("get 'shop:orders', 'late', 'a:q'")
    assert "value=newer" not in unstarted.shell("get 'shop:orders', 'late', TIMERANGE => [2**42, 2**43]")


def test_the_source_outlasts_all_that_becomes_of_its_links(hbase_root: HBaseRoot, unstarted: Server) -> None:
    before = contents(hbase_root.path)
    hbase_root.succeed(*migrate(hbase_root, unstarted.data))
    linked = [path for path in before if path.is_file() and path.stat().st_nlink == 2]
    assert linked
    unstarted.start()
    unstarted.shell("%w[after-split before-split of-gone restored].each { |name| delete_snapshot name }")
    unstarted.shell("drop 'restored.v-1'; truncate 'tracked'")
    for table in ("shop:orders", "clone", "merged"):
        unstarted.shell(f"alter '{table}', COMPACTION_ENABLED => 'true'; major_compact '{table}'")
    wait_until(lambda: all(path.stat().st_nlink == 1 for path in linked))
    assert contents(hbase_root.path) == before


def test_a_dry_run_writes_nothing_and_a_copy_links_nothing(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    forecast = hbase_root.succeed(*migrate(hbase_root, tmp_path / "new/data", "--dry-run", "--copy"))
    assert not (tmp_path / "new").exists()
    said = hbase_root.succeed(*migrate(hbase_root, tmp_path / "new/data", "--copy"))
    assert said == forecast.replace("would migrate", "migrated")
    original = hbase_root.largest("data/default/merged/*/f/*_SeqId_*")
    copy = tmp_path / "new/data" / original.relative_to(hbase_root.path)
    assert copy.read_bytes() == original.read_bytes()
    assert not copy.samefile(original)


def test_every_obstacle_is_listed_at_once(hbase_root: HBaseRoot, unstarted: Server) -> None:
    root = hbase_root.path
    (next(root.glob("WALs/*")) / "unreplayed").touch()
    live = root / "data/default/merged" / hbase_root.regions("merged")[0]
    (live / "recovered.edits/0000000000000009999").touch()
    (root / "data/hbase/meta/1588230740/info/recovered.hfiles").mkdir()
    (root / "data/hbase/meta/1588230740/info/recovered.hfiles/abc").touch()
    cut, flipped = hbase_root.largest("data/default/clone/*/a/*"), hbase_root.largest("data/default/clone/*/d/*")
    os.truncate(cut, cut.stat().st_size - 1)
    flip_a_bit(flipped, 100)
    lost = hbase_root.largest("archive/data/default/gone/*/f/*")
    lost.unlink()
    schema = hbase_root.largest("data/shop/orders/.tabledesc/*")
    schema.write_bytes(schema.read_bytes() + b"\x22\x00")
    listing = hbase_root.largest("data/default/tracked/*/f/.filelist/*")
    flip_a_bit(listing, 10)

    said = hbase_root.refuse("migrate", "--from", root, "--to", unstarted.data)
    named = ["1 unreplayed log", f"{live}/recovered.edits", "recovered.hfiles", "stop-hbase.sh", "--skip-table"]
    named += [
        "IS_MOB",
        "ConstraintProcessor",
        "REGION_REPLICATION",
        "permissions on cells",
        "snapshot refused-features",
    ]
    named += ["table refused-cells", "snapshot refused-cells"]
    named += [path.name for path in (cut, flipped, lost, schema, listing)]
    assert [words for words in named if words not in said] == [], said
    assert not unstarted.data.exists()


def test_only_what_hbase_would_read_is_taken(hbase_root: HBaseRoot, unstarted: Server) -> None:
    root = hbase_root.path
    stranger = hbase_root.largest("archive/data/default/gone/*/f/*")
    tracked = root / "data/default/tracked" / hbase_root.regions("tracked")[0]
    shutil.copy(stranger, tracked / "f")  # Not in its list.
    other = tracked.with_name(hbase_root.regions("tracked")[1])
    (other / "f/.filelist/f1.9999999999999").write_bytes(b"\0\0\0\x20torn")  # Which can have named nothing new.
    (tracked / "recovered.edits/0000000000000000003").touch()  # Long since flushed.
    (tracked.with_name("0" * 32) / "f").mkdir(parents=True)
    shutil.copy(stranger, tracked.with_name("0" * 32) / "f" / f"{stranger.name}.{tracked.name}")  # Of a failed split.
    older = add_stray_region(hbase_root, 1)
    said = hbase_root.succeed(*migrate(hbase_root, unstarted.data))
    assert f"data/default/tracked/{'0' * 32} stays behind" in said
    assert f"{older} stays behind" in said
    unstarted.start()
    assert_serves_the_same(unstarted, hbase_root)


@pytest.mark.parametrize(
    ("pattern", "spoil", "cause"),
    [
        ("data/default/tracked/*/f/.filelist/f2.*", lambda data: data[:-1], "cut short, and may have named"),
        ("data/shop/orders/*/a/*.*", lambda data: data[:-2], "is damaged"),
        ("data/shop/orders/*/a/*.*", lambda data: data.replace(b"row000030", b"row000031"), "is damaged"),
    ],
    ids=["list", "reference's half", "reference's row"],
)
def test_small_files_that_would_hide_cells(
    hbase_root: HBaseRoot, tmp_path: Path, pattern: str, spoil: Callable[[bytes], bytes], cause: str
) -> None:
    for file in hbase_root.path.glob(pattern):
        file.write_bytes(spoil(file.read_bytes()))
    assert cause in hbase_root.refuse(*migrate(hbase_root, tmp_path / "new"))


def test_a_compactions_inputs_that_linger_are_left(hbase_root: HBaseRoot, unstarted: Server) -> None:
    region = Path("data/default/restored.v-1") / hbase_root.regions("restored.v-1")[0]
    shutil.rmtree(hbase_root.path / region / "f")
    shutil.copytree(hbase_root.path / "archive" / region / "f", hbase_root.path / region / "f")
    output = hbase_root.largest(f"{region}/f/*")
    assert len(list(output.parent.glob("[!.]*"))) == 3
    hbase_root.succeed(*migrate(hbase_root, unstarted.data))
    assert os.listdir(unstarted.data / region / "f") == [output.name]


def test_regions_must_agree_with_meta(hbase_root: HBaseRoot, unstarted: Server) -> None:
    gone = hbase_root.regions("merged")[0]
    shutil.rmtree(hbase_root.path / "data/default/merged" / gone)
    assert f"{gone}. has no folder" in hbase_root.refuse(*migrate(hbase_root, unstarted.data))
    shutil.rmtree(hbase_root.path / "data/hbase/meta/1588230740/info")
    assert "table clone has no region" in hbase_root.refuse(*migrate(hbase_root, unstarted.data))


def test_a_region_that_meta_has_forgotten(hbase_root: HBaseRoot, unstarted: Server) -> None:
    newer = add_stray_region(hbase_root, 2**42)
    complaint = f"{newer} is no region in hbase:meta, but may hold later writes"
    assert complaint in hbase_root.refuse(*migrate(hbase_root, unstarted.data))
    (hbase_root.path / "data/default/tracked" / newer / ".regioninfo").unlink()
    assert complaint in hbase_root.refuse(*migrate(hbase_root, unstarted.data))


@pytest.mark.parametrize("table", ["hbase/meta", "hbase/acl", "default/clone"])
def test_a_region_that_was_open_when_its_logs_were_lost(hbase_root: HBaseRoot, tmp_path: Path, table: str) -> None:
    marker = next(hbase_root.path.glob(f"data/{table}/*/recovered.edits/*.seqid"))
    marker.rename(marker.with_name("1.seqid"))
    said = hbase_root.refuse(*migrate(hbase_root, tmp_path / "new"))
    assert "found 1 obstacle" in said
    assert f"{marker.parent} has no marker of a close" in said
    assert "--skip-table" not in said


def test_markers_do_not_stand_in_for_the_logs(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    shutil.rmtree(hbase_root.path / "WALs")
    assert "has no folder WALs" in hbase_root.refuse(*migrate(hbase_root, tmp_path / "new"))
    (hbase_root.path / "WALs").mkdir()
    hbase_root.succeed(*migrate(hbase_root, tmp_path / "new", "--dry-run"))


def test_a_setting_that_is_not_used_is_named(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    flags = ["--dry-run", "-Dhbase.waldir=/logs", "-Ddfs.replication=2", f"-Dhbase.wal.dir={hbase_root.path}"]
    said = hbase_root.run(*migrate(hbase_root, tmp_path / "new", *flags)).stderr
    assert re.findall(r"-D (\S+) is ignored", said) == ["hbase.waldir"]


def test_logs_that_are_elsewhere_must_be_named(hbase_root: HBaseRoot, unstarted: Server, tmp_path: Path) -> None:
    shutil.rmtree(hbase_root.path / "data/hbase/meta/1588230740/recovered.edits")
    logs = (hbase_root.path / "WALs").rename(tmp_path / "WALs")
    assert "-D hbase.wal.dir" in hbase_root.refuse(*migrate(hbase_root, unstarted.data))
    (next(logs.iterdir()) / "log").touch()
    assert "unreplayed" in hbase_root.refuse(*migrate(hbase_root, unstarted.data, f"-Dhbase.wal.dir=file://{tmp_path}"))


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("missing", "new", "there is no folder"),
        (".", "../elsewhere", "/hbase"),
        ("hbase/data", "new", "has no hbase.version"),
        ("hbase/hbase.id", "new", "Not a directory"),
        ("hbase", "hbase/", "one folder"),
        ("hbase", "hbase/new", "is inside"),
        ("hbase", "alias/new", "is inside"),
        ("hbase", ".", "is inside"),
        ("hbase", "full", "is not empty"),
        ("hbase", "everything.txt", "Not a directory"),
    ],
)
def test_wrong_folders(hbase_root: HBaseRoot, tmp_path: Path, source: str, target: str, cause: str) -> None:
    (tmp_path / "alias").symlink_to("hbase")
    (tmp_path / "full/photos").mkdir(parents=True)
    before = contents(tmp_path)
    assert cause in hbase_root.refuse("migrate", "--from", f"{tmp_path}/{source}", "--to", f"{tmp_path}/{target}")
    assert contents(tmp_path) == before


def test_wrong_words(hbase_root: HBaseRoot, tmp_path: Path) -> None:
    assert "--to are required" in hbase_root.refuse("migrate", "--from", hbase_root.path)
    assert "none of a path" in hbase_root.refuse("migrate", "--from", hbase_root.path, "--to", "s3a://bucket/data")
    assert "no table typo" in hbase_root.refuse(*migrate(hbase_root, tmp_path / "new", "--skip-table=typo"))
    assert "no snapshot typo" in hbase_root.refuse(*migrate(hbase_root, tmp_path / "new", "--skip-snapshot=typo"))


def test_a_server_points_to_migrate(hbase_root: HBaseRoot, unstarted: Server) -> None:
    before = contents(hbase_root.path)
    unstarted.data = hbase_root.path
    assert "kasatka migrate" in unstarted.refusal()
    assert contents(hbase_root.path) == before


def test_resuming_keeps_no_damage_and_with_copy_no_link(hbase_root: HBaseRoot, unstarted: Server) -> None:
    before = contents(hbase_root.path)
    command = migrate(hbase_root, unstarted.data)
    assert hbase_root.run(*command, launcher=dying_at(1000)).returncode == -signal.SIGXFSZ  # In the catalog.
    unfinished = (unstarted.data / "kasatka.migrating").read_text()
    assert any(path.stat().st_nlink == 2 for path in before if path.is_file())
    command += ["--copy", "--skip-snapshot=of-gone", "--skip-snapshot=restored", "--skip-table=restored.v-1"]
    assert re.search(r"(\d+) files, .*: \1 copied", hbase_root.succeed(*command))
    assert all(path.stat().st_nlink == 1 for path in before if path.is_file())

    (unstarted.data / "kasatka.migrating").write_text(unfinished)
    flip_a_bit(next(unstarted.data.glob("data/default/merged/*/f/*_SeqId_*")), 100)
    assert ": 1 repaired" in hbase_root.succeed(*command)
    unstarted.start()
    assert_serves_the_same(unstarted, hbase_root)
    assert contents(hbase_root.path) == before


def test_it_resumes_wherever_it_was_killed(hbase_root: HBaseRoot, unstarted: Server) -> None:
    command = migrate(hbase_root, unstarted.data, "--copy")
    marker = unstarted.data / "kasatka.migrating"
    assert hbase_root.run(*command, launcher=dying_at(8000)).returncode == -signal.SIGXFSZ  # In a store file.
    assert "has not finished" in unstarted.refusal()
    unfinished = marker.read_text()
    marker.write_text("1\nanother\n")
    assert "another HBase" in hbase_root.refuse(*command)
    marker.write_text(unfinished)

    hbase_root.succeed(*command)
    marker.write_text(unfinished)  # As if just before its last step.
    assert "has not finished" in unstarted.refusal()
    assert hbase_root.run(*command, launcher=dying_at(1000)).returncode == -signal.SIGXFSZ  # In the catalog.
    assert re.search(r"(\d+) files, .*: \1 already there", hbase_root.succeed(*command))
    assert "already Kasatka's" in hbase_root.refuse(*command)
    unstarted.start()
    assert_serves_the_same(unstarted, hbase_root)
