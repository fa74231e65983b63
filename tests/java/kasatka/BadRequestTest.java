package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.scan;
import static kasatka.support.Errors.assertNames;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.exceptions.RequestTooBigException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;
import org.junit.rules.TestRule;

/**
 * Requests that a server must refuse. Had the client retried one, it would throw RetriesExhaustedException in place of
 * the class that each test expects.
 */
public class BadRequestTest {
  private static final int MAX_CELL_BYTES = 10 << 20;
  private static final int MAX_REQUEST_BYTES = 16 << 20;
  private static final byte[] ABSENT = bytes("absent");

  @ClassRule
  public static final Server SERVER = Server.either("hbase.ipc.max.request.size=" + MAX_REQUEST_BYTES);

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private static Connection connection;
  private static Table table;

  @BeforeClass
  public static void connectWithoutTheClientsOwnSizeCheck() throws IOException {
    Configuration conf = SERVER.configuration();
    conf.setInt("hbase.client.keyvalue.maxsize", 0);
    connection = ConnectionFactory.createConnection(conf);
    table = connection.getTable(SERVER.create(1).getName());
  }

  @AfterClass
  public static void disconnect() throws IOException {
    connection.close();
  }

  @After
  public void nothingWasWrittenAndTheConnectionStillWorks() throws IOException {
    assertTrue(table.get(get("refused")).isEmpty());
    String value = Long.toString(System.nanoTime());
    table.put(put("alive", "f:q", value));
    assertEquals(List.of(value), Cells.values(table.get(get("alive"))));
  }

  @Test
  public void unknownTable() throws IOException {
    TableName name = SERVER.newName();
    Table missing = connection.getTable(name);
    assertNames(name.getNameAsString(), assertThrows(TableNotFoundException.class, () -> missing.get(get("r"))));
    assertThrows(TableNotFoundException.class, () -> missing.put(put("r", "f:q", "v")));
    assertThrows(TableNotFoundException.class, () -> scan(missing, new Scan()));
  }

  @Test
  public void unknownFamilyInARead() {
    assertUnknownFamily(() -> table.get(get("r").addFamily(ABSENT)));
    assertUnknownFamily(() -> scan(table, new Scan().addColumn(ABSENT, bytes("q"))));
  }

  @Test
  public void unknownFamilyRefusesTheWholeMutation() {
    assertUnknownFamily(() -> table.put(put("refused", "f:q", "v").addColumn(ABSENT, bytes("q"), bytes("v"))));
    assertUnknownFamily(() -> table.delete(new Delete(bytes("refused")).addFamily(ABSENT)));
  }

  @Test
  public void unknownFamilyFailsOnlyItsOwnActionsInABatch() throws IOException {
    List<Row> actions = List.of(put("before", "f:q", "v"), put("refused", "absent:q", "v"),
        get("r").addFamily(ABSENT), put("after", "f:q", "v"));
    Object[] results = new Object[actions.size()];
    assertThrows(RetriesExhaustedWithDetailsException.class, () -> table.batch(actions, results));
    assertEquals(
        List.of(Result.class, NoSuchColumnFamilyException.class, NoSuchColumnFamilyException.class, Result.class),
        Stream.of(results).map(Object::getClass).toList());
    assertArrayEquals(new boolean[] {true, true}, table.exists(List.of(get("before"), get("after"))));
  }

  @Test
  public void oversizedCell() throws IOException {
    table.put(new Put(bytes("largest")).addColumn(bytes("f"), null, new byte[MAX_CELL_BYTES - 100]));
    Put put = put("refused", "f:small", "v").addColumn(bytes("g"), null, new byte[MAX_CELL_BYTES]);
    assertNames(Integer.toString(MAX_CELL_BYTES), assertThrows(DoNotRetryIOException.class, () -> table.put(put)));
  }

  @Test
  public void oversizedRequest() {
    Put put = new Put(bytes("refused"))
        .addColumn(bytes("f"), null, new byte[MAX_REQUEST_BYTES / 2])
        .addColumn(bytes("g"), null, new byte[MAX_REQUEST_BYTES / 2]);
    assertNames("hbase.ipc.max.request.size", assertThrows(RequestTooBigException.class, () -> table.put(put)));
  }

  private static void assertUnknownFamily(ThrowingRunnable call) {
    assertNames("absent", assertThrows(NoSuchColumnFamilyException.class, call));
  }
}
