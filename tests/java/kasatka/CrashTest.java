package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** kill -9 in the middle of writes, flushes and compactions. */
public class CrashTest {
  private static final int ROUNDS = 5;
  private static final int WRITERS = 6;
  private static final int MIN_ACKNOWLEDGED_PER_ROUND = 1500;
  private static final List<String> COLUMNS = List.of("f:a", "f:b", "g:a");

  /** What the writers know of a row. */
  private enum Fate { PRESENT, DELETED, IN_DOUBT }

  @ClassRule
  public static final Server SERVER =
      Server.kasatka("hbase.hregion.memstore.flush.size=131072", "hbase.hstore.compactionThreshold=2");

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private final Map<String, Fate> fates = new ConcurrentHashMap<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final AtomicInteger nextRow = new AtomicInteger();
  private volatile boolean killing;
  private TableName name;

  @Test
  public void acknowledgedWritesSurviveWhole() throws Exception {
    name = SERVER.create(1, "5").getName();
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      writeAndKill(MIN_ACKNOWLEDGED_PER_ROUND + random.nextInt(MIN_ACKNOWLEDGED_PER_ROUND));
      SERVER.process().start();
      if (round % 2 == 1) {
        // A second crash, before anything that was replayed has had to be flushed.
        SERVER.process().kill();
        SERVER.process().start();
      }
      SERVER.reconnect();
      verify();
    }
  }

  private void writeAndKill(int rows) throws Exception {
    int target = acknowledged.get() + rows;
    Set<Path> filesSeen = new HashSet<>();
    killing = false;
    ExecutorService batches = Executors.newCachedThreadPool();
    try (Workers writers = new Workers()) {
      for (int i = 0; i < WRITERS; i++) {
        int rowsPerCall = 1 + 4 * (i % 2);
        writers.start(() -> writeUntilKilled(rowsPerCall, batches));
      }
      Await.until("enough is written and a compaction has replaced a file", () -> {
        writers.check();
        List<Path> files = SERVER.process().storeFiles(name, "f");
        filesSeen.addAll(files);
        return acknowledged.get() >= target && filesSeen.size() > files.size();
      });
      killing = true;
      SERVER.process().kill();
      // No retry may reach the next server: it could write again what recovery had lost.
      writers.interrupt();
      batches.shutdownNow();
      SERVER.connection().close();
      writers.join();
      assertTrue(batches.awaitTermination(30, TimeUnit.SECONDS));
    }
  }

  private void writeUntilKilled(int rowsPerCall, ExecutorService batches) throws IOException {
    try (Table table = SERVER.connection().getTable(name, batches)) {
      for (int call = 0; ; call++) {
        List<String> rows = Stream.generate(this::newRow).limit(rowsPerCall).toList();
        rows.forEach(row -> fates.put(row, Fate.IN_DOUBT));
        if (rowsPerCall == 1) {
          table.put(wholeRow(rows.get(0)));
        } else {
          table.put(rows.stream().map(CrashTest::wholeRow).toList());
        }
        rows.forEach(row -> fates.put(row, Fate.PRESENT));
        acknowledged.addAndGet(rowsPerCall);

        if (call % 8 == 0) {
          fates.put(rows.get(0), Fate.IN_DOUBT);
          table.delete(new Delete(bytes(rows.get(0))));
          fates.put(rows.get(0), Fate.DELETED);
        }
      }
    } catch (IOException | RuntimeException e) {
      if (!killing) {
        throw e;
      }
    }
  }

  /** Also settles each row in doubt, which must then keep its fate through later crashes. */
  private void verify() throws IOException {
    Set<String> found = new HashSet<>();
    for (Result result : scan(SERVER.connection().getTable(name), new Scan())) {
      String row = text(result.getRow());
      assertTrue("nobody wrote " + row, fates.containsKey(row));
      assertEquals(COLUMNS.stream().map(column -> valueOf(row, column)).toList(), Cells.values(result));
      found.add(row);
    }
    fates.replaceAll((row, fate) -> {
      Fate actual = found.contains(row) ? Fate.PRESENT : Fate.DELETED;
      assertTrue("row " + row + " was acknowledged as " + fate, fate == actual || fate == Fate.IN_DOUBT);
      return actual;
    });
  }

  /** Reversed digits spread consecutive rows over both regions. */
  private String newRow() {
    return new StringBuilder(Integer.toString(nextRow.incrementAndGet())).reverse().toString();
  }

  private static Put wholeRow(String row) {
    Put put = new Put(bytes(row));
    for (String column : COLUMNS) {
      byte[][] parts = CellUtil.parseColumn(bytes(column));
      put.addColumn(parts[0], parts[1], bytes(valueOf(row, column)));
    }
    return put;
  }

  private static String valueOf(String row, String column) {
    return (row + column).repeat(20);
  }
}
