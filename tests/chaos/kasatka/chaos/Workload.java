package kasatka.chaos;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Schemas;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.RateLimiter;

/** Paced threads on a table of their own. The failure of any is the run's. */
abstract class Workload {
  static final Duration PATIENCE = Duration.ofSeconds(60); // Once every fault has healed.
  private static final int REGIONS = 4;

  final Connection connection;
  final TableName table;
  private final Workers threads = new Workers();
  private final List<AtomicLong> steps = new ArrayList<>();
  private volatile boolean stopping;

  Workload(Connection connection, TableName table) {
    this.connection = connection;
    this.table = table;
  }

  abstract void start() throws IOException;

  /** For after it has stopped. Returns its figures. */
  abstract Map<String, Long> verify() throws Exception;

  /** A place to split at. */
  byte[] someRow(Random random) {
    return Bytes.toBytes(random.nextLong());
  }

  /** A different one for each number, and spread evenly. */
  static long keyOf(long number) {
    return new SplittableRandom(number).nextLong();
  }

  final void create(String... families) throws IOException {
    Random random = new Random(0);
    byte[][] splitKeys = Stream.generate(() -> ByteBuffer.wrap(someRow(random))).distinct().limit(REGIONS - 1)
        .map(ByteBuffer::array).toArray(byte[][]::new);
    connection.getAdmin().createTable(
        Schemas.schema(table, Stream.of(families).map(Schemas::family).toArray(ColumnFamilyDescriptorBuilder[]::new)),
        splitKeys);
  }

  final void repeat(double timesPerSecond, Workers.Job step) {
    AtomicLong done = new AtomicLong();
    steps.add(done);
    // One that has been held up does not catch up, as it would with no warm-up period.
    RateLimiter pace = RateLimiter.create(timesPerSecond, Duration.ofMillis(1));
    threads.start(() -> {
      for (; !stopping; done.incrementAndGet()) {
        pace.acquire();
        step.run();
      }
    });
  }

  /** Returns once every region has taken a write and a read, and no thread is stuck. */
  final void awaitService() throws Exception {
    long[] before = steps.stream().mapToLong(AtomicLong::get).toArray();
    try (Table probed = connection.getTable(table)) {
      for (byte[] startKey : connection.getRegionLocator(table).getStartKeys()) {
        byte[] unused = Bytes.add(startKey, new byte[1]);
        probed.delete(new Delete(unused));
        probed.get(new Get(unused));
      }
    }
    Await.until("every thread on " + table + " goes on", PATIENCE, () -> {
      threads.check();
      return stopping || IntStream.range(0, before.length).allMatch(i -> steps.get(i).get() > before[i]);
    });
  }

  final void stop() throws Exception {
    stopping = true;
    threads.join();
  }
}
