import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.CompareFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.InclusiveStopFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestName;

/** Data calls in the API that HBase's clients 1.x and 2.x share. Each test has a table of three regions. */
@SuppressWarnings("deprecation")
public class DataCallsTest {
  private static final byte[] F = bytes("f");
  private static final byte[] G = bytes("g");
  private static final byte[] Q = bytes("q");
  private static final byte[] ROW = bytes("row");
  private static final int ROWS = 300;
  private static Connection connection;

  @Rule public final TestName name = new TestName();
  private Table table;

  @BeforeClass
  public static void connect() throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.zookeeper.quorum", Host.QUORUM);
    connection = ConnectionFactory.createConnection(conf);
  }

  @AfterClass
  public static void disconnect() throws IOException {
    connection.close();
  }

  @Before
  public void createTable() throws IOException {
    Host.shell("create '" + name.getMethodName() + "', {NAME => 'f', VERSIONS => 3}, 'g', SPLITS => %w[r0100 r0200]");
    table = connection.getTable(TableName.valueOf(name.getMethodName()));
  }

  @Test
  public void versionsAndDeletes() throws IOException {
    for (int time = 1; time <= 3; time++) {
      table.put(new Put(ROW).addColumn(F, Q, time, bytes("v" + time)).addColumn(G, null, time, bytes("g" + time)));
    }
    Get all = new Get(ROW).setMaxVersions();
    assertEquals(List.of("v3", "v2", "v1", "g3"), values(table.get(all)));
    assertEquals(List.of("v2", "v1"), values(table.get(new Get(ROW).addFamily(F).setMaxVersions().setTimeRange(0, 3))));
    table.delete(new Delete(ROW).addColumn(F, Q));
    assertEquals(List.of("v2", "v1", "g3"), values(table.get(all)));
    table.delete(new Delete(ROW).addColumns(F, Q, 1));
    assertEquals(List.of("v2", "g3"), values(table.get(all)));
    table.delete(new Delete(ROW).addFamily(G, 2).addFamilyVersion(G, 3));
    assertEquals(List.of("v2"), values(table.get(all)));
    assertTrue(table.exists(new Get(ROW)));
    table.delete(new Delete(ROW));
    assertFalse(table.exists(new Get(ROW)));
  }

  @Test
  public void incrementsAndAppends() throws IOException {
    assertEquals(5, table.incrementColumnValue(ROW, F, Q, 5));
    Result both = table.increment(new Increment(ROW).addColumn(F, Q, -7).addColumn(G, Q, 1));
    assertEquals(-2, Bytes.toLong(both.getValue(F, Q)));
    assertEquals(1, Bytes.toLong(both.getValue(G, Q)));
    table.append(new Append(ROW).add(F, G, bytes("ab")));
    assertEquals(List.of("abc"), values(table.append(new Append(ROW).add(F, G, bytes("c")))));
    assertThrows(DoNotRetryIOException.class, () -> table.incrementColumnValue(ROW, F, G, 1));
  }

  @Test
  public void checksAndRowMutations() throws IOException {
    Put first = new Put(ROW).addColumn(F, Q, bytes("5"));
    assertTrue(table.checkAndPut(ROW, F, Q, null, first));
    assertFalse(table.checkAndPut(ROW, F, Q, null, first));
    RowMutations move = new RowMutations(ROW);
    move.add(new Delete(ROW).addColumns(F, Q));
    move.add(new Put(ROW).addColumn(G, Q, bytes("moved")));
    assertFalse(table.checkAndMutate(ROW, F, Q, CompareFilter.CompareOp.LESS, bytes("7"), move));
    assertEquals(List.of("5"), values(table.get(new Get(ROW))));
    assertTrue(table.checkAndMutate(ROW, F, Q, CompareFilter.CompareOp.LESS, bytes("3"), move));
    assertEquals(List.of("moved"), values(table.get(new Get(ROW))));

    RowMutations pair = new RowMutations(ROW);
    pair.add(new Put(ROW).addColumn(F, F, bytes("one")));
    pair.add(new Put(ROW).addColumn(F, G, bytes("two")));
    table.mutateRow(pair);
    assertFalse(table.checkAndDelete(ROW, G, Q, bytes("other"), new Delete(ROW)));
    assertTrue(table.checkAndDelete(ROW, G, Q, bytes("moved"), new Delete(ROW).addFamily(G)));
    assertEquals(List.of("one", "two"), values(table.get(new Get(ROW))));
  }

  @Test
  public void batchesOverRegions() throws Exception {
    fill();
    RowMutations atomic = new RowMutations(row(150));
    atomic.add(new Delete(row(150)).addFamily(F));
    atomic.add(new Put(row(150)).addColumn(G, Q, bytes("atomic")));
    Object[] results = new Object[6];
    table.batch(List.of(new Get(row(1)), new Delete(row(101)), new Increment(row(201)).addColumn(G, G, 2), atomic,
        new Append(row(2)).add(F, Q, bytes("+")), new Put(row(202)).addColumn(F, Q, bytes("new"))), results);
    assertEquals(List.of("r0001", "1"), values((Result) results[0]));
    assertEquals(2, Bytes.toLong(((Result) results[2]).value()));
    assertEquals(List.of("r0002+"), values((Result) results[4]));

    List<Get> gets = Stream.of(202, 101, 150).map(number -> new Get(row(number))).toList();
    assertEquals(List.of(List.of("new", "2"), List.of(), List.of("atomic")),
        Stream.of(table.get(gets)).map(DataCallsTest::values).toList());
    assertEquals("[true, false, true]", Arrays.toString(table.existsAll(gets)));
  }

  @Test
  public void errors() throws IOException {
    assertThrows(NoSuchColumnFamilyException.class, () -> table.get(new Get(ROW).addFamily(Q)));
    assertThrows(TableNotFoundException.class,
        () -> connection.getTable(TableName.valueOf("absent")).get(new Get(ROW)));
    List<Put> puts = List.of(new Put(row(1)).addColumn(Q, Q, Q), new Put(row(201)).addColumn(F, Q, Q));
    assertEquals(1, assertThrows(RetriesExhaustedWithDetailsException.class, () -> table.put(puts)).getNumExceptions());
    assertEquals(List.of("r0201"), scan(new Scan()));
    Host.shell("disable '" + table.getName() + "'");
    assertThrows(TableNotEnabledException.class, () -> table.get(new Get(ROW)));
  }

  @Test
  public void scansOverRegions() throws IOException {
    fill();
    assertEquals(3, connection.getRegionLocator(table.getName()).getAllRegionLocations().size());
    assertEquals(Host.rows(0, ROWS), scan(new Scan().setCaching(7)));
    assertEquals(Host.rows(0, ROWS), scan(new Scan().setMaxResultSize(1)));
    assertEquals(Host.rows(90, 210), scan(new Scan(row(90), row(210))));
    assertEquals(Host.rows(90, 210), scan(new Scan(row(90), row(210)).setSmall(true).setCaching(25)));
    assertEquals(Host.rows(5, 6), scan(new Scan(row(5), row(5))));
    assertEquals(Host.rows(96, 106), scan(new Scan().withStartRow(row(95), false).setLimit(10)));
    assertEquals(List.of("r0099", "r0099", "r0100", "r0100"), scan(new Scan(row(99), row(101)).setBatch(1)));

    List<String> backwards = scan(new Scan().setReversed(true).setCaching(7));
    Collections.reverse(backwards);
    assertEquals(Host.rows(0, ROWS), backwards);
    assertEquals(List.of("r0201", "r0200", "r0199"), scan(new Scan(row(201), row(198)).setReversed(true)));
  }

  @Test
  public void filters() throws IOException {
    fill();
    CompareFilter.CompareOp equal = CompareFilter.CompareOp.EQUAL;
    assertEquals(Host.rows(120, 130), scan(new PrefixFilter(bytes("r012"))));
    assertEquals(Host.rows(0, 106), scan(new InclusiveStopFilter(row(105))));
    assertEquals(List.of("r0000", "r0100", "r0200"), scan(new PageFilter(1)));
    assertEquals(List.of("r0042", "r0142", "r0242"), scan(new RowFilter(equal, new RegexStringComparator("42$"))));
    assertEquals(List.of("r0007", "r0107", "r0207"),
        scan(new FuzzyRowFilter(List.of(new Pair<>(bytes("r0?07"), new byte[] {0, 0, 1, 0, 0})))));
    assertEquals(List.of("r0099", "r0100", "r0250"), scan(new MultiRowRangeFilter(new ArrayList<>(List.of(
        new MultiRowRangeFilter.RowRange(row(99), true, row(101), false),
        new MultiRowRangeFilter.RowRange(row(249), false, row(250), true))))));
    assertEquals(List.of("r0013", "r0023"), scan(new FilterList(new InclusiveStopFilter(row(30)),
        new SingleColumnValueFilter(G, Q, equal, bytes("3")),
        new FilterList(FilterList.Operator.MUST_PASS_ONE, new PrefixFilter(bytes("r001")),
            new ValueFilter(equal, new BinaryComparator(row(23)))))));

    Put wide = new Put(ROW);
    Stream.of("a", "b1", "b2", "c").forEach(column -> wide.addColumn(F, bytes(column), bytes(column)));
    table.put(wide);
    assertEquals(List.of("b1", "b2"), get(new ColumnPrefixFilter(bytes("b"))));
    assertEquals(List.of("b2", "c"), get(new ColumnRangeFilter(bytes("b1"), false, bytes("c"), true)));
    assertEquals(List.of("b1", "b2"), get(new ColumnPaginationFilter(2, 1)));
    assertEquals(List.of("", "", "", ""), get(new KeyOnlyFilter()));
  }

  @Test
  public void scanOutlastsASplitAndACrash() throws IOException {
    fill();
    List<String> seen = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan().setCaching(10))) {
      for (Result result : scanner) {
        seen.add(Bytes.toString(result.getRow()));
        if (seen.size() == 20) {
          Host.shell("split '" + table.getName() + "', 'r0050'");
        } else if (seen.size() == 150) {
          Host.crash();
        }
      }
    }
    assertEquals(Host.rows(0, ROWS), seen);
    assertEquals(1, table.incrementColumnValue(row(60), G, G, 1));
    assertEquals(4, connection.getRegionLocator(table.getName()).getStartKeys().length);
  }

  /** Each row has its key in f:q, and its last digit in g:q. */
  private void fill() throws IOException {
    try (BufferedMutator mutator = connection.getBufferedMutator(table.getName())) {
      for (int i = 0; i < ROWS; i++) {
        mutator.mutate(new Put(row(i)).addColumn(F, Q, row(i)).addColumn(G, Q, bytes(Integer.toString(i % 10))));
      }
    }
  }

  private List<String> get(Filter filter) throws IOException {
    return values(table.get(new Get(ROW).setFilter(filter)));
  }

  private List<String> scan(Filter filter) throws IOException {
    return scan(new Scan().setFilter(filter));
  }

  private List<String> scan(Scan scan) throws IOException {
    List<String> rows = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(scan)) {
      scanner.forEach(result -> rows.add(Bytes.toString(result.getRow())));
    }
    return rows;
  }

  private static List<String> values(Result result) {
    return result.isEmpty() ? List.of()
        : Stream.of(result.rawCells()).map(CellUtil::cloneValue).map(Bytes::toString).toList();
  }

  private static byte[] row(int number) {
    return bytes(Host.row(number));
  }

  private static byte[] bytes(String text) {
    return Bytes.toBytes(text);
  }
}
