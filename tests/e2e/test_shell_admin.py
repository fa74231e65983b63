"""The shell's administrative commands, where HBase's shell cannot give the answer. tests/shell compares the rest."""

import re
from pathlib import Path

import pytest
from server import Server, wait_until
from shell_runs import answers, ask, run

ENCODED = "def encoded(row) locate_region('t', row).getRegion.getEncodedName end; nil\n"


def splits(server: Server, table: str) -> list[str]:
    return [line for line in ask(server, f"get_splits '{table}'")[1:-1] if line]


def error(server: Server, script: str) -> str:
    result = run(server, script, "-n")
    assert (result.returncode, result.stderr) == (1, ""), result.stdout
    line = answers(result.stdout)[-1]
    assert line.startswith("ERROR: ")
    return line


def test_commands_on_many_tables_ask_first(server: Server) -> None:
    ask(server, "%w[a1 a2 b].each { |name| create name, 'f' }")
    question = ["a1", "a2", "", "Disable the above 2 tables (y/n)?"]
    assert ask(server, "disable_all 'a.*'\nn\nis_enabled 'a1'") == [*question, "true", "=> true"]
    assert "must be y or n, not 'list 'my''" in error(server, "disable_all 'a.*'\nlist 'my'")
    assert "nothing was changed" in error(server, "disable_all 'a.*'\n")
    assert ask(server, "disable_all 'a.*'\ny") == [*question, "2 tables successfully disabled"]
    assert ask(server, "list_disabled_tables")[-1] == '=> ["a1", "a2"]'
    assert ask(server, "enable_all 'a2'\r\nYes\r\n")[-1] == "1 tables successfully enabled"
    assert ask(server, "drop_all 'a.*'\ny")[-3:] == [
        "table:a2, error:Table a2 is enabled. Disable it first.",
        "1 tables successfully dropped",
        "1 tables not dropped due to an exception: a2",
    ]
    assert ask(server, "list_enabled_tables")[-1] == '=> ["a2", "b"]'


def test_commands_on_many_snapshots_ask_first(server: Server, tmp_path: Path) -> None:
    ask(server, "%w[a b].each { |name| create name, 'f'; 2.times { |n| snapshot name, \"#{name}#{n}\" } }")
    assert ask(server, "delete_all_snapshot '.*'\nn\nlist_snapshots")[-1] == '=> ["a0", "a1", "b0", "b1"]'
    assert ask(server, "delete_table_snapshots 'a', '.1'\ny")[-2:] == ["Successfully deleted snapshot: a1", ""]
    script = tmp_path / "script.rb"
    script.write_text("delete_all_snapshot '.0'\nlist_snapshots\n")
    lines = answers(run(server, "y\n", "-n", script).stdout)
    assert "2 snapshots successfully deleted." in lines
    assert lines[-1] == '=> ["b1"]'


@pytest.mark.parametrize(
    "content", [b"\xef\xbb\xbfb\r\n\\xF0\r\n\xc3\xa9\r\n", b"\n\nb\n \t\n\\xF0\n\n\xc3\xa9", b"b\r\\xF0\r\xc3\xa9\r"]
)
def test_splits_file_as_people_save_it(server: Server, tmp_path: Path, content: bytes) -> None:
    (tmp_path / "splits").write_bytes(content)
    ask(server, f"create 't', 'f', SPLITS_FILE => '{tmp_path}/splits'")
    assert splits(server, "t") == ["b", r"\xC3\xA9", r"\xF0"]


def test_splits_file_that_cannot_be_used(server: Server, tmp_path: Path) -> None:
    path = tmp_path / "splits"
    for content, cause in {
        "a\nb\n".encode("utf-16"): "save it as UTF-8",
        b"a\r\n\r\nb \r\n": "line 3 starts or ends with a blank",
        b"\n\n": "it has no keys",
        b"a\nb\na\n": "'a' is given twice",
        b"a\n" * 9_000_000: "over 16 MB",
    }.items():
        path.write_bytes(content)
        assert cause in error(server, f"create 't', 'f', SPLITS_FILE => '{path}'")
    assert "Is a directory" in error(server, f"create 't', 'f', SPLITS_FILE => '{tmp_path}'")


