"""Runs the simulation of tests/simulation for many more crashes than `make test` does."""

from pathlib import Path

from harness import ROOT
from harness.process import spawn

from soaks.options import Options


def disk_bytes(_options: Options) -> int:
    return 0


def run(options: Options, folder: Path) -> str:
    command = [str(ROOT / "build/release/tests/simulation/kasatka_simulation"), "--gtest_brief=1"]
    environment = {"SEED": str(options.seed), "CRASHES": str(options.crashes)}
    with spawn("the simulation", command, folder / "log", environment) as simulation:
        simulation.relay()
    return "Nothing was lost."
