package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Rpc;
import kasatka.support.Server;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.UnknownScannerException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.apache.hadoop.hbase.exceptions.OutOfOrderScannerNextException;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ClientService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ScanRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ScanResponse;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The calls that make up a scan, one by one, and what the server counts of them. */
public class ScannerCallsTest {
  private static final Duration LEASE = Duration.ofMillis(1500);
  private static final List<String> ROWS = List.of("a", "b", "c", "d", "e", "f");

  @ClassRule
  public static final Server SERVER = Server.either("hbase.client.scanner.timeout.period=" + LEASE.toMillis());

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private Table table;
  private Rpc rpc;

  @Before
  public void createTable() throws IOException {
    table = fill(SERVER.create(1));
    rpc = new Rpc(SERVER, table.getName());
  }

  @Test
  public void everyBatchCarriesTheScannersId() throws IOException {
    long id = open(new Scan());
    ScanResponse second = send(next(id, 1));
    assertEquals(List.of("b"), rows(rpc.resultsOf(second)));
    assertTrue(second.hasScannerId());
    assertEquals(id, second.getScannerId());
  }

  @Test
  public void repeatedOrSkippedCallIsRefusedAndLosesNoRow() throws IOException {
    long id = open(new Scan());
    send(next(id, 1));
    assertThrows(OutOfOrderScannerNextException.class, () -> send(next(id, 1)));
    assertThrows(OutOfOrderScannerNextException.class, () -> send(next(id, 3)));
    assertEquals(List.of("c"), rows(rpc.resultsOf(send(next(id, 2)))));
  }

  /** An empty answer would tell the client that the rows which it never got do not exist. */
  @Test
  public void repeatedLastCallIsRefused() throws IOException {
    long id = open(new Scan());
    assertFalse(send(next(id, 1).setNumberOfRows(100)).getMoreResultsInRegion());
    IOException refusal = assertThrows(IOException.class, () -> send(next(id, 1).setNumberOfRows(100)));
    assertTrue(refusal.toString(),
        refusal instanceof OutOfOrderScannerNextException || refusal instanceof UnknownScannerException);
  }

  @Test
  public void scannerThatEndedByItselfMayStillBeClosed() throws IOException {
    long id = open(new Scan());
    send(next(id, 1).setNumberOfRows(100));
    assertEquals(List.of(), rpc.resultsOf(send(ScanRequest.newBuilder().setScannerId(id).setCloseScanner(true))));
    assertThrows(UnknownScannerException.class, () -> send(next(id + 1_000_000, 1)));
  }

  @Test
  public void eachResultHasItsPartialFlag() throws IOException {
    ScanResponse reply = send(next(open(new Scan().setBatch(1)), 1).setNumberOfRows(3));
    assertEquals(List.of("a", "b", "b"), rows(rpc.resultsOf(reply)));
    assertEquals(List.of(false, true, false), reply.getPartialFlagPerResultList());
  }

  @Test
  public void leaseEndsUnlessItIsRenewedAndTheClientThenStartsOver() throws Exception {
    long neglected = open(new Scan());
    long renewed = open(new Scan());
    try (ResultScanner slow = table.getScanner(new Scan().setCaching(1))) {
      List<Result> seen = new ArrayList<>(List.of(slow.next(2)));
      AtomicLong calls = new AtomicLong();
      Instant end = Instant.now().plus(LEASE.multipliedBy(2));
      Await.until("two leases have passed", () -> {
        assertEquals(List.of(), rpc.resultsOf(send(next(renewed, calls.incrementAndGet()).setRenew(true))));
        return Instant.now().isAfter(end);
      });

      assertEquals(List.of("b"), rows(rpc.resultsOf(send(next(renewed, calls.incrementAndGet())))));
      assertThrows(UnknownScannerException.class, () -> send(next(neglected, 1)));
      slow.forEach(seen::add);
      assertEquals(ROWS, rows(seen));
    }
  }

  @Test
  public void metricsCountRowsScannedAndRowsFiltered() throws IOException {
    Table split = fill(SERVER.create(1, "c", "e"));
    assertEquals(List.of(3L, 6L, 0L), regionsScannedAndFiltered(split, new Scan()));
    assertEquals(List.of(3L, 6L, 0L), regionsScannedAndFiltered(split, new Scan().setMaxResultSize(1)));
    assertEquals(List.of(2L, 2L, 0L),
        regionsScannedAndFiltered(split, new Scan().withStartRow(bytes("b")).withStopRow(bytes("d"))));
    assertEquals(List.of(3L, 6L, 5L), regionsScannedAndFiltered(split,
        new Scan().setFilter(new RowFilter(CompareOperator.EQUAL, new BinaryComparator(bytes("d"))))));
    assertEquals(List.of(3L, 6L, 4L), regionsScannedAndFiltered(split,
        new Scan().setFilter(new SingleColumnValueFilter(bytes("f"), bytes("q"), CompareOperator.LESS, bytes("c")))));
  }

  private static Table fill(Table empty) throws IOException {
    empty.put(ROWS.stream().flatMap(row -> Stream.of(put(row, "f:q", row), put(row, "g:q", row))).toList());
    return empty;
  }

  private static List<Long> regionsScannedAndFiltered(Table scanned, Scan scan) throws IOException {
    try (ResultScanner scanner = scanned.getScanner(scan.setScanMetricsEnabled(true))) {
      scanner.next(ROWS.size() + 1);
      ScanMetrics metrics = scanner.getScanMetrics();
      return List.of(metrics.countOfRegions.get(), metrics.countOfRowsScanned.get(), metrics.countOfRowsFiltered.get());
    }
  }

  /** Takes the first result, and returns the scanner's id. */
  private long open(Scan scan) throws IOException {
    return send(RequestConverter.buildScanRequest(rpc.regionName(), scan, 1, false).toBuilder().setNextCallSeq(0))
        .getScannerId();
  }

  private static ScanRequest.Builder next(long id, long sequence) {
    return RequestConverter.buildScanRequest(id, 1, false, sequence, false, false, -1).toBuilder();
  }

  private ScanResponse send(ScanRequest.Builder request) throws IOException {
    return rpc.call(ClientService.BlockingInterface::scan, request.build());
  }
}