def test_a_salt_lasts_as_long_as_its_table(server: Server) -> None:
    ask(server, r"create 't', 'f', SALT_BUCKETS => 3, SPLITS => ['\x01', '\x01m']; put 't', 'r', 'f:q', 'v'")
    assert splits(server, "t") == [r"\x01", r"\x01m", r"\x02"]
    for change in ["SALT_BUCKETS => 4", "METHOD => 'table_att_unset', NAME => 'KASATKA_SALT'"]:
        assert "the salt of t cannot change" in error(server, f"alter 't', {change}")
    assert "cannot change" in error(server, "create 'plain', 'f'; alter 'plain', SALT_BUCKETS => 2")
    ask(server, "alter 't', 'g'; snapshot 't', 's'; clone_table_schema 't', 'empty', false; truncate 't'")
    assert splits(server, "t") == [r"\x01", r"\x01m", r"\x02"]
    assert splits(server, "empty") == [r"\x01", r"\x02"]

    # One shell must notice that the name now stands for a salted table.
    lines = ask(
        server, "get 'plain', 'r'; disable 'plain'; drop 'plain'; clone_snapshot 's', 'plain'; get 'plain', 'r'"
    )
    assert "value=v" in lines[-2]


def test_regions_are_split_merged_and_truncated_on_return(server: Server) -> None:
    ask(server, "create 't', {NAME => 'f', BLOCKSIZE => 1024}; ('a'..'z').each { |r| put 't', r, 'f:q', r * 1000 }")
    ask(server, ENCODED + r"""split 't', "\xF0"; split encoded('a'), 'y'""")
    assert splits(server, "t") == ["y", r"\xF0"]
    ask(server, "flush 't'; split 't'")
    assert "a" < splits(server, "t")[0] < "y"
    # The last is named as it is printed, with its start key escaped.
    ask(
        server, r"merge_region ['a', 'x', 'y', 'z', '\xF1'].map { |r| locate_region('t', r).getRegion.to_s }.uniq, true"
    )
    assert splits(server, "t") == []
    assert ask(server, ENCODED + "split 't', 'k'; truncate_region encoded('k'); count 't'")[-1] == "=> 10"


def test_status_and_listings_show_a_flush_by_server(server: Server) -> None:
    def files() -> list[str]:
        return re.findall(r'"t,,.*\n.*numberOfStorefiles=(\d+)', "\n".join(ask(server, "status 'detailed'")))

    ask(server, "create 't', 'f'; put 't', 'r', 'f:q', 'v'")
    assert files() == ["0"]
    ask(server, "flush locate_region('t', 'r').getServerName")
    assert files() == ["1"]
    assert ask(server, "list_regions 't', {}, %w[SIZE REQ LOCALITY]")[2].split() == ["1", "|", "1", "|", "1.0", "|"]
    ask(server, ENCODED + "unassign encoded('r')")
    assert "Can not find all details" in ask(server, "list_regions 't'")[0]


def test_a_family_in_quotes_may_have_an_options_name(server: Server) -> None:
    ask(server, "CF = 'CF'.freeze; create 't', 'TTL', CF")
    assert ask(server, "get_table('t').get_all_columns")[-1] == '=> ["CF:", "TTL:"]'


def test_compaction_passes_over_a_closed_region(server: Server) -> None:
    ask(server, "create 't', 'f', SPLITS => ['m']; put 't', 'z', 'f:q', 1; deleteall 't', 'z'; flush 't'")
    ask(server, ENCODED + "unassign encoded('a'); major_compact 't'")
    wait_until(lambda: ask(server, "scan 't', STARTROW => 'm', RAW => true")[-1] == "0 row(s)")
    assert "Table t is disabled!" in error(server, "disable 't'; compact 't'")


