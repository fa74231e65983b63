"""`kasatka shell`, and through it the C++ client. The expected output is that of HBase's shell."""

import re
import struct
import subprocess
from pathlib import Path
from string import ascii_lowercase
from textwrap import dedent

import pytest
from server import DISCOVERY_PORT, LOOPBACK, MASTER_PORT, TIMEOUT_SECONDS, Server
from shell_runs import ENVIRONMENT, LETTERS, PROMPT, answers, ask, command_line, run


def scanned_keys(server: Server, options: str) -> list[str]:
    return [line.split()[0] for line in ask(server, f"scan 't', {options}")[1:-1]]


def test_transcript_is_that_of_hbase(server: Server) -> None:
    transcript = dedent(r"""
        hbase:001:0> create 't', 'f', {NAME => 'g', VERSIONS => 3}
        Created table t
        Took
        => Hbase::Table - t
        hbase:002:0> put 't', 'a', 'f', 5, 60000
        Took
        hbase:003:0> put 't', "b\xFF", 'g:q', "\x00\\é", 1700000000123
        Took
        hbase:004:0> get 't', 'a'
        COLUMN  CELL
         f: timestamp=1970-01-01T00:01, value=5
        1 row(s)
        Took
        hbase:005:0> get 't', 'none'
        COLUMN  CELL
        0 row(s)
        Took
        hbase:006:0> scan 't'
        ROW  COLUMN+CELL
         a column=f:, timestamp=1970-01-01T00:01, value=5
         b\xFF column=g:q, timestamp=2023-11-14T22:13:20.123, value=\x00\x5C\xC3\xA9
        2 row(s)
        Took
        hbase:007:0> count 't', INTERVAL => 2
        Current count: 2, row: b\xFF
        2 row(s)
        Took
        => 2
        hbase:008:0> list
        TABLE
        t
        1 row(s)
        Took
        => ["t"]
        hbase:009:0> exists 'u'
        Table u does not exist
        Took
        => false
        hbase:010:0> exit
    """).lstrip()
    script = "\n".join(re.findall(PROMPT + "(.*)", transcript))
    assert re.sub("Took .*", "Took", run(server, script, "-n").stdout) == transcript


def test_describe_shows_what_create_was_given(server: Server) -> None:
    lines = ask(
        server,
        """
        create 't', {NAME => 'f', VERSIONS => 3, TTL => '1 DAY 2 HOURS', BLOOMFILTER => 'none', BLOCKSIZE => '8KB',
                     METADATA => {'a' => 'b'}}, MAX_FILESIZE => 1073741825
        describe 't'
        """,
    )
    assert lines[2] == "Table t is ENABLED"
    assert lines[3].startswith("t, {TABLE_ATTRIBUTES => {MAX_FILESIZE => '1073741825 B (1GB 1B)'")
    assert lines[4:] == [
        "COLUMN FAMILIES DESCRIPTION",
        "{NAME => 'f', INDEX_BLOCK_ENCODING => 'NONE', VERSIONS => '3', KEEP_DELETED_CELLS => 'FALSE', "
        "DATA_BLOCK_ENCODING => 'NONE', TTL => '93600 SECONDS (1 DAY 2 HOURS)', MIN_VERSIONS => '0', "
        "REPLICATION_SCOPE => '0', BLOOMFILTER => 'NONE', IN_MEMORY => 'false', COMPRESSION => 'NONE', "
        "BLOCKCACHE => 'true', BLOCKSIZE => '8192 B (8KB)', METADATA => {'a' => 'b'}}",
        "",
        "1 row(s)",
        "Quota is disabled",
    ]


