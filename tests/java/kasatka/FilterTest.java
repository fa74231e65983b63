package kasatka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static kasatka.support.Cells.values;
import static org.apache.hadoop.hbase.CompareOperator.EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.GREATER;
import static org.apache.hadoop.hbase.CompareOperator.LESS;
import static org.apache.hadoop.hbase.CompareOperator.NOT_EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.NO_OP;
import static org.apache.hadoop.hbase.filter.FilterList.Operator.MUST_PASS_ONE;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Server;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BigDecimalComparator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryComponentComparator;
import org.apache.hadoop.hbase.filter.BitComparator;
import org.apache.hadoop.hbase.filter.BitComparator.BitwiseOp;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.LongComparator;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.filter.NullComparator;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.ParseFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.RandomRowFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The cases in tests/cases, and the filters and comparators that the filter language cannot express. */
public class FilterTest {
  private static final String LONG_ROW = "a".repeat(100) + "!";

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void scanCases() throws IOException {
    Table table = SERVER.create(3);
    for (String line : cases("filter_scans.txt")) {
      if (line.startsWith("put ")) {
        String[] words = line.split(" ");
        for (String cell : List.of(words).subList(2, words.length)) {
          String[] parts = cell.split("[@=]", -1);
          table.put(put(words[1], parts[0], Long.parseLong(parts[1]), parts[2]));
        }
        continue;
      }
      String question = line.substring(0, line.indexOf(" =>"));
      Scan scan = new Scan().setReversed(question.startsWith("reversed "))
          .readVersions(question.contains("versions ") ? 3 : 1)
          .setFilter(new ParseFilter().parseFilterString(question.replaceAll("^(reversed )?(versions )?", "")));
      String answer = scan(table, scan).stream().map(FilterTest::compactly).collect(Collectors.joining(" |"));
      assertEquals(line, question + " =>" + answer);
    }
  }

  @Test
  public void patternCasesHoldInJava() throws IOException {
    for (String line : cases("filter_patterns.txt")) {
      int begin = line.indexOf('/');
      int end = line.lastIndexOf("/ ");
      ByteArrayComparable regex =
          regex(line.substring(begin + 1, end), begin == 0 ? UTF_8 : Charset.forName(line.substring(0, begin - 1)));
      for (String text : line.substring(end + 2).split(" ")) {
        byte[] value = bytes(new String(text.substring(1).getBytes(UTF_8), ISO_8859_1));
        assertEquals(line + ": " + text, text.startsWith("+"), regex.compareTo(value) == 0);
      }
    }
  }

  @Test
  public void comparators() throws IOException {
    assertPassing("1 2", GREATER, new LongComparator(-1), Bytes.toBytes(-1L), Bytes.toBytes(0L), Bytes.toBytes(256L));
    assertPassing("0 2", LESS, new BigDecimalComparator(new BigDecimal("1.50")),
        Stream.of("-2e30", "1.5", "1.499999999999999999999", "1e1").map(BigDecimal::new).map(Bytes::toBytes)
            .toArray(byte[][]::new));
    byte[][] bits = {{0, 0}, {0, 6}, {1, 1}, {6}};
    assertPassing("1", EQUAL, new BitComparator(new byte[] {0, 6}, BitwiseOp.AND), bits);
    assertPassing("1 2", EQUAL, new BitComparator(new byte[] {0, 0}, BitwiseOp.OR), bits);
    assertPassing("0 2", EQUAL, new BitComparator(new byte[] {0, 6}, BitwiseOp.XOR), bits);
    byte[][] words = Bytes.toByteArrays(new String[] {"abcd", "xbc", "ÉCOLE"});
    assertPassing("0 1", EQUAL, new BinaryComponentComparator(bytes("bc"), 1), words);
    assertPassing("2", EQUAL, new SubstringComparator("Éco"), words);
    assertPassing("1", EQUAL, new RegexStringComparator("^.{3}$"), words);
    assertPassing("0 1", NOT_EQUAL, new NullComparator(), bytes(""), bytes("a"));
    assertPassing("", NO_OP, new BinaryComparator(bytes("a")), bytes("a"), bytes("b"));
  }

  @Test
  public void rowRangesAcrossRegions() throws IOException {
    Table table = tableOfRows("a b c d e f g h", "c", "f");
    assertRows("a c d g h", table, new MultiRowRangeFilter(new ArrayList<>(List.of(new RowRange("g", true, "z", false),
        new RowRange("b", false, "d", true), new RowRange("", true, "b", false)))));
    assertRows("b h", table, new MultiRowRangeFilter(new byte[][] {bytes("h"), bytes("b")}));
  }

