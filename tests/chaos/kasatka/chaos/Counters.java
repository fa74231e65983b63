package kasatka.chaos;

import static kasatka.support.Cells.bytes;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Increments that the client retries with their nonces, one thread to a row. None may be lost, and none may count twice
 * while the row stays with one server. As in HBase, another server knows only the nonces in the logs that it replays.
 */
final class Counters extends Workload {
  static final byte[] FAMILY = bytes("f");
  static final int ROWS = 4;
  private static final double CALLS_PER_SECOND = 25; // Of each thread.

  private final long[] totals = new long[ROWS];
  private final AtomicLong repeats = new AtomicLong();

  Counters(Connection connection, TableName table) throws IOException {
    super(connection, table);
    create("f");
  }

  static byte[] rowOf(int counter) {
    return Bytes.toBytes(keyOf(counter));
  }

  @Override
  void start() {
    IntStream.range(0, ROWS).forEach(counter -> repeat(CALLS_PER_SECOND, () -> increment(counter)));
  }

  @Override
  Map<String, Long> verify() throws IOException {
    for (int counter = 0; counter < ROWS; counter++) {
      increment(counter);
    }
    return Map.of("Increments with retries", LongStream.of(totals).sum() - repeats.get(),
        "Increments repeated by another server", repeats.get());
  }

  void increment(int counter) throws IOException {
    byte[] row = rowOf(counter);
    try (Table counters = connection.getTable(table); RegionLocator locator = connection.getRegionLocator(table)) {
      ServerName before = locator.getRegionLocation(row).getServerName();
      long total = counters.incrementColumnValue(row, FAMILY, FAMILY, 1);
      long surplus = total - (totals[counter] + 1);
      assertTrue("counter " + counter + " went from " + totals[counter] + " to " + total + ", first on " + before,
          surplus == 0 || surplus > 0 && !before.equals(locator.getRegionLocation(row, true).getServerName()));
      repeats.addAndGet(surplus);
      totals[counter] = total;
    }
  }
}
