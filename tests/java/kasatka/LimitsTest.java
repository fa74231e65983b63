package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.text;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The stock client gets through a server's limits by its own retries, with nothing lost or repeated. */
public class LimitsTest {
  @ClassRule
  public static final Server SERVER =
      Server.kasatka("kasatka.max.scanners=2", "hbase.ipc.server.max.callqueue.size=1M");

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private static Connection patientConnection() throws Exception {
    Configuration configuration = SERVER.configuration();
    configuration.setInt("hbase.client.retries.number", 30);
    configuration.setInt("hbase.client.pause", 20);
    return ConnectionFactory.createConnection(configuration);
  }

  @Test
  public void scannersThatMadeWayGoOnWhereTheyWere() throws Exception {
    Table created = SERVER.create(1);
    List<String> rows = List.of("a", "b", "c", "d");
    for (String row : rows) {
      created.put(put(row, "f:q", row));
    }
    try (Connection connection = patientConnection(); Table table = connection.getTable(created.getName())) {
      List<ResultScanner> scanners = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        scanners.add(table.getScanner(new Scan().setCaching(1)));
        assertEquals("a", text(scanners.get(i).next().getRow()));
      }
      for (ResultScanner scanner : scanners) {
        List<String> rest = new ArrayList<>();
        scanner.forEach(result -> rest.add(text(result.getRow())));
        assertEquals(rows.subList(1, rows.size()), rest);
      }
    }
  }

  @Test
  public void largeCallsFromManyClientsAllGetThrough() throws Exception {
    Table created = SERVER.create(1);
    try (Workers workers = new Workers()) {
      for (int client = 0; client < 6; client++) {
        String prefix = "client" + client;
        workers.start(() -> {
          try (Connection connection = patientConnection(); Table table = connection.getTable(created.getName())) {
            writeAndReadBack(table, prefix);
          }
        });
      }
      workers.join();
    }
  }

  private static void writeAndReadBack(Table table, String prefix) throws Exception {
    int rows = 5;
    byte[] value = new byte[5 << 20];
    for (int row = 0; row < rows; row++) {
      Arrays.fill(value, (byte) row);
      table.put(new Put(bytes(prefix + row)).addColumn(bytes("f"), bytes("q"), value));
      assertArrayEquals(value, table.get(get(prefix + row)).value());
    }
    List<Byte> scanned = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan().setStartStopRowForPrefixScan(bytes(prefix)))) {
      for (Result result : scanner) {
        scanned.add(result.value()[0]);
      }
    }
    assertEquals(List.<Byte>of((byte) 0, (byte) 1, (byte) 2, (byte) 3, (byte) 4), scanned);
  }
}
