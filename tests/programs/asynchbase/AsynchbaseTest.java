import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.stumbleupon.async.Deferred;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hbase.async.AppendRequest;
import org.hbase.async.AtomicIncrementRequest;
import org.hbase.async.BinaryComparator;
import org.hbase.async.Bytes;
import org.hbase.async.ColumnPaginationFilter;
import org.hbase.async.ColumnPrefixFilter;
import org.hbase.async.ColumnRangeFilter;
import org.hbase.async.CompareFilter.CompareOp;
import org.hbase.async.DeleteRequest;
import org.hbase.async.FilterList;
import org.hbase.async.FirstKeyOnlyFilter;
import org.hbase.async.FuzzyRowFilter;
import org.hbase.async.GetRequest;
import org.hbase.async.HBaseClient;
import org.hbase.async.KeyOnlyFilter;
import org.hbase.async.KeyRegexpFilter;
import org.hbase.async.KeyValue;
import org.hbase.async.MultiColumnAtomicIncrementRequest;
import org.hbase.async.NoSuchColumnFamilyException;
import org.hbase.async.PutRequest;
import org.hbase.async.QualifierFilter;
import org.hbase.async.RegexStringComparator;
import org.hbase.async.RowFilter;
import org.hbase.async.ScanFilter;
import org.hbase.async.Scanner;
import org.hbase.async.SubstringComparator;
import org.hbase.async.TableNotFoundException;
import org.hbase.async.TimestampsFilter;
import org.hbase.async.ValueFilter;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestName;

/** Each test has a new client, and a table of three regions that is encoded as OpenTSDB's are. */
public class AsynchbaseTest {
  private static final long PATIENCE_MILLIS = 60_000;
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");
  private static final byte[] ROW = bytes("row");
  private static final int ROWS = 300;
  // With over 100 calls looking for regions, the client retries the rest with no pause, and so gives up on them.
  private static final int PUTS_AT_ONCE = 75;

  @Rule public final TestName name = new TestName();
  private final HBaseClient client = new HBaseClient(Host.QUORUM);
  private byte[] table;

  @Before
  public void createTable() throws Exception {
    table = bytes(name.getMethodName());
    Host.shell("create '" + text(table) + "', {NAME => 'f', VERSIONS => 3, DATA_BLOCK_ENCODING => 'DIFF'}, "
        + "SPLITS => %w[r0100 r0200]");
    client.setFlushInterval((short) 10);
    await(client.ensureTableFamilyExists(table, F));
  }

  @After
  public void disconnect() throws Exception {
    await(client.shutdown());
  }

  @Test
  public void versionsAndDeletes() throws Exception {
    for (int time = 1; time <= 3; time++) {
      await(client.put(new PutRequest(table, ROW, F, Q, bytes("v" + time), time)));
    }
    assertEquals(List.of("v3", "v2", "v1"), get(newGet().maxVersions(5)));
    assertEquals(List.of("v2"), get(newGet().setTimeRange(0, 3)));
    assertEquals(List.of("v3", "v1"), get(newGet().maxVersions(5).setFilter(new TimestampsFilter(1L, 3L))));
    DeleteRequest second = new DeleteRequest(table, ROW, F, Q, 2);
    second.setDeleteAtTimestampOnly(true);
    await(client.delete(second));
    assertEquals(List.of("v3", "v1"), get(newGet().maxVersions(5)));
    await(client.delete(new DeleteRequest(table, ROW, F, Q, 2)));
    assertEquals(List.of("v3"), get(newGet().maxVersions(5)));
    await(client.delete(new DeleteRequest(table, ROW)));
    assertEquals(List.of(), get(newGet()));
  }

  @Test
  public void countersAndChecks() throws Exception {
    assertEquals(5L, (long) await(client.atomicIncrement(new AtomicIncrementRequest(table, ROW, F, Q, 5))));
    client.bufferAtomicIncrement(new AtomicIncrementRequest(table, ROW, F, Q, 1));
    assertEquals(8L, (long) await(client.bufferAtomicIncrement(new AtomicIncrementRequest(table, ROW, F, Q, 2))));
    byte[][] columns = {F, Q};
    assertEquals(List.of(1L, 18L), await(client.atomicIncrement(
        new MultiColumnAtomicIncrementRequest(table, ROW, F, columns, new long[] {1, 10})))
        .values().stream().sorted().toList());

    assertFalse(await(client.atomicCreate(new PutRequest(table, ROW, F, Q, bytes("taken")))));
    assertTrue(await(client.compareAndSet(new PutRequest(table, ROW, F, Q, bytes("set")), Bytes.fromLong(18))));
    assertTrue(await(client.atomicCreate(new PutRequest(table, ROW, F, ROW, bytes("new")))));
    assertEquals(List.of("set", "new"), get(newGet().family(F).qualifiers(new byte[][] {Q, ROW})));
  }

  @Test
  public void batchesOverRegions() throws Exception {
    fill();
    List<Deferred<Object>> edits = new ArrayList<>();
    for (int number : new int[] {1, 2, 101, 201}) {
      AppendRequest append = new AppendRequest(table, row(number), F, Q, bytes("+"));
      append.returnResult(number == 2);
      edits.add(client.append(append));
    }
    edits.add(client.delete(new DeleteRequest(table, row(3))));
    assertEquals("r0002+", text(((KeyValue) await(Deferred.groupInOrder(edits)).get(1)).value()));

    List<GetRequest> gets = Stream.of(201, 3, 1, 102).map(number -> new GetRequest(table, row(number))).toList();
    assertEquals(List.of(List.of("r0201+"), List.of(), List.of("r0001+"), List.of("r0102")),
        await(client.get(gets)).stream().map(result -> values(result.getCells())).toList());
  }

