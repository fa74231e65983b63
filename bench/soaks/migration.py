"""Fills real HBase, migrates it, and takes snapshots both ways; on a local disk, and on HDFS."""

import difflib
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PEER, ROOT, BenchError, ports, report
from harness.cluster import SMALL_JVM, Site, defines
from harness.java import compile_java
from harness.node import running
from harness.servers import serve_hdfs

from soaks.access import CONTROLLER
from soaks.differential import NO_SYNC, QUICK_TABLES
from soaks.options import Options

SOURCES = [
    *sorted((ROOT / "tests/migration").rglob("*.java")),
    *(ROOT / f"tests/java/kasatka/support/{name}.java" for name in ("Await", "Cells")),
]
CLASSES = ROOT / "build/migration"
ROWS = 5000
AUTHORIZATION = "hbase.security.authorization=true"
HBASE_SETTINGS = [
    NO_SYNC,
    *QUICK_TABLES,
    AUTHORIZATION,
    *(f"hbase.coprocessor.{role}.classes={CONTROLLER}" for role in ("master", "regionserver", "region")),
]
SKIPS = [f"--skip-{kind}=refused-{name}" for kind in ("table", "snapshot") for name in ("cells", "features")]


def disk_bytes(_options: Options) -> int:
    return 1_000_000_000


def run(options: Options, folder: Path) -> str:
    compile_java(CLASSES, SOURCES)
    cells = Trip(options, folder / "local", f"file://{folder}/local").run()
    with serve_hdfs(folder / "hdfs") as hdfs:
        Trip(options, folder / "on-hdfs", hdfs.url).run()
    return f"All {cells:,} cells of the raw scans are the same, on a local disk and on HDFS. So are the snapshots'."


def execute(command: Sequence[str | Path], environment: Sequence[str] = (), script: str = "", status: int = 0) -> str:
    """Returns its stdout, and its stderr too if it is meant to fail."""
    result = subprocess.run(["env", *environment, *command], input=script, capture_output=True, text=True)
    if result.returncode != status:
        words = " ".join(map(str, command))
        raise BenchError(f"{words} exited with {result.returncode}\n{result.stdout[-2000:]}{result.stderr[-4000:]}")
    return result.stdout + (result.stderr if status else "")


def expect_same(what: str, expected: str, actual: str) -> None:
    if actual != expected or not expected:
        difference = list(difflib.unified_diff(expected.splitlines(), actual.splitlines(), lineterm="", n=1))
        raise BenchError("\n    ".join([f"{what} is empty, or differs", *difference[:30]]))
    report.progress(f"{what}: the same {expected.count(chr(10)):,} lines")


def expect_named(text: str, *causes: str) -> None:
    if missing := [cause for cause in causes if cause not in text]:
        raise BenchError(f"the refusal does not name {missing}:\n{text}")


@dataclass(frozen=True)
class Client:
    """Of the server at this offset."""

    binary: Path
    port_offset: int

    def java(self, *words: str) -> str:
        settings = [f"PEER_OFFSET={self.port_offset}", f"PEER_CLASSPATH={CLASSES}", f"PEER_JAVA_OPTS={SMALL_JVM}"]
        return execute([PEER, "java", *words], settings)

    def step(self, *words: str) -> str:
        return self.java("kasatka.migration.Main", *words)

    def shell(self, script: str, status: int = 0) -> str:
        return execute([self.binary, "shell", "-n", f"--port-offset={self.port_offset}"], script=script, status=status)

    def clone(self, snapshot: str) -> str:
        """Returns the clone's cells."""
        self.shell(f"clone_snapshot '{snapshot}', 'of-{snapshot}'")
        return self.step("cells", f"of-{snapshot}")


