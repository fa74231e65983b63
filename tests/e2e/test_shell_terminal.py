"""`kasatka shell` on a terminal."""

import fcntl
import os
import pty
import re
import select
import shlex
import struct
import subprocess
import termios
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest
from server import TIMEOUT_SECONDS, Server
from shell_runs import ENVIRONMENT, LETTERS, PROMPT, ask, command_line

CTRL_C = "\x03"
CTRL_D = "\x04"
CTRL_P = "\x10"
CTRL_U = "\x15"
CTRL_Z = "\x1a"


class Terminal:
    """The shell on a pseudo-terminal of 80 columns."""

    def __init__(self, command: list[str | Path], home: Path) -> None:
        self._screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=device,
            stdout=device,
            stderr=device,
            env=ENVIRONMENT | {"HOME": str(home)},
        )
        os.close(device)
        self._unread = b""

    def type(self, keys: str) -> None:
        os.write(self._screen, keys.encode())

    def expect(self, pattern: str) -> str:
        """Returns what is shown up to the end of the next match."""
        while not (match := re.search(pattern.encode(), self._unread)):
            assert select.select([self._screen], [], [], TIMEOUT_SECONDS)[0], self._unread
            self._unread += os.read(self._screen, 65536)
        shown, self._unread = self._unread[: match.end()], self._unread[match.end() :]
        return shown.decode()

    def enter(self, line: str) -> str:
        self.type(line + "\n")
        return self.expect(r"\n" + PROMPT)

    def interrupt(self) -> None:
        """The terminal echoes the key only after it has sent the signal, so the echo may come anywhere."""
        self.type(CTRL_C)
        self.expect("ERROR: interrupted")
        self.expect(PROMPT)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._screen)


@pytest.fixture
def terminal(server: Server, tmp_path: Path) -> Iterator[Terminal]:
    with closing(Terminal(command_line(server), tmp_path)) as terminal:
        terminal.expect(PROMPT)
        yield terminal


def test_on_a_terminal(terminal: Terminal) -> None:
    assert "Created table t" in terminal.enter("create 't', 'f'")
    terminal.enter("put 't', 'r', 'f:q', 'é', 60000")
    shown = terminal.enter("scan 't'")
    assert f"{'ROW':22}COLUMN+CELL\r\n" in shown
    assert f"{' r':22}column=f:q, timestamp=1970-01-01T00:01, value=\\xC3\\xA9\r\n" in shown
    assert "1 row(s)" in terminal.enter(CTRL_P)

    terminal.type("drop 'unfinished")
    terminal.expect("unfinished")
    terminal.type(CTRL_C)
    terminal.expect(PROMPT)

    endless = ["loop {}", "while true; end", "begin; end until(false)", "(1 << 60).times {}", "sleep 999", "gets"]
    for code in [*endless, "loop { t.count }"]:
        terminal.type(f"t = get_table 't'; puts 6 * 7; {code}\n")
        terminal.expect("42")
        terminal.interrupt()
    shown = terminal.enter(
        "n = 0; n += 1 while not n > 2; [n, 'a while ago', %w(wait until then), 9.times { break 5 }]"
    )
    assert '=> [3, "a while ago", ["wait", "until", "then"], 5]' in shown

    assert "=> 1" in terminal.enter("count 't'")
    terminal.type(CTRL_D)
    assert terminal.process.wait(TIMEOUT_SECONDS) == 0


def test_tab_completes(server: Server, terminal: Terminal) -> None:
    ask(server, "create 'users', 'info', 'index'; create 'useful', 'f'")
    terminal.type("pu\t'user\t, 'r', 'inf\t")
    terminal.expect("info")
    assert "1 row(s)" in terminal.enter(":q', 1; sca\t'user\t, STARTR\t'a'")
    assert '=> {"MAXLENGTH"=>1}' in terminal.enter("p(MAXL\t1)")
    assert "scan: Shows rows" in terminal.enter("hel\t'sca\t")
    assert "=> 1" in terminal.enter("get_table('users').coun\t")
    terminal.type("get 'us\t\t")
    terminal.expect(r"useful +users\s+hbase.*get 'use")
    terminal.type("r\t, 'r', '\t")
    terminal.expect("'in")
    terminal.type("\t")
    terminal.expect("index +info")


def test_a_pasted_tab_is_kept(server: Server, terminal: Terminal) -> None:
    ask(server, "create 't', 'family'")
    terminal.enter("t = get_table 't'; if\ttrue then put 't',\t'a', 'family:q', \"f\tb\" end")
    terminal.enter("t.put 't\tx', 'family:q', 'one\n\tsca\ttwo'")
    shown = "\n".join(ask(server, "scan 't'"))
    assert re.findall(r"^ (\S+) .*value=(.*)", shown, re.MULTILINE) == [
        ("a", r"f\x09b"),
        (r"t\x09x", r"one\x0A\x09sca\x09two"),
    ]


def test_history_lasts_in_a_private_file(server: Server, terminal: Terminal, tmp_path: Path) -> None:
    terminal.enter("6 * 7")
    assert (tmp_path / ".kasatka_history").stat().st_mode & 0o777 == 0o600
    with closing(Terminal(command_line(server), tmp_path)) as second:
        second.expect(PROMPT)
        assert "=> 42" in second.enter(CTRL_P)


def test_editing_goes_on_after_ctrl_z_and_fg(server: Server, tmp_path: Path) -> None:
    with closing(Terminal(["bash", "--norc", "-i"], tmp_path)) as terminal:
        terminal.type(shlex.join(map(str, command_line(server))) + "\n")
        terminal.expect(PROMPT)
        for _ in range(2):
            terminal.type("puts 'half")
            terminal.expect("half")
            terminal.type(CTRL_Z)
            terminal.expect("Stopped")
            terminal.type("fg\n")
            terminal.expect(PROMPT + "puts 'half")
            assert "table_help: Explains" in terminal.enter(CTRL_U + "help 'table_h\t")
        terminal.type("exit\n")


def test_locations_heal_when_another_client_replaces_the_regions(server: Server, terminal: Terminal) -> None:
    ask(server, LETTERS)
    assert "=> 8" in terminal.enter("count 't'")
    ask(server, "truncate 't'; put 't', 'd', 'f:q', 'new'")
    assert "value=new" in terminal.enter("get 't', 'd'")
    assert "=> 1" in terminal.enter("count 't'")
    ask(server, "disable 't'; drop 't'")
    assert "Unknown table t!" in terminal.enter("get 't', 'd'")


def test_shell_outlives_a_restart_of_the_server(server: Server, terminal: Terminal) -> None:
    terminal.enter("create 't', 'f'; put 't', 'r', 'f:q', 'kept'")
    server.kill()
    terminal.type("puts 6 * 7; get 't', 'r'\n")
    terminal.expect("42")
    terminal.interrupt()

    terminal.type("get 't', 'r'\n")
    server.start()
    assert "value=kept" in terminal.expect(r"\n" + PROMPT)
