package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/**
 * Timestamps that the server assigns keep the order of writes to a row, which HBase does not promise. Batches put
 * several writes into one millisecond.
 */
public class TimestampOrderTest {
  private static final int ROUNDS = 100;
  // One more than the bound, for the millisecond that two readings of the clock can differ by.
  private static final long MAX_MILLIS_AHEAD = 11;
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");

  @ClassRule
  public static final Server SERVER = Server.kasatka();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void putAfterDeleteIsVisibleAndDeleteAfterPutHidesIt() throws IOException {
    Table table = SERVER.create(1);
    for (int i = 0; i < ROUNDS; i++) {
      table.put(put("r", "f:q", "v" + i).setDurability(Durability.SKIP_WAL));
      assertEquals(List.of("v" + i), Cells.values(table.get(get("r"))));
      table.delete(new Delete(bytes("r")).setDurability(Durability.SKIP_WAL));
      assertEquals(List.of(), render(table.get(get("r"))));
    }
  }

  @Test
  public void batchAppliesDeletesAndPutsInOrder() throws Exception {
    Table table = SERVER.create(3);
    for (int i = 0; i < ROUNDS; i++) {
      Delete delete = i % 2 == 0 ? new Delete(bytes("r")) : new Delete(bytes("r")).addColumns(F, Q);
      batch(table, List.of(put("r", "f:q", "old"), delete, put("r", "f:q", "new" + i)));
      assertEquals(List.of("new" + i), Cells.values(table.get(get("r").readAllVersions())));
      batch(table, List.of(put("r", "f:q", "a"), put("r", "f:q", "b"), delete));
      assertEquals(List.of(), render(table.get(get("r"))));
    }
  }

  @Test
  public void quickPutsKeepEveryVersionInOrder() throws Exception {
    Table table = SERVER.create(10);
    for (int i = 0; i < ROUNDS; i++) {
      String row = "r" + i;
      batch(table, Stream.of("1", "2", "3").map(value -> put(row, "f:q", value)).toList());
      table.put(put(row, "f:q", "4"));
      table.put(put(row, "f:q", "5"));
      assertEquals(List.of("5", "4", "3", "2", "1"), Cells.values(table.get(get(row).readAllVersions())));
    }
  }

  @Test
  public void quickIncrementsStayNearTheClockAndADeleteHidesThem() throws Exception {
    for (int versions : new int[] {1, 3}) {
      Table table = SERVER.create(versions);
      for (int i = 0; i < 10; i++) {
        batch(table, Stream.generate(TimestampOrderTest::increment).limit(500).toList());
      }
      Cell counter = table.get(get("r")).getColumnLatestCell(F, Q);
      assertEquals(5000, Bytes.toLong(CellUtil.cloneValue(counter)));
      assertNotAhead(counter);

      table.delete(new Delete(bytes("r")));
      assertEquals(List.of(), render(table.get(get("r"))));
      assertEquals(1, table.incrementColumnValue(bytes("r"), F, Q, 1));
      assertEquals(1, Bytes.toLong(table.get(get("r")).getValue(F, Q)));
    }
  }

  @Test
  public void clientsTimestampDoesNotMoveTheClock() throws IOException {
    Table table = SERVER.create(1);
    table.put(put("r", "f:future", System.currentTimeMillis() + 3_600_000, "v"));
    table.put(put("r", "f:q", "v"));
    assertNotAhead(table.get(get("r")).getColumnLatestCell(F, Q));
  }

  private static Increment increment() {
    return new Increment(bytes("r")).addColumn(F, Q, 1).setDurability(Durability.ASYNC_WAL);
  }

  private static void batch(Table table, List<? extends Row> actions) throws Exception {
    table.batch(actions, new Object[actions.size()]);
  }

  private static void assertNotAhead(Cell cell) {
    long ahead = cell.getTimestamp() - System.currentTimeMillis();
    assertTrue(render(cell) + " is " + ahead + " ms ahead", ahead <= MAX_MILLIS_AHEAD);
  }
}
