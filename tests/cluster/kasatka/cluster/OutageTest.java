package kasatka.cluster;

import static kasatka.support.Cells.put;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.ServerName;
import org.junit.Rule;
import org.junit.Test;

/** What Kasatka stands on goes away under writes, and comes back. */
public class OutageTest {
  private static final String LONG_SESSION = "zookeeper.session.timeout=40000";
  private static final List<String> ZOOKEEPER = List.of("zookeeper");
  private static final List<String> NAMENODE = List.of("namenode");

  @Rule
  public final Cluster cluster = new Cluster();

  private Nodes nodes;
  private Ledger ledger;

  @Test
  public void dataNodeIsKilled() throws Exception {
    startWrites();
    nodes.kill(List.of("datanode-0"));
    ledger.awaitProgress();
    // The next owner has only what the other replicas hold, of the files and of the log.
    nodes.kill(List.of(nodes.nameOf(cluster.locate(Ledger.TABLE, "0").getServerName())));
    flushAndVerify();
  }

  @Test
  public void zooKeeperRestartsWithinTheSession() throws Exception {
    startWrites(LONG_SESSION);
    Set<ServerName> servers = Set.copyOf(cluster.admin().getRegionServers());
    ServerName master = cluster.admin().getMaster();
    nodes.kill(ZOOKEEPER);
    ledger.awaitProgress();
    nodes.start(ZOOKEEPER);
    flushAndVerify();
    assertEquals(servers, Set.copyOf(cluster.admin().getRegionServers()));
    assertEquals(master, cluster.admin().getMaster());
  }

  @Test
  public void zooKeeperIsAwayForLongerThanTheSession() throws Exception {
    startWrites();
    Pinned client = new Pinned(cluster.connection(), cluster.locate(cluster.create("probe").getName(), "r"));
    client.write("r", "before");
    nodes.kill(ZOOKEEPER);
    Cluster.holdFor(Cluster.SESSION_TIMEOUT);
    // For all that the server knows, its regions have moved.
    assertThrows(IOException.class, () -> client.read("r"));
    assertThrows(IOException.class, () -> client.write("r", "during"));
    nodes.start(ZOOKEEPER);
    ledger.awaitProgress();
    cluster.awaitAllServers();
    flushAndVerify();
  }

  @Test
  public void nameNodeRestartsWithinTheSession() throws Exception {
    startWrites(LONG_SESSION);
    nodes.kill(NAMENODE);
    nodes.start(NAMENODE);
    flushAndVerify();
  }

  @Test
  public void nameNodeIsAwayForLongerThanTheSessionWhileAServerDies() throws Exception {
    startWrites();
    String victim = nodes.nameOf(cluster.locate(Ledger.TABLE, "0").getServerName());
    nodes.kill(List.of("namenode", victim));
    Cluster.holdFor(Cluster.SESSION_TIMEOUT);
    nodes.start(NAMENODE);
    flushAndVerify();
  }

  private void startWrites(String... settings) throws Exception {
    nodes = Cluster.nodes();
    cluster.start(true, settings);
    ledger = Ledger.start(cluster);
  }

  /** Also shows that the master and the region servers can make files again. */
  private void flushAndVerify() throws Exception {
    ledger.awaitProgress();
    cluster.create("later").put(put("r", "f:q", "v"));
    cluster.admin().flush(Ledger.TABLE);
    ledger.verify();
  }
}