def test_scans_cross_regions_in_both_directions(server: Server) -> None:
    ask(server, LETTERS)
    expected = {
        "{}": "abcdefgh",
        "CACHE => 1": "abcdefgh",
        "STARTROW => 'b', STOPROW => 'g'": "bcdef",
        "STOPROW => 'c'": "ab",
        "STARTROW => 'c', STOPROW => 'c'": "c",
        "STARTROW => 'b', LIMIT => 5": "bcdef",
        "ROWPREFIXFILTER => 'e'": "e",
        "REVERSED => true": "hgfedcba",
        "REVERSED => true, CACHE => 1, LIMIT => 7": "hgfedcb",
        "REVERSED => true, STARTROW => 'c'": "cba",
        "REVERSED => true, STARTROW => 'g', STOPROW => 'c'": "gfed",
        "REVERSED => true, ROWPREFIXFILTER => 'b'": "b",
    }
    assert {options: "".join(scanned_keys(server, options)) for options in expected} == expected


def test_a_prefix_may_end_in_the_highest_byte(server: Server) -> None:
    ask(server, r"""create 't', 'f'; ['a', "a\xFF", "a\xFF\xFF", 'b', "\xFF"].each { |r| put 't', r, 'f:q', 1 }""")
    assert scanned_keys(server, r'ROWPREFIXFILTER => "a\xFF"') == [r"a\xFF", r"a\xFF\xFF"]
    assert scanned_keys(server, r'ROWPREFIXFILTER => "\xFF", REVERSED => true') == [r"\xFF"]


def test_filters_choose_rows_and_cells(server: Server) -> None:
    ask(server, LETTERS + r"""    put 't', 'b', 'f:r', "it's\xFF", 1""")
    expected = {
        "(RowFilter(<, 'binary:b') OR PrefixFilter('g'))": "ag",
        "ValueFilter(=, 'regexstring:^[c-f]') AND SKIP ValueFilter(!=, 'binary:d')": "cef",
        r"ValueFilter(=, 'binary:it''s\xFF')": "b",
    }
    for text, rows in expected.items():
        assert scanned_keys(server, f'FILTER => "{text}"') == list(rows)
        assert scanned_keys(server, f'FILTER => "{text}", REVERSED => true') == list(reversed(rows))
    assert ask(server, """get 't', 'b', FILTER => "ColumnPrefixFilter('r') AND KeyOnlyFilter(true)" """)[1:] == [
        r" f:r timestamp=1970-01-01T00:00:00.001, value=\x00\x00\x00\x05",
        "1 row(s)",
    ]
    by_second_cell = "SingleColumnValueFilter('f', 'r', =, 'substring:IT', true, true)"
    assert ask(server, f"count 't', FILTER => \"{by_second_cell}\"") == ["1 row(s)", "=> 1"]


def test_a_row_larger_than_a_reply_is_one_row(server: Server) -> None:
    ask(server, "create 't', 'f'; %w[a b c].each { |r| 5.times { |q| put 't', r, \"f:#{q}\", 'x' * 1_000_000 } }")
    lines = ask(server, "scan 't', MAXLENGTH => 1, LIMIT => 2")
    assert lines[1:] == [f" {row} column=f:{q}, t" for row in "ab" for q in range(5)] + ["2 row(s)"]


@pytest.mark.parametrize("backwards", [False, True])
def test_a_scan_goes_on_after_its_region_is_reopened(server: Server, tmp_path: Path, backwards: bool) -> None:
    ask(server, "create 't', 'f', SPLITS => ['m']; ('a'..'z').each { |r| put 't', r, 'f:q', 'x' * 100_000 }")
    script = tmp_path / "scan.rb"
    script.write_text(f"scan 't', CACHE => 2, REVERSED => '{backwards}'")
    with subprocess.Popen(command_line(server, "-n", script), stdout=subprocess.PIPE, text=True) as shell:
        assert shell.stdout
        # Until the rest is read, the full pipe holds the shell in the middle of a region.
        output = "".join(shell.stdout.readline() for _ in range(3))
        ask(server, "disable 't'; enable 't'")
        output += shell.stdout.read()
    assert re.findall(r"^ (\w) column", output, re.MULTILINE) == sorted(ascii_lowercase, reverse=backwards)


