"""The server's package, in a minimal Debian root."""

import platform
import shutil
from pathlib import Path

import pytest
from debian_root import DebianRoot, deb, run

HERE = Path(__file__).parent
SERVE = """
coproc setpriv --reuid kasatka --regid kasatka --clear-groups \
  kasatka serve --data /var/lib/kasatka/data --conf /etc/kasatka/hbase-site.xml
read -r line <&"${COPROC[0]}"
[[ $line == ready* ]]
"""
# The project has no maintainer's address, home page or licence to name.
UNAVOIDABLE_TAGS = "bogus-mail-host,bogus-mail-host-in-debian-changelog,copyright-without-copyright-notice"


def test_it_serves_with_no_java_or_compiler_and_a_purge_keeps_the_data(root: DebianRoot) -> None:
    assert root.sh("for tool in java cc gcc g++ clang python3; do command -v $tool || :; done") == ""
    script = "create 't', 'f'; put 't', 'orca', 'f:q', 'kasatka'; scan 't'"
    assert "value=kasatka" in root.sh_offline(f'{SERVE} kasatka shell -n <<<"{script}"')
    assert root.sh("stat -c '%U %a' /var/lib/kasatka") == "kasatka 700\n"

    root.sh("apt-get purge -y kasatka")
    assert root.sh("find /etc /usr -name '*kasatka*'") == ""
    root.install(deb("kasatka"))
    assert "value=kasatka" in root.sh_offline(f"{SERVE} kasatka shell -n <<<\"scan 't'\"")


def test_lintian_finds_nothing() -> None:
    options = ["--fail-on", "error,warning", "--suppress-tags", UNAVOIDABLE_TAGS]
    run("lintian", *options, deb("kasatka"), deb("libkasatka-dev"))


def test_the_manual_renders(installed: DebianRoot) -> None:
    page = run("man", "--local-file", installed.path / "usr/share/man/man1/kasatka.1.gz")
    assert "kasatka regionserver [OPTIONS]" in page


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("reg", "regionserver"), ("serve --thr", "--throwaway"), ("import t /etc/os-rel", "/etc/os-release")],
)
def test_fish_and_zsh_complete(installed: DebianRoot, typed: str, completed: str) -> None:
    share = installed.path / "usr/share"
    fish = "source $argv[1]; complete -C $argv[2]"
    offered = run(
        "fish", "--no-config", "-c", fish, share / "fish/vendor_completions.d/kasatka.fish", f"kasatka {typed}"
    )
    assert offered.split()[0] == completed
    assert run(HERE / "complete.zsh", share / "zsh/vendor-completions", f"kasatka {typed}").split()[-1] == completed


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the virtual machine is a PC")
def test_the_units_work_under_systemd(root: DebianRoot, tmp_path: Path) -> None:
    """In an emulated machine, since systemd wants a kernel's control groups to itself."""
    root.install("systemd")
    # This kernel mounts ext4 on NVMe with no modules, so it needs no installing.
    root.sh("""cd /tmp
        apt-get download $(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')
        dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' >/vmlinuz""")
    shutil.copy(HERE / "under-systemd", root.path)
    shutil.copy(deb("kasatka"), root.path / "kasatka.deb")
    disk = tmp_path / "disk"
    run("mkfs.ext4", "-q", "-d", root.path, disk, "2G")
    boot = "root=/dev/nvme0n1 rw console=ttyS0 quiet panic=-1 init=/lib/systemd/systemd systemd.run=/under-systemd"
    machine = ["-cpu", "max", "-m", "1G", "-nic", "none", "-nographic", "-no-reboot"]
    drive = ["-drive", f"file={disk},format=raw,if=none,id=disk,cache=unsafe", "-device", "nvme,drive=disk,serial=0"]
    console = run("qemu-system-x86_64", *machine, *drive, "-kernel", root.path / "vmlinuz", "-append", boot)
    assert "every check passed" in console, console
