"""Reads the commands and their options from --help, as CLI11 2.1 lays it out."""

import enum
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HELP_COLUMN = 30
SIGNATURE = re.compile(
    r"(?P<names>\S+)(?: (?!REQUIRED|Needs:|Excludes:|\.\.\.)(?P<value>\S+?)(?:=(?P<default>\S+))?(?= |$))?"
    r"(?P<repeats> \.\.\.)?(?P<rules>.*)"
)


class Completion(enum.Enum):
    NOTHING = enum.auto()
    FILE = enum.auto()
    FOLDER = enum.auto()


@dataclass(frozen=True)
class Option:
    """Or a positional argument."""

    names: list[str]
    value: str  # What it takes, such as FILE; empty for a flag.
    default: str
    repeats: bool
    rules: str  # Such as "Needs: --create".
    help: str

    @property
    def completion(self) -> Completion:
        if "FILE" in self.value:
            return Completion.FILE
        return Completion.FOLDER if re.search("DIR|URL|ROOT", self.value) else Completion.NOTHING


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    usage: str  # What follows the name.
    positionals: list[Option]
    options: list[Option]
    footer: str

    @property
    def takes_files(self) -> bool:
        return any(argument.completion != Completion.NOTHING for argument in self.positionals)


@dataclass(frozen=True)
class Program:
    version: str
    top: Command
    commands: list[Command]


def read_program(binary: Path) -> Program:
    def ask(*words: str) -> str:
        return subprocess.check_output([binary, *words], text=True)

    top = ask("--help")
    names = [name for name, _ in _entries(top, "Subcommands")]
    if not names:
        raise SystemExit(f"describe: found no commands in what {binary} --help prints")
    commands = [_command(name, ask(name, "--help")) for name in names]
    return Program(ask("--version").split()[-1], _command("kasatka", top), commands)


def _command(name: str, text: str) -> Command:
    head, *blocks = text.strip().split("\n\n")
    summary, _, usage = head.partition("\nUsage: ")
    return Command(
        name=name,
        summary=summary,
        usage=usage.partition(name)[2].strip(),
        positionals=[_option(*entry) for entry in _entries(text, "Positionals")],
        options=[_option(*entry) for entry in _entries(text, "(?!Positionals|Subcommands).+")],
        footer=" ".join(block.strip() for block in blocks if not re.match(r"\s*.+:\n  ", block)),
    )


def _entries(text: str, title: str) -> list[tuple[str, str]]:
    """The two columns under each such title. A long left one has a line to itself."""
    rows = "".join(re.findall(rf"^{title}:\n((?:  .*\n)+)", text, re.MULTILINE))
    entries = []
    for first, below in re.findall(r"^(  \S.*)\n((?:   .*\n)*)", rows, re.MULTILINE):
        left, right = (first, below) if below else (first[:HELP_COLUMN], first[HELP_COLUMN:])
        entries.append((left.strip(), " ".join(right.split())))
    return entries


def _option(signature: str, text: str) -> Option:
    parts = SIGNATURE.fullmatch(signature)
    assert parts, signature
    value, default = parts["value"] or "", parts["default"] or ""
    if default.isupper() and default.isalpha():  # As in KEY=VALUE.
        value, default = f"{value}={default}", ""
    rules = parts["rules"].replace("REQUIRED", "Required").strip()
    return Option(parts["names"].split(","), value, default, bool(parts["repeats"]), rules, text)
