"""Moves a table of real HBase by replication, as docs/migrating.md says, while it is written to and servers die."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PEER, BenchError, node, ports, report
from harness.cluster import SMALL_JVM, Site, defines
from harness.node import Node, running
from harness.process import PATIENCE_SECONDS, spawn
from harness.replication import Ask, compile_programs, program
from harness.servers import REGION_SERVERS, Server, serve, serve_hdfs

from soaks.differential import NO_SYNC, QUICK_TABLES
from soaks.options import Options

OPERATIONS_PER_STEP = 4000
# The source flushes and compacts on the way, and waits at most a second between its tries.
SOURCE_SETTINGS = [
    NO_SYNC,
    *QUICK_TABLES,
    "hbase.hregion.memstore.flush.size=2097152",
    "replication.source.sleepforretries=100",
    "replication.source.maxretriesmultiplier=10",
    "replication.source.socketTimeoutMultiplier=10",
]
SINK_ARGUMENTS = ["--memory", "512M", *defines(["hbase.hregion.memstore.flush.size=1048576"])]


@dataclass(frozen=True)
class Sink:
    name: str  # Also the table's, the snapshot's and the peer's.
    site: Site
    root: str
    victims: Sequence[Sequence[Node]]  # Each group is killed together.


def disk_bytes(_options: Options) -> int:
    return 3 * 10**9


def run(options: Options, folder: Path) -> str:
    compile_programs()
    with serve("hbase", options, folder / "hbase", SOURCE_SETTINGS) as hbase:
        lines = []
        for start_sink in (_alone, _cluster):
            with start_sink(options, folder) as sink:
                arguments = sink.name, str(ports.ZOOKEEPER + sink.site.port_offset)
                with program("Application", hbase.port_offset, sink.site.folder, *arguments) as ask:
                    lines.append(Move(options, hbase, sink, ask).run())
    return "\n".join(lines)


@contextmanager
def _alone(options: Options, folder: Path) -> Iterator[Sink]:
    site = Site(folder / "serve", ports.free_offset())
    data = site.folder / "data"
    server = site.kasatka_alone(options.binary, data, [*SINK_ARGUMENTS, *options.kasatka_args])
    with running([server]):
        yield Sink("serve", site, data.resolve().as_uri(), [[server], [server]])
        node.stop([server])


@contextmanager
def _cluster(options: Options, folder: Path) -> Iterator[Sink]:
    with serve_hdfs(folder / "cluster") as hdfs:
        site = Site(folder / "cluster", ports.free_offset())
        root, arguments = f"{hdfs.url}/kasatka", [*SINK_ARGUMENTS, *options.kasatka_args]
        masters = site.kasatka("master", 1, options.binary, root, arguments)
        servers = site.kasatka("regionserver", REGION_SERVERS, options.binary, root, arguments)
        with running([site.zookeeper()]), running([*masters, *servers]):
            yield Sink("cluster", site, root, [servers[:1], [*masters, *servers]])
            node.stop(masters)
            node.stop(servers)


@dataclass(frozen=True)
class Move:
    options: Options
    hbase: Server
    sink: Sink
    ask: Ask

    def run(self) -> str:
        self.ask("start")
        self._load_snapshot()
        self._let_it_write()
        if self._check().returncode != 1:
            raise BenchError("the check sees no difference while the peer is disabled")
        self.ask("enable-peer")
        for step, victims in enumerate(self.sink.victims):
            self._let_it_write()
            self._in_kasatka(f"split '{self.sink.name}', '0{step + 1}000'")
            self.ask(f"split {step}7000")
            self._let_it_write()
            self._note(f"killing {', '.join(victim.name for victim in victims)}")
            node.kill(victims)
            self._let_it_write()
            node.start(victims)
            self._expect_same("--until", str(time.time_ns() // 10**6))
        return self._switch()

    def _load_snapshot(self) -> None:
        name = self.sink.name
        self._note("adding the peer")
        peer = f"CLUSTER_KEY => '{self.sink.site.quorum}:/hbase', STATE => 'DISABLED', TABLE_CFS => {{'{name}' => []}}"
        # The first time makes the table on the peer, and the second compares the two descriptors.
        script = self.sink.site.folder / "peer.rb"
        script.write_text(f"add_peer '{name}', {peer}\n" + f"enable_table_replication '{name}'\n" * 2 + "exit\n")
        self._in_hbase("shell", "-n", str(script))
        self._let_it_write()
        self._note("copying a snapshot")
        self.ask("snapshot")
        source = (self.sink.site.folder.parent / "hbase/root/hbase").resolve().as_uri()
        export = ["-snapshot", name, "-copy-from", source, "-copy-to", self.sink.root, "-no-checksum-verify"]
        scratch = f"-Dhadoop.tmp.dir={self.sink.site.folder}/hadoop"
        self._in_hbase("java", "org.apache.hadoop.hbase.snapshot.ExportSnapshot", scratch, *export)
        self._in_kasatka(
            f"disable '{name}'; restore_snapshot '{name}'\n"
            f"alter '{name}', CONFIGURATION => {{'hbase.hregion.majorcompaction' => 0}}; enable '{name}'"
        )

    def _switch(self) -> str:
        (increments,) = self.ask("stop")
        self._expect_same()

        def digests_agree() -> bool:  # The last cells with a TTL may expire between the two scans.
            digests = self.ask("digest")
            return digests[:2] == digests[2:] == [digests[0], increments]

        self.hbase.process.wait_until(
            "give Java's client the same cells as Kasatka, and every increment", digests_agree
        )
        self.ask("remove-peer")
        name = self.sink.name
        self._in_kasatka(
            f"alter '{name}', METHOD => 'table_conf_unset', NAME => 'hbase.hregion.majorcompaction'\n"
            f"major_compact '{name}'"
        )
        self.hbase.process.wait_until(
            "see Kasatka end its compaction", lambda: "NONE" in self._in_kasatka(f"compaction_state '{name}'")
        )
        summary = self._expect_same()
        return f"- `{name}`, after {self.ask('operations')[0]:,} writes and two kills: {summary}"

    def _let_it_write(self) -> None:
        goal = self.ask("operations")[0] + OPERATIONS_PER_STEP
        self.hbase.process.wait_until("take writes", lambda: self.ask("operations")[0] >= goal)

    def _check(self, *options: str) -> "subprocess.CompletedProcess[str]":
        against = f"{ports.LOOPBACK}:{ports.ZOOKEEPER + self.hbase.port_offset}:/hbase"
        return self._kasatka("check", self.sink.name, "--against", against, "--show", "10", *options)

    def _expect_same(self, *options: str) -> str:
        check = self._check("--recheck", str(PATIENCE_SECONDS), *options)
        if check.returncode != 0:
            raise BenchError(f"{self.sink.name} differs from HBase:\n{check.stdout}{check.stderr}")
        self._note(check.stdout.strip())
        return check.stdout.strip()

    def _in_kasatka(self, script: str) -> str:
        shell = self._kasatka("shell", "-n", script=script)
        if shell.returncode != 0:
            raise BenchError(f"{script} has failed:\n{shell.stdout}{shell.stderr}")
        return shell.stdout

    def _kasatka(self, *arguments: str, script: str = "") -> "subprocess.CompletedProcess[str]":
        command = [str(self.options.binary), *arguments, "--port-offset", str(self.sink.site.port_offset)]
        return subprocess.run(command, input=script, capture_output=True, text=True)

    def _in_hbase(self, *arguments: str) -> None:
        environment = {"PEER_OFFSET": str(self.hbase.port_offset), "PEER_JAVA_OPTS": SMALL_JVM}
        with spawn(arguments[0], [PEER, *arguments], self.sink.site.folder / "tool.log", environment) as tool:
            tool.relay()

    def _note(self, text: str) -> None:
        report.progress(f"{self.sink.name}: {text}")
