"""Runs clang-tidy on the sources that have changed since they last passed, in this checkout or any other."""

import hashlib
import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from linting.project import CACHE, ROOT, LintError, includes

CLANG_TIDY = "clang-tidy-19"
PASSES = CACHE / "clang-tidy"


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: list[str]
    inputs: set[Path]  # The source, and the headers of the project that it reaches, generated ones too. Absolute.


def ninja(build: Path, *arguments: str) -> str:
    result = subprocess.run(["ninja", "-C", build, *arguments], stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        raise LintError(f"cannot bring {build} up to date:\n{result.stdout}")
    return result.stdout


def generate_headers(build: Path) -> None:
    """Also lets CMake add new sources to compile_commands.json."""
    if not (build / "build.ninja").exists():
        raise LintError(f"{build} is not configured; run `make lint`, or name another build folder with -B")
    outputs = ninja(build, "-t", "targets", "rule", "CUSTOM_COMMAND").splitlines()
    ninja(build, "build.ninja", *(output for output in outputs if output.endswith((".h", ".inc"))))


def reachable_files(source: Path, flags: list[str], build: Path) -> set[Path]:
    folders = [Path(flag.removeprefix("-I")) for flag in flags]
    folders = [folder for folder in folders if folder.is_relative_to(ROOT) or folder.is_relative_to(build)]
    found = {source}
    pending = [source]
    while pending:
        file = pending.pop()
        candidates = {folder / name for name in includes(file) for folder in [file.parent, *folders]}
        headers = {header.resolve() for header in candidates - found if header.is_file()} - found
        found |= headers
        pending += headers
    return found


def read_units(build: Path) -> dict[Path, Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(ROOT) and not source.is_relative_to(build):
            command = shlex.split(entry["command"])
            flags = command[1 : command.index("-o")]
            if "-include" in flags:  # The precompiled header would hide a missing #include.
                del flags[flags.index("-include") : flags.index("-include") + 2]
            units[source.relative_to(ROOT)] = Unit(
                source.relative_to(ROOT), flags, reachable_files(source, flags, build)
            )
    return units


def unit_for(file: Path, units: dict[Path, Unit]) -> Unit | None:
    """A header is checked as part of its own source, or else of the lightest source that includes it."""
    users = [unit for unit in units.values() if ROOT / file in unit.inputs]
    return min(users, key=lambda unit: (unit.source != file.with_suffix(".cc"), len(unit.inputs)), default=None)


def pass_marker(unit: Unit, build: Path, version: str) -> Path:
    """The file whose existence says that the unit passed as it is now."""

    def portable(text: str | Path) -> str:
        return str(text).replace(str(build), "BUILD").replace(str(ROOT), "ROOT")

    configs = [config for folder in unit.source.parents if (config := ROOT / folder / ".clang-tidy").exists()]
    contents = {portable(file): hashlib.sha256(file.read_bytes()).hexdigest() for file in [*configs, *unit.inputs]}
    key = json.dumps([version, str(unit.source), list(map(portable, unit.flags)), contents], sort_keys=True)
    return PASSES / hashlib.sha256(key.encode()).hexdigest()


def run_tidy(unit: Unit, build: Path, version: str) -> bool:
    marker = pass_marker(unit, build, version)
    result = subprocess.run(
        [CLANG_TIDY, "--quiet", unit.source, "--", *unit.flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode != 0:
        findings = re.sub(r"^\d+ (warning|error).* generated\.\n", "", result.stdout, flags=re.MULTILINE)
        print(findings or f"{unit.source}: {CLANG_TIDY} ended with status {result.returncode}\n", end="", flush=True)
    elif marker == pass_marker(unit, build, version):  # Not if it was edited meanwhile.
        marker.touch()
    return result.returncode == 0


def check(files: list[Path], build: Path, jobs: int) -> bool:
    generate_headers(build)
    units = read_units(build)
    chosen = {file: unit_for(file, units) for file in files}
    strays = [file for file, unit in chosen.items() if unit is None]
    for file in strays:
        hint = "; is it configured with -DKASATKA_TESTS=ON?" if file.parts[0] == "tests" else ""
        print(f"{file}: nothing in {build} compiles it{hint}")

    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True).splitlines()[0]
    wanted = {unit.source: unit for unit in chosen.values() if unit}.values()
    changed = [unit for unit in wanted if not pass_marker(unit, build, version).exists()]
    print(f"lint: clang-tidy on {len(changed)} of {len(wanted)} sources; the rest have passed before", flush=True)
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda unit: run_tidy(unit, build, version), changed))
    return all(results) and not strays