class Trip:
    """There and back, with both root directories under one URL."""

    def __init__(self, options: Options, folder: Path, url: str) -> None:
        self.binary = options.binary
        self.folder = folder
        self.url = url
        self.theirs, self.ours = f"{url}/hbase", f"{url}/kasatka"
        self.offline = Client(self.binary, 0)

    def run(self) -> int:
        with self.hbase() as hbase:
            hbase.step("fill", str(ROWS), f"{self.url}/to-load")
            expect_named(self.migrate(self.ours, status=1), "HBase is running", "MOB", "coprocessors", "replicas")
            expected = hbase.step("everything")
        files = self.offline.step("files", self.theirs)
        expect_named(self.migrate(self.ours, status=1), "MOB", "coprocessors", "replicas", "permissions on cells")
        report.progress(self.migrate(self.ours, *SKIPS).strip())
        with self.kasatka(self.ours) as kasatka:
            expect_same("the migrated data", expected, kasatka.step("everything"))
            kasatka.shell("alter 'clone', COMPACTION_ENABLED => 'true'; major_compact 'clone'; truncate 'tracked'")
            expect_same("the source", files, self.offline.step("files", self.theirs))
            if self.url.startswith("hdfs"):
                self.migrate_to_local_disk(expected)
            with self.hbase() as hbase:
                self.go_back(kasatka, hbase)
                self.come_again(hbase, kasatka)
                hbase.step("tangle")
            execute([self.binary, "check", f"--port-offset={kasatka.port_offset}"])
        expect_named(self.migrate(f"{self.url}/never", status=1), "merged has no region from ''", "overlaps another")
        with self.hbase() as hbase:
            hbase.step("half-make")
        expect_named(self.migrate(f"{self.url}/never", status=1), "CreateTableProcedure", "LZO")
        return expected.count("\nraw ")

    def migrate_to_local_disk(self, expected: str) -> None:
        self.migrate(str(self.folder / "copy"), *SKIPS)
        with self.kasatka(f"file://{self.folder}/copy") as kasatka:
            expect_same("the data that left HDFS", expected, kasatka.step("everything"))

    def go_back(self, kasatka: Client, hbase: Client) -> None:
        """With HBase's files, our own, and halves of both."""
        kasatka.shell(
            "put 'shop:orders', 'row000001', 'a:q', 'new'; put 'shop:orders', 'zzz', 'b:q', 'new'\n"
            "deleteall 'shop:orders', 'row000003'; split 'shop:orders', 'row000002'\n"
            "%w[exported copied backed-up].each { |name| snapshot 'shop:orders', name }"
        )
        cells = kasatka.step("cells", "shop:orders")
        seen = "".join(line for line in cells.splitlines(keepends=True) if line.startswith("seen"))
        read = self.offline.step("input-format", self.ours, "exported", f"{self.url}/restored")
        expect_same("what TableSnapshotInputFormat read", seen, read)
        self.export("exported", self.ours, self.theirs)
        hbase.shell("disable 'shop:orders'; restore_snapshot 'exported'; enable 'shop:orders'")
        expect_same("the table restored in HBase", cells, hbase.step("cells", "shop:orders"))
        self.copy("copied", self.ours, self.theirs)
        expect_same("the copy cloned in HBase", cells, hbase.clone("copied"))
        self.copy("backed-up", self.ours, f"{self.url}/backup")
        self.export("backed-up", f"{self.url}/backup", self.theirs)
        expect_same("the backup cloned in HBase", cells, hbase.clone("backed-up"))

    def come_again(self, hbase: Client, kasatka: Client) -> None:
        """While both run."""
        hbase.shell(
            "put 'clone', 'row000001', 'a:q', 'newer'; snapshot 'clone', 'by-export'\n"
            "put 'merged', 'row000001', 'f:q', 'newer'; snapshot 'merged', 'by-copy'"
        )
        self.export("by-export", self.theirs, self.ours)
        expect_same("the export cloned here", hbase.step("cells", "clone"), kasatka.clone("by-export"))
        self.copy("by-copy", self.theirs, self.ours)
        expect_same("the copy cloned here", hbase.step("cells", "merged"), kasatka.clone("by-copy"))
        self.export("refused-cells", self.theirs, self.ours)
        expect_named(kasatka.shell("clone_snapshot 'refused-cells', 'leak'", status=1), "permissions on cells")

    def migrate(self, target: str, *flags: str, status: int = 0) -> str:
        return execute([self.binary, "migrate", "--from", self.theirs, "--to", target, *flags], status=status)

    def copy(self, snapshot: str, source: str, target: str) -> None:
        execute([self.binary, "copy-snapshot", snapshot, "--from", source, "--to", target])

    def export(self, snapshot: str, source: str, target: str) -> None:
        self.offline.java(
            "org.apache.hadoop.hbase.snapshot.ExportSnapshot",
            *(f"-D{key}={self.folder}/jobs" for key in ("hadoop.tmp.dir", "mapreduce.jobtracker.staging.root.dir")),
            *("-snapshot", snapshot, "-copy-from", source, "-copy-to", target),
            *(["-no-checksum-verify"] if self.url.startswith("file") else []),
        )

    @contextmanager
    def hbase(self) -> Iterator[Client]:
        """Stops it as stop-hbase.sh does."""
        site = Site(self.folder / "hbase-server", ports.free_offset())
        node = site.hbase_alone(site.folder, [*HBASE_SETTINGS, f"hbase.rootdir={self.theirs}"])
        with running([node]):
            client = Client(self.binary, site.port_offset)
            yield client
            client.step("shutdown")
            node.await_exit()

    @contextmanager
    def kasatka(self, root: str) -> Iterator[Client]:
        offset = ports.free_offset()
        site = Site(self.folder / f"kasatka-{offset}", offset)
        flags = defines([AUTHORIZATION])
        if root.startswith("file://"):
            nodes = [site.kasatka_alone(self.binary, Path(root.removeprefix("file://")), flags)]
        else:
            roles = [site.kasatka(role, 1, self.binary, root, flags)[0] for role in ("master", "regionserver")]
            nodes = [site.zookeeper(), *roles]
        with running(nodes):
            yield Client(self.binary, offset)
