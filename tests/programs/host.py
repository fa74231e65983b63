"""The server that a program runs against, and what the program's tests may ask to have done to it."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY, BenchError
from harness.cluster import Site
from harness.node import TIED, Node, kill, running, start
from harness.process import spawn

SERVERS = ["serve", "cluster", "hbase"]
REGION_SERVERS = 2
REQUEST_MARK = "@host "
PROGRAM_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Host:
    site: Site
    nodes: Sequence[Node]

    @property
    def is_cluster(self) -> bool:
        return len(self.nodes) > 1

    def run(self, name: str, command: Sequence[str | Path]) -> None:
        """Runs tests, which print each request after the mark, and then read a line once it is done."""
        words = [*TIED, "timeout", str(PROGRAM_TIMEOUT_SECONDS), *map(str, command)]
        with spawn(name, words, self.site.folder / "program.log", {"QUORUM": self.site.quorum}) as program:
            try:
                for line in program.lines():
                    text, _, request = line.partition(REQUEST_MARK)
                    print(text, end="", flush=True)
                    if request:
                        self._serve(request.strip())
                        program.send("done")
            finally:
                program.terminate()

    def _serve(self, request: str) -> None:
        verb, _, script = request.partition(" ")
        if verb == "crash":
            kill(self.nodes)
            start(self.nodes)
            return
        command = [str(BINARY), "shell", "-n", "--port-offset", str(self.site.port_offset)]
        done = subprocess.run(command, input=script, capture_output=True, text=True)
        if done.returncode != 0:
            raise BenchError(f"the shell failed at: {script}\n{done.stdout}{done.stderr}")


@contextmanager
def hosting(server: str, site: Site) -> Iterator[Host]:
    root = site.folder / "root"
    coordinators = []
    if server == "serve":
        nodes = [site.kasatka_alone(BINARY, root)]
    elif server == "hbase":
        nodes = [site.hbase_alone(root)]
    else:
        coordinators = [site.zookeeper()]
        arguments = ["--memory", "1G", "-D", "zookeeper.session.timeout=6000"]
        roles = {"master": 1, "regionserver": REGION_SERVERS}
        nodes = [node for role in roles for node in site.kasatka(role, roles[role], BINARY, root.as_uri(), arguments)]
    with running(coordinators), running(nodes):
        yield Host(site, nodes)