  @Test
  public void fuzzyRowsAcrossRegions() throws IOException {
    Table table = tableOfRows("a1a a1m a3m k1z k3a k3mx t1m t5z", "k", "t1");
    assertRows("a1m a3m k3mx t1m", table, fuzzy("??m"));
    assertRows("a1a a1m k3a k3mx", table, fuzzy("a1?", "k3?"));
    assertRows("a3m k3mx", table, new FilterList(fuzzy("??m"), fuzzy("?3?")));
    assertRows("a1a k3a t1m t5z", table, new FilterList(MUST_PASS_ONE, fuzzy("??a"), new PrefixFilter(bytes("t"))));
  }

  @Test
  public void reversedSeeksNeitherLoseRowsNorLoop() throws IOException {
    assumeFalse(Server.isHBase());
    Table table = tableOfRows("a1 p\\xFF p\\xFF\\x01 q1 \\xFF\\xFF");
    assertRows("p\\xFF p\\xFF\\x01", table, new PrefixFilter(bytes("p\\xFF")));
    assertRows("p\\xFF p\\xFF\\x01 \\xFF\\xFF", table, fuzzy("?\\xFF"));
    assertRows("a1", table, fuzzy("a1", "q0"));
  }

  @Test
  public void seekingRowFiltersSkipRowsUnread() throws IOException {
    Table table = tableOfRows(evenNumbers(100, 700));
    for (Filter filter : List.of(new PrefixFilter(bytes("25")), fuzzy("?44"),
        new MultiRowRangeFilter(new byte[][] {bytes("222"), bytes("666")}))) {
      for (boolean reversed : new boolean[] {false, true}) {
        Scan scan = new Scan().setFilter(filter).setReversed(reversed).setScanMetricsEnabled(true);
        try (var scanner = table.getScanner(scan)) {
          assertTrue(scanner.next(300).length > 1);
          assertTrue(filter + " " + reversed, scanner.getScanMetrics().countOfRowsScanned.get() < 20);
        }
      }
    }
  }

  @Test
  public void pagesAreCountedInEachRegion() throws IOException {
    assertEquals(List.of("a", "b", "d", "e"),
        rows(scan(tableOfRows("a b c d e f", "d"), new Scan().setFilter(new PageFilter(2)))));
  }

  @Test
  public void randomRowsFollowTheChance() throws IOException {
    Table table = tableOfRows(evenNumbers(0, 800));
    assertEquals(0, scan(table, new Scan().setFilter(new RandomRowFilter(0))).size());
    assertEquals(400, scan(table, new Scan().setFilter(new RandomRowFilter(1))).size());
    assertEquals(100, scan(table, new Scan().setFilter(new RandomRowFilter(0.25f))).size(), 70);
  }

  @Test
  @SuppressWarnings("deprecation")
  public void timestampsWithHintsAndFirstMatchingQualifier() throws IOException {
    Table table = SERVER.create(9);
    for (int time = 1; time <= 6; time++) {
      table.put(List.of(put("r", "f:a", time, "a" + time), put("r", "f:b", time + 2, "b" + (time + 2))));
    }
    assertEquals(List.of("a5", "a2", "b8", "b5"),
        values(table.get(get("r").readAllVersions().setFilter(new TimestampsFilter(List.of(2L, 5L, 8L), true)))));
    Filter untilA = new org.apache.hadoop.hbase.filter.FirstKeyValueMatchingQualifiersFilter(Set.of(bytes("a")));
    assertEquals(List.of("a6"), values(table.get(get("r").setFilter(untilA))));
  }

  /** A slice is a range of columns with a limit, and a scan for keys has a list that may be empty. */
  @Test
  public void janusGraphSlices() throws IOException {
    Table table = SERVER.create(1);
    for (String column : List.of("\\x00", "\\x02", "\\x02\\x00", "\\x7F", "\\x80", "\\xFF")) {
      table.put(put("v", "f:" + column, column));
    }
    Filter range = new ColumnRangeFilter(bytes("\\x01"), true, bytes("\\xFF"), false);
    Filter limited = new FilterList(range, new ColumnPaginationFilter(3, bytes("\\x01")));
    Result[] slices = table.get(Stream.of(range, limited, new ColumnPaginationFilter(2, bytes("\\x03")))
        .map(filter -> get("v").addFamily(bytes("f")).setFilter(filter)).toList());
    assertEquals(List.of("\\x02", "\\x02\\x00", "\\x7F", "\\x80"), values(slices[0]));
    assertEquals(List.of("\\x02", "\\x02\\x00", "\\x7F"), values(slices[1]));
    assertEquals(List.of("\\x7F", "\\x80"), values(slices[2]));
    assertRows("v", table, new FilterList());
    assertRows("v", table, new FilterList(MUST_PASS_ONE));
  }