def test_versions_and_deletes(server: Server) -> None:
    def values(command: str) -> str:
        return " ".join(re.findall("(?:value|type)=(.*)", "\n".join(ask(server, command))))

    ask(
        server,
        """
        create 't', {NAME => 'f', VERSIONS => 5}, 'g'
        1.upto(4) { |n| put 't', 'r', 'f:q', "v#{n}", n }
        put 't', 'r', 'g:a:b', 'other', 1
        """,
    )
    assert values("get 't', 'r', 'g:a:b', 'f'") == "v4 other"
    assert values("get 't', 'r', COLUMN => 'f:q', VERSIONS => 3") == "v4 v3 v2"
    assert values("get 't', 'r', TIMESTAMP => 2") == "v2"
    assert values("scan 't', COLUMNS => ['f'], VERSIONS => 5, TIMERANGE => [2, 4]") == "v3 v2"
    assert values("delete 't', 'r', 'f:q'; get 't', 'r', 'f:q'") == "v3"
    assert values("deleteall 't', 'r', 'f:q', 2; get 't', 'r', VERSIONS => 5") == "v3 other"
    assert values("scan 't', COLUMNS => 'f', RAW => true, VERSIONS => 9") == "Delete v4 v3 DeleteColumn v2 v1"
    assert values("deleteall 't', 'r', 'g'; get 't', 'r'") == "v3"
    assert values("deleteall 't', 'r'; get 't', 'r'") == ""


def test_deleteall_by_prefix(server: Server) -> None:
    ask(server, LETTERS + r"""    put 't', "e1\xFF", 'f:q', 1; deleteall 't', {ROWPREFIXFILTER => 'e'}""")
    assert "".join(scanned_keys(server, "{}")) == "abcdfgh"


def test_life_of_a_table(server: Server) -> None:
    ask(server, LETTERS)
    assert ask(server, "flush 't'; compact 't'; major_compact 't', 'f'; count 't'")[-1] == "=> 8"
    assert ask(server, "disable 't'; disable 't'; is_disabled 't'")[-1] == "=> true"
    assert ask(server, "enable 't'; enable 't'; count 't'")[-1] == "=> 8"
    for truncate, regions in ("truncate_preserve", 4), ("truncate", 1):
        assert ask(server, f"put 't', 'a', 'f:q', 1; {truncate} 't'; count 't'")[-1] == "=> 0"
        meta = ask(server, "scan 'hbase:meta', COLUMNS => 'info:regioninfo'")
        assert sum("NAME => 't," in line for line in meta) == regions
    assert ask(server, "disable 't'; drop 't'; list")[-1] == "=> []"


def test_the_language_is_ruby(server: Server) -> None:
    lines = ask(
        server,
        r"""
        t = create 't', 'f'
        total = 0
        add = lambda { |n| total += n }
        3.times do |i|
          t.put "row#{i}", \
                'f:q', <<~TEXT.chomp, 1000
            #{add.call(i)}
          TEXT
        end
        [t.count, total]
        t.get 'row2'
        """,
    )
    assert lines[-4:-1] == ["=> [3, 3]", "COLUMN  CELL", " f:q timestamp=1970-01-01T00:00:01, value=3"]


