package kasatka.bench;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.workloads.CoreWorkload;

/** The benchmark's table, and what the client knows must be in it. Safe for many threads. */
final class UserTable {
  static final byte[] FAMILY = Bytes.toBytes("f");
  private static final TableName NAME = TableName.valueOf(CoreWorkload.TABLENAME_PROPERTY_DEFAULT);
  // A key is "user" and a hash in decimal, so these make four regions of about one size.
  private static final byte[][] SPLIT_KEYS = Bytes.toByteArrays(new String[] {"user3", "user5", "user7"});
  private static final long FLUSH_POLL_MILLIS = 250;

  private final Connection connection;
  private final LongAdder rows = new LongAdder();
  private final AtomicReference<String> lastKey = new AtomicReference<>();

  UserTable(Connection connection) {
    this.connection = connection;
  }

  Table open() throws IOException {
    return connection.getTable(NAME);
  }

  void create() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(NAME).setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(),
          SPLIT_KEYS);
    }
    // Otherwise the first calls would go to the regions of a dropped namesake, and be retried.
    connection.clearRegionLocationCache();
    rows.reset();
    lastKey.set("");
  }

  void drop() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.disableTable(NAME);
      admin.deleteTable(NAME);
    }
  }

  void flush() throws IOException, InterruptedException {
    flush(connection, NAME);
  }

  /** Region by region, since HBase's procedure for a whole table may never end if it meets a flush under way. */
  static void flush(Connection connection, TableName table) throws IOException, InterruptedException {
    try (Admin admin = connection.getAdmin()) {
      for (RegionInfo region : admin.getRegions(table)) {
        admin.flushRegion(region.getRegionName());
      }
      for (ServerName server : admin.getRegionServers()) {
        while (admin.getRegionMetrics(server, table).stream().anyMatch(region -> region.getMemStoreSize().get() > 0)) {
          Thread.sleep(FLUSH_POLL_MILLIS);
          admin.flushRegionServer(server);
        }
      }
    }
  }

  void readAll() throws IOException {
    long found = 0;
    try (Table table = open(); ResultScanner scanner = table.getScanner(new Scan())) {
      for (Result row : scanner) {
        checkWhole(row);
        found++;
      }
    }
    if (found != rows()) {
      throw new IOException("the table has " + found + " rows of " + rows());
    }
  }

  void noteInserted(String key) {
    rows.increment();
    lastKey.accumulateAndGet(key, (last, next) -> next.compareTo(last) > 0 ? next : last);
  }

  long rows() {
    return rows.sum();
  }

  /** The greatest key whose insert has been acknowledged. */
  String lastKey() {
    return lastKey.get();
  }

  static void checkWhole(Result row) throws IOException {
    boolean whole = row.size() == Mix.FIELDS;
    for (int i = 0; whole && i < Mix.FIELDS; i++) {
      whole = row.rawCells()[i].getValueLength() == Mix.FIELD_BYTES;
    }
    if (!whole) {
      throw new IOException("a row is missing or not whole: " + row);
    }
  }
}
