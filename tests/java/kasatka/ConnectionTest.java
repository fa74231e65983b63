package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kasatka.support.Cells;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Each way in which the stock client finds a server and talks to it. */
public class ConnectionTest {
  private static final String REGISTRY = "hbase.client.registry.impl";

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void defaultSettings() throws Exception {
    roundTrip(SERVER.defaultConfiguration());
  }

  @Test
  public void masterRegistry() throws Exception {
    Configuration conf = withRegistry("MasterRegistry");
    conf.set("hbase.masters", "localhost:" + SERVER.port(HConstants.DEFAULT_MASTER_PORT));
    roundTrip(conf);
  }

  @Test
  public void rpcRegistryAtTheMasterPort() throws Exception {
    roundTrip(withRpcRegistry(HConstants.DEFAULT_MASTER_PORT));
  }

  @Test
  public void rpcRegistryAtTheRegionServerPort() throws Exception {
    roundTrip(withRpcRegistry(HConstants.DEFAULT_REGIONSERVER_PORT));
  }

  @Test
  public void blockingSockets() throws Exception {
    Configuration conf = SERVER.configuration();
    conf.set("hbase.rpc.client.impl", "org.apache.hadoop.hbase.ipc.BlockingRpcClient");
    roundTrip(conf);
  }

  @Test
  public void cellsAsPlainProtobuf() throws Exception {
    Configuration conf = SERVER.configuration();
    conf.set("hbase.client.default.rpc.codec", "");
    roundTrip(conf);
  }

  @Test
  public void compressedCellBlocks() throws Exception {
    for (String codec : List.of("GzipCodec", "Lz4Codec", "SnappyCodec")) {
      Configuration conf = SERVER.configuration();
      conf.set("hbase.client.rpc.compressor", "org.apache.hadoop.io.compress." + codec);
      roundTrip(conf);

      // Hadoop's codecs cut many small cells into runs, and a large one into chunks.
      TableName name = SERVER.create(1).getName();
      List<String> rows = IntStream.range(1000, 3000).mapToObj(i -> "r" + i).toList();
      UnaryOperator<String> valueOf = row -> row.repeat(row.equals("r2000") ? 200_000 : 50);
      try (Connection connection = ConnectionFactory.createConnection(conf)) {
        connection.getTable(name).put(rows.stream().map(row -> put(row, "f:q", 1, valueOf.apply(row))).toList());
        List<String> cells = rows.stream().map(row -> row + "/f:q@1=" + valueOf.apply(row)).toList();
        assertTrue(codec, cells.equals(SERVER.everyVersion(name)));
        assertTrue(codec, cells.equals(render(scan(connection.getTable(name), new Scan()))));
      }
    }
  }

  @Test
  public void asyncClientWithManyCallsInFlight() throws Exception {
    TableName name = SERVER.newName();
    try (AsyncConnection connection = ConnectionFactory.createAsyncConnection(SERVER.configuration()).get()) {
      AsyncAdmin admin = connection.getAdmin();
      admin.createTable(Schemas.twoFamilies(name, 1), new byte[][] {bytes("r150")}).get();
      assertTrue(admin.listTableNames().get().contains(name));

      AsyncTable<?> table = connection.getTable(name);
      List<String> rows = IntStream.range(100, 300).mapToObj(i -> "r" + i).toList();
      List<String> cells = rows.stream().map(row -> row + "/f:q@1=" + row).toList();
      joinAll(rows.stream().map(row -> table.put(put(row, "f:q", 1, row))).toList());
      assertEquals(cells, render(joinAll(rows.stream().map(row -> table.get(get(row))).toList())));
      assertEquals(cells, render(table.getAll(rows.stream().map(Cells::get).toList()).get()));
      assertEquals(cells, render(table.scanAll(new Scan().setCaching(7)).get()));

      admin.flush(name).get();
      admin.disableTable(name).get();
      admin.deleteTable(name).get();
      assertFalse(admin.tableExists(name).get());
    }
  }

  private static <T> List<T> joinAll(List<CompletableFuture<T>> calls) {
    return calls.stream().map(CompletableFuture::join).toList();
  }

  private static Configuration withRegistry(String registry) {
    Configuration conf = SERVER.configuration();
    conf.set(REGISTRY, "org.apache.hadoop.hbase.client." + registry);
    // A registry that fell back on ZooKeeper would fail to find it.
    conf.set(HConstants.ZOOKEEPER_ZNODE_PARENT, "/absent");
    return conf;
  }

  private static Configuration withRpcRegistry(int defaultPort) {
    Configuration conf = withRegistry("RpcConnectionRegistry");
    conf.set("hbase.client.bootstrap.servers", "localhost:" + SERVER.port(defaultPort));
    return conf;
  }

  /** Sends and receives cells in each kind of call. */
  private static void roundTrip(Configuration conf) throws IOException {
    TableName name = SERVER.newName();
    try (Connection connection = ConnectionFactory.createConnection(conf);
        Admin admin = connection.getAdmin();
        Table table = connection.getTable(name)) {
      assertNotEquals(HConstants.CLUSTER_ID_DEFAULT, connection.getClusterId());
      assertEquals(SERVER.connection().getClusterId(), connection.getClusterId());
      admin.createTable(Schemas.twoFamilies(name, 1), new byte[][] {bytes("m")});

      table.put(put("a", "f:q", 1, "one").addColumn(bytes("g"), null, 2, bytes("\\x00\\xFF")));
      table.put(List.of(put("b", "f:q", 3, "doomed"), put("y", "f:q", 4, "doomed"), put("z", "g:q", 5, "last")));
      table.delete(new Delete(bytes("b")).addColumns(bytes("f"), bytes("q")));
      table.delete(new ArrayList<>(List.of(new Delete(bytes("y")), new Delete(bytes("x")).addFamily(bytes("g")))));

      List<String> cells = List.of("a/f:q@1=one", "a/g:@2=\\x00\\xFF", "z/g:q@5=last");
      assertEquals(cells.subList(0, 2), render(table.get(get("a"))));
      assertEquals(cells, render(List.of(table.get(List.of(get("a"), get("b"), get("y"), get("z"))))));
      assertEquals(cells, render(scan(table, new Scan())));

      List<Result> stitched = scan(table, new Scan().setMaxResultSize(1));
      assertEquals(List.of("a", "z"), rows(stitched));
      assertEquals(cells, render(stitched));
    }
  }
}
