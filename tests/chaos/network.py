"""Where the nodes listen: all on loopback, or each in a network namespace that can be cut off from any other."""

import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from harness import BenchError, ports
from harness.process import spawn

CLIENTS = "clients"  # The host of this process, and of those that it starts in the usual way.
SUBNET = "198.51.100"  # Reserved for examples, so it is no machine's name server.
CLIENT_RETRANSMISSIONS = 4  # For about 6 s.
NOBODY = "02:00:00:00:00:00"


class Loopback:
    def address(self, host: str) -> str:
        return ports.LOOPBACK

    def enter(self, host: str) -> list[str]:
        """What to put before a command, for it to run on that host."""
        return []


class Namespaces(Loopback):
    """Hosts on one bridge. Each namespace lasts as long as its holder, a process."""

    def __init__(self, holders: dict[str, int]) -> None:
        self._holders = holders
        self._cuts: Counter[tuple[str, str]] = Counter()
        self._ip(CLIENTS, "link add eth0 type bridge")
        for number, holder in enumerate(holders.values()):
            self._ip(CLIENTS, f"link add port{number} up master eth0 type veth peer name eth0 netns {holder}")
        for host in [CLIENTS, *holders]:
            self._ip(host, "link set lo up", f"address add {self.address(host)}/24 dev eth0", "link set eth0 up")

    def address(self, host: str) -> str:
        return f"{SUBNET}.{[CLIENTS, *self._holders].index(host) + 1}"

    def enter(self, host: str) -> list[str]:
        return [] if host == CLIENTS else ["nsenter", "--net", f"--target={self._holders[host]}"]

    @contextmanager
    def dropping(self, source: str, target: str) -> Iterator[None]:
        """Sends the packets to a hardware address that nobody has. A missing route would tell the sender at once."""
        neighbour = f"{self.address(target)} dev eth0"
        self._cuts[source, target] += 1
        self._ip(source, f"neighbour replace {neighbour} lladdr {NOBODY} nud permanent")
        yield
        self._cuts[source, target] -= 1
        if not self._cuts[source, target]:
            self._ip(source, f"neighbour delete {neighbour}")

    def _ip(self, host: str, *commands: str) -> None:
        command = [*self.enter(host), "ip", "-batch", "-"]
        done = subprocess.run(command, input="\n".join([*commands, ""]), text=True, capture_output=True)
        if done.returncode != 0:
            raise BenchError(f"on {host}, ip cannot {' and '.join(commands)}: {done.stderr}")


@contextmanager
def namespaces(hosts: Sequence[str], folder: Path) -> Iterator[Namespaces]:
    """For a process that is in a new network namespace itself, as after `unshare -rn`."""
    with ExitStack() as stack:
        holders = {}
        for host in hosts:
            holder = stack.enter_context(spawn("unshare", ["unshare", "--net", "cat"], folder / "unshare.log", {}))
            holder.send("inside")
            holder.read_until(lambda _echo: True)
            holders[host] = holder.pid
        network = Namespaces(holders)
        # HBase's client keeps a silent connection, so TCP's back-off would hide how soon the servers are back.
        with suppress(OSError):
            Path("/proc/sys/net/ipv4/tcp_retries2").write_text(str(CLIENT_RETRANSMISSIONS))
        yield network