  @Test
  public void errors() {
    assertThrows(TableNotFoundException.class, () -> await(client.ensureTableExists("absent")));
    assertThrows(NoSuchColumnFamilyException.class, () -> await(client.ensureTableFamilyExists(table, Q)));
    assertThrows(NoSuchColumnFamilyException.class, () -> await(client.put(new PutRequest(table, ROW, Q, Q, Q))));
  }

  @Test
  public void scansOverRegions() throws Exception {
    await(client.prefetchMeta(table));
    assertEquals(3, await(client.locateRegions(table)).size());
    fill();
    assertEquals(Host.rows(0, ROWS), scan(scanner -> scanner.setMaxNumRows(7)));
    assertEquals(Host.rows(0, ROWS), scan(scanner -> scanner.setMaxNumRows(100)));
    assertEquals(Host.rows(0, ROWS), scan(scanner -> scanner.setMaxNumBytes(1)));
    assertEquals(Host.rows(90, 210), scan(scanner -> {
      scanner.setStartKey(row(90));
      scanner.setStopKey(row(210));
    }));
    List<String> backwards = scan(scanner -> {
      scanner.setReversed(true);
      scanner.setStartKey(row(250));
    });
    Collections.reverse(backwards);
    assertEquals(Host.rows(0, 251), backwards);
  }

  @Test
  public void filters() throws Exception {
    fill();
    // As OpenTSDB finds a tag among the ids in its keys.
    String key = "\0\0\1\n\u00ff\0\0\2";
    for (String row : List.of(key, key.replace('\2', '\3'))) {
      await(client.put(new PutRequest(table, bytes(row), F, Q, Q)));
    }
    Host.shell("flush '" + text(table) + "'");
    assertEquals(List.of(key), scanWith(new KeyRegexpFilter("(?s)^.{3}(?:.{2})*\\Q\0\0\2\\E$", ISO_8859_1)));
    assertEquals(List.of("r0007", "r0107", "r0207"), scanWith(new FuzzyRowFilter(
        new FuzzyRowFilter.FuzzyFilterPair(bytes("r0\00007"), new byte[] {0, 0, 1, 0, 0}))));
    assertEquals(List.of("r0142", "r0250"), scanWith(new FilterList(List.of(
        new RowFilter(CompareOp.EQUAL, new RegexStringComparator("142$")),
        new ValueFilter(CompareOp.EQUAL, new SubstringComparator("R0250"))), FilterList.Operator.MUST_PASS_ONE)));

    byte[][] columns = Stream.of("a", "b1", "b2", "c").map(AsynchbaseTest::bytes).toArray(byte[][]::new);
    await(client.put(new PutRequest(table, ROW, F, columns, columns)));
    assertEquals(List.of("b1", "b2"), getWith(new ColumnPrefixFilter("b")));
    assertEquals(List.of("b2", "c"), getWith(new ColumnRangeFilter("b1", false, "c", true)));
    assertEquals(List.of("b1", "b2"), getWith(new ColumnPaginationFilter(2, 1)));
    assertEquals(List.of("a"), getWith(new FirstKeyOnlyFilter()));
    assertEquals(List.of("", "", "", ""), getWith(new KeyOnlyFilter()));
    assertEquals(List.of("c"), getWith(new QualifierFilter(CompareOp.GREATER, new BinaryComparator(bytes("b2")))));
  }

  @Test
  public void clientOutlastsASplitAndACrash() throws Exception {
    fill();
    Host.shell("split '" + text(table) + "', 'r0050'");
    fill();
    Host.crash();
    fill();
    assertEquals(List.of("r0060", "r0060", "r0060"), get(new GetRequest(table, row(60)).maxVersions(5)));
    assertEquals(Host.rows(0, ROWS), scan(scanner -> scanner.setMaxNumRows(7)));
  }

  /** Each row has its key in f:q. */
  private void fill() throws Exception {
    for (int from = 0; from < ROWS; from += PUTS_AT_ONCE) {
      await(Deferred.group(Host.rows(from, from + PUTS_AT_ONCE).stream()
          .map(row -> client.put(new PutRequest(table, bytes(row), F, Q, bytes(row)))).toList()));
    }
  }

  private GetRequest newGet() {
    return new GetRequest(table, ROW);
  }

  private List<String> get(GetRequest request) throws Exception {
    return values(await(client.get(request)));
  }

  private List<String> getWith(ScanFilter filter) throws Exception {
    return get(newGet().setFilter(filter));
  }

  private List<String> scanWith(ScanFilter filter) throws Exception {
    return scan(scanner -> scanner.setFilter(filter));
  }

  private List<String> scan(Consumer<Scanner> setUp) throws Exception {
    Scanner scanner = client.newScanner(table);
    setUp.accept(scanner);
    List<String> seen = new ArrayList<>();
    for (var rows = await(scanner.nextRows()); rows != null; rows = await(scanner.nextRows())) {
      rows.forEach(row -> seen.add(text(row.get(0).key())));
    }
    return seen;
  }

  private static List<String> values(List<KeyValue> cells) {
    return cells.stream().map(cell -> text(cell.value())).toList();
  }

  private static <T> T await(Deferred<T> outcome) throws Exception {
    return outcome.join(PATIENCE_MILLIS);
  }

  private static byte[] row(int number) {
    return bytes(Host.row(number));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
