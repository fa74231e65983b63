"""`kasatka check TABLE --against CLUSTER`."""

import subprocess
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from server import DISCOVERY_PORT, TIMEOUT_SECONDS, Server, wait_until

FAMILIES = "{NAME => 'f', VERSIONS => 3}, 'g'"
SAME = "only here: 0, only there: 0, different: 0"


@dataclass
class Pair:
    """One table on two servers, split differently."""

    here: Server
    there: Server
    table: str

    @property
    def cluster_key(self) -> str:
        return f"localhost:{self.there.port(DISCOVERY_PORT)}:/hbase"

    def run(self, both: str = "", here: str = "", there: str = "") -> None:
        for server, own in ((self.here, here), (self.there, there)):
            server.shell(f"t = '{self.table}'\n{both}\n{own}")

    def command(self, *options: str, against: str = "") -> list[str | Path]:
        common = ["--port-offset", str(self.here.port_offset), "--against", against or self.cluster_key]
        return [self.here.binary, "check", self.table, *common, *options]

    def check(self, *options: str, against: str = "") -> tuple[int, list[str]]:
        """The exit status; and the rows in order, then the summary or the error."""
        command = self.command(*options, against=against)
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        *rows, last = (done.stdout + done.stderr).splitlines()
        return done.returncode, [*sorted(rows), last]


