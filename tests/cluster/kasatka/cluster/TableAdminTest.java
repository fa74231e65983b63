package kasatka.cluster;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kasatka.support.Await;
import kasatka.support.Schemas;
import kasatka.support.StoreFile;
import kasatka.support.Workers;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Changes to tables whose regions are on several servers. */
public class TableAdminTest {
  private static final TableName CLONE = TableName.valueOf("clone");

  @Rule
  public final Cluster cluster = new Cluster();

  private Nodes nodes;
  private Admin admin;

  @Before
  public void start() throws Exception {
    nodes = Cluster.nodes();
    cluster.start(true);
    admin = cluster.admin();
  }

  @Test
  public void splitMergeAndAlterUnderWrites() throws Exception {
    Ledger ledger = Ledger.start(cluster);
    admin.splitRegionAsync(cluster.locate(Ledger.TABLE, "0").getRegion().getRegionName(), bytes("0-c")).get();
    ledger.awaitProgress();

    RegionInfo left = moveTo("3", Nodes.REGION_SERVERS.get(0));
    RegionInfo right = moveTo("4", Nodes.REGION_SERVERS.get(1));
    admin.mergeRegionsAsync(new byte[][] {left.getRegionName(), right.getRegionName()}, false).get();
    assertEquals(List.of("", "0-c", "1", "2", "3", "5"), startKeys(Ledger.TABLE));
    // HBase's shell asks the master so, for `regioninfo`.
    RegionInfo merged = cluster.locate(Ledger.TABLE, "3").getRegion();
    assertEquals(merged, ProtobufUtil.getRegionInfo(null,
        ((ClusterConnection) cluster.connection()).getAdmin(admin.getMaster()), merged.getEncodedNameAsBytes()));

    admin.addColumnFamily(Ledger.TABLE, Schemas.family("h").build());
    ledger.verify();
    assertEveryRegionTakes(Ledger.TABLE, "h:q");
  }

  @Test
  public void snapshotIsClonedAndRestored() throws Exception {
    Ledger ledger = Ledger.start(cluster);
    admin.snapshot("under-writes", Ledger.TABLE);
    ledger.stop();
    admin.snapshot("whole", Ledger.TABLE);
    admin.cloneSnapshot("whole", CLONE);

    admin.disableTable(Ledger.TABLE);
    admin.restoreSnapshot("under-writes");
    admin.enableTable(Ledger.TABLE);
    Await.majorCompaction(admin, Ledger.TABLE);
    assertThrows(AssertionError.class, ledger::verify);
    ledger.verify(CLONE);

    admin.disableTable(Ledger.TABLE);
    admin.restoreSnapshot("whole");
    Znodes znodes = cluster.own(new Znodes(nodes));
    assertEquals(List.of("DISABLED", "ENABLED"), List.of(znodes.stateOf(Ledger.TABLE), znodes.stateOf(CLONE)));
    admin.enableTable(Ledger.TABLE);
    ledger.verify();
    admin.disableTable(CLONE);
    admin.deleteTable(CLONE);
    assertEquals(List.of("ENABLED", "none"), List.of(znodes.stateOf(Ledger.TABLE), znodes.stateOf(CLONE)));
  }

  @Test
  public void bulkLoadReachesEveryServer() throws Exception {
    Table table = cluster.create("loaded", "h", "p");
    Path input = new Path(nodes.root() + "-input");
    StoreFile.write(new Path(input, "f/all").toUri(), "f", "v", "a", "i", "q");
    StoreFile.write(new Path(input, "g/last").toUri(), "g", "w", "z");
    BulkLoadHFiles.create(cluster.configuration()).bulkLoad(table.getName(), input);
    List<String> expected = List.of("a/f:q@1=v", "i/f:q@1=v", "q/f:q@1=v", "z/g:q@1=w");
    assertEquals(expected, render(scan(table, new Scan())));

    nodes.stop(List.of(nodes.nameOf(cluster.locate(table.getName(), "q").getServerName())));
    assertEquals(expected, render(scan(table, new Scan())));
  }

  @Test
  public void standbyFinishesWhatAKilledMasterBegan() throws Exception {
    Map<String, TableName> tables = new HashMap<>();
    for (String name : List.of("altered", "disabled", "split", "merged", "copied")) {
      tables.put(name, cluster.create(name, "h", "p").getName());
      assertEveryRegionTakes(tables.get(name), "f:q");
    }
    admin.snapshot("earlier", tables.get("copied"));
    String stalled = nodes.nameOf(cluster.locate(tables.get("split"), "a").getServerName());
    byte[] toSplit = cluster.locate(tables.get("split"), "a").getRegion().getRegionName();
    byte[][] toMerge = admin.getRegions(tables.get("merged")).stream().map(RegionInfo::getRegionName)
        .toArray(byte[][]::new);
    String master = cluster.activeMaster();

    // Each change needs every region server, so while one is paused none can end.
    nodes.pause(stalled);
    try (Workers changes = new Workers()) {
      changes.start(() -> cluster.create("created", "h", "p"));
      changes.start(() -> admin.addColumnFamily(tables.get("altered"), Schemas.family("h").build()));
      changes.start(() -> admin.disableTable(tables.get("disabled")));
      changes.start(() -> admin.splitRegionAsync(toSplit, bytes("c")).get());
      changes.start(() -> admin.mergeRegionsAsync(toMerge, false).get());
      changes.start(() -> admin.cloneSnapshot("earlier", CLONE));
      changes.start(() -> admin.snapshot("later", tables.get("copied")));
      Cluster.holdFor(Cluster.SESSION_TIMEOUT.dividedBy(4));
      nodes.kill(List.of(master));
      nodes.resume(stalled);
      changes.join();
    }

    assertEveryRegionTakes(TableName.valueOf("created"), "f:q");
    assertEveryRegionTakes(tables.get("altered"), "h:q");
    assertTrue(admin.isTableDisabled(tables.get("disabled")));
    assertEquals(List.of("", "c", "h", "p"), startKeys(tables.get("split")));
    assertEquals(List.of(""), startKeys(tables.get("merged")));
    admin.cloneSnapshot("later", TableName.valueOf("later"));
    for (String name : List.of("split", "merged", "clone", "later")) {
      Table table = cluster.connection().getTable(TableName.valueOf(name));
      assertEquals(name, List.of("!", "h!", "p!"), rows(scan(table, new Scan())));
    }
  }

  private RegionInfo moveTo(String row, String server) throws Exception {
    RegionInfo region = cluster.locate(Ledger.TABLE, row).getRegion();
    admin.move(region.getEncodedNameAsBytes(), cluster.liveServer(server));
    Await.until("the region has moved", () -> cluster.regionsOn(server).contains(region));
    return region;
  }

  private List<String> startKeys(TableName table) throws IOException {
    return admin.getRegions(table).stream().map(region -> text(region.getStartKey())).sorted().toList();
  }

  /** Puts the row that is each region's start key and "!". */
  private void assertEveryRegionTakes(TableName name, String column) throws IOException {
    Table table = cluster.connection().getTable(name);
    for (String start : startKeys(name)) {
      table.put(put(start + "!", column, "v"));
      assertTrue(table.exists(get(start + "!").addFamily(bytes(column.split(":")[0]))));
    }
  }
}
