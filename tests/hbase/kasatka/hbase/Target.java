package kasatka.hbase;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;

/** What the tests of one class run against. */
interface Target {
  /** Makes it empty and ready, and points the utility at it. */
  void start(HBaseTestingUtility utility) throws Exception;

  /** Ends it in good order, which must succeed. */
  default void stop() throws Exception {
  }

  /** Frees what a class that failed has left. */
  default void discard() {
  }

  /** What to show after a failure. */
  default String epitaph() {
    return "";
  }

  static void pointAt(int portOffset, Configuration conf) {
    String master = "localhost:" + (HConstants.DEFAULT_MASTER_PORT + portOffset);
    conf.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.1");
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT + portOffset);
    conf.set(HConstants.MASTER_ADDRS_KEY, master);
    conf.set("hbase.client.bootstrap.servers", master);
  }
}
