"""Starts both servers for the test in tests/differential."""

from pathlib import Path

from harness import PEER, ROOT
from harness.java import compile_java
from harness.process import spawn
from harness.servers import serve

from soaks.options import Options

SOURCES = [
    *sorted((ROOT / "tests/differential").rglob("*.java")),
    *(ROOT / f"tests/java/kasatka/support/{name}.java" for name in ("Await", "Cells", "Workers")),
]
NO_SYNC = "hbase.wal.hsync=false"
# Each case makes and drops a table, and so does each try at shrinking one.
QUICK_TABLES = [
    "hbase.assignment.dispatch.wait.msec=1",
    "hbase.procedure.remote.dispatcher.delay.msec=1",
    "hbase.procedure.store.wal.use.hsync=false",
]


def disk_bytes(options: Options) -> int:
    return 500_000_000 + options.operations * 1000


def run(options: Options, folder: Path) -> str:
    classes = compile_java(ROOT / "build/differential", SOURCES)
    with (
        serve("hbase", options, folder / "hbase", [NO_SYNC, *QUICK_TABLES]) as hbase,
        serve("kasatka", options, folder / "kasatka", [NO_SYNC]) as kasatka,
    ):
        arguments = (hbase.port_offset, kasatka.port_offset, options.seed, options.operations, options.differences)
        command = [PEER, "java", "kasatka.differential.Main", *map(str, arguments)]
        environment = {"PEER_CLASSPATH": str(classes), "PEER_JAVA_OPTS": "-Xmx1g -XX:+UseSerialGC", "PEER_LOG": "OFF"}
        with spawn("the differential test", command, folder / "client.log", environment) as client:
            try:
                client.relay()
            finally:
                kasatka.process.check_alive()
    return f"The answers agree, from seed {options.seed}."
