package kasatka.cluster;

import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.values;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.List;
import java.util.Set;
import kasatka.support.Await;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetTableNamesRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MasterService;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

/** Masters and region servers are killed, or paused past their session, under writes. */
@RunWith(Parameterized.class)
public class FailoverTest {
  @Rule
  public final Cluster cluster = new Cluster();

  private final boolean onHdfs;
  private Nodes nodes;
  private Ledger ledger;

  public FailoverTest(String scheme) {
    onHdfs = scheme.equals("hdfs");
  }

  @Parameters(name = "{0}")
  public static List<String> schemes() {
    return List.of("hdfs", "file");
  }

  @Before
  public void startWrites() throws Exception {
    nodes = Cluster.nodes();
    cluster.start(onHdfs);
    ledger = Ledger.start(cluster);
  }

  @Test
  public void killedRegionServerIsFencedAndListedAsDead() throws Exception {
    ServerName victim = cluster.locate(Ledger.TABLE, "0").getServerName();
    nodes.kill(List.of(nodes.nameOf(victim)));
    ledger.verify();
    assertTrue(nodes.logOf(cluster.activeMaster()).stream().anyMatch(line -> line.contains("fenced " + victim)));
    ClusterMetrics metrics = cluster.admin().getClusterMetrics();
    assertEquals(List.of(victim), metrics.getDeadServerNames());
    assertFalse(metrics.getLiveServerMetrics().containsKey(victim));
  }

  @Test
  public void standbyReplacesAKilledMaster() throws Exception {
    ClusterMetrics before = cluster.admin().getClusterMetrics();
    nodes.kill(List.of(nodes.nameOf(before.getMasterName())));
    ledger.awaitProgress();
    cluster.create("later").put(put("r", "f:q", "v"));
    ClusterMetrics after = cluster.admin().getClusterMetrics();
    assertEquals(before.getBackupMasterNames(), List.of(after.getMasterName()));
    assertEquals(List.of(), after.getBackupMasterNames());
    assertEquals(before.getClusterId(), after.getClusterId());
    assertEquals(before.getLiveServerMetrics().keySet(), after.getLiveServerMetrics().keySet());
    ledger.verify();
  }

  @Test
  public void masterAndRegionServerAreKilledTogether() throws Exception {
    nodes.kill(List.of(cluster.activeMaster(), nodes.nameOf(cluster.locate(Ledger.TABLE, "0").getServerName())));
    ledger.verify();
  }

  @Test
  public void pausedRegionServerWakesToServeNothing() throws Exception {
    Table table = cluster.create("probe");
    HRegionLocation location = cluster.locate(table.getName(), "r");
    String victim = nodes.nameOf(location.getServerName());
    Connection patient = cluster.connectPatiently();
    Pinned reader = new Pinned(patient, location);
    Pinned writer = new Pinned(patient, location);
    writer.write("r", "old");
    assertEquals(List.of("old"), reader.read("r"));

    nodes.pause(victim);
    table.put(put("r", "f:q", "new"));
    wakeToRefuse(victim, () -> reader.read("r"), () -> writer.write("r", "stale"));
    assertEquals(List.of("new"), values(table.get(get("r"))));
    assertNotEquals(location.getServerName(), cluster.liveServer(victim));
    ledger.verify();
  }

  @Test
  public void pausedMasterWakesToServeNothing() throws Exception {
    String victim = cluster.activeMaster();
    Connection patient = cluster.connectPatiently();
    MasterService.BlockingInterface master = ((ClusterConnection) patient).getMaster();
    Pinned meta = new Pinned(patient, cluster.locate(TableName.META_TABLE_NAME, ""));
    GetTableNamesRequest listTables = GetTableNamesRequest.getDefaultInstance();
    assertEquals(1, master.getTableNames(null, listTables).getTableNamesCount());
    assertFalse(meta.read(Ledger.TABLE.getNameAsString()).isEmpty());

    nodes.pause(victim);
    cluster.create("later");
    wakeToRefuse(victim, () -> master.getTableNames(null, listTables), () -> meta.read("later"),
        () -> master.createNamespace(null,
            RequestConverter.buildCreateNamespaceRequest(NamespaceDescriptor.create("stale").build())));
    assertNotEquals(victim, cluster.activeMaster());
    assertEquals(Set.of("default", "hbase"), Set.of(cluster.admin().listNamespaces()));
    assertEquals(2, cluster.admin().listTableNames().length);
    ledger.verify();
  }

  /** The calls wait in the server's sockets, to be the first thing that it sees. It must then join again. */
  private void wakeToRefuse(String victim, ThrowingRunnable... calls) throws Exception {
    long timesReady = cluster.timesReady(victim);
    try (Workers callers = new Workers()) {
      for (ThrowingRunnable call : calls) {
        callers.start(() -> assertThrows(Exception.class, call));
      }
      ledger.awaitProgress();
      nodes.resume(victim);
      callers.join();
    }
    Await.until(victim + " starts anew", () -> cluster.timesReady(victim) > timesReady);
    cluster.awaitAllServers();
  }
}