def test_each_error_is_one_line_that_names_the_cause(server: Server) -> None:
    ask(server, "create 't', 'f', 'g'; create 'off', 'f'; disable 'off'")
    causes = {
        "get 'none', 'r'": "Unknown table none!",
        "describe 'none'": "Unknown table none!",
        "drop 'none'": "Unknown table none!",
        "drop 't'": "Table t is enabled. Disable it first.",
        "get 'off', 'r'": "Table off is disabled!",
        "create 't', 'f'": "Table already exists: t!",
        "create 'space:t', 'f'": "Unknown namespace space!",
        "create 'a b', 'f'": "a b",
        "create 'u', {NAME => 'f', 'COLOUR' => 1}": "option COLOUR is not supported",
        "create 'u', 'f', VERSIONS => 2": "VERSIONS is an option of a family",
        "create 'u', NAME => 'f', COMPRESSION => 'zip'": "COMPRESSION must be one of",
        "create 'u', NAME => 'f', TTL => '1 WEEK'": "1 WEEK",
        "create 'u', 'f', SPLITS => ['a', 'a']": "split key 'a' is given twice",
        "put 't', 'r', 'x:q', 1": "Unknown column family! Valid column names: f:*, g:*",
        "flush 't', 'x'": "Unknown column family!",
        "put 't', '', 'f:q', 1": "a row key must have 1 to 32767 bytes",
        "put 't', 'r', 'f:q', 1, -5": "the timestamp must be",
        "put 't', 'r'": "too few arguments for put",
        "delete 't', 'r', ''": "use deleteall",
        "deleteall 't', ROWPREFIXFILTER => ''": "use truncate",
        "scan 't', FILTER => 'KeyOnlyFilter() OR'": "the filter string is wrong at character 19: expected a filter",
        "get 't', 'r', FILTER => 'MyFilter()'": "no filter named MyFilter",
        "scan 't', LIMIT => \"\\e\\n\"": r"not '\x1B\x0A'",
        "scan 't', TIMERANGE => [5, 1]": "the end of TIMERANGE",
        "scan 't', LIMITS => 1": "unknown option or constant LIMITS",
        "scan t": "put names in quotes",
        "scan 't' 5": "syntax error",
        "list '('": "(",
        "a = []; a << a; create 'u', a": "contains itself",
        "org.apache.hadoop.hbase.client.Scan.new": "the Java class org.apache.hadoop.hbase.client.Scan cannot",
        "import org.apache.hadoop.hbase.filter.PrefixFilter": "org.apache.hadoop.hbase.filter.PrefixFilter",
        "java_import 'java.util.Date'": "the Java class java.util.Date",
        "scan 't', FILTER => PrefixFilter.new": "unknown class PrefixFilter",
        "get 't', 'r', 'f:q:c(my.Codec).show'": "the Java class my.Codec",
        "scan 't', FORMATTER => 'toJson'": "there is no formatter toJson; use toStringBinary",
        "Bytes.toLong('abc')": "toLong needs at least 8 bytes",
        "Bytes.vintToBytes(1)": "Bytes.vintToBytes is not in this shell",
        "Bytes.toBytes((1 << 31).to_java(:int))": "does not fit",
        "@hbase.admin": "@hbase and @shell",
        "File.readlines('/no/such/keys.txt')": "cannot open /no/such/keys.txt",
        "require 'json'": "the library json",
        "scan \u2018t\u2019": "curly quotes",
        "get 't', 'r', VERSIONS => 0": "VERSIONS must be a whole number from 1",
        "put 't', 'r', 'f:q', 1, VISIBILITY => 'secret'": "leave out VISIBILITY",
        "delete 't', 'r', 'f:q', VISIBILITY => 'secret'": "leave out VISIBILITY",
        "scan 't', AUTHORIZATIONS => ['secret']": "leave out AUTHORIZATIONS",
        "get 't', 'r', REGION_REPLICA_ID => 1": "leave out REGION_REPLICA_ID",
        "scan 't', READ_TYPE => 'FAST'": "READ_TYPE must be one of",
        "incr 't', 'r', 'f:q', 1.5": "the amount must be a whole number",
        "put 't', 'r', 'f:q', 1; deleteall 't', {ROWPREFIXFILTER => 'r'}, 'x:q'": "Unknown column family!",
        "count 'none'": "Unknown table none!",
        "count 'off'": "Table off is disabled!",
        "/(/": "the regular expression /(/ is wrong",
        "('a' * 50 + 'b') =~ /^(a+)+$/": "needs too much work",
        'raise "two\\nlines"': r"two\x0Alines",
    }
    result = run(server, "\n".join(causes))
    lines = answers(result.stdout)
    assert (result.returncode, result.stderr, len(lines)) == (0, "", len(causes)), result.stdout
    for line, cause in zip(lines, causes.values(), strict=True):
        assert line.startswith("ERROR: ")
        assert cause in line


