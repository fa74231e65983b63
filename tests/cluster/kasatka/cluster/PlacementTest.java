package kasatka.cluster;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kasatka.support.Await;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Which server has which region, changed under writes. */
public class PlacementTest {
  private static final String FIRST = Nodes.REGION_SERVERS.get(0);
  private static final List<Integer> EVEN = List.of(2, 2, 2);

  @Rule
  public final Cluster cluster = new Cluster();

  private Nodes nodes;
  private Admin admin;
  private Ledger ledger;

  @Before
  public void startWrites() throws Exception {
    nodes = Cluster.nodes();
    cluster.start(true);
    admin = cluster.admin();
    ledger = Ledger.start(cluster);
    assertEquals(EVEN, regionCounts());
  }

  @Test
  public void regionsAreMovedToOneServerAndBalancedAgain() throws Exception {
    admin.balancerSwitch(false, true);
    for (RegionInfo region : admin.getRegions(Ledger.TABLE)) {
      admin.move(region.getEncodedNameAsBytes(), cluster.liveServer(FIRST));
    }
    awaitCounts(List.of(Ledger.REGIONS, 0, 0));
    assertFalse("the balancer is off", admin.balance());
    ledger.awaitProgress();

    assertFalse(admin.balancerSwitch(true, true));
    assertTrue(admin.balance());
    awaitCounts(EVEN);
    ledger.verify();
  }

  @Test
  public void decommissionedServerHasNoRegionsUntilItIsRecommissioned() throws Exception {
    ServerName server = cluster.liveServer(FIRST);
    Set<RegionInfo> regions = cluster.regionsOn(FIRST);
    admin.decommissionRegionServers(List.of(server), true);
    awaitCounts(List.of(0, 3, 3));
    assertEquals(List.of(server), admin.listDecommissionedRegionServers());
    cluster.create("later", "a", "b", "c");
    admin.balance();
    assertEquals(Set.of(), cluster.regionsOn(FIRST));

    admin.recommissionRegionServer(server, regions.stream().map(RegionInfo::getEncodedNameAsBytes).toList());
    assertEquals(List.of(), admin.listDecommissionedRegionServers());
    Await.until("it has its regions back", () -> cluster.regionsOn(FIRST).containsAll(regions));
    ledger.verify();
  }

  @Test
  public void rollingRestartFailsNoCallAndGivesEachServerItsRegionsBack() throws Exception {
    for (String name : Nodes.REGION_SERVERS) {
      Set<RegionInfo> regions = cluster.regionsOn(name);
      nodes.stop(List.of(name));
      Set<RegionInfo> elsewhere = new HashSet<>();
      for (String other : Nodes.REGION_SERVERS) {
        elsewhere.addAll(other.equals(name) ? Set.of() : cluster.regionsOn(other));
      }
      assertTrue("its regions moved before it exited", elsewhere.containsAll(regions));
      nodes.start(List.of(name));
      cluster.awaitAllServers();
      Await.until(name + " has its regions back", () -> cluster.regionsOn(name).equals(regions));
      ledger.awaitProgress();
    }
    for (String name : nodes.masters()) {
      nodes.stop(List.of(name));
      nodes.start(List.of(name));
      cluster.awaitAllServers();
    }
    assertEquals(EVEN, regionCounts());
    ledger.verify();
  }

  private void awaitCounts(List<Integer> counts) throws Exception {
    Await.until("the servers have " + counts + " regions", () -> regionCounts().equals(counts));
  }

  private List<Integer> regionCounts() throws IOException {
    List<Integer> counts = new ArrayList<>();
    for (String name : Nodes.REGION_SERVERS) {
      counts.add(cluster.regionsOn(name).size());
    }
    return counts;
  }
}