@pytest.fixture(scope="module")
def other_server(shared_server: Server, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    server = Server(shared_server.binary, tmp_path_factory.mktemp("other"))
    server.start("-D", "hbase.wal.hsync=false")
    yield server
    server.kill()


@pytest.fixture
def pair(shared_server: Server, other_server: Server) -> Pair:
    pair = Pair(shared_server, other_server, f"t{uuid.uuid4().hex[:12]}")
    pair.run(here=f"create t, {FAMILIES}, SPLITS => ['c']", there=f"create t, {FAMILIES}, SPLITS => ['b', 'd', 'e']")
    return pair


def test_the_same_versions_are_the_same_however_they_are_stored(pair: Pair) -> None:
    assert pair.check() == (0, [f"rows: 0, cells: 0, {SAME}"])
    pair.run(
        both="""%w[a b c d e].each { |row| (1..5).each { |time| put t, row, 'f:q', "v#{time}", time } }
                200.times { |n| put t, 'wide', "g:#{n}", 'v', 1 }""",
        here="flush t",
        there="put t, 'gone', 'f:q', 'v'; deleteall t, 'gone'",
    )
    assert pair.check() == (0, [f"rows: 6, cells: 215, {SAME}"])


def test_it_says_which_rows_differ_and_how(pair: Pair) -> None:
    long = "x" * 100
    pair.run(
        both="""put t, 'c', 'f:q', 'new', 9; put t, 'same', 'f:q', 'v', 1
                200.times { |n| put t, 'wide', "g:#{n}", 'v', 1 }""",
        here=f"""put t, "a\\x1B", 'f:q', 'v', 1; put t, 'c', 'f:q', 'old', 2; put t, 'd', 'g:q', 'one', 1
                 put t, 'e', 'f:q', 'v', 1; put t, 'long', 'f:q', '{long}1', 1""",
        there=f"""put t, 'b', 'f:q', 'v', 1; put t, 'b', 'g:q', 'v', 1; put t, 'd', 'g:q', 'two', 1
                  put t, 'e', 'f:q', 'v', 2; put t, 'long', 'f:q', '{long}2', 1; put t, 'wide', 'g:99z', 'v', 1""",
    )
    summary = "rows: 8, cells: 210, only here: 1, only there: 1, different: 5"
    assert pair.check() == (
        1,
        [
            r"a\x1B: only here, with 1 cell",
            "b: only there, with 2 cells",
            "c: f:q at 2 is only here",
            "d: g:q at 1 is 'one' here and 'two' there",
            "e: f:q at 2 is only there, and 1 more difference",
            "long: f:q at 1 is '...xxxxxxxxxxxx1' here and '...xxxxxxxxxxxx2' there",
            "wide: g:99z at 1 is only there",
            summary,
        ],
    )
    assert pair.check("--show", "1", "--threads", "1") == (1, [r"a\x1B: only here, with 1 cell", summary])
    assert pair.check("--start", "c", "--stop", "e", "--columns", "g")[1] == [
        "d: g:q at 1 is 'one' here and 'two' there",
        "rows: 1, cells: 1, only here: 0, only there: 0, different: 1",
    ]
    assert pair.check("--since", "3") == (0, [f"rows: 1, cells: 1, {SAME}"])


def test_until_passes_over_columns_that_either_side_has_written_since(pair: Pair) -> None:
    pair.run(
        both="put t, 'a', 'g:q', 'old', 1; put t, 'a', 'g:r', 'v', 1; put t, 'b', 'g:q', 'old', 1",
        here="put t, 'a', 'g:q', 'new', 10; flush t",
        there="put t, 'b', 'g:q', 'new', 11; put t, 'c', 'g:q', 'new', 12",
    )
    assert pair.check("--until", "10") == (0, [f"rows: 1, cells: 1, {SAME}, columns passed over: 3"])
    assert pair.check("--until", "11")[1][0] == "a: g:q at 10 is only here, and 1 more difference"


def test_recheck_waits_for_a_row_to_catch_up_but_not_for_ever(pair: Pair) -> None:
    pair.run(here="put t, 'a', 'f:q', 'v', 1")
    assert pair.check("--recheck", "1")[0] == 1

    def reads() -> int:
        regions = pair.there.shell(f"list_regions '{pair.table}', {{}}, ['REQ']")
        return sum(int(word) for line in regions.splitlines() if "|" in line for word in line.split() if word.isdigit())

    pair.run(both="put t, 'a', 'g:q', 'v', 1")
    before = reads()
    with subprocess.Popen(pair.command("--recheck", "25"), stdout=subprocess.PIPE, text=True) as check:
        wait_until(lambda: reads() >= before + 2)
        pair.run(there="put t, 'a', 'f:q', 'v', 1")
        assert check.communicate(timeout=TIMEOUT_SECONDS)[0] == f"rows: 1, cells: 2, {SAME}\n"
        assert check.returncode == 0


def test_the_other_cluster_may_be_a_file_and_its_table_have_another_name(pair: Pair, tmp_path: Path) -> None:
    pair.run(both="put t, 'a', 'f:q', 'v', 1", there="snapshot t, t; clone_snapshot t, t + '2'; truncate t")
    site = tmp_path / "site.xml"
    quorum = f"<name>hbase.zookeeper.quorum</name><value>localhost:{pair.there.port(DISCOVERY_PORT)}</value>"
    site.write_text(f"<configuration><property>{quorum}</property></configuration>")
    assert pair.check("--against-table", pair.table + "2", against=str(site)) == (0, [f"rows: 1, cells: 1, {SAME}"])


def test_what_cannot_be_compared_exits_with_2(pair: Pair) -> None:
    pair.run(there="put t, 'a', 'f:q', 'v'")
    for options, against, cause in [
        (["--until", "1767225600"], "", "That is in milliseconds"),
        (["--columns", "f:typo"], "", "nothing was compared: the other cluster has rows"),
        (["--start", "b"], "", "nothing was compared"),
        (["--since", str(2**60)], "", "nothing was compared"),
        (["--against-table", "absent"], "", "the other cluster: "),
        (["--columns", "h"], "", "family h"),
        (["--start", "b", "--stop", "a"], "", "--stop must be after --start"),
        ([], f"localhost:{pair.here.port(DISCOVERY_PORT)}", "the same table of the same cluster"),
        ([], "localhost", "neither a ZooKeeper quorum"),
        ([], "absent.xml", "cannot read absent.xml"),
    ]:
        status, (error,) = pair.check(*options, against=against)
        assert status == 2
        assert cause in error
