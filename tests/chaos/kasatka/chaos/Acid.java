package kasatka.chaos;

import static kasatka.support.Cells.bytes;

import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.AcidGuaranteesTestTool;
import org.apache.hadoop.hbase.MultithreadedTestUtil.RepeatingTestThread;
import org.apache.hadoop.hbase.MultithreadedTestUtil.TestContext;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The writers, getters and scanners of HBase's AcidGuaranteesTestTool, which expect the 150 cells of a row to be equal.
 * They are called from our threads, since the tool's own would take every core.
 */
final class Acid extends Workload {
  static final byte[][] ROWS = IntStream.range(0, 6).mapToObj(n -> bytes("test_row_" + n)).toArray(byte[][]::new);
  private static final byte[][] FAMILIES = AcidGuaranteesTestTool.FAMILIES;
  private static final int WRITERS = 3;
  private static final int GETTERS = 2;
  private static final double CALLS_PER_SECOND = 20; // Of each thread.

  private final TestContext context;
  private final AtomicLong operations = new AtomicLong();

  Acid(Connection connection) throws IOException {
    super(connection, AcidGuaranteesTestTool.TABLE_NAME);
    context = new TestContext(connection.getConfiguration());
    create(Stream.of(FAMILIES).map(Bytes::toString).toArray(String[]::new));
  }

  @Override
  void start() throws IOException {
    for (int i = 0; i < WRITERS; i++) {
      repeat(CALLS_PER_SECOND, counted(writer()));
    }
    for (int i = 0; i < GETTERS; i++) {
      repeat(CALLS_PER_SECOND, counted(getter(ROWS[i])));
    }
    repeat(CALLS_PER_SECOND / 2, counted(scanner()));
  }

  @Override
  byte[] someRow(Random random) {
    return ROWS[random.nextInt(ROWS.length)];
  }

  @Override
  Map<String, Long> verify() throws Exception {
    scanner().doAnAction();
    return Map.of("ACID operations", operations.get());
  }

  RepeatingTestThread writer() throws IOException {
    return new AcidGuaranteesTestTool.AtomicityWriter(context, ROWS, FAMILIES, null);
  }

  RepeatingTestThread getter(byte[] row) throws IOException {
    return new AcidGuaranteesTestTool.AtomicGetReader(context, row, FAMILIES, null);
  }

  private RepeatingTestThread scanner() throws IOException {
    return new AcidGuaranteesTestTool.AtomicScanReader(context, FAMILIES, null);
  }

  private Workers.Job counted(RepeatingTestThread worker) {
    return () -> {
      worker.doAnAction();
      operations.incrementAndGet();
    };
  }
}
