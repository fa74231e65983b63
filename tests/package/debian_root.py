"""A Debian system in a folder."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

TIMEOUT_SECONDS = 900
ENVIRONMENT = ["PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C.UTF-8"]


def run(*command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def deb(name: str) -> Path:
    [path] = (ROOT / "build/package").glob(f"{name}_*.deb")
    return path


@dataclass(frozen=True)
class DebianRoot:
    path: Path

    @staticmethod
    def bootstrap(path: Path) -> "DebianRoot":
        """The least that apt runs on, of this machine's release."""
        release = run("sh", "-c", ". /etc/os-release; echo $VERSION_CODENAME").strip()
        run("unshare", "--mount", "debootstrap", "--variant=minbase", release, path)
        shutil.copy("/etc/hosts", path / "etc")
        (path / "etc/apt/apt.conf.d/acquire").write_text(run("apt-config", "dump", "Acquire"))  # Proxies, if any.
        (path / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
        root = DebianRoot(path)
        root.sh("apt-get update && apt-get clean")
        return root

    def copy(self, path: Path) -> "DebianRoot":
        run("cp", "-a", self.path, path)
        return DebianRoot(path)

    def enter(self, user: str = "root") -> list[str]:
        """What to put before a command, which is then process 1. It takes all others with it when it ends."""
        apart = ["unshare", "--pid", "--kill-child", f"--mount-proc={self.path}/proc"]
        return [*apart, "chroot", f"--userspec={user}", str(self.path), "env", "-i", *ENVIRONMENT]

    def sh(self, script: str) -> str:
        return run(*self.enter(), "sh", "-ec", script)

    def sh_offline(self, script: str) -> str:
        """With a loopback of its own and no other network, so the default ports are free."""
        with_loopback = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        return run(*with_loopback, *self.enter(), "bash", "-euc", script)

    def install(self, *packages: str | Path) -> None:
        """Each is a name or a file."""
        for package in packages:
            if isinstance(package, Path):
                shutil.copy(package, self.path / "tmp")
        names = [f"/tmp/{package.name}" if isinstance(package, Path) else package for package in packages]
        self.sh(f"apt-get install -y --no-install-recommends {' '.join(names)} && apt-get clean")
