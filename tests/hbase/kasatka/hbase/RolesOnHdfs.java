package kasatka.hbase;

import java.io.IOException;
import java.util.List;
import kasatka.cluster.Nodes;
import kasatka.cluster.RootDirectory;
import kasatka.support.Await;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** A new master and three region servers on default settings. When they have stopped, all their files are read. */
final class RolesOnHdfs implements Target {
  private volatile Nodes nodes;

  @Override
  public void start(HBaseTestingUtility utility) throws Exception {
    if (nodes == null) {
      nodes = new Nodes(false);
    }
    nodes.renew(true, 1, List.of());
    nodes.configure(utility.getConfiguration());
    try (Connection connection = ConnectionFactory.createConnection(utility.getConfiguration())) {
      Await.until("the master knows all region servers",
          () -> connection.getAdmin().getRegionServers().size() == Nodes.REGION_SERVERS.size());
    }
  }

  @Override
  public void stop() throws IOException {
    if (nodes != null) {
      nodes.stop(nodes.masters());
      nodes.stop(Nodes.REGION_SERVERS);
      RootDirectory.readAll(nodes.root());
    }
  }

  @Override
  public String epitaph() {
    return nodes == null ? "" : nodes.logTails() + "\n";
  }
}