def test_general_commands(server: Server) -> None:
    assert ask(server, "version")[0].startswith("2.6.4, Kasatka ")
    assert re.fullmatch(r"\S+ \(auth:SIMPLE\)\n    groups: .+", "\n".join(ask(server, "whoami")))
    assert ask(server, "status 'replication', 'source'") == ["version 2.6.4", "1 live servers"]
    assert ask(server, "processlist")[1] == "No general tasks currently running."


def test_errors_say_what_to_change(server: Server) -> None:
    ask(server, "create 't', 'f'; create 'other', 'f'; snapshot 't', 's'")
    for command, words in {
        "add_peer '1', CLUSTER_KEY => 'a:1:/b'": "add_peer is not supported: Kasatka can be a replication peer",
        "grant 'ada', 'RW', 't'": "hbase.security.authorization=true",
        "set_quota TYPE => THROTTLE, USER => 'ada'": "set_quota is not supported",
        "normalize": "use split and merge_region",
        "status 'long'": "status takes 'summary'",
        "create 'u', 'f', SPLITS => ['a'], NUMREGIONS => 2": "only one of SPLITS",
        "create 'u', 'f', NUMREGIONS => 10**9, SPLITALGO => 'UniformSplit'": "from 2 to 100000",
        "create 'u', 'f', SALT_BUCKETS => 257": "SALT_BUCKETS must be a whole number from 2 to 256",
        "create 'u', 'f', METADATA => {'KASATKA_SALT' => 'md5:4'}": "md5:4",
        "create 'u', NAME => 'f', IS_MOB => true": "MOB",
        "create 'u', NAME => 'f', COMPRESSION => 'LZO'": "LZO compression; use SNAPPY",
        "create 'u', NAME => 'f', COMPRESSION => 'GZIP'": "one of NONE, GZ, SNAPPY, LZ4, ZSTD, BZIP2, not",
        "create 'u', 'f', SPLITS": "SPLITS is an option; write SPLITS => VALUE",
        "alter 't', READONLY": "READONLY is an option; write READONLY => VALUE",
        "alter 't', NAME => TTL": "TTL is an option",
        "alter 't', 'delete' => 'x'": "t has no family 'x'",
        "alter 't', VERSIONS => 2": "VERSIONS is an option of a family",
        "alter 't', 'coprocessor' => '|com.example.Mine|1|'": "com.example.Mine",
        "clone_table_schema 't', 'other'": "Table already exists: other!",
        "clone_snapshot 's', 'other'": "Table already exists: other!",
        "clone_snapshot 'x', 'u'": "Unknown snapshot x!",
        "restore_snapshot 's'": "Table t should be disabled!",
        "describe_namespace 'x'": "Unknown namespace x!",
        "list_namespace_tables 'x'": "Unknown namespace x!",
        "get_splits 'x'": "Unknown table x!",
        "assign 'x'": "Unknown region x!",
        "flush 't,,1.0123456789abcdef0123456789abcdef.'": "Unknown region t,,1.",
        "flush 'elsewhere,16020'": "Unknown server elsewhere,16020! Type list_liveservers",
        "compact 't', 'f', 'MOB'": "no MOB compactions",
        "balance_switch 'maybe'": "must be true or false",
        "decommission_regionservers []": "name at least one server",
    }.items():
        assert words in error(server, command), command


def test_examples_in_the_help_fail_only_for_what_is_missing(server: Server) -> None:
    groups = "%w[general ddl namespace snapshots tools cluster].each { |group| help group }"
    examples = re.findall("hbase> (.*)", "\n".join(ask(server, groups)))
    assert len(examples) > 100
    output = run(server, "\n".join(["create 't', 'f', 'g'", *examples])).stdout
    missing = "Unknown |already exists|is disabled|is enabled|splits.txt|not be split|cannot be split"
    assert [line for line in output.splitlines() if line.startswith("ERROR") and not re.search(missing, line)] == []
