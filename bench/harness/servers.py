"""Starts either server on loopback, alone or as a cluster."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PEER, ports
from harness.cluster import Site, defines, hbase_has_started, hbase_jvm
from harness.node import running
from harness.options import ServerOptions
from harness.process import Process, spawn

REGION_SERVERS = 3
GIGABYTES_PER_ROLE = 4  # Of memory or heap.
CLUSTER_SETTINGS = ["hbase.wal.hsync=true", "zookeeper.session.timeout=6000"]
CLUSTER_SUMMARY = (
    f"A master and {REGION_SERVERS} region servers with {GIGABYTES_PER_ROLE} GB each, on one HDFS, with "
    + " and ".join(f"`{setting}`" for setting in CLUSTER_SETTINGS)
)


@dataclass(frozen=True)
class Server:
    process: Process
    port_offset: int
    startup_seconds: float


@dataclass(frozen=True)
class Hdfs:
    process: Process
    url: str


@dataclass(frozen=True)
class Cluster:
    master: Process
    region_servers: dict[int, Process]  # By port.
    port_offset: int
    root: str


@contextmanager
def serve(name: str, options: ServerOptions, folder: Path, settings: Sequence[str]) -> Iterator[Server]:
    """Yields the server once it is ready. Settings are KEY=VALUE, and the folder may hold an earlier run's data."""
    folder.mkdir(exist_ok=True)
    data, log = str(folder / "root"), folder / "server.log"
    offset = ports.free_offset()
    if name == "kasatka":
        command = [str(options.binary), "serve", "--data", data, "--port-offset", str(offset)]
        command += defines(settings) + options.kasatka_args
        environment = {}
    else:
        command = [PEER, "hbase", data, *settings, *options.hbase_settings]
        environment = {"PEER_OFFSET": str(offset), "PEER_JAVA_OPTS": hbase_jvm(options.hbase_heap)}

    started = time.perf_counter()
    with spawn(name, command, log, environment) as process:
        if name == "kasatka":
            process.read_until(lambda line: line.startswith("ready"))
        else:
            process.wait_until("start", lambda: hbase_has_started(process))
        yield Server(process, offset, time.perf_counter() - started)


@contextmanager
def serve_hdfs(folder: Path) -> Iterator[Hdfs]:
    site = Site(folder, ports.free_offset())
    node = site.hdfs()
    with running([node]):
        yield Hdfs(node.process, site.hdfs_url)


@contextmanager
def serve_cluster(name: str, options: ServerOptions, folder: Path, hdfs: Hdfs) -> Iterator[Cluster]:
    """Yields a new cluster, with a ZooKeeper of its own, once it is ready."""
    site = Site(folder, ports.free_offset())
    root = f"{hdfs.url}/{name}"
    roles = [("master", 1), ("regionserver", REGION_SERVERS)]
    if name == "kasatka":
        arguments = [*defines(CLUSTER_SETTINGS), "--memory", f"{GIGABYTES_PER_ROLE}G", *options.kasatka_args]
        nodes = [node for role, count in roles for node in site.kasatka(role, count, options.binary, root, arguments)]
    else:
        wait_for_all = f"hbase.master.wait.on.regionservers.mintostart={REGION_SERVERS}"
        settings = [*CLUSTER_SETTINGS, wait_for_all, *options.hbase_settings]
        heap = f"{GIGABYTES_PER_ROLE}g"
        nodes = [node for role, count in roles for node in site.hbase(role, count, heap, root, settings)]
    with running([site.zookeeper()]), running(nodes):
        master, *region_servers = (node.process for node in nodes)
        by_port = dict(enumerate(region_servers, ports.REGION_SERVER + site.port_offset))
        yield Cluster(master, by_port, site.port_offset, root)
