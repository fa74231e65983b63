"""Gives each server its turn at a part."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from harness.options import Options
from harness.servers import Cluster, Hdfs, Server, serve, serve_cluster
from harness.ycsb_client import YcsbClient, compile_client, connect

FiguresT = TypeVar("FiguresT")


@dataclass(frozen=True)
class Trial:
    name: str
    options: Options
    home: Path
    client_classes: Path

    @contextmanager
    def on_server(self, *settings: str) -> Iterator[tuple[Server, YcsbClient]]:
        """A second block finds the data of the first."""
        with (
            serve(self.name, self.options, self.home, settings) as server,
            connect(self.client_classes, server.port_offset, self.options.threads) as client,
        ):
            yield server, client

    @contextmanager
    def on_cluster(self, hdfs: Hdfs) -> Iterator[tuple[Cluster, YcsbClient]]:
        with (
            serve_cluster(self.name, self.options, self.home, hdfs) as cluster,
            connect(self.client_classes, cluster.port_offset, self.options.threads) as client,
        ):
            yield cluster, client


def try_each(options: Options, folder: Path, run: Callable[[Trial], FiguresT]) -> dict[str, FiguresT]:
    """Returns the figures by server. The data of one is deleted before the next starts."""
    classes = compile_client(folder)
    figures = {}
    for name in options.servers:
        figures[name] = run(Trial(name, options, folder / name, classes))
        shutil.rmtree(folder / name)
    return figures
