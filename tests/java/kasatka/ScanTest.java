package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import kasatka.support.Cells;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Scans of one table of five regions, one of them empty, with its cells held in each kind of storage. */
@RunWith(Parameterized.class)
public class ScanTest {
  /** Where the table's cells are. */
  public enum Storage { MEMORY, FILES, BOTH }

  private static final List<String> ROWS = List.of("\\x00", "a", "b", "b\\x00", "c", "d", "e", "m", "p\\xFF",
      "p\\xFF\\x01", "q", "\\x80", "\\xFF\\xFF", "\\xFF\\xFF\\xFF");
  private static final String[] SPLIT_KEYS = {"c", "f", "k", "q"};
  private static final List<String> COLUMNS = List.of("f:a", "f:b", "f:c", "g:a", "g:b");
  private static final Map<Storage, Table> TABLES = new EnumMap<>(Storage.class);

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Parameterized.Parameter
  public Storage storage;

  @Parameterized.Parameters(name = "{0}")
  public static Storage[] storages() {
    return Storage.values();
  }

  @BeforeClass
  public static void createTables() throws IOException {
    for (Storage storage : Storage.values()) {
      // Tiny blocks make rows straddle them.
      TableDescriptor schema = schema(SERVER.newName(), family("f").setBlocksize(64), family("g"));
      Table table = SERVER.create(Schemas.unchecked(schema), SPLIT_KEYS);
      List<Put> puts = new ArrayList<>();
      ROWS.forEach(row -> COLUMNS.forEach(column -> puts.add(put(row, column, 1, row + column))));
      Collections.shuffle(puts, new Random(1));
      int half = puts.size() / 2;
      table.put(puts.subList(0, half));
      if (storage != Storage.MEMORY) {
        SERVER.admin().flush(table.getName());
      }
      table.put(puts.subList(half, puts.size()));
      if (storage == Storage.FILES) {
        SERVER.admin().flush(table.getName());
      }
      TABLES.put(storage, table);
    }
  }

  @Test
  public void wholeTableInAnyNumberOfCalls() throws IOException {
    for (int caching : new int[] {1, 2, 100}) {
      assertWholeRows(ROWS, new Scan().setCaching(caching));
      assertWholeRows(reversed(ROWS), new Scan().setCaching(caching).setReversed(true));
    }
  }

  @Test
  public void rangeIncludesItsStartAndNotItsStop() throws IOException {
    assertWholeRows(List.of("b", "b\\x00", "c", "d"), range("b", true, "e", false));
    assertWholeRows(List.of("e", "d", "c", "b\\x00"), range("e", true, "b", false).setReversed(true));
    assertWholeRows(List.of("c"), range("c", true, "c", true));
    assertWholeRows(List.of(), range("f", true, "l", false));
  }

  @Test
  public void randomRangesMatchASortedSet() throws IOException {
    NavigableSet<byte[]> model = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    ROWS.forEach(row -> model.add(bytes(row)));
    List<String> bounds = Stream.of(ROWS, List.of(SPLIT_KEYS), List.of("aa", "g", "z")).flatMap(List::stream).toList();
    Random random = new Random(2);
    for (int i = 0; i < 150; i++) {
      String start = bounds.get(random.nextInt(bounds.size()));
      String stop = bounds.get(random.nextInt(bounds.size()));
      int order = Bytes.compareTo(bytes(start), bytes(stop));
      if (order == 0) {
        continue;
      }
      boolean withStart = random.nextBoolean();
      boolean withStop = random.nextBoolean();
      int limit = 1 + random.nextInt(ROWS.size());
      List<String> expected = (order < 0 ? model : model.descendingSet())
          .subSet(bytes(start), withStart, bytes(stop), withStop).stream().limit(limit).map(Cells::text).toList();
      assertWholeRows(expected,
          range(start, withStart, stop, withStop).setReversed(order > 0).setLimit(limit).setCaching(1 + i % 4));
    }
  }

