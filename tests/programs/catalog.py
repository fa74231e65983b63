"""How each program is fetched, built and started."""

import difflib
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import transcripts
from harness import PEER, ROOT, BenchError
from harness.cluster import SMALL_JVM
from host import Host

HERE = Path(__file__).resolve().parent
BUILD = ROOT / "build/programs"
CLIENT_VERSIONS = ["1.7.2", "2.1.10", "2.4.18"]
LISTS_ONE_SERVER = "cluster.rb"
# What Spark and HBase's clients reach into on Java 17.
OPENED_PACKAGES = ["java.io", "java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch"]


def output_of(*command: str | Path, folder: Path = HERE) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} exited with status {done.returncode}")
    return done.stdout.strip()


def run_junit(name: str, host: Host, version: str = "") -> None:
    """The folder of that name has a POM and a class of tests, which sees no jar but the POM's."""
    (tests,) = (HERE / name).glob("*Test.java")
    jars = output_of(PEER, "jars", HERE / name / "pom.xml", *([f"-Dversion.hbase={version}"] if version else []))
    classes = BUILD / f"{name}{version}"
    output_of(ROOT / "tests/java/compile", classes, jars, tests, HERE / "Host.java")
    options = [*SMALL_JVM.split(), "-ea", f"-Djava.io.tmpdir={host.site.folder}"]
    options += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES]
    host.run(name, ["java", *options, "-cp", f"{classes}:{jars}", "org.junit.runner.JUnitCore", tests.stem])


def run_gohbase(host: Host) -> None:
    tests = BUILD / "gohbase"  # `go test` would not pass stdin on.
    output_of("go", "test", "-c", "-buildvcs=false", "-o", tests, folder=HERE / "gohbase")
    host.run("gohbase", [tests])


def run_shell(host: Host) -> None:
    """HBase's shell must print what it printed on HBase."""
    scripts = [script for script in transcripts.SCRIPTS if not (host.is_cluster and script.name == LISTS_ONE_SERVER)]
    printed = transcripts.of_hbase(host.site.port_offset, scripts)
    differences = [
        line.rstrip()
        for script, transcript in zip(scripts, printed, strict=True)
        for line in difflib.unified_diff(
            transcripts.recorded(script).read_text().split("\n"), transcript.split("\n"), script.name
        )
    ]
    if differences:
        raise BenchError("\n".join(["the shell printed something else", *differences]))


PROGRAMS: dict[str, Callable[[Host], None]] = {
    **{f"client-{version}": partial(run_junit, "clients", version=version) for version in CLIENT_VERSIONS},
    "asynchbase": partial(run_junit, "asynchbase"),
    "gohbase": run_gohbase,
    "janusgraph": partial(run_junit, "janusgraph"),
    "spark": partial(run_junit, "spark"),
    "shell": run_shell,
}
