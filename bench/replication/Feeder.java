package kasatka.replication;

import java.io.IOException;
import java.util.Random;
import kasatka.support.Shipper;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;

/** Stands in for one region server of a source, so that both sinks get the very same batches. */
public final class Feeder implements Commands {
  private static final TableName TABLE = TableName.valueOf("replicated");
  private static final byte[] FAMILY = Bytes.toBytes("f");
  private static final byte[] QUALIFIER = Bytes.toBytes("q");
  private static final int REGIONS = 4;
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final Connection connection = ConnectionFactory.createConnection(HBaseConfiguration.create());
  private final Admin admin = connection.getAdmin();
  private final Shipper shipper = new Shipper(connection.getConfiguration());
  private final Random random = new Random(1);

  private Feeder() throws IOException {}

  public static void main(String[] arguments) throws IOException {
    new Feeder().serve();
  }

  @Override
  public Object execute(String[] words) throws IOException {
    switch (words[0]) {
      case "create" -> admin.createTable(
          TableDescriptorBuilder.newBuilder(TABLE).setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(),
          Bytes.toBytes("4"), Bytes.toBytes("c"), REGIONS);
      case "feed" -> feed(Integer.parseInt(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3]));
      case "flush" -> admin.flush(TABLE);
      case "count" -> {
        return count();
      }
      case "drop" -> {
        admin.disableTable(TABLE);
        admin.deleteTable(TABLE);
      }
      default -> throw new IllegalArgumentException("unknown command " + words[0]);
    }
    return "";
  }

  /** Each row is one entry of one cell. */
  private void feed(int rows, int valueBytes, int batchRows) throws IOException {
    ServerName server = admin.getRegionServers().iterator().next();
    byte[] value = new byte[valueBytes];
    random.nextBytes(value);
    for (int first = 0; first < rows; first += batchRows) {
      WAL.Entry[] batch = new WAL.Entry[Math.min(batchRows, rows - first)];
      for (int i = 0; i < batch.length; i++) {
        byte[] row = Bytes.toBytes(Bytes.toHex(Bytes.toBytes((first + i) * SCATTER)));
        batch[i] = Shipper.entry(TABLE, new KeyValue(row, FAMILY, QUALIFIER, System.currentTimeMillis(), value));
      }
      shipper.ship(server, batch);
    }
  }

  private long count() throws IOException {
    long rows = 0;
    try (ResultScanner scanner = connection.getTable(TABLE).getScanner(new Scan().setFilter(new KeyOnlyFilter()))) {
      while (scanner.next() != null) {
        rows++;
      }
    }
    return rows;
  }
}
