package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Errors.assertNames;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static kasatka.support.Shipper.entry;
import static org.apache.hadoop.hbase.replication.regionserver.HBaseInterClusterReplicationEndpoint.isNoSuchColumnFamilyException;
import static org.apache.hadoop.hbase.replication.regionserver.HBaseInterClusterReplicationEndpoint.isTableNotFoundException;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Schemas;
import kasatka.support.Server;
import kasatka.support.ServerProcess;
import kasatka.support.Shipper;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.WALProtos.BulkLoadDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestRule;

/** The server as a replication peer of HBase. */
public class ReplicationTest {
  @ClassRule public static final Server SERVER = Server.either();
  @Rule public final TestRule watchdog = SERVER.watchdog();
  @Rule public final TemporaryFolder scratch = new TemporaryFolder();

  @Test
  public void keepsTimestampsAndEveryKindOfDeleteAcrossTablesAndRegions() throws Exception {
    Table table = SERVER.create(5, "m");
    TableName name = table.getName();
    TableName other = SERVER.create(1).getName();
    WAL.Entry[] batch = {
      entry(name, put("a", "f:q", 5, "a5"), put("z", "f:q", 5, "z5"), put("a", "g:q", 6, "a6")),
      entry(other, put("a", "f:q", 1, "other")),
      entry(name, marker("a", "f:q", 4, KeyValue.Type.Delete), marker("a", "g:q", 6, KeyValue.Type.DeleteColumn),
          put("a", "g:q", 7, "a7")),
      entry(name, marker("z", "f:", 3, KeyValue.Type.DeleteFamily),
          marker("z", "g:", 2, KeyValue.Type.DeleteFamilyVersion)),
    };
    ship(batch);
    assertEquals(List.of("a/f:q@5=a5", "a/f:q@4 Delete", "a/g:q@7=a7", "a/g:q@6 DeleteColumn", "a/g:q@6=a6",
        "z/f:@3 DeleteFamily", "z/f:q@5=z5", "z/g:@2 DeleteFamilyVersion"),
        render(scan(table, new Scan().setRaw(true).readAllVersions())));
    ship(batch);
    assertEquals(List.of("a/f:q@5=a5", "a/g:q@7=a7", "z/f:q@5=z5"), SERVER.everyVersion(name));
    assertEquals(List.of("a/f:q@1=other"), SERVER.everyVersion(other));
  }

  @Test
  public void theLastOfOneTimestampStandsAlsoAfterAResend() throws Exception {
    TableName table = SERVER.create(3).getName();
    WAL.Entry[] batch = {entry(table, put("r", "f:a", 5, "first")), entry(table, put("r", "f:a", 5, "last")),
      entry(table, put("r", "f:b", 5, "first"), put("r", "f:b", 5, "last"))};
    for (int i = 0; i < 2; i++) {
      ship(batch);
      assertEquals(List.of("r/f:a@5=last", "r/f:b@5=last"), SERVER.everyVersion(table));
      SERVER.admin().flush(table);
      assertEquals(List.of("r/f:a@5=last", "r/f:b@5=last"), SERVER.everyVersion(table));
    }
  }

  @Test
  public void keepsTheOrderOfPutsAndDeletesWhereThatDecides() throws Exception {
    assumeFalse(Server.isHBase());
    TableName table = SERVER.create(schema(SERVER.newName(), family("f").setNewVersionBehavior(true))).getName();
    ship(entry(table, put("a", "f:q", 5, "gone"), marker("b", "f:q", 9, KeyValue.Type.DeleteColumn)),
        entry(table, marker("a", "f:q", 9, KeyValue.Type.DeleteColumn), put("b", "f:q", 5, "stays")));
    assertEquals(List.of("b/f:q@5=stays"), SERVER.everyVersion(table));
  }

  @Test
  public void keepsTheTtlOfACell() throws Exception {
    TableName table = SERVER.create(1).getName();
    ship(entry(table, tagged(put("r", "f:a", 5, "ended"), TagType.TTL_TAG_TYPE, Bytes.toBytes(1000L)),
        put("r", "f:b", 5, "stays")));
    assertEquals(List.of("r/f:b@5=stays"), SERVER.everyVersion(table));
  }

