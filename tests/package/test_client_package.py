"""The C++ client in a program of the user's: from its package, and from a git URL."""

from pathlib import Path

import pytest
from debian_root import DebianRoot, deb, run
from harness import BINARY, ROOT
from server import DISCOVERY_PORT, Server

SIGHTINGS = "2024-06-01T15 orca\n2024-06-01T18 orca\n"


def test_the_example_builds_with_the_package(root: DebianRoot) -> None:
    root.install(deb("libkasatka-dev"), "cmake", "g++", "make")
    root.sh("cmake -S /usr/share/doc/libkasatka-dev/examples/client -B /tmp/build && cmake --build /tmp/build")
    script = 'coproc kasatka serve --data /tmp/data; read -r <&"${COPROC[0]}"; /tmp/build/sightings'
    assert root.sh_offline(script) == SIGHTINGS


def test_the_example_builds_from_a_git_url(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """With the lines in the manual, and the last commit."""
    [lines] = [part for part in (ROOT / "docs/client.md").read_text().split("```") if "FetchContent_Declare" in part]
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    lines = lines.removeprefix("cmake").replace("<url>", ROOT.as_uri()).replace("<commit>", commit)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(App LANGUAGES CXX)\n"
        f'add_executable(app "{ROOT}/examples/client/sightings.cc")\n{lines}'
    )
    for name, value in {"BASEDIR": str(tmp_path), "SLOPPINESS": "pch_defines,time_macros"}.items():
        monkeypatch.setenv(f"CCACHE_{name}", value)
    run("cmake", "-G", "Ninja", "-S", tmp_path, "-B", tmp_path / "build", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    run("cmake", "--build", tmp_path / "build", "--parallel", "2")
    assert not list(tmp_path.rglob("libkasatka_master.a"))

    server = Server(BINARY, tmp_path)
    try:
        server.start()
        setting = f"hbase.zookeeper.property.clientPort={server.port(DISCOVERY_PORT)}"
        assert run(tmp_path / "build/app", setting) == SIGHTINGS
    finally:
        server.kill()