  /** A key is a metric (3 bytes), an hour (4), and pairs of a tag (3) and its value (3). */
  @Test
  public void openTsdbTagQueries() throws IOException {
    String start = "\\x00\\x00\\x01P\\xE2'\\x0A";
    String first = start + "\\x00\\x00\\x01\\x00\\x00\\xE9";
    String second = start + "\\x00\\x00\\x01\\x00\\x00\\xFF\\x00\\x00\\x02\\x00\\x5CE";
    String third = start + "\\x00\\x00\\x02\\x00\\x00\\xE9";
    Table table = tableOfRows(String.join(" ", first, second, third));
    String pairs = "(?:.{6})*";
    String manyValues = IntStream.range(0, 4096)
        .mapToObj(id -> "\\Q\1" + (char) (id >> 8) + (char) (id & 0xFF) + "\\E").collect(Collectors.joining("|"));
    assertRows(first, table, tags(pairs + "\\Q\0\0\1\\E(?:" + manyValues + "|\\Q\0\0\u00E9\\E)" + pairs));
    assertRows(second, table, tags(pairs + "\\Q\0\0\2\0\\E\\\\E\\Q\\E" + pairs));
    assertRows(third, table, tags("(?!" + pairs + "\\Q\0\0\1\\E)" + pairs));
    assertRows(first + " " + second, table,
        new FilterList(fuzzy("\\x00\\x00\\x01????\\x00\\x00\\x01???"), tags("\\Q\0\0\1\\E.{3}" + pairs)));
  }

  @Test
  public void customFiltersAreRefusedByName() throws IOException {
    assertRefused("FilterTest$Custom", tableOfRows(LONG_ROW), new FilterList(new KeyOnlyFilter(), new Custom()));
  }

  @Test
  public void whatCannotBeRunIsRefused() throws IOException {
    assumeFalse(Server.isHBase());
    Table table = tableOfRows(LONG_ROW);
    assertRefused("'^(a+)+$' was stopped", table, new RowFilter(EQUAL, regex("^(a+)+$", UTF_8)));
    assertRefused("the charset UTF-16", table, new RowFilter(EQUAL, regex("a", UTF_16)));
    assertRefused("LongComparator needs 8 bytes", table, new ValueFilter(EQUAL, new LongComparator(1)));
    assertRefused("the comparator kasatka.FilterTest$", table, new RowFilter(EQUAL, new NullComparator() {}));
    Filter nested = new KeyOnlyFilter();
    for (int depth = 1; depth < 256; depth++) {
      nested = new FilterList(nested);
    }
    assertRows(LONG_ROW, table, nested);
    assertRefused("nested more than 256 deep", table, new FilterList(nested));
  }

  private static final class Custom extends FilterBase {}

  private static List<String> cases(String name) throws IOException {
    return Files.readAllLines(Path.of(System.getProperty("kasatka.root"), "tests", "cases", name)).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("#")).toList();
  }

  private static String compactly(Result result) {
    String row = text(result.getRow());
    return render(result).stream().map(cell -> cell.substring(row.length() + 1))
        .collect(Collectors.joining(" ", " " + row + " ", ""));
  }

  private static String evenNumbers(int from, int to) {
    return IntStream.range(from / 2, to / 2).mapToObj(n -> String.valueOf(2 * n)).collect(Collectors.joining(" "));
  }

  private static Table tableOfRows(String rows, String... splitKeys) throws IOException {
    Table table = SERVER.create(1, splitKeys);
    table.put(Stream.of(rows.split(" ")).map(row -> put(row, "f:q", "v")).toList());
    return table;
  }

  private static ByteArrayComparable regex(String pattern, Charset charset) {
    RegexStringComparator regex = new RegexStringComparator(pattern);
    regex.setCharset(charset);
    return regex;
  }

  private static Filter tags(String pattern) {
    return new RowFilter(EQUAL, regex("(?s)^.{7}" + pattern + "$", ISO_8859_1));
  }

  /** A question mark stands for any byte. */
  private static Filter fuzzy(String... keys) {
    return new FuzzyRowFilter(Stream.of(keys).map(text -> {
      byte[] key = bytes(text);
      byte[] mask = new byte[key.length];
      for (int i = 0; i < key.length; i++) {
        mask[i] = (byte) (key[i] == '?' ? 1 : 0);
      }
      return new Pair<>(key, mask);
    }).toList());
  }

  /** In both directions. */
  private static void assertRows(String expected, Table table, Filter filter) throws IOException {
    assertEquals(expected, String.join(" ", rows(scan(table, new Scan().setFilter(filter)))));
    List<String> backwards = new ArrayList<>(rows(scan(table, new Scan().setFilter(filter).setReversed(true))));
    Collections.reverse(backwards);
    assertEquals("reversed", expected, String.join(" ", backwards));
  }

  private static void assertPassing(String indexes, CompareOperator op, ByteArrayComparable comparator,
      byte[]... values) throws IOException {
    Table table = SERVER.create(1);
    table.put(IntStream.range(0, values.length).mapToObj(i -> put("" + i, "f:q", text(values[i]))).toList());
    assertRows(indexes, table, new ValueFilter(op, comparator));
  }

  private static void assertRefused(String cause, Table table, Filter filter) {
    String message =
        assertThrows(DoNotRetryIOException.class, () -> table.get(get(LONG_ROW).setFilter(filter))).getMessage();
    assertTrue(message, message.contains(cause));
  }
}