  @Test
  public void passesOverMarkersAlsoOfTablesThatItLacks() throws Exception {
    TableName table = SERVER.create(1).getName();
    ship(entry(SERVER.newName(), logMarker(WALEdit.REPLICATION_MARKER, new byte[0])),
        entry(table, put("a", "f:q", 1, "v"), bulkLoad(table, false), put("b", "f:q", 1, "v")), entry(table));
    assertEquals(List.of("a/f:q@1=v", "b/f:q@1=v"), SERVER.everyVersion(table));
  }

  @Test
  public void refusesBulkLoadsAndProtectedCellsWithTheirWholeBatch() throws Exception {
    assumeFalse(Server.isHBase());
    TableName table = SERVER.create(1).getName();
    WAL.Entry sound = entry(table, put("a", "f:q", 1, "v"));
    Cell cell = put("b", "f:q", 1, "secret");
    assertNames("replicated bulk loads", failureOf(sound, entry(table, bulkLoad(table, true))));
    assertNames("permissions on cells", failureOf(sound, entry(table, tagged(cell, TagType.ACL_TAG_TYPE, bytes("u")))));
    assertNames("visibility labels",
        failureOf(sound, entry(table, tagged(cell, TagType.VISIBILITY_TAG_TYPE, bytes("1")))));
    assertNames("system table", failureOf(entry(TableName.META_TABLE_NAME, put("a", "info:q", 1, "v"))));
    assertEquals(List.of(), SERVER.everyVersion(table));
  }

  @Test
  public void theSourceUnderstandsThatATableOrFamilyIsMissing() throws Exception {
    TableName table = SERVER.create(1).getName();
    assertTrue(isNoSuchColumnFamilyException(failureOf(entry(table, put("r", "h:q", 1, "v")))));
    WAL.Entry entry = entry(table, put("r", "f:q", 1, "v"));
    ship(entry);
    SERVER.admin().disableTable(table);
    if (!Server.isHBase()) {
      assertNames("is disabled", failureOf(entry));
    }
    SERVER.drop(table);
    assertTrue(isTableNotFoundException(failureOf(entry)));
    SERVER.create(Schemas.twoFamilies(table, 1));
    ship(entry);
    assertEquals(List.of("r/f:q@1=v"), SERVER.everyVersion(table));
  }

