package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.values;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** What each durability keeps when the server is killed, and when it is stopped. */
public class DurabilityTest {
  @ClassRule
  public static final Server SERVER = Server.kasatka();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void crashLosesOnlyWhatSkippedTheLog() throws Exception {
    Table table = SERVER.create(1);
    writeWithEachDurability(table);
    SERVER.crashAndRestart();
    assertWhole(List.of("ASYNC_WAL", "FSYNC_WAL", "SYNC_WAL", "USE_DEFAULT"), table);
  }

  @Test
  public void tablesDurabilityIsTheDefault() throws Exception {
    Table table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setDurability(Durability.SKIP_WAL).build());
    writeWithEachDurability(table);
    SERVER.crashAndRestart();
    assertWhole(List.of("ASYNC_WAL", "FSYNC_WAL", "SYNC_WAL"), table);
  }

  @Test
  public void flushOrCleanStopKeepsEverything() throws Exception {
    List<String> all = Stream.of(Durability.values()).map(Durability::name).sorted().toList();
    Table flushed = SERVER.create(1);
    writeWithEachDurability(flushed);
    SERVER.admin().flush(flushed.getName());
    SERVER.crashAndRestart();
    assertWhole(all, flushed);

    Table stopped = SERVER.create(1);
    writeWithEachDurability(stopped);
    SERVER.restart();
    assertWhole(all, stopped);
  }

  /** FSYNC_WAL comes last, and takes with it whatever was still on its way to the log. */
  private static void writeWithEachDurability(Table table) throws IOException {
    for (Durability durability : Durability.values()) {
      String name = durability.name();
      byte[] row = bytes(name);
      table.put(put(name, "f:a", "put").addColumn(bytes("g"), bytes("x"), bytes("doomed")).setDurability(durability));
      table.append(new Append(row).addColumn(bytes("f"), bytes("a"), bytes("+append")).setDurability(durability));
      table.incrementColumnValue(row, bytes("f"), bytes("b"), Bytes.toLong(bytes("increase")), durability);
      table.checkAndMutate(CheckAndMutate.newBuilder(row).ifNotExists(bytes("f"), bytes("c"))
          .build(put(name, "f:c", "checked").setDurability(durability)));
      table.delete(new Delete(row).addFamily(bytes("g")).setDurability(durability));
    }
  }

  private static void assertWhole(List<String> expectedRows, Table table) throws IOException {
    List<Result> results = scan(SERVER.connection().getTable(table.getName()), new Scan());
    assertEquals(expectedRows, rows(results));
    results.forEach(row -> assertEquals(List.of("put+append", "increase", "checked"), values(row)));
  }
}
