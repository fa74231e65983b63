package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import kasatka.support.Server;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** What a restart keeps, after a clean stop and after a crash. */
@RunWith(Parameterized.class)
public class RestartTest {
  @ClassRule
  public static final Server SERVER = Server.kasatka();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Parameterized.Parameter
  public String signal;

  @Parameterized.Parameters(name = "{0}")
  public static List<String> signals() {
    return List.of("TERM", "KILL");
  }

  @Test
  public void tablesKeepTheirSchemaRegionsAndState() throws Exception {
    Table kept = createWithRow();
    Table disabled = createWithRow();
    Table truncated = createWithRow();
    Table dropped = createWithRow();
    for (Table table : List.of(disabled, truncated, dropped)) {
      SERVER.admin().disableTable(table.getName());
    }
    SERVER.admin().truncateTable(truncated.getName(), true);
    SERVER.admin().deleteTable(dropped.getName());
    List<TableDescriptor> schemas = SERVER.admin().listTableDescriptors();
    List<RegionInfo> regions = SERVER.admin().getRegions(kept.getName());
    String clusterId = SERVER.connection().getClusterId();

    restart();
    assertEquals(clusterId, SERVER.connection().getClusterId());
    assertEquals(schemas, SERVER.admin().listTableDescriptors());
    assertEquals(regions, SERVER.admin().getRegions(kept.getName()));
    assertEquals(List.of("r/f:q@1=v"), allCells(kept));
    assertEquals(List.of(), allCells(truncated));
    assertFalse(SERVER.admin().tableExists(dropped.getName()));
    assertTrue(SERVER.admin().isTableDisabled(disabled.getName()));
    SERVER.admin().enableTable(disabled.getName());
    assertEquals(List.of("r/f:q@1=v"), allCells(disabled));
  }

  @Test
  public void writesKeepTheirOrderAcrossFilesLogAndRestarts() throws Exception {
    Table table = createWithRow();
    table.put(List.of(put("s", "f:q", 1, "first"), put("t", "g:q", 1, "first")));
    SERVER.admin().flush(table.getName());
    table.delete(new Delete(bytes("r")));
    table.put(List.of(put("s", "f:q", 1, "second"), put("t", "g:q", 1, "second")));

    restart();
    assertEquals(List.of("s/f:q@1=second", "t/g:q@1=second"), allCells(table));
    SERVER.connection().getTable(table.getName()).put(put("t", "g:q", 1, "third"));

    restart();
    assertEquals(List.of("s/f:q@1=second", "t/g:q@1=third"), allCells(table));
  }

  @Test
  public void connectedClientCarriesOn() throws Exception {
    TableName name = createWithRow().getName();
    try (Connection connection = ConnectionFactory.createConnection(SERVER.defaultConfiguration())) {
      Table table = connection.getTable(name);
      table.put(put("s", "f:q", 1, "before"));
      restart();
      table.put(put("t", "f:q", 1, "after"));
      assertEquals(List.of("r", "s", "t"), rows(scan(table, new Scan())));
    }
  }

  private void restart() throws Exception {
    if (signal.equals("TERM")) {
      SERVER.restart();
    } else {
      SERVER.crashAndRestart();
    }
  }

  private static Table createWithRow() throws IOException {
    Table table = SERVER.create(3, "m", "\\xF0");
    table.put(put("r", "f:q", 1, "v"));
    return table;
  }

  private static List<String> allCells(Table table) throws IOException {
    return SERVER.everyVersion(table.getName());
  }
}
