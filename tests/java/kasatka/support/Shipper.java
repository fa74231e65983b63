package kasatka.support;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.protobuf.ReplicationProtbufUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKeyImpl;

/** Sends entries of a log to a replication peer, with the code that HBase's region servers use for that. */
public final class Shipper implements AutoCloseable {
  private static final byte[] SOURCE_REGION = Bytes.toBytes("0123456789abcdef0123456789abcdef");
  private static final int TIMEOUT_MILLIS = 60_000;

  private final ClusterConnection connection;

  public Shipper(Configuration peer) throws IOException {
    Configuration conf = new Configuration(peer);
    conf.set(HConstants.RPC_CODEC_CONF_KEY, conf.get(HConstants.REPLICATION_CODEC_CONF_KEY));
    connection = (ClusterConnection) ConnectionFactory.createConnection(conf);
  }

  public static WAL.Entry entry(TableName table, Cell... cells) {
    WALEdit edit = new WALEdit(cells.length, false);
    edit.getCells().addAll(List.of(cells));
    return new WAL.Entry(new WALKeyImpl(SOURCE_REGION, table, 1, 1, HConstants.DEFAULT_CLUSTER_ID), edit);
  }

  /** Makes one attempt. */
  public void ship(ServerName server, WAL.Entry... entries) throws IOException {
    ReplicationProtbufUtil.replicateWALEntry(connection.getAdmin(server), entries, "", null, null, TIMEOUT_MILLIS);
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