  @Test
  public void whatIsAcknowledgedOutlivesACrashEvenIfTheTableAsksForNoLog() throws Exception {
    assumeFalse(Server.isHBase());
    TableName table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setDurability(Durability.SKIP_WAL).build()).getName();
    ship(entry(table, put("r", "f:q", 1, "v")));
    SERVER.crashAndRestart();
    assertEquals(List.of("r/f:q@1=v"), SERVER.everyVersion(table));
  }

  @Test
  public void aLatePutStaysDeletedWhileMajorCompactionsAreOff() throws Exception {
    assumeFalse(Server.isHBase());
    TableName table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setValue(HConstants.MAJOR_COMPACTION_PERIOD, "0").build()).getName();
    for (Cell cell : List.of(marker("a", "f:", 9, KeyValue.Type.DeleteFamily), put("b", "f:q", 1, "v"),
        put("b", "f:q", 2, "v"))) {
      ship(entry(table, cell));
      SERVER.admin().flush(table);
    }
    Await.until("all files are compacted", () -> SERVER.process().storeFiles(table, "f").size() == 1);
    ship(entry(table, put("a", "f:q", 5, "late")));
    assertEquals(List.of("b/f:q@2=v"), SERVER.everyVersion(table));
    SERVER.admin().flush(table);
    Await.majorCompaction(SERVER.admin(), table);
    assertEquals(List.of("b/f:q@2=v"), render(scan(SERVER.connection().getTable(table), new Scan().setRaw(true))));
  }

  @Test
  public void aBatchLargerThanTheMemStoreWaitsForFlushes() throws Exception {
    assumeFalse(Server.isHBase());
    Table table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setMemStoreFlushSize(1 << 20).build());
    String value = "v".repeat(50_000);
    ship(IntStream.range(0, 300).mapToObj(row -> entry(table.getName(), put("r" + row, "f:q", 1, value)))
        .toArray(WAL.Entry[]::new));
    assertEquals(300, scan(table, new Scan()).size());
  }

  @Test
  public void aClusterForwardsRowsToTheirOwnersAsRegionsChange() throws Exception {
    assumeFalse(Server.isHBase());
    MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(HBaseConfiguration.create());
    Configuration conf = SERVER.configuration();
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, zooKeeper.startup(scratch.newFolder()));
    List<String> settings = List.of("hbase.security.authorization=true", "hbase.rootdir=" + scratch.newFolder(),
        "hbase.zookeeper.quorum=127.0.0.1:" + conf.get(HConstants.ZOOKEEPER_CLIENT_PORT));
    try (ServerProcess master = new ServerProcess(settings);
        ServerProcess first = new ServerProcess(settings);
        ServerProcess second = new ServerProcess(settings)) {
      first.start("regionserver");
      second.start("regionserver");
      master.start("master");
      try (Connection connection = ConnectionFactory.createConnection(conf); Shipper shipper = new Shipper(conf)) {
        shipAsRegionsChange(connection, shipper);
      }
      first.stop();
    } finally {
      zooKeeper.shutdown();
    }
  }

  private static void shipAsRegionsChange(Connection connection, Shipper shipper) throws Exception {
    Admin admin = connection.getAdmin();
    TableName table = TableName.valueOf("t");
    admin.createTable(Schemas.twoFamilies(table, 1), new byte[][] {bytes("m")});
    List<ServerName> servers = new ArrayList<>(admin.getRegionServers());
    for (ServerName server : servers) {
      assertEquals(1, admin.getRegions(server).size());
    }
    List<String> rows = List.of("a", "n", "h", "z");
    for (int round = 0; round < 5; round++) {
      switch (round) {
        case 2 -> admin.move(admin.getRegions(servers.get(0)).get(0).getEncodedNameAsBytes(), servers.get(1));
        case 3 -> admin.split(table, bytes("g"));
        case 4 -> admin.move(admin.getRegions(servers.get(1)).get(0).getEncodedNameAsBytes(), servers.get(0));
        default -> { }
      }
      String last = "round" + round;
      shipper.ship(servers.get(0), Stream.of("stale", last)
          .map(value -> entry(table, rows.stream().flatMap(row -> Stream.of(put(row, "f:q", 5, value),
              tagged(put(row, "g:q", 5, "ended"), TagType.TTL_TAG_TYPE, Bytes.toBytes(1L)))).toArray(Cell[]::new)))
          .toArray(WAL.Entry[]::new));
      assertEquals(rows.stream().sorted().map(row -> row + "/f:q@5=" + last).toList(),
          render(scan(connection.getTable(table), new Scan())));
    }
    for (String row : rows) {
      assertTrue(isNoSuchColumnFamilyException(
          assertThrows(IOException.class, () -> shipper.ship(servers.get(0), entry(table, put(row, "h:q", 1, "v"))))));
    }
  }

  private static void ship(WAL.Entry... entries) throws IOException {
    try (Shipper shipper = new Shipper(SERVER.configuration())) {
      shipper.ship(SERVER.admin().getRegionServers().iterator().next(), entries);
    }
  }

  private static IOException failureOf(WAL.Entry... entries) {
    return assertThrows(IOException.class, () -> ship(entries));
  }

  private static Cell cell(String row, String column, long timestamp, KeyValue.Type type, String value) {
    String[] parts = column.split(":", 2);
    return new KeyValue(bytes(row), bytes(parts[0]), bytes(parts[1]), timestamp, type, bytes(value));
  }

  private static Cell put(String row, String column, long timestamp, String value) {
    return cell(row, column, timestamp, KeyValue.Type.Put, value);
  }

  private static Cell marker(String row, String column, long timestamp, KeyValue.Type type) {
    return cell(row, column, timestamp, type, "");
  }

  private static Cell tagged(Cell cell, byte type, byte[] value) {
    return PrivateCellUtil.createCell(cell, List.of(new ArrayBackedTag(type, value)));
  }

  private static Cell logMarker(byte[] qualifier, byte[] value) {
    return new KeyValue(bytes("\\x00"), WALEdit.METAFAMILY, qualifier, 1, value);
  }

  private static Cell bulkLoad(TableName table, boolean replicate) {
    return logMarker(WALEdit.BULK_LOAD, BulkLoadDescriptor.newBuilder().setReplicate(replicate).setBulkloadSeqNum(1)
        .setTableName(ProtobufUtil.toProtoTableName(table)).setEncodedRegionName(ByteString.EMPTY)
        .build().toByteArray());
  }
}
