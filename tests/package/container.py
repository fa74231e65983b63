"""Does without a Docker engine what one would do with the Dockerfile's last stage."""

import json
import os
import re
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from debian_root import DebianRoot, run
from harness import ROOT
from harness.process import Process, spawn

ADDRESS = "198.51.100.2"  # Reserved for examples.
HOSTNAME = "4f0c1e9b27aa"  # Like those that Docker gives, it resolves nowhere.


@dataclass(frozen=True)
class Image:
    root: DebianRoot
    user: str
    entry_point: list[str]

    @staticmethod
    def build(root: DebianRoot) -> "Image":
        stage = (ROOT / "Dockerfile").read_text().replace("\\\n", "").rpartition("\nFROM ")[2]
        lines = re.findall(r"^([A-Z]+) (.*)", stage, re.MULTILINE)
        steps = dict(lines)
        assert [name for name, _ in lines] == ["COPY", "RUN", "USER", "VOLUME", "EXPOSE", "ENTRYPOINT"]
        _, source, target = steps["COPY"].split()
        [package] = ROOT.glob(source.removeprefix("/src/"))
        shutil.copy(package, f"{root.path}{target}")
        root.sh(steps["RUN"])
        return Image(root, steps["USER"], json.loads(steps["ENTRYPOINT"]))


@dataclass(frozen=True)
class Container:
    """`host` and `inside` are what to put before a command, for it to run there."""

    host: list[str]
    inside: list[str]


@contextmanager
def docker_run(image: Image, published: dict[int, int], arguments: list[str], folder: Path) -> Iterator[Container]:
    """The host and the container each get a network namespace. The host cannot see this machine's ports."""
    with ExitStack() as stack:

        def start(name: str, *command: str) -> Process:
            return stack.enter_context(spawn(name, list(command), folder / f"{name}.log", {}))

        def hold_network(name: str) -> tuple[int, list[str]]:
            holder = start(name, "unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec cat")
            holder.read_until(lambda _line: True)
            return holder.pid, ["nsenter", "--net", f"--target={holder.pid}"]

        _, host = hold_network("host")
        holder, network = hold_network("container")
        run(*host, "ip", "link", "add", "docker0", "type", "veth", "peer", "name", "eth0", "netns", str(holder))
        run(*host, "ip", "-batch", "-", stdin="address add 198.51.100.1/24 dev docker0\nlink set docker0 up\n")
        run(*network, "ip", "-batch", "-", stdin=f"address add {ADDRESS}/24 dev eth0\nlink set eth0 up\n")

        for outer, inner in published.items():
            relay = ["socat", "-d", "-d", f"TCP-LISTEN:{outer},bind=127.0.0.1,fork", f"TCP:{ADDRESS}:{inner}"]
            proxy = start(f"proxy-{outer}", *host, *relay)
            proxy.wait_until("listen", partial(proxy.has_logged, "listening on"))

        named = ["unshare", "--uts", "sh", "-c", f'hostname {HOSTNAME} && exec "$@"', "sh"]
        inside = [*network, *named, *image.root.enter(image.user)]
        parent = start("server", *inside, *image.entry_point, *arguments)
        parent.read_until(lambda line: line.startswith("ready"))
        server = int(Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text())
        try:
            yield Container(host, inside)
        finally:
            os.kill(server, signal.SIGTERM)  # As `docker stop` does. Process 1 gets only the signals that it asks for.
            assert parent.wait() == 0
