package kasatka.hbase;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kasatka.support.Await;
import kasatka.support.ServerProcess;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;

/** What a test gets in place of its mini cluster: a new Kasatka on default settings, or the running HBase, emptied. */
public final class Cluster {
  private static final Integer HBASE_PORT_OFFSET = Integer.getInteger("kasatka.hbase.offset");
  // The client also waits this long between polls of an admin call.
  private static final int PAUSE_MILLIS = HBASE_PORT_OFFSET == null ? 20 : 100;
  private static final int MAX_RETRIES = 7;

  private static volatile ServerProcess server;

  private Cluster() {}

  public static void start(HBaseTestingUtility utility) throws Exception {
    if (HBASE_PORT_OFFSET != null) {
      configure(utility.getConfiguration(), HBASE_PORT_OFFSET);
      empty(utility);
      return;
    }
    discard();
    server = new ServerProcess(List.of());
    server.start();
    configure(utility.getConfiguration(), server.portOffset());
  }

  public static void stop(HBaseTestingUtility utility) throws Exception {
    utility.closeConnection();
    if (server != null) {
      server.stop();
      discard();
    }
  }

  public static void flush(HBaseTestingUtility utility) throws IOException {
    for (TableName table : enabledTables(utility.getAdmin())) {
      utility.getAdmin().flush(table);
    }
  }

  public static void compact(HBaseTestingUtility utility, boolean major) throws Exception {
    for (TableName table : enabledTables(utility.getAdmin())) {
      compact(utility, table, major);
    }
  }

  public static void compact(HBaseTestingUtility utility, TableName table, boolean major) throws Exception {
    Admin admin = utility.getAdmin();
    if (major) {
      admin.majorCompact(table);
    } else {
      admin.compact(table);
    }
    Await.compactionsOf(admin, table);
  }

  public static void awaitRegions(HBaseTestingUtility utility, long timeoutMillis) throws IOException {
    Admin admin = utility.getAdmin();
    utility.waitFor(timeoutMillis, () -> admin.getClusterMetrics().getRegionStatesInTransition().isEmpty());
  }

  static void discard() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  /** The end of the server's log if it has died, and otherwise nothing. */
  static String epitaph() {
    return server == null || server.isAlive() ? "" : "The server has exited:\n" + server.logTail() + "\n";
  }

  private static void configure(Configuration conf, int portOffset) {
    String master = "localhost:" + (HConstants.DEFAULT_MASTER_PORT + portOffset);
    conf.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.1");
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT + portOffset);
    conf.set(HConstants.MASTER_ADDRS_KEY, master);
    conf.set("hbase.client.bootstrap.servers", master);
    lower(conf, HConstants.HBASE_CLIENT_PAUSE, PAUSE_MILLIS);
    lower(conf, HConstants.HBASE_CLIENT_RETRIES_NUMBER, MAX_RETRIES);
  }

  private static void lower(Configuration conf, String key, int limit) {
    conf.setInt(key, Math.min(limit, conf.getInt(key, limit)));
  }

  private static List<TableName> enabledTables(Admin admin) throws IOException {
    List<TableName> enabled = new ArrayList<>();
    for (TableName table : admin.listTableNames()) {
      if (admin.isTableEnabled(table)) {
        enabled.add(table);
      }
    }
    return enabled;
  }

  private static void empty(HBaseTestingUtility utility) throws IOException {
    Admin admin = utility.getAdmin();
    for (SnapshotDescription snapshot : admin.listSnapshots()) {
      admin.deleteSnapshot(snapshot.getName());
    }
    for (TableName table : admin.listTableNames()) {
      utility.deleteTable(table);
    }
    for (String namespace : admin.listNamespaces()) {
      if (!NamespaceDescriptor.RESERVED_NAMESPACES.contains(namespace)) {
        admin.deleteNamespace(namespace);
      }
    }
  }
}
