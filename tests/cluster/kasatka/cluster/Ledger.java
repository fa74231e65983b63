package kasatka.cluster;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static kasatka.support.Cells.values;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import kasatka.support.Await;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.MapDifference;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.RateLimiter;

/**
 * Writes to a table of its own until it is verified, and knows all that was acknowledged. No call may fail, so the
 * table must hold exactly that. Each kind of write has a thread, which goes round the regions.
 */
final class Ledger implements AutoCloseable {
  static final TableName TABLE = TableName.valueOf("ledger");
  static final int REGIONS = 6;
  private static final double CALLS_PER_SECOND = 60; // Of each thread; leaves the cores to the servers.
  private static final int VALUE_BYTES = 500;
  private static final byte[] COUNTERS = bytes("g");

  /** Makes a thread's call of this number. */
  private interface Write {
    void make(Table table, int call) throws IOException;
  }

  private final Cluster cluster;
  private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
  private final List<Write> writes = List.of(this::putOne, this::putBatch, this::increment, this::replace);
  private final AtomicIntegerArray calls = new AtomicIntegerArray(writes.size());
  private final Workers writers = new Workers();
  private volatile boolean stopping;

  private Ledger(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns once each region has writes of each kind, in files and in the log. Region N begins at the row "N". */
  static Ledger start(Cluster cluster) throws Exception {
    cluster.create(TABLE.getNameAsString(),
        IntStream.range(1, REGIONS).mapToObj(Integer::toString).toArray(String[]::new));
    Ledger ledger = cluster.own(new Ledger(cluster));
    for (int i = 0; i < ledger.writes.size(); i++) {
      int writer = i;
      ledger.writers.start(() -> ledger.write(writer));
    }
    Await.until("every region has flushed", () -> {
      ledger.writers.check();
      return ledger.regionsWithFiles() == REGIONS;
    });
    ledger.awaitProgress();
    return ledger;
  }

  /** Returns once each region has acknowledged each kind of write that began after this call. */
  void awaitProgress() throws Exception {
    int[] goals = IntStream.range(0, calls.length()).map(i -> calls.get(i) + 1 + REGIONS).toArray();
    Await.until("every region takes writes", () -> {
      writers.check();
      return IntStream.range(0, goals.length).allMatch(i -> calls.get(i) >= goals[i]);
    });
  }

  /** Ends the writes, once all regions take them. */
  void stop() throws Exception {
    if (!stopping) {
      awaitProgress();
      stopping = true;
      writers.join();
    }
  }

  /** Ends the writes, and reads all back. */
  void verify() throws Exception {
    verify(TABLE);
  }

  /** The same for a copy that was made after the writes had ended. */
  void verify(TableName table) throws Exception {
    stop();
    Map<String, String> found = new HashMap<>();
    for (Result row : scan(cluster.connection().getTable(table), new Scan())) {
      found.put(text(row.getRow()), String.join(",", values(row)));
    }
    MapDifference<String, String> difference = Maps.difference(acknowledged, found);
    assertEquals("rows that were lost", Set.of(), difference.entriesOnlyOnLeft().keySet());
    assertEquals("rows that should not be there", Set.of(), difference.entriesOnlyOnRight().keySet());
    assertEquals("rows with other values", Map.of(), difference.entriesDiffering());
  }

  @Override
  public void close() {
    stopping = true;
    writers.close();
  }

  private long regionsWithFiles() throws IOException {
    long count = 0;
    for (ServerName server : cluster.admin().getRegionServers()) {
      count += cluster.admin().getRegionMetrics(server, TABLE).stream().filter(r -> r.getStoreFileCount() > 0).count();
    }
    return count;
  }

  private void write(int writer) throws IOException {
    RateLimiter pace = RateLimiter.create(CALLS_PER_SECOND);
    try (Table table = cluster.connection().getTable(TABLE)) {
      while (!stopping) {
        pace.acquire();
        writes.get(writer).make(table, calls.get(writer));
        calls.incrementAndGet(writer);
      }
    }
  }

  private void putOne(Table table, int call) throws IOException {
    String row = call % REGIONS + "-one-" + call;
    table.put(put(row, "f:q", valueOf(row)));
    acknowledged.put(row, valueOf(row));
  }

  private void putBatch(Table table, int call) throws IOException {
    List<String> rows = IntStream.range(0, REGIONS).mapToObj(region -> region + "-batch-" + call).toList();
    table.put(rows.stream().map(row -> put(row, "f:q", valueOf(row))).toList());
    rows.forEach(row -> acknowledged.put(row, valueOf(row)));
  }

  /** A retry must not count twice, even on another server. */
  private void increment(Table table, int call) throws IOException {
    String row = call % REGIONS + "-counter";
    long total = call / REGIONS + 1;
    assertEquals(row, total, table.incrementColumnValue(bytes(row), COUNTERS, bytes("n"), 1));
    acknowledged.put(row, text(Bytes.toBytes(total)));
  }

  /** Puts a row in both families and deletes the one before, which a replay must not bring back. */
  private void replace(Table table, int call) throws IOException {
    String row = call % REGIONS + "-latest-" + call;
    String earlier = call % REGIONS + "-latest-" + (call - REGIONS);
    table.put(put(row, "f:q", row).addColumn(COUNTERS, bytes("q"), bytes(row)));
    acknowledged.put(row, row + "," + row);
    table.delete(new Delete(bytes(earlier)));
    acknowledged.remove(earlier);
  }

  private static String valueOf(String row) {
    return row.repeat(VALUE_BYTES / row.length());
  }
}
