"""Our end of the programs in bench/replication."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import PEER, ROOT
from harness.java import compile_java
from harness.process import spawn

SOURCES = [*sorted((ROOT / "bench/replication").glob("*.java")), ROOT / "tests/java/kasatka/support/Shipper.java"]

# Carries out a command, and gives the numbers that it answers with.
Ask = Callable[[str], list[int]]


def compile_programs() -> Path:
    return compile_java(ROOT / "build/replication", SOURCES)


@contextmanager
def program(name: str, port_offset: int, folder: Path, *arguments: str) -> Iterator[Ask]:
    environment = {
        "PEER_OFFSET": str(port_offset),
        "PEER_CLASSPATH": str(compile_programs()),
        "PEER_JAVA_OPTS": "-Xmx1g -XX:+UseParallelGC",
    }
    command = [PEER, "java", f"kasatka.replication.{name}", *arguments]
    with spawn(name, command, folder / f"{name}.log", environment) as process:

        def ask(line: str) -> list[int]:
            process.send(line)
            return [int(word) for word in process.read_until(lambda answer: answer.startswith("done")).split()[1:]]

        yield ask
