package kasatka.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.Utils;

/**
 * The table on which storage is measured. Row N has 1,000 bytes in four cells. Its key begins with N's last four
 * digits, last first, and goes on with a hash. So writes scatter, and every hundredth row is in one range.
 */
final class Storage {
  static final int BATCH_ROWS = 100;
  static final int HOT_ONE_IN = 100;
  static final TableName NAME = TableName.valueOf("storage");
  private static final byte[][] FAMILIES = Bytes.toByteArrays(new String[] {"f", "quiet1", "quiet2"});
  private static final int CELLS = 4;
  private static final int VALUE_BYTES = 250;
  private static final int PREFIXES = 10_000;
  private static final byte[] NOISE = new byte[1 << 20];

  private final Connection connection;
  private int families;

  Storage(Connection connection) {
    this.connection = connection;
    ThreadLocalRandom.current().nextBytes(NOISE);
  }

  /** The number of regions divides that of the prefixes. Attributes are KEY=VALUE. */
  void create(int familyCount, int regions, List<String> attributes) throws IOException {
    families = familyCount;
    TableDescriptorBuilder schema = TableDescriptorBuilder.newBuilder(NAME);
    for (int i = 0; i < families; i++) {
      schema.setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILIES[i]));
    }
    attributes.forEach(attribute -> schema.setValue(attribute.split("=")[0], attribute.split("=")[1]));
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(schema.build(), regions == 1 ? null : IntStream.range(1, regions)
          .mapToObj(n -> Bytes.toBytes(String.format("%04d", n * (PREFIXES / regions)))).toArray(byte[][]::new));
    }
  }

  /** The first row of each batch also has a cell in each quiet family. */
  void putBatch(long first) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (long row = first; row < first + BATCH_ROWS; row++) {
      puts.add(put(row, CELLS));
    }
    for (int i = 1; i < families; i++) {
      puts.get(0).addColumn(FAMILIES[i], null, value());
    }
    try (Table table = connection.getTable(NAME)) {
      table.put(puts);
    }
  }

  void update(long row) throws IOException {
    try (Table table = connection.getTable(NAME)) {
      table.put(put(row, 1));
    }
  }

  void read(long row) throws IOException {
    try (Table table = connection.getTable(NAME)) {
      if (table.get(new Get(key(row)).addFamily(FAMILIES[0])).size() != CELLS) {
        throw new IOException("row " + row + " is missing or not whole");
      }
    }
  }

  /** Reads every block, and lets it into the cache, but sends nothing to the client. */
  void scanAll() throws IOException {
    Scan scan = new Scan().setFilter(new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(new byte[1])));
    try (Table table = connection.getTable(NAME); ResultScanner scanner = table.getScanner(scan)) {
      if (scanner.next() != null) {
        throw new IOException("a filter passed a wrong cell");
      }
    }
  }

  long countRows() throws IOException {
    long rows = 0;
    try (Table table = connection.getTable(NAME); ResultScanner scanner = table.getScanner(FAMILIES[0])) {
      for (Result row : scanner) {
        if (row.listCells().stream().filter(cell -> cell.getValueLength() == VALUE_BYTES).count() != CELLS) {
          throw new IOException("a row is not whole: " + row);
        }
        rows++;
      }
    }
    return rows;
  }

  /** The numbers of open regions and of their files. */
  String count() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      List<RegionMetrics> regions = new ArrayList<>();
      for (ServerName server : admin.getRegionServers()) {
        regions.addAll(admin.getRegionMetrics(server, NAME));
      }
      return regions.size() + " " + regions.stream().mapToInt(RegionMetrics::getStoreFileCount).sum();
    }
  }

  private static Put put(long row, int cells) {
    Put put = new Put(key(row));
    for (int i = 0; i < cells; i++) {
      put.addColumn(FAMILIES[0], new byte[] {(byte) ('a' + i)}, value());
    }
    return put;
  }

  private static byte[] key(long row) {
    StringBuilder prefix = new StringBuilder(Long.toString(PREFIXES + row % PREFIXES)).reverse();
    return Bytes.toBytes(prefix.append(Utils.hash(row)).toString());
  }

  private static byte[] value() {
    return Bytes.copy(NOISE, ThreadLocalRandom.current().nextInt(NOISE.length - VALUE_BYTES), VALUE_BYTES);
  }
}
