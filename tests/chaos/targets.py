"""What the faults are inflicted on: `kasatka serve`, or a cluster on HDFS or on a shared disk."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness import BINARY, ports
from harness.cluster import Site, defines
from harness.node import Node
from network import Loopback

NAMES = ["serve", "cluster", "shared-disk"]
MASTERS = ["master-0", "master-1"]
REGION_SERVERS = ["regionserver-0", "regionserver-1", "regionserver-2"]
HOSTS = ["serve", "zookeeper", "hdfs", *MASTERS, *REGION_SERVERS]
SESSION_SECONDS = 2
MEMORY = "512M"
# Small, so that a fault often meets a flush, a compaction, a new log segment or the cleaner.
SETTINGS = [
    f"zookeeper.session.timeout={SESSION_SECONDS * 1000}",
    "hbase.hregion.memstore.flush.size=2M",
    "hbase.regionserver.hlog.blocksize=4M",
    "hbase.regionserver.maxlogs=8",
    "hbase.master.hfilecleaner.ttl=60000",
]


@dataclass(frozen=True)
class Target:
    base: dict[str, Node]  # ZooKeeper and HDFS, if it has them. Each node has the name of its host.
    roles: dict[str, Node]
    quorum: str
    masters: dict[str, str]  # Their names, by HOST:PORT.

    @property
    def is_cluster(self) -> bool:
        return bool(self.base)

    @property
    def nodes(self) -> dict[str, Node]:
        return self.base | self.roles


@dataclass(frozen=True)
class SpreadSite(Site):
    """Has each node on a host of its own."""

    network: Loopback

    @property
    def quorum(self) -> str:
        return self.endpoint("zookeeper", ports.ZOOKEEPER)

    @property
    def hdfs_url(self) -> str:
        return f"hdfs://{self.endpoint('hdfs', ports.NAMENODE)}"

    def endpoint(self, host: str, default_port: int) -> str:
        return f"{self.network.address(host)}:{default_port + self.port_offset}"

    def spread(self, nodes: list[Node]) -> dict[str, Node]:
        return {
            one.name: replace(one, command=[*self.network.enter(one.name), *one.command, *self._listening(one.name)])
            for one in nodes
        }

    def _listening(self, host: str) -> list[str]:
        address = self.network.address(host)
        if host == "zookeeper":
            return [f"clientPortAddress={address}"]
        if host == "hdfs":
            return [
                f"fs.defaultFS={self.hdfs_url}",
                f"dfs.datanode.hostname={address}",
                f"dfs.datanode.address={address}:0",
                f"dfs.datanode.ipc.address={address}:0",
                "dfs.namenode.datanode.registration.ip-hostname-check=false",
            ]
        return ["--bind", address, "--insecure"]


def make(name: str, folder: Path, network: Loopback) -> Target:
    site = SpreadSite(folder, ports.free_offset(), network)
    arguments = ["--memory", MEMORY, *defines(SETTINGS)]
    if name == "serve":
        command = [str(BINARY), "serve", "--data", str(folder / "root"), "--port-offset", str(site.port_offset)]
        roles = site.spread([Node("serve", folder, command + arguments)])
        masters = {site.endpoint("serve", ports.REGION_SERVER): "serve"}
        return Target({}, roles, site.endpoint("serve", ports.ZOOKEEPER), masters)

    on_hdfs = name == "cluster"
    root = f"{site.hdfs_url}/root" if on_hdfs else f"file://{folder}/root"
    base = site.spread([site.zookeeper(), *([site.hdfs()] if on_hdfs else [])])
    roles = site.spread(
        site.kasatka("master", len(MASTERS), BINARY, root, arguments)
        + site.kasatka("regionserver", len(REGION_SERVERS), BINARY, root, arguments)
    )
    masters = {site.endpoint(master, ports.MASTER + n): master for n, master in enumerate(MASTERS)}
    return Target(base, roles, site.quorum, masters)