def test_count_numbers_the_rows_of_many_regions_in_order(server: Server) -> None:
    keys = [f"{n * n % 99991:05}" for n in range(3000)]
    ask(server, "create 't', 'f', DURABILITY => 'SKIP_WAL', SPLITS => (1..40).map { |n| '%03d' % (n * n / 2 + n) }")
    ask(server, "3000.times { |n| put 't', '%05d' % (n * n % 99991), 'f:q', n }")
    lines = [f"Current count: {n}, row: {key}" for n, key in enumerate(sorted(keys), 1)]
    for interval in 1, 7, 1000:
        assert ask(server, f"count 't', {interval}") == [*lines[interval - 1 :: interval], "3000 row(s)", "=> 3000"]


def test_commands_apply_the_salt_of_a_table(server: Server) -> None:
    ask(server, r"""create 't', 'f', SPLITS => ["\x01", "\x02"], METADATA => {'KASATKA_SALT' => 'crc32:3'}""")
    ask(server, "%w[a b1 b2 b3 c d].each { |row| incr 't', row, 'f:n' }; deleteall 't', ROWPREFIXFILTER => 'b'")
    assert scanned_keys(server, "{}") == ["a", "c", "d"]
    assert ask(server, "get_counter 't', 'c', 'f:n'; count 't'") == ["COUNTER VALUE = 1", "3 row(s)", "=> 3"]


def test_regular_expressions_take_characters_bytes_and_long_texts(server: Server) -> None:
    script = r"""
        ['éa'.split(//), "\xFFa\xFE".scan(/./), 'é' =~ /\xA9/]
        ('é,' * 200_000).split(/,/).size
    """
    assert ask(server, script) == [r'=> [["é", "a"], ["\xFF", "a", "\xFE"], 1]', "=> 200000"]


def test_floats_keep_the_bits_that_were_typed(server: Server) -> None:
    numbers = [0.1, 0.3, 3.14159, -19.99, 1234.5678, 1e-5]
    lines = ask(server, f"{numbers}.each {{ |n| puts Bytes.toHex(Bytes.toBytes(n)) }}; nil")
    assert lines == [struct.pack(">d", number).hex() for number in numbers]


