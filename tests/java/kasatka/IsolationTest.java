package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** What readers see while others write, flush and compact. */
public class IsolationTest {
  private static final List<String> ROWS = List.of("a", "b", "c");
  private static final int COLUMNS_PER_FAMILY = 8;
  private static final int WRITERS = 4;
  private static final int MIN_WRITES = 2000;
  private static final int MIN_READS = 2000;
  private static final int MIN_FLUSHES = 4;

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void rowsAreAtomicAcrossFamilies() throws Exception {
    Table table = SERVER.create(1);
    table.put(ROWS.stream().map(row -> wholeRow(row, "initial")).toList());
    AtomicBoolean enough = new AtomicBoolean();
    AtomicInteger writes = new AtomicInteger();
    AtomicInteger reads = new AtomicInteger();
    AtomicInteger flushes = new AtomicInteger();
    Set<String> valuesSeen = ConcurrentHashMap.newKeySet();
    Consumer<Result> check = row -> {
      List<String> values = Cells.values(row);
      assertEquals(Collections.nCopies(2 * COLUMNS_PER_FAMILY, values.get(0)), values);
      valuesSeen.add(values.get(0));
      reads.incrementAndGet();
    };

    List<Step> steps = new ArrayList<>(Collections.nCopies(WRITERS, own -> {
      int write = writes.incrementAndGet();
      own.put(wholeRow(ROWS.get(write % ROWS.size()), "write " + write));
    }));
    steps.add(own -> check.accept(own.get(get(ROWS.get(reads.get() % ROWS.size())))));
    steps.add(own -> Stream.of(own.get(ROWS.stream().map(Cells::get).toList())).forEach(check));
    // The size limit spreads each row over several calls.
    for (Scan scan : List.of(new Scan(), new Scan().setMaxResultSize(500))) {
      steps.add(own -> {
        List<Result> results = scan(own, new Scan(scan));
        assertEquals(ROWS, rows(results));
        results.forEach(check);
      });
    }
    steps.add(own -> {
      SERVER.admin().flush(own.getName());
      SERVER.admin().majorCompact(own.getName());
      flushes.incrementAndGet();
    });

    try (Workers workers = new Workers()) {
      for (Step step : steps) {
        workers.start(() -> {
          try (Table own = SERVER.connection().getTable(table.getName())) {
            while (!enough.get()) {
              step.run(own);
            }
          }
        });
      }
      Await.until("enough reads have raced with writes and flushes", () -> {
        workers.check();
        return writes.get() >= MIN_WRITES && reads.get() >= MIN_READS && flushes.get() >= MIN_FLUSHES;
      });
      enough.set(true);
      workers.join();
    } finally {
      enough.set(true);
    }
    assertTrue("readers saw the rows change", valuesSeen.size() > ROWS.size());
  }

  @Test
  public void openScannerKeepsItsViewThroughWritesAndAFlush() throws IOException {
    Table table = SERVER.create(2);
    table.put(List.of(put("a", "f:q", 1, "old"), put("b", "f:q", 1, "old"), put("d", "f:q", 1, "old")));
    try (ResultScanner scanner = table.getScanner(new Scan().setCaching(1))) {
      assertEquals(List.of("a/f:q@1=old"), render(scanner.next()));
      table.put(List.of(put("b", "f:q", 2, "new"), put("c", "f:q", 2, "new")));
      table.delete(new Delete(bytes("d")));
      SERVER.admin().flush(table.getName());
      assertEquals(List.of("b/f:q@1=old", "d/f:q@1=old"), render(List.of(scanner.next(10))));
    }
  }

  /** What one thread repeats, on a table of its own. */
  private interface Step {
    void run(Table table) throws IOException;
  }

  private static Put wholeRow(String row, String value) {
    Put put = new Put(bytes(row));
    for (int i = 0; i < COLUMNS_PER_FAMILY; i++) {
      put.addColumn(bytes("f"), bytes("q" + i), bytes(value)).addColumn(bytes("g"), bytes("q" + i), bytes(value));
    }
    return put;
  }
}
