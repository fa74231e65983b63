"""Checks the rules of the architecture that no compiler does."""

import re
from collections.abc import Iterator
from pathlib import Path

from linting.project import LintError, includes

HEAVY_LIBRARIES = ("boost/asio", "boost/beast", "spdlog/", "CLI/")
LAYERS_WITH_THREADS = ("base", "net")
THREAD_START = re.compile(r"\b(std::j?thread\b(?!::)|std::async\b|pthread_create\b|asio::thread_pool\b)")


def read_layers() -> list[str]:
    declaration = re.search(r"set\(KASATKA_LAYERS\s([^)]*)\)", Path("CMakeLists.txt").read_text())
    if not declaration:
        raise LintError("CMakeLists.txt does not set KASATKA_LAYERS")
    return declaration[1].split()


def problems_in(file: Path, layers: list[str]) -> Iterator[str]:
    if file.suffix == ".h":
        for name in includes(file):
            if name.startswith(HEAVY_LIBRARIES):
                yield f"{name} is slow to compile; include it only from .cc files"
    if file.parts[0] != "src":
        return

    layer = file.parts[1]
    if layer not in layers:
        yield "is in none of the KASATKA_LAYERS of CMakeLists.txt"
        return
    for name in includes(file):
        folder = name.split("/")[0]
        if folder == "..":
            yield f"{name} must be named from src/"
        elif folder in layers[layers.index(layer) + 1 :]:
            yield f"includes {name}, but {folder} is above {layer}"

    if layer not in LAYERS_WITH_THREADS and (start := THREAD_START.search(re.sub("//.*", "", file.read_text()))):
        yield f"uses {start[0]}, but only {' and '.join(LAYERS_WITH_THREADS)} start threads; take an Executor"


def check(files: list[Path]) -> bool:
    layers = read_layers()
    problems = [f"{file}: {problem}" for file in files for problem in problems_in(file, layers)]
    for problem in problems:
        print(problem, flush=True)
    return not problems