def test_a_link_named_hbase(server: Server, tmp_path: Path) -> None:
    link = tmp_path / "hbase"
    link.symlink_to(server.binary)
    settings = {
        "hbase.zookeeper.quorum": LOOPBACK,
        "hbase.zookeeper.property.clientPort": server.port(DISCOVERY_PORT),
        "hbase.master.port": server.port(MASTER_PORT),
        "hbase.cluster.distributed": "true",
        "hbase.coprocessor.region.classes": "org.example.OnlyForServers",
        "hbase.tmp.dir": "${java.io.tmpdir}/hbase",
    }
    properties = "".join(f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items())
    (tmp_path / "hbase-site.xml").write_text(f"<configuration>{properties}</configuration>")
    script = tmp_path / "script.rb"
    script.write_text("include Java\np ARGV, gets\ncreate 't', 'f'; put 't', 'r', 'f:q', 'v', 5; get 't', 'r'\n")

    def hbase(*arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        command, environment = [link, *arguments], ENVIRONMENT | variables
        return subprocess.run(
            command, input="list\n", capture_output=True, text=True, env=environment, timeout=TIMEOUT_SECONDS
        )

    epoch = "-Dhbase.shell.timestamp.format.epoch=true"
    done = hbase("shell", "-n", epoch, script, "one", "-n", HBASE_CONF_DIR=str(tmp_path))
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert {'["one", "-n"]', r'"list\n"', " f:q timestamp=5, value=v"} <= set(answers(done.stdout))
    assert '=> ["t"]' in hbase("--config", tmp_path, "shell").stdout
    refused = hbase("hbck")
    assert (refused.returncode, "runs only" in refused.stderr) == (1, True)


def test_exit_status(server: Server) -> None:
    stopped = run(server, "get 'none', 'r'\nputs 'after'", "-n")
    assert stopped.returncode == 1
    assert "after" not in stopped.stdout
    assert run(server, "list 't", "-n").returncode == 1
    assert run(server, "exit 3\nexit 4").returncode == 3
    assert ask(server, "begin; get 'none', 'r'; rescue => e; puts 'rescued'; end") == ["rescued"]


def test_script_file_as_editors_save_it(server: Server, tmp_path: Path) -> None:
    script = tmp_path / "script.rb"
    script.write_bytes(b"\xef\xbb\xbf# A comment\r\n\r\nn = 40\r\nputs n + 1")
    assert answers(run(server, "puts n + 2", "-n", script).stdout) == ["=> 40", "41"]
    assert answers(run(server, "puts n + 2", script).stdout) == ["=> 40", "41", "42"]

    missing = run(server, "", "-n", tmp_path / "missing.rb")
    assert missing.returncode != 0
    assert "missing.rb" in missing.stderr


def test_examples_in_the_help_run(server: Server) -> None:
    examples = re.findall("hbase> (.*)", "\n".join(ask(server, "%w[help dml].each { |group| help group }")))
    assert len(examples) > 20
    ask(server, "\n".join(["create 't', 'f', 'g'", *examples]))
    assert any(line.split()[:1] == ["get_counter"] for line in ask(server, "get_table('t').help"))
    assert ask(server, "get_table('t').help 'scan'") == ask(server, "help 'scan'")


def test_no_server(unstarted: Server) -> None:
    result = run(unstarted, "list")
    assert result.returncode != 0
    assert f"{LOOPBACK}:{unstarted.port(MASTER_PORT)}" in result.stderr
    assert "kasatka serve" in result.stderr


def test_help_needs_no_quotes(server: Server) -> None:
    for topic in "scan", "list", "ddl":
        assert ask(server, f"help {topic}") == ask(server, f"help '{topic}'")


def test_symbols_name_options_too(server: Server) -> None:
    ask(server, LETTERS)
    for options in "{:LIMIT => 1}", ":LIMIT => 1", "LIMIT: 1", "{LIMIT: 1}":
        assert scanned_keys(server, options) == ["a"]
    assert ask(server, "get_table('t').scan LIMIT: 1")[-1] == "1 row(s)"
    assert "the option limit is not supported here" in run(server, "scan 't', limit: 1").stdout


def test_ruby_has_a_limit_on_memory(server: Server) -> None:
    script = "'a' * 2**40\n('a' * 2**31).size\n6 * 7\n"
    limited = ["prlimit", f"--as={6 * 2**30}", *command_line(server)]
    done = subprocess.run(limited, input=script, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    refusal = "ERROR: out of memory: Ruby's values may take 2.0 GB; work on less at a time"
    assert answers(done.stdout) == [refusal, refusal, "=> 42"]


def test_a_script_in_utf16_is_named_as_such(server: Server, tmp_path: Path) -> None:
    script = tmp_path / "script.rb"
    script.write_text("list\n", encoding="utf-16")
    done = subprocess.run(command_line(server, "-n", script), capture_output=True, timeout=TIMEOUT_SECONDS)
    assert (done.returncode, b"save it as UTF-8" in done.stdout) == (1, True)


def test_output_that_is_lost_fails_the_script(server: Server) -> None:
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command_line(server, "-n"), input=b"list\n", stdout=full, timeout=TIMEOUT_SECONDS)
    assert done.returncode == 1
