"""Runs tests/chaos for many more faults than `make test` does."""

from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.main import Part
from harness.process import spawn

from soaks.options import Options

# On HDFS, three replicas of its log, its files and those that the cleaner has yet to delete.
DISK_BYTES_PER_NODE = 3000
LONGEST_CUT_SECONDS = 20  # Past every timeout of the HDFS client.


@dataclass(frozen=True)
class Chaos:
    target: str
    faults: int
    nodes: int
    nodes_per_second: int

    def disk_bytes(self, _options: Options) -> int:
        return self.nodes * DISK_BYTES_PER_NODE

    def run(self, options: Options, folder: Path) -> str:
        command = [str(ROOT / "tests/chaos/run"), self.target, "--need-partitions", f"--seed={options.seed}"]
        command += [f"--faults={self.faults}", f"--nodes={self.nodes}", f"--rate={self.nodes_per_second}"]
        command += ["--cut-seconds", "1", str(LONGEST_CUT_SECONDS)]
        environment = {"KASATKA_BINARY": str(options.binary), "TMPDIR": str(folder)}
        with spawn("the chaos", command, folder / "log", environment) as chaos:
            chaos.relay_and_terminate()
        return "Nothing was lost, torn or out of order."


PARTS = [
    Part(f"chaos-{chaos.target}", chaos.disk_bytes, chaos.run)
    for chaos in [
        Chaos("serve", faults=150, nodes=4_500_000, nodes_per_second=30_000),
        Chaos("cluster", faults=200, nodes=2_500_000, nodes_per_second=12_000),
        Chaos("shared-disk", faults=150, nodes=3_000_000, nodes_per_second=20_000),
    ]
]
