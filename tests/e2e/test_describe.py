"""The manual page and bash's completions. tests/package has zsh's and fish's."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, ROOT


@pytest.fixture(scope="module")
def described(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("described")
    subprocess.run([ROOT / "packaging/describe", BINARY, folder], check=True)
    (folder / "inner").mkdir()
    return folder


def complete(described: Path, line: str) -> list[str]:
    script = """source kasatka.bash; COMP_WORDS=(kasatka "$@"); COMP_CWORD=$#
        _kasatka kasatka "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" 2>/dev/null; echo "${COMPREPLY[@]}" """
    return subprocess.check_output(["bash", "-c", script, "bash", *line.split(" ")], cwd=described, text=True).split()


def test_every_option_of_every_command_is_there(described: Path) -> None:
    manual = (described / "kasatka.1").read_text().replace(r"\-", "-")
    sections = {section.split()[0]: section for section in manual.split(".SS kasatka ")[1:]}
    assert list(sections) == re.findall(r"^  (\w\S*)", subprocess.check_output([BINARY, "-h"], text=True), re.MULTILINE)
    for command, section in sections.items():
        text = subprocess.check_output([BINARY, command, "--help"], text=True)
        options = ",".join(re.findall(r"^  (-\S+)", text, re.MULTILINE)).split(",")
        assert complete(described, f"{command} -") == options
        assert ["-h", "--help", *re.findall(r"\\fB(-\S+)\\fR", section)] == options


@pytest.mark.parametrize(
    "entry",
    [
        "\\fB--bind\\fR \\fIADDRESS\\fR\n\\&The address to listen on. The default is 127.0.0.1.\n",
        "\\fB-D\\fR \\fIKEY=VALUE\\fR ...\n\\&Set one setting, over any file.\n",
        "\\fB--no-quotes\\fR\n\\&Take quotes as ordinary text. Excludes: --quotes.\n",
        "\\fBtable\\fR\n\\&The table. Required.\n",
        "It exits with 0 if it finds nothing to fix",
    ],
)
def test_the_manual_says_what_the_help_does(described: Path, entry: str) -> None:
    assert entry in (described / "kasatka.1").read_text().replace(r"\-", "-")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("reg", ["regionserver"]),
        ("serve --da", ["--data"]),
        ("serve --data ", ["inner"]),
        ("serve --conf kasatka.z", ["kasatka.zsh"]),
        ("serve --memory ", []),
        ("hfile -k kasatka.f", ["kasatka.fish"]),
    ],
)
def test_bash_completes(described: Path, line: str, words: list[str]) -> None:
    assert complete(described, line) == words
