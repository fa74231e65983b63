"""Runs the workloads on one target under faults, checks what became of them, and prints the figures in Markdown."""

import argparse
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

import targets
import workloads
from faults import Faults, Plan
from harness import BINARY, BenchError, node, report
from harness.options import positive
from network import Loopback, namespaces
from targets import Target

QUICK_FAULTS = {"serve": 10, "cluster": 14, "shared-disk": 14}
CHANGES = ["move", "split", "merge"]  # Those that count as faults.
LONGEST_CALM_SECONDS = 3
LOG_TAIL_LINES = 15


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tests/chaos/run", description=__doc__)
    add = parser.add_argument
    add("target", choices=targets.NAMES)
    add("--seed", type=int, default=random.randrange(10**9), help="of the faults")
    add("--faults", type=positive, help="go on until there have been this many")
    add("--nodes", type=positive, default=10_000, help="and until the linked list has this many nodes")
    add("--rate", type=positive, default=8000, help="the most nodes a second")
    add("--kinds", default="", metavar="REGEX", help="only faults whose names match, beside the changes to regions")
    add("--cut-seconds", type=positive, nargs=2, default=[1, 4], metavar=("LEAST", "MOST"), help="of a partition")
    add("--keep", type=Path, metavar="FOLDER", help="a new folder, in which to leave the data and the logs")
    add("--need-partitions", action="store_true", help="fail on a machine that allows no network namespaces")
    add("--namespaces", action="store_true", help=argparse.SUPPRESS)
    add("--classpath", required=True, help=argparse.SUPPRESS)
    add("--checker", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.faults = options.faults or QUICK_FAULTS[options.target]
    if options.need_partitions and not options.namespaces:
        parser.error("partitions need `unshare -rn` and `ip link add`, which fail here")
    return options


def run(options: argparse.Namespace, folder: Path) -> dict[str, str]:
    started = time.monotonic()
    with ExitStack() as stack:
        network = stack.enter_context(namespaces(targets.HOSTS, folder)) if options.namespaces else Loopback()
        journal = stack.enter_context((folder / "faults.log").open("w"))

        def log(text: str) -> None:
            print(f"{datetime.now():%H:%M:%S.%f}"[:-3], text, file=journal, flush=True)

        target = targets.make(options.target, folder, network)
        roles = list(target.roles.values())
        stack.enter_context(node.running(list(target.base.values())))
        stack.enter_context(node.running(roles))
        client = stack.enter_context(workloads.connect(options.classpath, target.quorum, folder))
        client.ask("start", options.rate, folder / "histories")
        faults = Faults(target, network, client, Plan(options.seed, options.kinds, options.cut_seconds), log)
        figures = inflict(options, target, faults, client, log)
        client.ask("stop")
        # What is verified must come from the files and the logs.
        check_alive(target)
        node.kill(roles)
        node.start(roles)
        recover(target, client)
        figures |= {name: f"{int(count):,}" for name, count in client.ask("verify").items()}
        figures["Histories"] = passing([options.checker, str(folder / "histories")])
        figures["`kasatka check`"] = passing([str(BINARY), "check", "-D", f"hbase.masters={','.join(target.masters)}"])
        check_alive(target)
    return {"Seed": str(options.seed), "Minutes": f"{(time.monotonic() - started) / 60:.1f}", **figures}


def inflict(
    options: argparse.Namespace, target: Target, faults: Faults, client: workloads.Workloads, log: Callable[[str], None]
) -> dict[str, str]:
    state = recover(target, client)
    counts: dict[str, int] = {}
    recoveries = []
    while sum(counts.values()) < options.faults or int(state["nodes"]) < options.nodes:
        # A calm lets the list keep pace with the faults.
        nodes_behind = options.nodes * sum(counts.values()) / options.faults - int(state["nodes"])
        time.sleep(min(max(nodes_behind / options.rate, 0), LONGEST_CALM_SECONDS))
        faults.run_round(target.masters[state["master"]])
        healed = time.monotonic()
        state = recover(target, client)
        recoveries.append(time.monotonic() - healed)
        counts = dict(sorted(faults.inflicted.items())) | {name: int(state[name]) for name in CHANGES if name in state}
        log(f"all is served after {recoveries[-1]:.1f} s; {sum(counts.values())} faults, {state['nodes']} nodes")
    return {
        "Faults": str(sum(counts.values())),
        **{f"- {kind}": str(count) for kind, count in counts.items()},
        "Median s from healing to full service": f"{statistics.median(recoveries):.1f}",
        "Longest": f"{max(recoveries):.1f}",
    }


def recover(target: Target, client: workloads.Workloads) -> dict[str, str]:
    for one in target.nodes.values():
        one.await_ready()
    servers = (len(targets.REGION_SERVERS), len(targets.MASTERS) - 1) if target.is_cluster else (1, 0)
    try:
        return client.ask("recover", *servers)
    finally:
        check_alive(target)


def check_alive(target: Target) -> None:
    """A role that has lost its session starts again within its process, so none may exit."""
    for one in target.nodes.values():
        one.process.check_alive()


def passing(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise BenchError(f"{' '.join(command)} says:\n{done.stdout}")
    return done.stdout.strip()


def log_tails(folder: Path) -> str:
    return "\n".join(
        line
        for log in sorted(folder.glob("*.log"))
        for line in [f"--- {log.stem}", *log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]]
    )


def main() -> int:
    options = parse_options()
    if not options.namespaces:
        print("This machine allows no network namespaces, so there will be no partitions.")
    with tempfile.TemporaryDirectory(prefix="kasatka-chaos") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=not options.keep)
        try:
            print(report.listing({options.target: run(options, folder)}), end="\n\n")
        except (BenchError, OSError) as error:
            print(f"{log_tails(folder)}\n\nFAILED {options.target}, with --seed {options.seed}: {error}")
            return 1
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        sys.exit(main())
    sys.exit(130)
