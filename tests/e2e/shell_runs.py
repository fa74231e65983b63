"""Runs scripts through `kasatka shell`."""

import os
import re
import subprocess
from pathlib import Path
from textwrap import dedent

from server import TIMEOUT_SECONDS, Server

PROMPT = r"hbase:\d+:0> "
ENVIRONMENT = {"PATH": os.environ["PATH"], "TZ": "UTC", "TERM": "dumb"}

# Rows a to h in four regions, the third of them empty.
LETTERS = """
    create 't', 'f', SPLITS => ['c', 'e0', 'e1']
    ('a'..'h').each { |row| put 't', row, 'f:q', row }
"""


def command_line(server: Server, *arguments: str | Path) -> list[str | Path]:
    return [server.binary, "shell", "--port-offset", str(server.port_offset), *arguments]


def run(server: Server, script: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command_line(server, *arguments),
        input=dedent(script).lstrip(),
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
        timeout=TIMEOUT_SECONDS,
    )


def answers(output: str) -> list[str]:
    """The lines that are neither echoes nor timings."""
    return [line for line in output.splitlines() if not re.match(r"hbase:\d+:\d|Took \d+\.\d{4} seconds$", line)]


def ask(server: Server, script: str) -> list[str]:
    result = run(server, script, "-n")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return answers(result.stdout)
