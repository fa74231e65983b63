package kasatka.cluster;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;

/** Settings for the stock client, when servers fail. */
public final class Clients {
  private static final int RPC_TIMEOUT_MILLIS = 3000; // For so long a paused server holds up a call.

  private Clients() {}

  /** Retries often and for long, so that a call outlasts any failover and ends soon after it. */
  public static Configuration persistent() {
    Configuration conf = HBaseConfiguration.create();
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 3);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 150);
    setRpcTimeout(conf, RPC_TIMEOUT_MILLIS);
    conf.setInt("hbase.ipc.client.failed.servers.expiry", 0);
    conf.setInt("zookeeper.recovery.retry.intervalmill", 200);
    return conf;
  }

  public static void setRpcTimeout(Configuration conf, int millis) {
    conf.setInt(HConstants.HBASE_RPC_TIMEOUT_KEY, millis);
    conf.setInt(HConstants.HBASE_RPC_READ_TIMEOUT_KEY, millis);
    conf.setInt(HConstants.HBASE_RPC_WRITE_TIMEOUT_KEY, millis);
  }
}
