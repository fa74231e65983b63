package kasatka.hbase;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kasatka.support.Await;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;

/** What a test gets in place of its mini cluster. */
public final class Cluster {
  private static final Integer HBASE_PORT_OFFSET = Integer.getInteger("kasatka.hbase.offset");
  // The client also waits this long between polls of an admin call.
  private static final int PAUSE_MILLIS = HBASE_PORT_OFFSET == null ? 20 : 100;
  private static final int MAX_RETRIES = 7;

  static final Target TARGET = chooseTarget();

  private Cluster() {}

  public static void start(HBaseTestingUtility utility) throws Exception {
    lower(utility.getConfiguration(), HConstants.HBASE_CLIENT_PAUSE, PAUSE_MILLIS);
    lower(utility.getConfiguration(), HConstants.HBASE_CLIENT_RETRIES_NUMBER, MAX_RETRIES);
    TARGET.start(utility);
  }

  public static void stop(HBaseTestingUtility utility) throws Exception {
    utility.closeConnection();
    TARGET.stop();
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

  private static Target chooseTarget() {
    if (HBASE_PORT_OFFSET != null) {
      return new RunningHBase(HBASE_PORT_OFFSET);
    }
    return Boolean.getBoolean("kasatka.cluster") ? new RolesOnHdfs() : new SingleServer();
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
}
