package kasatka.chaos;

import static kasatka.support.Cells.bytes;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import kasatka.cluster.Clients;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Clients that contend for a few rows, and record each call for the checker in ../../linearizable. They never retry,
 * since a put or a check has no nonce and would be applied again. So a write that fails has an unknown outcome.
 */
final class Histories extends Workload {
  private static final byte[] FAMILY = bytes("f");
  private static final byte[] COLUMN = bytes("n");
  private static final int LIVE_ROWS = 6;
  // A row is then replaced, since the checker's work doubles with each unknown outcome.
  private static final int MOST_CALLS = 1000;
  private static final int MOST_UNKNOWN = 5;
  private static final int MOST_INCREMENT = 1000;
  private static final long UNKNOWN = -1;
  private static final double CALLS_PER_SECOND = 50; // Of each client.
  private static final int[] TIMEOUTS_MILLIS = {300, 1000, 1000, 3000, 8000}; // Some outlast a pause.

  private enum Kind { GET, PUT, INCREMENT, SWAP }

  private record Row(long number, AtomicInteger calls, AtomicInteger unknown) {
    byte[] key() {
      return Bytes.toBytes(keyOf(number));
    }
  }

  /** Zero stands for no cell. Only a swap expects anything, and its result is 1 or 0. */
  private record Call(Row row, Kind kind, long argument, long expected) {
    long make(Table table) throws IOException {
      Put put = new Put(row.key()).addColumn(FAMILY, COLUMN, Bytes.toBytes(argument));
      return switch (kind) {
        case GET -> {
          Result found = table.get(new Get(row.key()));
          yield found.isEmpty() ? 0 : Bytes.toLong(found.value());
        }
        case PUT -> {
          table.put(put);
          yield 0;
        }
        case INCREMENT -> table.incrementColumnValue(row.key(), FAMILY, COLUMN, argument);
        case SWAP -> table.checkAndMutate(CheckAndMutate.newBuilder(row.key())
            .ifEquals(FAMILY, COLUMN, expected == 0 ? new byte[0] : Bytes.toBytes(expected)).build(put))
            .isSuccess() ? 1 : 0;
      };
    }
  }

  private final PrintWriter out;
  private final long origin = System.nanoTime();
  private final List<Row> rows = new ArrayList<>();
  private final Row[] live = new Row[LIVE_ROWS];
  private final AtomicLongArray latest = new AtomicLongArray(LIVE_ROWS); // Guesses, by which most swaps succeed.
  private final AtomicLong values = new AtomicLong();

  Histories(Connection connection, Path file) throws IOException {
    super(connection, TableName.valueOf("histories"));
    out = new PrintWriter(Files.newBufferedWriter(file));
    create("f");
  }

  @Override
  void start() throws IOException {
    for (int timeout : TIMEOUTS_MILLIS) {
      Configuration conf = new Configuration(connection.getConfiguration());
      conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 0);
      Clients.setRpcTimeout(conf, timeout);
      repeat(CALLS_PER_SECOND, new Client(ConnectionFactory.createConnection(conf).getTable(table))::step);
    }
  }

  /** A last read of each row shows up any write that was lost after the row was replaced. */
  @Override
  Map<String, Long> verify() throws IOException {
    try (Table patient = connection.getTable(table); out) {
      for (Row row : rows) {
        record(new Call(row, Kind.GET, 0, 0), patient);
      }
    }
    assertTrue("cannot write the histories", !out.checkError());
    return Map.of();
  }

  private synchronized Row rowAt(int slot) {
    Row row = live[slot];
    if (row == null || row.calls.get() >= MOST_CALLS || row.unknown.get() >= MOST_UNKNOWN) {
      live[slot] = new Row(rows.size(), new AtomicInteger(), new AtomicInteger());
      rows.add(live[slot]);
    }
    return live[slot];
  }

  private long record(Call call, Table through) throws IOException {
    long began = System.nanoTime() - origin;
    try {
      long result = call.make(through);
      write(call, result, began, System.nanoTime() - origin);
      return result;
    } catch (IOException failure) {
      if (call.kind != Kind.GET) {
        call.row.unknown.incrementAndGet();
        write(call, 0, began, UNKNOWN);
      }
      throw failure;
    }
  }

  private void write(Call call, long result, long began, long ended) {
    call.row.calls.incrementAndGet();
    out.println(call.row.number + " " + call.kind + " " + call.argument + " " + call.expected + " " + result + " "
        + began + " " + ended);
  }

  private final class Client {
    private final Table through;
    private final boolean[] failing = new boolean[LIVE_ROWS]; // It then only reads, which leaves no doubt behind.

    Client(Table through) {
      this.through = through;
    }

    void step() {
      Random random = ThreadLocalRandom.current();
      int slot = Math.min(random.nextInt(LIVE_ROWS), random.nextInt(LIVE_ROWS)); // Uneven, for more contention.
      Kind kind = failing[slot] ? Kind.GET : Kind.values()[random.nextInt(Kind.values().length)];
      // No increments can take one value that is put to the next.
      long argument = kind == Kind.INCREMENT ? 1 + random.nextInt(MOST_INCREMENT)
          : values.incrementAndGet() * 10 * MOST_CALLS * MOST_INCREMENT;
      try {
        long result = record(new Call(rowAt(slot), kind, argument, latest.get(slot)), through);
        if (kind != Kind.SWAP || result == 1) {
          latest.set(slot, kind == Kind.GET || kind == Kind.INCREMENT ? result : argument);
        }
        failing[slot] = false;
      } catch (IOException failure) {
        failing[slot] = true;
      }
    }
  }
}