  @Test
  public void prefixesThatEndInTheHighestByte() throws IOException {
    assertWholeRows(List.of("p\\xFF", "p\\xFF\\x01"), new Scan().setStartStopRowForPrefixScan(bytes("p\\xFF")));
    assertWholeRows(List.of("\\xFF\\xFF", "\\xFF\\xFF\\xFF"),
        new Scan().setStartStopRowForPrefixScan(bytes("\\xFF\\xFF")));
  }

  @Test
  public void limitCountsWholeRowsAcrossRegions() throws IOException {
    assertWholeRows(ROWS.subList(0, 8), new Scan().setLimit(8));
    assertWholeRows(ROWS.subList(0, 5), new Scan().setLimit(5).setMaxResultSize(1));
    assertWholeRows(reversed(ROWS).subList(0, 5), new Scan().setLimit(5).setReversed(true));
    // Unless it allows parts, the client counts a row twice if its last batch is short.
    Scan batched = new Scan().setLimit(5).setBatch(2).setAllowPartialResults(true);
    assertEquals(cellsOf(ROWS.subList(0, 5), COLUMNS), render(run(batched)));
  }

  @Test
  public void selectedColumns() throws IOException {
    assertEquals(cellsOf(ROWS, List.of("f:b", "g:a", "g:b")),
        render(run(new Scan().addColumn(bytes("f"), bytes("b")).addFamily(bytes("g")))));
    assertEquals(List.of(), run(new Scan().addColumn(bytes("g"), bytes("absent"))));
  }

  @Test
  public void batchCutsEachRowIntoPieces() throws IOException {
    List<Integer> sizes = ROWS.stream().flatMap(row -> Stream.of(2, 2, 1)).toList();
    for (Scan scan : List.of(new Scan(), new Scan().setCaching(1), new Scan().setMaxResultSize(1))) {
      List<Result> pieces = run(scan.setBatch(2));
      assertEquals(sizes, pieces.stream().map(Result::size).toList());
      assertEquals(cellsOf(ROWS, COLUMNS), render(pieces));
    }
  }

  @Test
  public void clientStitchesRowsThatASizeLimitCut() throws IOException {
    for (long size : new long[] {1, 300, 1000}) {
      assertWholeRows(ROWS, new Scan().setMaxResultSize(size));
      assertWholeRows(reversed(ROWS), new Scan().setMaxResultSize(size).setReversed(true));
    }
  }

  @Test
  public void partialResultsSayThatTheirRowGoesOn() throws IOException {
    List<Result> pieces = run(new Scan().setMaxResultSize(1).setAllowPartialResults(true));
    assertEquals(cellsOf(ROWS, COLUMNS), render(pieces));
    assertEquals(ROWS.size() * COLUMNS.size(), pieces.size());
    for (int i = 0; i < pieces.size(); i++) {
      boolean lastOfRow = (i + 1) % COLUMNS.size() == 0;
      assertTrue("piece " + i, lastOfRow || pieces.get(i).mayHaveMoreCellsInRow());
    }
  }

  private void assertWholeRows(List<String> rows, Scan scan) throws IOException {
    String description = scan.toString() + " with start " + scan.includeStartRow() + ", stop " + scan.includeStopRow();
    List<Result> results = run(scan);
    assertEquals(description, rows, Cells.rows(results));
    assertEquals(description, cellsOf(rows, COLUMNS), render(results));
  }

  private List<Result> run(Scan scan) throws IOException {
    return scan(TABLES.get(storage), scan);
  }

  private static Scan range(String start, boolean withStart, String stop, boolean withStop) {
    return new Scan().withStartRow(bytes(start), withStart).withStopRow(bytes(stop), withStop);
  }

  private static List<String> cellsOf(List<String> rows, List<String> columns) {
    return rows.stream().flatMap(row -> columns.stream().map(c -> row + "/" + c + "@1=" + row + c)).toList();
  }

  private static List<String> reversed(List<String> rows) {
    List<String> copy = new ArrayList<>(rows);
    Collections.reverse(copy);
    return copy;
  }
}
