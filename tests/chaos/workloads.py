"""Our end of the JVM that runs the workloads. Main.java is the other."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import ROOT
from harness.process import Process, spawn


class Workloads:
    def __init__(self, process: Process) -> None:
        self._process = process

    def ask(self, *words: object) -> dict[str, str]:
        self._process.send(" ".join(map(str, words)))
        answer = self._process.read_until(lambda line: line.startswith("done"))
        return dict(field.split("=") for field in answer.rstrip("\n").split("\t")[1:])


@contextmanager
def connect(classpath: str, quorum: str, folder: Path) -> Iterator[Workloads]:
    command = [str(ROOT / "tests/java/junit"), classpath, "kasatka.chaos.Main", quorum]
    with spawn("the client", command, folder / "client.log", {"PEER_JAVA_OPTS": "-Xmn64m"}) as process:
        yield Workloads(process)
