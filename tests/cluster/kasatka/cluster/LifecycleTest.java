package kasatka.cluster;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Starting, finding and stopping a whole cluster. */
public class LifecycleTest {
  @Rule
  public final Cluster cluster = new Cluster();

  private Nodes nodes;

  @Before
  public void start() throws Exception {
    nodes = Cluster.nodes();
    cluster.start(true);
  }

  @Test
  public void dataOutlivesAFullStop() throws Exception {
    Ledger ledger = Ledger.start(cluster);
    ledger.stop();
    String id = cluster.admin().getClusterMetrics().getClusterId();
    nodes.stop(nodes.roles());
    assertTrue(RootDirectory.readAll(nodes.root()) >= Ledger.REGIONS);
    nodes.start(nodes.roles());
    ledger.verify();
    assertEquals(id, cluster.admin().getClusterMetrics().getClusterId());
  }

  @Test
  public void everyRoleIsKilledAtOnce() throws Exception {
    Ledger ledger = Ledger.start(cluster);
    nodes.kill(nodes.roles());
    assertTrue(RootDirectory.readAll(nodes.root()) >= Ledger.REGIONS);
    nodes.start(nodes.roles());
    ledger.verify();
  }

  @Test
  public void everyRegistryFindsTheClusterAndThenTheNextMaster() throws Exception {
    TableName name = cluster.create("found", "m").getName();
    String active = cluster.activeMaster();
    List<String> standby = nodes.masters().stream().filter(master -> !master.equals(active)).toList();
    List<Connection> connections = List.of(cluster.connection(),
        connect("MasterRegistry", HConstants.MASTER_ADDRS_KEY, nodes.masters()),
        connect("RpcConnectionRegistry", "hbase.client.bootstrap.servers", standby),
        connect("RpcConnectionRegistry", "hbase.client.bootstrap.servers", Nodes.REGION_SERVERS.subList(0, 1)));
    for (Connection connection : connections) {
      connection.getTable(name).incrementColumnValue(bytes("r"), bytes("f"), bytes("q"), 1);
      assertEquals(active, nodes.nameOf(connection.getAdmin().getMaster()));
    }

    nodes.stop(List.of(active));
    for (Connection connection : connections) {
      connection.clearRegionLocationCache();
      assertEquals(connections.size(), Bytes.toLong(connection.getTable(name).get(get("r")).value()));
      assertEquals(standby.get(0), nodes.nameOf(connection.getAdmin().getMaster()));
    }
  }

  @Test
  public void badRootOrQuorumIsRefusedByName() throws Exception {
    for (String role : List.of("master", "regionserver")) {
      for (String root : List.of("", "relative/folder", "s3a://" + nodes.quorum(), "hdfs://localhost:x/")) {
        assertRefused("hbase.rootdir|root directory", role, root, nodes.quorum());
      }
      for (String quorum : List.of("127.0.0.1:x", "127.0.0.1:99999")) {
        assertRefused("quorum", role, nodes.root(), quorum);
      }
    }
  }

  /** Else a master would take all the servers for dead. */
  @Test
  public void aRootDirectoryIsRefusedUnderOtherZnodes() throws Exception {
    for (String role : List.of("master", "regionserver")) {
      assertRefused("belongs to the cluster at", role, nodes.root(), nodes.quorum());
    }
  }

  private Connection connect(String registry, String key, List<String> seeds) throws IOException {
    Configuration conf = cluster.configuration();
    conf.set("hbase.client.registry.impl", "org.apache.hadoop.hbase.client." + registry);
    conf.set(key, nodes.addressesOf(seeds));
    conf.set(HConstants.ZOOKEEPER_ZNODE_PARENT, "/absent"); // So that it cannot fall back on ZooKeeper.
    return cluster.connect(conf);
  }

  private void assertRefused(String pattern, String role, String root, String quorum) throws Exception {
    int freeOffset = nodes.portOffset() + Nodes.REGION_SERVERS.size();
    Cluster.Outcome outcome = Cluster.kasatka(role, "--port-offset", Integer.toString(freeOffset),
        "-D", "hbase.rootdir=" + root, "-D", "hbase.zookeeper.quorum=" + quorum);
    String what = role + " on " + root + " and " + quorum + ": " + outcome;
    assertEquals(what, 1, outcome.status());
    assertTrue(what, Pattern.compile(pattern).matcher(outcome.output()).find());
  }
}
